"""One font file: fontTools reads its tables, and FreeType draws its outlines."""

import ctypes
import io
import logging
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import freetype
import numpy as np
from fontTools.ttLib import TTFont
from freetype import raw

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import naming_os_errors
from fontgan_tf.ink.glyph_frame import Box, Frame

MAX_FONT_BYTES = 500_000_000

# Platform and encoding, best first: Unicode, as fontTools ranks it, then the encodings of old East Asian fonts.
_UNICODE_MAPS = ((3, 10), (0, 6), (0, 4), (3, 1), (0, 3), (0, 2), (0, 1), (0, 0))
_LEGACY_MAPS = {(3, 3): "gbk", (3, 4): "cp950", (3, 2): "cp932"}
_COPYRIGHT, _LICENCE, _LICENCE_URL = 0, 13, 14
_UNPACKED_SIZE = slice(16, 20)  # totalSfntSize, in the header of both kinds of web font
_COLOUR_BITMAP_TABLES, _BITMAP_TABLES, _OUTLINE_TABLES = {"CBDT", "sbix"}, {"EBDT", "bdat"}, {"glyf", "CFF ", "CFF2"}
# Bits of the OS/2 table's fsType.
_RESTRICTED, _PREVIEW_AND_PRINT, _EDITABLE, _BITMAPS_ONLY = 0x2, 0x4, 0x8, 0x200
# FreeType's coordinates are 26.6 fixed point, and its matrices 16.16.
_POINT_ONE, _MATRIX_ONE = 64, 65536
_FREETYPE_LOCK = threading.RLock()  # A face may be collected, and so closed, while another is being read.

# Its warnings are about harmless oddities, such as dates, and do not name the file.
logging.getLogger("fontTools.ttLib.tables").setLevel(logging.ERROR)


class FontFile:
    """A TTF, OTF, WOFF or WOFF2 file, or face `index` of a TTC. Outlines are unpacked only when first needed.

    Attributes:
        restriction: what in its fsType forbids making a font from its outlines, in words; None if nothing does.
        read_only: whether its fsType forbids editing a document that embeds it.
    """

    def __init__(self, path: Path, index: int = 0) -> None:
        self.path, self.index = path, index
        with naming_os_errors(path, "read"):
            if path.stat().st_size > MAX_FONT_BYTES:
                raise FontganError(
                    "{path}: a font file may hold at most {limit} MB", path=path, limit=MAX_FONT_BYTES // 10**6
                )
            self._data = path.read_bytes()
        if self._data.startswith((b"wOFF", b"wOF2")) and int.from_bytes(self._data[_UNPACKED_SIZE]) > MAX_FONT_BYTES:
            raise FontganError(
                "{path}: unpacks to more than the limit of {limit} MB", path=path, limit=MAX_FONT_BYTES // 10**6
            )
        with naming_damage(path):
            font = self._tables()
            _refuse_bitmaps(path, set(font.keys()))
            self.restriction, self.read_only = _permissions(font)
            self.units_per_em: int = font["head"].unitsPerEm
            self.glyph_ids = _character_map(font)
            names = font.get("name")
            self.name: str = (names and names.getBestFullName()) or path.stem
            notices = [names.getDebugName(key) for key in (_COPYRIGHT, _LICENCE, _LICENCE_URL)] if names else []
            self.notice = "\n".join(text.strip() for text in notices if text)

    def _tables(self) -> TTFont:
        return TTFont(io.BytesIO(self._data), fontNumber=self.index, lazy=True, recalcBBoxes=False)

    @cached_property
    def _face(self) -> freetype.FT_Face:
        """The face in FreeType's C interface. Its Python classes hand over points and pixels one by one."""
        data, index, face = self._data, self.index, freetype.FT_Face()
        with naming_damage(self.path):
            if data.startswith(b"wOF2"):  # FreeType's wheel has no Brotli.
                font = self._tables()
                font.flavor = None
                font.save(stream := io.BytesIO(), reorderTables=None)
                data, index = stream.getvalue(), 0
            size_and_index = ctypes.c_long(len(data)), ctypes.c_long(index)
            if error := raw.FT_New_Memory_Face(freetype.get_handle(), data, *size_and_index, ctypes.byref(face)):
                raise freetype.FT_Exception(error)
            weakref.finalize(self, _close, face, data).atexit = False
            # A pixel per unit, not "no scale": some Chinese fonts put their strokes together in their hinting program.
            if error := raw.FT_Set_Pixel_Sizes(face, self.units_per_em, self.units_per_em):
                raise freetype.FT_Exception(error)
        return face

    def _load(self, glyph_id: int) -> ctypes.Structure | None:
        """The glyph's outline, valid until the next load; None if it is empty or damaged."""
        face = self._face
        if raw.FT_Load_Glyph(face, glyph_id, freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP):
            return None
        outline = face.contents.glyph.contents.outline
        return outline if outline.n_contours else None

    def box(self, glyph_id: int) -> Box | None:
        """The ink's box in font units, with y negated; None for a glyph without ink."""
        box = freetype.FT_BBox()
        with _FREETYPE_LOCK:
            if (outline := self._load(glyph_id)) is None:
                return None
            raw.FT_Outline_Get_BBox(ctypes.byref(outline), ctypes.byref(box))
        if box.xMin == box.xMax or box.yMin == box.yMax:
            return None
        return box.xMin / _POINT_ONE, -box.yMax / _POINT_ONE, box.xMax / _POINT_ONE, -box.yMin / _POINT_ONE

    def shape(self, glyph_id: int) -> bytes:
        """The outline's points, which are equal for glyphs that are copies of each other."""
        with _FREETYPE_LOCK:
            if (outline := self._load(glyph_id)) is None:
                return b""
            return ctypes.string_at(outline.points, outline.n_points * ctypes.sizeof(freetype.FT_Vector))

    def draw(self, glyph_id: int, frame: Frame, canvas: np.ndarray) -> None:
        """Draws the glyph, unhinted and anti-aliased, on a blank C-ordered uint8 canvas."""
        height, width = canvas.shape
        bitmap = freetype.FT_Bitmap(rows=height, width=width, pitch=width, num_grays=256)
        bitmap.pixel_mode = freetype.FT_PIXEL_MODE_GRAY
        bitmap.buffer = canvas.ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte))
        scale = round(frame.scale * _MATRIX_ONE)
        shift = (ctypes.c_long(round(value * _POINT_ONE)) for value in (frame.offset_x, height - frame.offset_y))
        with _FREETYPE_LOCK:
            if (outline := self._load(glyph_id)) is not None:
                raw.FT_Outline_Transform(ctypes.byref(outline), ctypes.byref(freetype.FT_Matrix(scale, 0, 0, scale)))
                raw.FT_Outline_Translate(ctypes.byref(outline), *shift)
                raw.FT_Outline_Get_Bitmap(freetype.get_handle(), ctypes.byref(outline), ctypes.byref(bitmap))


def _close(face: freetype.FT_Face, data: bytes) -> None:
    """Frees a face. It is given the `data` only to keep that alive, since FreeType reads it in place."""
    with _FREETYPE_LOCK:
        raw.FT_Done_Face(face)


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    """Reports whatever goes wrong in parsing a font as a FontganError about `path`."""
    try:
        yield
    except (FontganError, MemoryError):
        raise
    except Exception as error:  # Damaged tables raise anything from struct.error to AssertionError.
        raise FontganError(
            "{path}: damaged, or not a TTF, OTF, TTC or WOFF font ({detail})", path=path, detail=error
        ) from error


def face_count(path: Path) -> int:
    """How many faces the file holds: one, unless it is a collection."""
    with naming_os_errors(path, "read"), path.open("rb") as file:
        header = file.read(12)
    return max(int.from_bytes(header[8:]), 1) if header.startswith(b"ttcf") else 1


def _refuse_bitmaps(path: Path, tags: set[str]) -> None:
    """FreeType ignores any outlines that lie beside colour bitmaps."""
    if tags & _COLOUR_BITMAP_TABLES or (tags & _BITMAP_TABLES and not tags & _OUTLINE_TABLES):
        kind = Message("colour bitmap") if tags & _COLOUR_BITMAP_TABLES else Message("bitmap")
        raise FontganError(
            "{path}: is a {kind} font, whose glyphs are pictures; give a font of outlines", path=path, kind=kind
        )


def _permissions(font: TTFont) -> tuple[str | None, bool]:
    """A `FontFile`'s restriction and read_only. Of several usage bits, the least restrictive counts."""
    table = font.reader["OS/2"] if "OS/2" in font else b""  # fontTools cannot parse the short tables of old fonts.
    version, flags = int.from_bytes(table[:2]), int.from_bytes(table[8:10])
    usage, restriction = flags & (_RESTRICTED | _PREVIEW_AND_PRINT | _EDITABLE), None
    if usage == _RESTRICTED:
        restriction = Message(
            "Restricted License embedding: it must not be modified or embedded without its owner's permission"
        )
    elif flags & _BITMAPS_ONLY and version >= 2:  # Earlier versions do not define the bit.
        restriction = Message("Bitmap embedding only: its outlines must not be embedded")
    return restriction, usage & ~_RESTRICTED == _PREVIEW_AND_PRINT


def _character_map(font: TTFont) -> dict[str, int]:
    """Glyph ids by character, from the best subtable that can be read."""
    # Naming glyphs by their ids spares reading the real names, which is slow and touches every subtable.
    font.setGlyphOrder([str(number) for number in range(font["maxp"].numGlyphs)])
    for key in (*_UNICODE_MAPS, *_LEGACY_MAPS):
        with suppress(Exception):  # The subtable is absent or corrupt; the next may be sound.
            codec = _LEGACY_MAPS.get(key)
            entries = font["cmap"].getcmap(*key).cmap.items()
            found = {_character(code, codec): int(name) for code, name in entries if name.isdigit() and name != "0"}
            found.pop("", None)
            if found:
                return found
    raise ValueError("it has no readable character map")


def _character(code: int, codec: str | None) -> str:
    if codec is None:
        return chr(code)
    text = code.to_bytes(2).lstrip(b"\0").decode(codec, "replace")
    return text if len(text) == 1 and text != "\ufffd" else ""

"""A finished font, and the files it can be saved as."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, atomic_folder
from fontgan_tf.fonts import provenance, tables
from fontgan_tf.fonts.building import new_font
from fontgan_tf.fonts.completion import completed_font
from fontgan_tf.fonts.face import Face
from fontgan_tf.fonts.glyph import EM_TOP, UNITS_PER_EM, Glyph
from fontgan_tf.fonts.output import FOLDER_MARKER, FONT_FORMATS, output_format
from fontgan_tf.fonts.woff2 import woff2_bytes
from fontgan_tf.ink.raster import rasterise

DEFAULT_NAME = "My Font"
_FIRST_VERSION = 1000  # in thousandths
PNG_EM = 256
# The share of an em left round each picture, for strokes and descenders that reach past it.
PICTURE_MARGIN = 1 / 8


@dataclass(eq=False)
class Font:
    """Glyphs by character, with the notices that go with them."""

    glyphs: dict[str, Glyph]
    name: str | None = None
    """Without one, a new font is named after the file it is saved as, and a completed font keeps its own."""
    copyright: str = ""
    licence: str = ""
    base: Face | None = None
    """The font that the glyphs complete, in whose units they are."""
    alternates: dict[str, list[Glyph]] = field(default_factory=dict, kw_only=True)
    """Up to four more forms of a character, which it takes in turn where it recurs within a dozen glyphs.

    Only the 1,000 commonest characters that have any keep them in a font file."""

    def english_name(self, default_name: str = DEFAULT_NAME) -> str | None:
        """What a font that is given a Chinese name is listed as on systems in other languages; None for any other."""
        name = self.name or ("" if self.base else default_name)
        return None if (english := tables.english_name(name)) == name else english

    def to_bytes(self, format: str = "ttf", default_name: str = DEFAULT_NAME) -> bytes:
        """The font as a "ttf", "otf" or "woff2" file. The same font always gives the same bytes."""
        return self._compiled(format, default_name)

    def _compiled(self, format: str, default_name: str, replaced: Path | None = None) -> bytes:
        if format not in FONT_FORMATS:
            raise FontganError(
                "a font file's format is one of {choices}; got {format!r}",
                choices=", ".join(FONT_FORMATS),
                format=format,
            )
        name = None if self.name is None else tables.checked_name(self.name)
        if self.base is None:
            font = new_font(name or default_name, self.glyphs, self.alternates, cff=format == "otf")
        else:
            font = completed_font(self.base, self.glyphs, self.alternates, name, truetype=format == "ttf")
        digest, version = self._digest(font), provenance.next_version(font) if self.base else _FIRST_VERSION
        if replaced:
            version = max(version, provenance.version_replacing(replaced, font, digest))
        provenance.set_identity(font, version, digest)
        provenance.add_notice(font, tables.COPYRIGHT, self.copyright)
        provenance.add_notice(font, tables.LICENCE, self.licence)
        if format == "woff2":
            return woff2_bytes(font)
        font.flavor = None
        font.save(stream := io.BytesIO())
        return stream.getvalue()

    def _digest(self, font: TTFont) -> str:
        """Differs between any two fonts that differ in their names, glyphs, notices or kind of outline."""
        digest = hashlib.sha256(
            font["name"].compile(font) + repr(("CFF " in font, self.copyright, self.licence)).encode()
        )
        if self.base:
            digest.update(self.base.paths[0].read_bytes())
        for character, first in sorted(self.glyphs.items()):
            for glyph in first, *self.alternates.get(character, ()):
                outline = glyph.outline
                for numbers in [ord(character), glyph.advance], outline.sizes, outline.on_curve, outline.points:
                    digest.update(np.asarray(numbers, "<i4").tobytes())
        return digest.hexdigest()[:16].upper()

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Writes a .ttf, .otf or .woff2 file or, with `format` "png" or "svg", a folder of the glyphs as pictures.

        Saved over a different make of the same family, the font takes the version after that one's.
        """
        format = output_format(path, format)
        if format in FONT_FORMATS:
            data = self._compiled(format, name_from(path), Path(path))
            with atomic_file(path) as partial:
                partial.write_bytes(data)
            return
        write: Callable[[Glyph, Path], None] = self._write_png if format == "png" else self._write_svg
        with atomic_folder(path, FOLDER_MARKER) as folder:
            (folder / FOLDER_MARKER).write_text(f"{self.copyright}\n\n{self.licence}\n", "utf-8")
            for character, glyph in self.glyphs.items():
                if glyph.outline:
                    write(glyph, folder / f"{tables.glyph_name(character)}.{format}")

    @property
    def units(self) -> int:
        return self.base.units_per_em if self.base else UNITS_PER_EM

    def _view(self, glyph: Glyph) -> tuple[float, float, float, float]:
        """The left, top, width and height of a glyph's picture, in font units."""
        margin = self.units * PICTURE_MARGIN
        top = EM_TOP * self.units / UNITS_PER_EM
        return -margin, -top - margin, glyph.advance + 2 * margin, self.units + 2 * margin

    def _write_png(self, glyph: Glyph, path: Path) -> None:
        scale = PNG_EM / self.units
        left, top, width, height = (value * scale for value in self._view(glyph))
        ink = rasterise(glyph.outline.polygons(0.05 / scale), (round(height), round(width)), scale, (-left, -top))
        Image.fromarray(255 - ink).save(path, compress_level=3)

    def _write_svg(self, glyph: Glyph, path: Path) -> None:
        view = " ".join(f"{value:g}" for value in self._view(glyph))
        shape = f'<path d="{glyph.outline.svg_path()}"/>'
        path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{shape}</svg>\n', "utf-8")


def name_from(path: PathLike) -> str:
    """The family name for a font that was given none: its file's."""
    stem = "".join(filter(str.isprintable, Path(path).stem)).strip()
    return tables.checked_name(stem[: tables.MAX_NAME_LENGTH] or DEFAULT_NAME)

"""A font as a WOFF2 file.

fontTools' own writer unpacks every outline and always runs Brotli at the highest quality. For a Chinese font that takes
seven times as long as this, and saves only 4%.
"""

import io
import math
import struct

import brotli
import numpy as np
from fontTools.ttLib import TTFont, woff2

from fontgan_tf.fonts.encoding import TrueTypeGlyph, last_bytes

_QUALITY = 9
_LOSSLESSLY_CONVERTED = 1 << 11  # of the head table's flags
_GLYPH_ALIGNMENT = 4  # what decoders rebuild the outlines with
_OFF_CURVE, _NO_INSTRUCTIONS = 0x80, b"\0"
_HEADER, _GLYF_HEADER = struct.Struct(">4s4sLHHLL24x"), struct.Struct(">4xHH7L")


def woff2_bytes(font: TTFont) -> bytes:
    font["head"].flags |= _LOSSLESSLY_CONVERTED
    if "glyf" in font:
        font["glyf"].padding = _GLYPH_ALIGNMENT
    font.flavor = None
    font.save(sfnt := io.BytesIO())
    saved = TTFont(sfnt)
    tags = sorted(tag for tag in saved.reader.tables if tag != "DSIG")  # a signature would not survive the transform
    transformed = _transformed_outlines(font) if "glyf" in tags else {}
    directory, tables = b"", []
    for tag in tags:
        original = saved.reader[tag]
        tables.append(transformed.get(tag, original))
        entry = woff2.WOFF2DirectoryEntry()
        entry.tag, entry.flags = tag, woff2.getKnownTagIndex(tag)
        entry.origLength, entry.length, entry.transformed = len(original), len(tables[-1]), tag in transformed
        directory += entry.toString()
    packed = brotli.compress(b"".join(tables), mode=brotli.MODE_FONT, quality=_QUALITY)
    size = _HEADER.size + len(directory) + len(packed)
    padding = bytes(-size % 4)
    flavour, sfnt_size = saved.sfntVersion.tobytes(), len(sfnt.getvalue())
    header = _HEADER.pack(b"wOF2", flavour, size + len(padding), len(tags), 0, sfnt_size, len(packed))
    return header + directory + packed + padding


def _transformed_outlines(font: TTFont) -> dict[str, bytes]:
    """What stands for the glyf and loca tables: their contents sorted into streams, which pack an eighth smaller.

    That is nothing for a completed font. Its own glyphs would have to be unpacked point by point, so they go as is.
    """
    stored = [font["glyf"].glyphs[name] for name in font.getGlyphOrder()]
    if not all(isinstance(glyph, TrueTypeGlyph) for glyph in stored):
        return {}
    contours, sizes, flags, steps = (list[bytes]() for _ in range(4))
    for glyph in (each.source for each in stored):
        contours.append(struct.pack(">h", len(glyph.outline.sizes)))
        if glyph.outline:
            forms, data = _triplets(np.diff(glyph.font_points(), axis=0, prepend=0))
            sizes += map(woff2.pack255UShort, glyph.outline.sizes.tolist())
            flags.append((forms + _OFF_CURVE * ~glyph.outline.on_curve).astype(np.uint8).tobytes())
            steps.append(data + _NO_INSTRUCTIONS)
    no_boxes = bytes(4 * math.ceil(len(stored) / 32))  # a bit for each glyph whose box is not that of its points
    composites = instructions = b""
    streams = [*map(b"".join, (contours, sizes, flags, steps)), composites, no_boxes, instructions]
    header = _GLYF_HEADER.pack(len(stored), font["head"].indexToLocFormat, *map(len, streams))
    return {"glyf": header + b"".join(streams), "loca": b""}


def _triplets(steps: np.ndarray) -> tuple[np.ndarray, bytes]:
    """The flags and bytes of (n, 2) steps from point to point, in WOFF2's triplet encoding."""
    (x, y), (right, up) = np.abs(steps.T), steps.T >= 0
    signs, longer, less_x, less_y = right + 2 * up, np.maximum(x, y), x - 1, y - 1
    # For each form: the steps that it can hold, its flag, its number, and how many bytes of that are kept.
    fits, flags, numbers, counts = zip(
        ((x == 0) & (y < 1280), 2 * (y >> 8) + up, y, 1),
        ((y == 0) & (x < 1280), 10 + 2 * (x >> 8) + right, x, 1),
        (longer <= 64, 20 + 16 * (less_x >> 4) + 4 * (less_y >> 4) + signs, less_x << 4 | less_y & 0xF, 1),
        (longer <= 768, 84 + 12 * (less_x >> 8) + 4 * (less_y >> 8) + signs, less_x << 8 | less_y & 0xFF, 2),
        (longer < 4096, 120 + signs, x << 12 | y, 3),
        (longer >= 4096, 124 + signs, x << 16 | y, 4),
        strict=True,
    )
    form = np.argmax(fits, axis=0)
    return form.choose(flags), last_bytes(form.choose(numbers), form.choose(counts))

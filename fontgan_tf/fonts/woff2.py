"""A font as a WOFF2 file.

fontTools transforms the outlines, but its own writer always runs Brotli at the highest quality, which for a Chinese
font takes as long as tracing it and saves only 4%.
"""

import io
import struct

import brotli
from fontTools.ttLib import TTFont, woff2

_QUALITY = 9
_LOSSLESSLY_CONVERTED = 1 << 11  # of the head table's flags
_GLYPH_ALIGNMENT = 4  # what decoders rebuild the outlines with
_HEADER = struct.Struct(">4s4sLHHLL24x")


def woff2_bytes(font: TTFont) -> bytes:
    font["head"].flags |= _LOSSLESSLY_CONVERTED
    if "glyf" in font:
        font["glyf"].padding = _GLYPH_ALIGNMENT
    font.flavor = None
    font.save(sfnt := io.BytesIO())
    saved = TTFont(sfnt)
    tags = sorted(tag for tag in saved.reader.tables if tag != "DSIG")  # a signature would not survive the transform
    transformed = _transformed_outlines(saved) if "glyf" in tags else {}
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
    """What stands for the glyf and loca tables: nothing, if the outlines are of a kind that has no transform."""
    outlines = woff2.WOFF2GlyfTable()
    outlines.decompile(font.reader["glyf"], font)
    data = outlines.transform(font)
    return {} if data is None else {"glyf": data, "loca": b""}

"""Adds glyphs to someone's own font, leaving its outlines, hinting and layout tables as they are."""

import statistics
from collections.abc import Mapping

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts import tables
from fontgan_tf.fonts.building import add_glyphs, free_names
from fontgan_tf.fonts.encoding import bounds
from fontgan_tf.fonts.face import HANZI, Face
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.fonts.glyph import EM_TOP, UNITS_PER_EM, Em, Glyph

# A signature, and caches with an entry for every glyph: adding a glyph makes them wrong, and a font needs none.
_STALE_TABLES = ("DSIG", "hdmx", "LTSH")
_NEEDED_TABLES = ("hhea", "hmtx", "name")


def _open(face: Face) -> TTFont:
    font = TTFont(face.paths[0], fontNumber=face.index, recalcBBoxes=False, recalcTimestamp=False)
    if "fvar" in font or not ("glyf" in font or "CFF " in font) or not all(tag in font for tag in _NEEDED_TABLES):
        raise FontganError(
            f"{face.paths[0]}: only a whole, static TrueType or CFF font can be completed; "
            "use --no-own-glyphs for a new font in its style"
        )
    return font


def em_of(face: Face) -> Em:
    """Where a font that can be completed puts its hanzi."""
    font, glyph_ids = _open(face), FontFile(face.paths[0], face.index).glyph_ids
    hanzi = face.drawn(filter(HANZI.match, glyph_ids))
    advances = [font["hmtx"][font.getGlyphName(glyph_ids[character])][0] for character in hanzi]
    return Em(face.frame, face.units_per_em, statistics.median_low(advances))


def completed_font(face: Face, glyphs: Mapping[str, Glyph], name: str | None, *, truetype: bool) -> TTFont:
    """The face with these characters added, and under a new name if one is given.

    With `truetype`, CFF outlines are converted, since a .ttf file cannot hold them.
    """
    font = _open(face)
    order = font.getGlyphOrder()
    own = {character: order[number] for character, number in FontFile(face.paths[0], face.index).glyph_ids.items()}
    for tag in _STALE_TABLES:
        if tag in font:
            del font[tag]
    if truetype and "CFF " in font:
        _convert_to_truetype(font)

    names = free_names(font, sorted(glyphs))
    added = {name: glyphs[character] for character, name in names.items()}
    if "vmtx" in font:
        units = face.units_per_em
        top = font["VORG"].defaultVertOriginY if "VORG" in font else round(EM_TOP * units / UNITS_PER_EM)
        font["vmtx"].metrics |= {name: (units, top - bounds(glyph)[3]) for name, glyph in added.items()}
    add_glyphs(font, added)
    tables.set_character_map(font, own | names)
    if "OS/2" in font:
        tables.add_coverage(font, own | names)
    if name is not None:
        style = font["name"].getDebugName(tables.STYLE) or "Regular"
        tables.set_names(font, name, style)
        if "CFF " in font:
            font["CFF "].cff.fontNames = [tables.postscript_name(name, style)]
    return font


def _convert_to_truetype(font: TTFont) -> None:
    shapes, converted = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        pen = TTGlyphPen(None)
        shapes[name].draw(Cu2QuPen(pen, font["head"].unitsPerEm / 2000, reverse_direction=True))
        converted[name] = pen.glyph()
    for tag in {"CFF ", "VORG"} & set(font.keys()):
        del font[tag]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(converted)
    builder.setupMaxp()
    font["hmtx"].metrics = {name: (font["hmtx"][name][0], glyph.xMin) for name, glyph in converted.items()}
    font["maxp"].recalc(font)

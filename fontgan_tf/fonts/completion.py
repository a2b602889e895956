"""Adds glyphs to someone's own font, leaving its outlines, hinting and layout rules as they are."""

import statistics
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.fonts import tables
from fontgan_tf.fonts.building import add_characters, cid_name, glyph_limit, is_cid_keyed
from fontgan_tf.fonts.face import HANZI, Face
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.fonts.glyph import EM_TOP, UNITS_PER_EM, Em, Glyph
from fontgan_tf.fonts.vertical import add_vertical_metrics, start_vertical_metrics
from fontgan_tf.ink.outline import Outline

# A signature, and caches with an entry for every glyph: adding a glyph makes them wrong, and a font needs none.
_STALE_TABLES = ("DSIG", "hdmx", "LTSH")
_NEEDED_TABLES = ("hhea", "hmtx", "name")
_CID_FONT_NAME = 20  # in the name table
_MONOSPACED = 9  # PANOSE's proportion


def _open(face: Face) -> TTFont:
    face.check_permission(Message("be completed"))
    font = TTFont(face.paths[0], fontNumber=face.index, recalcBBoxes=False, recalcTimestamp=False)
    if "fvar" in font or not ("glyf" in font or "CFF " in font) or not all(tag in font for tag in _NEEDED_TABLES):
        raise FontganError(
            "{path}: only a whole, static TrueType or CFF font can be completed; use --no-own-glyphs for a "
            "new font in its style",
            path=face.paths[0],
        )
    if is_cid_keyed(font):
        _order_by_identity(font)
    return font


def _order_by_identity(font: TTFont) -> None:
    """Makes each CID its glyph's number. In an ordering such as Adobe-GB1, the free CIDs stand for other characters.

    It renames the glyphs, so it comes before any table that names them is read.
    """
    top = font["CFF "].cff.topDictIndex[0]
    top.ROS, top.charset = ("Adobe", "Identity", 0), list(map(cid_name, range(top.numGlyphs)))
    font["name"].removeNames(nameID=_CID_FONT_NAME)  # It names the font together with a map of the old ordering.


def check_room(face: Face, added: int) -> None:
    """Refuses a font that cannot be completed, or cannot take so many more glyphs."""
    font = _open(face)
    present, limit = font["maxp"].numGlyphs, glyph_limit(font)
    if present + added > limit:
        raise FontganError(
            "{path}: has {present:,} glyphs, and {added:,} more would pass the limit of {limit:,}; ask for "
            "fewer characters, or use --no-own-glyphs for a new font in its style",
            path=face.paths[0],
            present=present,
            added=added,
            limit=limit,
        )


def em_of(face: Face) -> Em:
    """Where a font that can be completed puts its hanzi."""
    font, glyph_ids = _open(face), FontFile(face.paths[0], face.index).glyph_ids
    hanzi = face.drawn(filter(HANZI.match, glyph_ids))
    advances = [font["hmtx"][font.getGlyphName(glyph_ids[character])][0] for character in hanzi]
    return Em(face.frame, face.units_per_em, statistics.median_low(advances))


def completed_font(
    face: Face,
    glyphs: Mapping[str, Glyph],
    alternates: Mapping[str, Sequence[Glyph]],
    name: str | None,
    *,
    truetype: bool,
) -> TTFont:
    """The face with these characters added, and under a new name if one is given.

    With `truetype`, CFF outlines are converted, since a .ttf file cannot hold them.
    """
    font = _open(face)
    order, file = font.getGlyphOrder(), FontFile(face.paths[0], face.index)
    own = {character: order[number] for character, number in file.glyph_ids.items()}
    for tag in _STALE_TABLES:
        if tag in font:
            del font[tag]
    if truetype and "CFF " in font:
        _convert_to_truetype(font)

    if _is_fixed_pitch(font):
        full_width = em_of(face).advance
        on_pitch = partial(_on_pitch, full_width=full_width, units=face.units_per_em)
        glyphs = {each: on_pitch(glyph) for each, glyph in glyphs.items()}
        alternates = {each: list(map(on_pitch, forms)) for each, forms in alternates.items()}
    averaged = _has_true_average(font)
    add_characters(font, glyphs, alternates, own, _vertical_origin(font, file))
    if "OS/2" in font:
        tables.add_coverage(font, {*own, *glyphs})
    if averaged:
        font["OS/2"].recalcAvgCharWidth(font)
    if name is not None:
        tables.set_names(font, name, font["name"].getDebugName(tables.STYLE) or "Regular")
    return font


def _vertical_origin(font: TTFont, file: FontFile) -> int:
    """The height from which the font's hanzi hang in vertical text. A font with no vertical metrics is given them."""
    order, origin = font.getGlyphOrder(), round(EM_TOP * file.units_per_em / UNITS_PER_EM)
    if "vmtx" not in font or "vhea" not in font:
        boxes = np.rint([file.box(number) or (0, 0, 0, 0) for number in range(len(order))]).astype(int)
        start_vertical_metrics(font, origin)
        add_vertical_metrics(font, order, boxes[:, [0, 3, 2, 1]] * (1, -1, 1, -1), origin)
    if "VORG" in font:
        return font["VORG"].defaultVertOriginY
    hanzi = (number for character, number in file.glyph_ids.items() if HANZI.match(character))
    return next((round(font["vmtx"][order[each]][1] - box[1]) for each in hanzi if (box := file.box(each))), origin)


def _is_fixed_pitch(font: TTFont) -> bool:
    by_panose = "OS/2" in font and font["OS/2"].panose.bProportion == _MONOSPACED
    return by_panose or ("post" in font and bool(font["post"].isFixedPitch))


def _has_true_average(font: TTFont) -> bool:
    """Whether xAvgCharWidth is the mean advance. Many CJK fonts hold their half width there, which Windows doubles."""
    if "OS/2" not in font or _is_fixed_pitch(font):
        return False
    advances = [advance for advance, _ in font["hmtx"].metrics.values() if advance]
    return bool(advances) and abs(font["OS/2"].xAvgCharWidth - statistics.fmean(advances)) <= 1


def _on_pitch(glyph: Glyph, full_width: int, units: int) -> Glyph:
    """The glyph in the middle of a fixed-pitch font's full or half cell, narrowed if it is too wide for that."""
    cell = full_width if glyph.advance in (full_width, units) else full_width // 2
    if glyph.advance == cell:
        return glyph
    outline, narrowing = glyph.outline, cell / max(glyph.advance, cell)
    points = outline.points * np.array([narrowing, 1]) + ((cell - glyph.advance * narrowing) / 2, 0)
    return Glyph.rounded(Outline(points, outline.on_curve, outline.sizes), cell)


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

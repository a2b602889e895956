"""Builds a new font, and adds glyphs to any font."""

from collections.abc import Mapping, Sequence

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.ttProgram import Program

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts import tables
from fontgan_tf.fonts.encoding import TrueTypeGlyph, bounds, charstring
from fontgan_tf.fonts.face import HANZI
from fontgan_tf.fonts.forms import Forms, Key, add_kerning
from fontgan_tf.fonts.glyph import EM_BOTTOM, EM_TOP, UNITS_PER_EM, Glyph
from fontgan_tf.fonts.vertical import add_em_box, add_vertical_metrics, start_vertical_metrics
from fontgan_tf.ink.outline import Outline

MAX_GLYPHS = 65_535
# Glyph names are numbered in 16 bits too: CFF's up to 65,000 among its other strings, and post's after 258 fixed ones.
_MAX_NAMED_IN_CFF, _MAX_NAMED_IN_POST = 64_500, MAX_GLYPHS - 258
# Every font gets this much room, so that line spacing does not depend on which characters it holds.
MIN_ASCENT, MIN_DESCENT = 960, 260
# A fixed date, 1 January 2025, so that the same input gives the same bytes.
_TIMESTAMP = timestampSinceEpoch(1_735_689_600)
_REGULAR, _SMOOTH_AT_ALL_SIZES = 0x40, {0xFFFF: 0x0A}
# Instructions that keep thin strokes from breaking up where text is drawn without anti-aliasing.
_SMART_DROPOUT = bytes.fromhex("b8 01ff 85 b0 04 8d")  # PUSHW 511, SCANCTRL, PUSHB 4, SCANTYPE
_NOTDEF_BOX = [(100, -800), (900, -800), (900, 40), (100, 40), (150, -750), (150, -10), (850, -10), (850, -750)]


def new_font(name: str, glyphs: Mapping[str, Glyph], alternates: Mapping[str, Sequence[Glyph]], *, cff: bool) -> TTFont:
    """A font of these characters, with TrueType or CFF outlines."""
    builder = FontBuilder(UNITS_PER_EM, isTTF=not cff)
    font = builder.font
    font.recalcBBoxes = font.recalcTimestamp = False
    builder.setupGlyphOrder([])
    builder.updateHead(created=_TIMESTAMP, modified=_TIMESTAMP, lowestRecPPEM=8)
    if cff:
        builder.setupCFF(tables.postscript_name(name), {}, {}, {})
    else:
        builder.setupGlyf({})
        font["gasp"] = newTable("gasp")
        font["gasp"].gaspRange = _SMOOTH_AT_ALL_SIZES
        font["prep"] = newTable("prep")
        font["prep"].program = Program()
        font["prep"].program.fromBytecode(_SMART_DROPOUT)
        font["maxp"].maxStackElements = 1
    builder.setupHorizontalMetrics({})
    builder.setupHorizontalHeader()
    start_vertical_metrics(font, EM_TOP)
    if any(map(HANZI.match, glyphs)):
        add_em_box(font)
    builder.setupNameTable({}, mac=False)
    tables.set_names(font, name)
    builder.setupPost(keepGlyphNames=not cff)
    font["post"].underlinePosition, font["post"].underlineThickness = EM_BOTTOM - 10, 50

    notdef = Glyph(Outline(np.array(_NOTDEF_BOX), np.ones(8, bool), np.array([4, 4])), UNITS_PER_EM)
    _add_glyphs(font, {".notdef": notdef}, EM_TOP)
    add_kerning(font, *add_characters(font, glyphs, alternates, {}, EM_TOP))
    _set_metrics(builder, glyphs)
    tables.add_coverage(font, glyphs)
    font["OS/2"].recalcAvgCharWidth(font)
    return font


def _set_metrics(builder: FontBuilder, glyphs: Mapping[str, Glyph]) -> None:
    head = builder.font["head"]
    ascent, descent = max(head.yMax, MIN_ASCENT), max(-head.yMin, MIN_DESCENT)
    builder.font["hhea"].ascent, builder.font["hhea"].descent = ascent, -descent
    x_height, cap_height = (bounds(glyphs[letter])[3] if letter in glyphs else 0 for letter in "xH")
    builder.setupOS2(
        version=4,
        fsType=0,
        fsSelection=_REGULAR,
        achVendID="NONE",
        sTypoAscender=ascent,
        sTypoDescender=-descent,
        sTypoLineGap=0,
        usWinAscent=ascent,
        usWinDescent=descent,
        sxHeight=x_height,
        sCapHeight=cap_height,
        yStrikeoutSize=50,
        yStrikeoutPosition=350,
        ySubscriptYOffset=75,
        ySuperscriptYOffset=350,
        **{f"y{script}script{axis}Size": 650 for script in ("Sub", "Super") for axis in "XY"},
    )


def is_cid_keyed(font: TTFont) -> bool:
    """Whether the font has CFF outlines that are numbered, not named."""
    return "CFF " in font and hasattr(font["CFF "].cff.topDictIndex[0], "ROS")


def glyph_limit(font: TTFont) -> int:
    """The most glyphs that a font of this kind can hold."""
    return _MAX_NAMED_IN_CFF if "CFF " in font and not is_cid_keyed(font) else MAX_GLYPHS


def add_characters(
    font: TTFont,
    glyphs: Mapping[str, Glyph],
    alternates: Mapping[str, Sequence[Glyph]],
    mapped: Mapping[str, str],
    origin: int,
) -> tuple[dict[Key, Glyph], dict[Key, str]]:
    """Adds characters in all their forms, and returns those with their glyph names.

    Args:
        mapped: the glyph name of each character that the font has already.
        origin: the height above the baseline from which glyphs hang in vertical text.
    """
    forms = Forms.of(glyphs, alternates, font["head"].unitsPerEm, is_new=not mapped)
    added = {(character, ""): glyphs[character] for character in sorted(glyphs)} | forms.glyphs
    names = _free_names(font, list(added))
    _add_glyphs(font, {names[key]: glyph for key, glyph in added.items()}, origin)
    mapped = {**mapped, **{character: names[character, ""] for character in glyphs}}
    tables.set_character_map(font, mapped)
    forms.add_rules(font, mapped, names)
    return added, names


def _add_glyphs(font: TTFont, glyphs: Mapping[str, Glyph], origin: int) -> None:
    """Appends glyphs, by name, so that those already in the font keep their numbers and their bytes."""
    order = [*font.getGlyphOrder(), *glyphs]
    if len(order) > (limit := glyph_limit(font)):
        raise FontganError(
            "a font may hold at most {limit:,} glyphs; this one would have {count:,}", limit=limit, count=len(order)
        )
    if len(order) > _MAX_NAMED_IN_POST and "post" in font:
        font["post"].formatType = 3.0  # which has no names
    boxes = np.array([bounds(glyph, of_curves="CFF " in font) for glyph in glyphs.values()], int).reshape(-1, 4)
    metrics = font["hmtx"].metrics
    metrics |= {name: (glyph.advance, int(box[0])) for (name, glyph), box in zip(glyphs.items(), boxes, strict=True)}
    if "CFF " in font:
        _add_charstrings(font, glyphs, order)
    else:
        font["glyf"].glyphs |= {name: TrueTypeGlyph(glyph) for name, glyph in glyphs.items()}
        maxp, outlines = font["maxp"], [glyph.outline for glyph in glyphs.values()]
        maxp.maxPoints = max([maxp.maxPoints, *(len(outline.points) for outline in outlines)])
        maxp.maxContours = max([maxp.maxContours, *(len(outline.sizes) for outline in outlines)])
    font.setGlyphOrder(order)
    tables.cover_ink(font, boxes, np.array([glyph.advance for glyph in glyphs.values()], int))
    add_vertical_metrics(font, list(glyphs), boxes, origin)


def _add_charstrings(font: TTFont, glyphs: Mapping[str, Glyph], order: list[str]) -> None:
    cff = font["CFF "].cff
    top = cff.topDictIndex[0]
    strings, keyed = top.CharStrings, is_cid_keyed(font)
    private = top.FDArray[top.FDSelect[0]].Private if keyed else top.Private
    for name, glyph in glyphs.items():
        stored = charstring(glyph, private.nominalWidthX)
        stored.private, stored.globalSubrs = private, cff.GlobalSubrs
        if strings.charStringsAreIndexed:
            strings.charStrings[name] = len(strings.charStringsIndex)
            strings.charStringsIndex.append(stored)
        else:
            strings[name] = stored
        if keyed:
            top.FDSelect.append(top.FDSelect[0])
            top.CIDCount = len(order)
    top.charset = order


def cid_name(number: int) -> str:
    """What fontTools calls a glyph of a CID-keyed font."""
    return f"cid{number:05}" if number else ".notdef"


def _free_names(font: TTFont, keys: list[Key]) -> dict[Key, str]:
    """A name for each glyph that the font does not use yet. Its CIDs, if any, must be its glyph numbers."""
    taken = set(font.getGlyphOrder())
    if is_cid_keyed(font):
        return {key: cid_name(number) for number, key in enumerate(keys, len(taken))}
    names = {(character, suffix): f"{tables.glyph_name(character)}.{suffix}".rstrip(".") for character, suffix in keys}
    for key in keys:
        while names[key] in taken:
            names[key] += ".new"
    return names

"""Vertical text: the forms that punctuation takes in a column, and the metrics that stack glyphs."""

import unicodedata
from collections.abc import Mapping

import numpy as np
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont

from fontgan_tf.fonts.glyph import EM_BOTTOM, EM_MIDDLE, UNITS_PER_EM, Glyph
from fontgan_tf.ink.outline import Outline

# As mainland China sets them (GB/T 15834): stops go to the upper right, and quotes become corner brackets.
_STOPS, _TALL_STOPS = "，。、．", "：；！？"
_TURNED = {mark: mark for mark in "（）［］｛｝《》〈〉「」『』【】〔〕〖〗—…～＿"}
_TURNED |= {"“": "『", "”": "』", "‘": "「", "’": "」"}
# From the middle of the em, in ems: to the middle of a stop, and to the top of one.
_STOP_RIGHT, _STOP_TOP = 0.25, 0.4
_PRESENTATION_FORMS = [*range(0xFE10, 0xFE1A), *range(0xFE30, 0xFE45), 0xFE47, 0xFE48]
_TO_FULL_WIDTH = ord("（") - ord("(")
# Where the em's edge (ideo) and the Latin baseline (romn) are, in rows and in columns.
_BASELINES = f"""table BASE {{
    HorizAxis.BaseTagList ideo romn;
    HorizAxis.BaseScriptList DFLT ideo {EM_BOTTOM} 0, hani ideo {EM_BOTTOM} 0, latn romn {EM_BOTTOM} 0;
    VertAxis.BaseTagList ideo romn;
    VertAxis.BaseScriptList DFLT ideo 0 {-EM_BOTTOM}, hani ideo 0 {-EM_BOTTOM}, latn romn 0 {-EM_BOTTOM};
}} BASE;"""


def vertical_forms(glyphs: Mapping[str, Glyph], units: int) -> dict[str, Glyph]:
    """The vertical form of each full-width mark among the glyphs, whose em has so many `units`."""
    wide = {each: glyph for each, glyph in glyphs.items() if glyph.outline and glyph.advance >= 0.9 * units}
    forms = {}
    for mark in wide:
        source = wide.get(_TURNED.get(mark, mark))
        if source is None or (mark not in _TURNED and mark not in _STOPS + _TALL_STOPS):
            continue
        forms[mark] = (turned if mark in _TURNED else _in_the_corner)(source, units)
    return forms


def turned(glyph: Glyph, units: int) -> Glyph:
    """A full-width glyph turned clockwise by a quarter, about the middle of its em."""
    middle, outline = _middle(glyph, units), glyph.outline
    points = (outline.points - middle)[:, ::-1] * (-1, 1) + middle
    return Glyph.rounded(Outline(points, outline.on_curve, outline.sizes), glyph.advance)


def _in_the_corner(stop: Glyph, units: int) -> Glyph:
    x, y = stop.outline.points.T
    place = _middle(stop, units) + np.array([_STOP_RIGHT, -_STOP_TOP]) * units
    return Glyph.rounded(stop.outline.placed(offset=place - ((x.min() + x.max()) / 2, y.min())), stop.advance)


def _middle(glyph: Glyph, units: int) -> np.ndarray:
    return np.array([glyph.advance / 2, -EM_MIDDLE * units / UNITS_PER_EM])


def add_em_box(font: TTFont) -> None:
    """Says where a new font's em lies. Without this, Chinese layout would take the line's height for it."""
    addOpenTypeFeaturesFromString(font, _BASELINES, tables=["BASE"])


def presentation_forms(mapped: Mapping[str, str]) -> dict[str, str]:
    """The glyph of each mark's vertical presentation form, such as ︵ for （, by the mark's glyph.

    Text engines find these by themselves in a font with no vertical feature, and stop once it has one.
    """
    forms: dict[str, str] = {}
    for form in map(chr, _PRESENTATION_FORMS):
        code = int(unicodedata.decomposition(form).removeprefix("<vertical>"), 16)
        mark = chr(code + _TO_FULL_WIDTH * chr(code).isascii())
        if form in mapped and mark in mapped:
            forms.setdefault(mapped[mark], mapped[form])
    return forms


def start_vertical_metrics(font: TTFont, origin: int) -> None:
    """Gives a font empty vertical tables. `origin` is how far above the baseline the em's top is."""
    builder, half = FontBuilder(font=font), font["head"].unitsPerEm // 2
    builder.setupVerticalMetrics({})
    builder.setupVerticalHeader(ascent=half, descent=-half, caretSlopeRise=0, caretSlopeRun=1, advanceHeightMax=0)
    if "CFF " in font:
        builder.setupVerticalOrigins({}, origin)


def add_vertical_metrics(font: TTFont, names: list[str], boxes: np.ndarray, origin: int) -> None:
    """Makes each glyph, whose box is xMin, yMin, xMax and yMax, an em high, hanging from `origin`."""
    units, vhea = font["head"].unitsPerEm, font["vhea"]
    above, extents = origin - boxes[:, 3], origin - boxes[:, 1]
    font["vmtx"].metrics |= {name: (units, bearing) for name, bearing in zip(names, above.tolist(), strict=True)}
    vhea.advanceHeightMax = max(vhea.advanceHeightMax, units)
    vhea.minTopSideBearing = int(above.min(initial=vhea.minTopSideBearing))
    vhea.minBottomSideBearing = int((units - extents).min(initial=vhea.minBottomSideBearing))
    vhea.yMaxExtent = int(extents.max(initial=vhea.yMaxExtent))

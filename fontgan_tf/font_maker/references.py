"""Chooses and prepares references so that a style keeps its strokes.

The network copies its references' habits. Those of a quick pen, ragged and abbreviated, cost dense characters strokes.
"""

from dataclasses import replace

import cv2
import numpy as np

from fontgan_tf.font_maker.content import render
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.ink.strokes import stroke_width, thicken

REFERENCE_COUNT = 8
# Widths in pixels: a pen under the first is smoothed, and one under the second is thickened to it.
SMOOTHED_BELOW, THINNEST_PEN = 5.1, 4.0
# A light style may lack this share of a dense character's edges. A heavy one, whose strokes touch, may lack more.
ALLOWED_LOSS, HEAVY_FROM, ALLOWED_PER_PIXEL = 0.19, 6.0, 0.03
PLAINER_SHARE = 0.2
DENSE_EDGE = 420
"""A content glyph with more edge than this, about nine strokes, is dense."""
# In pixels of the half-size image: the spread of an ordinary glyph's edges along both axes, and the least along one.
_USUAL_SPREAD, _MIN_SPREAD = 24, 6

_DENSE, _PLAIN = "藏鹰疆魔警餐繁器", "整醒影德懂篇露数"


def edge_length(glyphs: np.ndarray) -> np.ndarray:
    """The length of each glyph's edges, as if it were of the usual size. Strokes that vanish or merge shorten it."""
    lengths = []
    for glyph in glyphs:
        ink = cv2.resize(glyph / np.float32(255), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        edges = np.sqrt(((ink[1:, 1:] - ink[:-1, :-1]) ** 2 + (ink[:-1, 1:] - ink[1:, :-1]) ** 2) / 2)
        moments = cv2.moments(edges)
        spread = sum(max(np.sqrt(moments[axis] / max(moments["m00"], 1)), _MIN_SPREAD) for axis in ("mu20", "mu02"))
        lengths.append(moments["m00"] * _USUAL_SPREAD / spread)
    return np.array(lengths)


def prepare_pen(samples: np.ndarray, width: float) -> np.ndarray:
    """Handwriting of this stroke width with a thin pen's ragged edges smoothed, and a very thin one thickened."""
    blur = min((SMOOTHED_BELOW - width) * 2, 1)
    if blur <= 0:
        return samples
    prepared = thicken(samples, max(THINNEST_PEN - width, 0))
    for image in prepared:
        blurred = cv2.GaussianBlur(image / np.float32(255), (0, 0), blur)
        image[:] = to_uint8((blurred - 0.47) * (1 + 1.5 * blur) + 0.5)
    return prepared


def plain_references(width: float) -> np.ndarray:
    """Dense characters of the Kai face, with every stroke in place, at this stroke width."""
    glyphs = render(_PLAIN)[1]
    return thicken(glyphs, width - stroke_width(glyphs))


def half_plain(references: np.ndarray) -> np.ndarray:
    """Half of the references, and as many plain ones of their weight."""
    kept = references[1::2] if len(references) > REFERENCE_COUNT // 2 else references
    return np.concatenate([kept, plain_references(stroke_width(references))[: len(kept)]])


def plainer(style: GlyphStyle, width: float) -> GlyphStyle:
    """The style with plain references, and moved a little towards theirs."""
    plain = plain_references(width)
    towards = style.from_references(plain, style.network).vector - style.vector
    return replace(style.with_references(plain), vector=style.vector + towards * np.float32(PLAINER_SHARE))


def steadied(style: GlyphStyle) -> GlyphStyle:
    """The style itself if it keeps the strokes of dense characters; if not, the nearest to it that does."""
    if not len(style.references):
        return style
    content, width = render(_DENSE)[1], stroke_width(style.references)
    allowed = ALLOWED_LOSS + ALLOWED_PER_PIXEL * max(width - HEAVY_FROM, 0)
    for candidate in style, *map(style.with_references, (half_plain(style.references), plain_references(width))):
        if edge_length(candidate.draw(content)).sum() >= (1 - allowed) * edge_length(content).sum():
            return candidate
    return plainer(style, width)

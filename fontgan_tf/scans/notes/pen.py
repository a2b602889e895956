"""From a strip's darkness to ink: each character by the colour and strength of its own pen, with smooth edges."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from fontgan_tf.scans.cleaning.levels import pen_width
from fontgan_tf.scans.notes.lines import UNIT

_BODY = slice(round(0.55 * UNIT), round(1.45 * UNIT))
_MARGINS = np.flatnonzero(np.abs(np.abs(np.arange(2 * UNIT) / UNIT - 1) - 0.65) < 0.15)
# As shares of the darkest: the pixels that show a pen's colour, and the channels in which it counts as dark.
_STROKE_MIDDLE, _DARK_CHANNEL = 0.7, 0.72
# As shares of the pen's darkness: the least that a stroke is taken to have, anywhere and where a rule was.
_FAINTEST_STROKE, _FAINTEST_ON_RULE = 0.6, 1.2
# The same, in the darkness of the rule and of the clutter; and how high that must come for a line to be cluttered.
_OVER_RULE, _OVER_CLUTTER, _CLUTTERED = 3.5, 3.2, 0.9
_FAINTEST_CHARACTER = 0.6
_SURELY_INK = 0.55  # of a stroke's weight, which is its ink for its length
# Where a stroke's edge lies, as a share of its darkness, and how softly, for large writing and for small. Blur widens
# the strokes of small writing, and gives their edges a slope of their own.
_ZOOMS, _EDGES, _SOFTNESS = (1, 2.6), (0.5, 0.58), (0.3, 0.17)
# In the photo's pixels: how far a lens and JPEG spread ink, and how large their grain is.
_BLUR, _GRAIN = 1.0, 0.36
_SHARPENING = 1.1
_PALER_CHANNEL = 1.2


@dataclass(frozen=True)
class Inked:
    """A strip as ink.

    Attributes:
        ink: uint8, 255 on paper 0.
        strength: each pixel's darkness as a share of its character's pen.
        ruled: True where ruling was erased that was dark enough to leave remnants.
        pens: (N, 4), each character's darkness in grey, red, green and blue.
        width: that of the strokes.
    """

    ink: np.ndarray
    strength: np.ndarray
    ruled: np.ndarray
    pens: np.ndarray
    width: float


def ink_strip(strip: np.ndarray, ruling: np.ndarray, centres: np.ndarray, zoom: float) -> Inked:
    """The ink of an (H, W, 4) strip of darkness in grey, red, green and blue.

    Ruling and a teacher's marks in another colour drop out, since they are pale in some channel where the pen is dark.

    Args:
        ruling: the darkness of the ruling that was erased.
        centres: the columns of the characters.
        zoom: the strip's pixels to one of the photo.
    """
    cells = [slice(*pair) for pair in pairwise([0, *((centres[1:] + centres[:-1]) // 2), strip.shape[1]])]
    pens = np.array([_pen(strip[_BODY, cell]) for cell in cells])
    # A dot is paler than its pen, and so is a cell with nothing in it.
    weakest = _FAINTEST_CHARACTER * np.median(pens[:, 0]) + 1
    strength, faintest = np.empty((2, *strip.shape[:2]), np.float32)
    for cell, pen in zip(cells, pens, strict=True):
        channels = 1 + np.flatnonzero(pen[1:] >= _DARK_CHANNEL * pen[1:].max())
        levels = np.float32(np.maximum(pen, weakest))
        palest = np.minimum.reduce([strip[:, cell, channel] / levels[channel] for channel in channels])
        # Grey has far less of JPEG's noise than any one channel, so it stands unless a channel is much paler.
        strength[:, cell] = np.minimum(strip[:, cell, 0] / levels[0], _PALER_CHANNEL * palest)
        faintest[:, cell] = (ruling[:, cell] * (_OVER_RULE / levels[0])).clip(_FAINTEST_STROKE, _FAINTEST_ON_RULE)
    strength = cv2.GaussianBlur(strength, (0, 0), max(_GRAIN * zoom, 0.5))
    blurred = cv2.GaussianBlur(strength, (0, 0), _BLUR * zoom)
    sharp = cv2.addWeighted(strength, 1 + _SHARPENING, blurred, -_SHARPENING, 0)
    width = pen_width(sharp[_BODY] > _EDGES[0])
    floor = min(_OVER_CLUTTER * _clutter(strength, width), _FAINTEST_ON_RULE)
    if floor > _CLUTTERED:  # Sharpening would make strokes of it.
        sharp = strength
    window = 2 * round(0.6 * width) + 1
    nearby = cv2.blur(cv2.dilate(sharp, np.ones((window, window), np.uint8)), (window, window))
    share = cv2.GaussianBlur(sharp / np.maximum(nearby, faintest.clip(floor)), (0, 0), 0.12 * width + 0.01)
    edge, softness = (float(np.interp(zoom, _ZOOMS, values)) for values in (_EDGES, _SOFTNESS))
    ink = np.clip((share - edge) * (127.5 / softness) + 127.5, 0, 255).astype(np.uint8)
    return Inked(ink, strength, faintest > 1.01 * _FAINTEST_STROKE, pens, width)


def _clutter(strength: np.ndarray, width: float) -> float:
    """The strength of the fine marks just above and below the line, such as a cell's diagonals or show-through."""
    weight = cv2.GaussianBlur(strength, (0, 0), 0.45 * width)
    heavy = _SURELY_INK * np.quantile(weight[_BODY, ::2].max(axis=0), 0.75)
    window = np.ones((2 * round(width) + 1,) * 2, np.uint8)
    bare = strength[_MARGINS][cv2.dilate(weight, window)[_MARGINS] < heavy]
    return float(np.quantile(bare[::3], 0.99)) if bare.size else 0.0


def _pen(cell: np.ndarray) -> np.ndarray:
    pixels = cell[::2, ::2].reshape(-1, 4)
    if not len(pixels):
        return np.zeros(4)
    return pixels[pixels[:, 0] >= _STROKE_MIDDLE * pixels[:, 0].max()].mean(axis=0)

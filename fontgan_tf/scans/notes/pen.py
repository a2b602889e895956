"""From a strip's darkness to ink: each character by the colour and strength of its own pen, with smooth edges."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from fontgan_tf.scans.cleaning.levels import pen_width
from fontgan_tf.scans.notes.lines import UNIT

_BODY = slice(round(0.55 * UNIT), round(1.45 * UNIT))
# As shares of the darkest: the pixels that show a pen's colour, and the channels in which it counts as dark.
_STROKE_MIDDLE, _DARK_CHANNEL = 0.7, 0.72
# As shares of the pen's darkness: the least that a stroke is taken to have, anywhere and where a rule was.
_FAINTEST_STROKE, _FAINTEST_ON_RULE = 0.6, 1.2
_OVER_RULE = 3.5  # the same, in the rule's darkness
_FAINTEST_CHARACTER = 0.6
# As shares of the darkness of the stroke nearby.
_EDGE, _EDGE_SOFTNESS = 0.57, 0.18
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
    sharp = cv2.addWeighted(
        strength, 1 + _SHARPENING, cv2.GaussianBlur(strength, (0, 0), _BLUR * zoom), -_SHARPENING, 0
    )
    width = pen_width(sharp[_BODY] > _EDGE)
    window = 2 * round(0.6 * width) + 1
    nearby = cv2.blur(cv2.dilate(sharp, np.ones((window, window), np.uint8)), (window, window))
    share = cv2.GaussianBlur(sharp / np.maximum(nearby, faintest), (0, 0), 0.12 * width + 0.01)
    ink = np.clip((share - _EDGE) * (127.5 / _EDGE_SOFTNESS) + 127.5, 0, 255).astype(np.uint8)
    return Inked(ink, strength, faintest > 1.01 * _FAINTEST_STROKE, pens, width)


def _pen(cell: np.ndarray) -> np.ndarray:
    pixels = cell[::2, ::2].reshape(-1, 4)
    if not len(pixels):
        return np.zeros(4)
    return pixels[pixels[:, 0] >= _STROKE_MIDDLE * pixels[:, 0].max()].mean(axis=0)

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
_PALER_CHANNEL = 1.2
_FAINTEST_CHARACTER = 0.6  # of the line's pen
# Where a rule was, a stroke is taken to be so many times as dark as the rule, up to this share of the pen.
_OVER_RULE, _FAINTEST_ON_RULE = 3.5, 1.2
# In the photo's pixels: how far a lens and JPEG spread ink, and how large their grain is.
_BLUR, _GRAIN = 1.0, 0.42

# Small writing is blurred in a photo, so that its strokes are wider and its fine ones paler than they were written.
# Each pair is for writing that is enlarged by the first and by the second of these.
_ZOOMS = (1, 2.2)
_SHARPENING = (0, 1.0)
_SMOOTHING = (0.1, 0.2)  # in stroke widths
_FAINTEST_STROKE = (0.8, 0.6)  # the least share of the pen's darkness that a stroke is taken to have
_EDGE, _SOFTNESS = (0.5, 0.55), (0.3, 0.13)  # as shares of a stroke's darkness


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
    sharpening, smoothing, faintest, edge, softness = (
        float(np.interp(zoom, _ZOOMS, pair)) for pair in (_SHARPENING, _SMOOTHING, _FAINTEST_STROKE, _EDGE, _SOFTNESS)
    )
    cells = [slice(*pair) for pair in pairwise([0, *((centres[1:] + centres[:-1]) // 2), strip.shape[1]])]
    pens = np.array([_pen(strip[_BODY, cell]) for cell in cells])
    # A dot is paler than its pen, and so is a cell with nothing in it.
    weakest = _FAINTEST_CHARACTER * np.median(pens[:, 0]) + 1
    strength, floor = np.empty((2, *strip.shape[:2]), np.float32)
    for cell, pen in zip(cells, pens, strict=True):
        channels = 1 + np.flatnonzero(pen[1:] >= _DARK_CHANNEL * pen[1:].max())
        levels = np.maximum(pen, weakest).astype(np.float32)
        palest = np.minimum.reduce([strip[:, cell, channel] / levels[channel] for channel in channels])
        # Grey has far less of JPEG's noise than any one channel, so it stands unless a channel is much paler.
        strength[:, cell] = np.minimum(strip[:, cell, 0] / levels[0], _PALER_CHANNEL * palest)
        floor[:, cell] = ruling[:, cell] * (_OVER_RULE / levels[0])
    strength = cv2.GaussianBlur(strength, (0, 0), max(_GRAIN * zoom, 0.5))
    sharp = cv2.addWeighted(strength, 1 + sharpening, cv2.GaussianBlur(strength, (0, 0), _BLUR * zoom), -sharpening, 0)
    width = pen_width(sharp[_BODY] > edge)
    window = 2 * round(0.6 * width) + 1
    nearby = cv2.blur(cv2.dilate(sharp, np.ones((window, window), np.uint8)), (window, window))
    share = sharp / np.maximum(nearby, floor.clip(faintest, _FAINTEST_ON_RULE))
    share = cv2.GaussianBlur(share, (0, 0), smoothing * width)
    ink = np.clip((share - edge) * (127.5 / softness) + 127.5, 0, 255).astype(np.uint8)
    return Inked(ink, strength, floor > faintest, pens, width)


def _pen(cell: np.ndarray) -> np.ndarray:
    pixels = cell[::2, ::2].reshape(-1, 4)
    if not len(pixels):
        return np.zeros(4)
    return pixels[pixels[:, 0] >= _STROKE_MIDDLE * pixels[:, 0].max()].mean(axis=0)

"""The centre lines of a sample's ink, as points that know their direction but not their stroke."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.morphology import skeletonize

from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.strokes.lines import TINY, unit

_CELL = 3  # pixels: the skeleton's pixels in one cell become one point
_PIXEL_LENGTH = 1.1  # of line for each of them, on average over directions
_INKED, _FAINTEST = 0.45, 0.4  # Ink is darker than the first share of the darkest nearby, taken as at least the second.
_SPECK, _SPECK_SHARE = 0.8, 0.02  # A blot is no stroke if under this many squared pen widths and this share of the ink.
_NEARBY = np.ones((9, 9), np.uint8)


@dataclass(frozen=True, eq=False)
class InkSkeleton:
    """The middle of the ink.

    Attributes:
        ink: float32, with the darkest as 1.
        pen_width: the usual width of its lines, in pixels.
        points: on the centre lines, about `_CELL` pixels apart.
        lengths: how much line each point stands for.
        axes: the line's direction at each point as a doubled angle, which is the same either way along it. It is
            shorter than 1 where lines meet.
        tips, headings: the lines' free ends, and which way each points.
    """

    ink: np.ndarray
    pen_width: float
    points: np.ndarray
    lengths: np.ndarray
    axes: np.ndarray
    tips: np.ndarray
    headings: np.ndarray

    @classmethod
    def of(cls, image: np.ndarray) -> "InkSkeleton":
        """`image` is a uint8 glyph."""
        plain = image.astype(np.float32) / max(image.max(), 1)
        ink = _blurred(plain, 0.7)
        ink /= np.maximum(cv2.dilate(ink, _NEARBY), _FAINTEST)
        pen_width = stroke_width(plain)
        _, blots, measures, _ = cv2.connectedComponentsWithStats((ink > _INKED).view(np.uint8))
        areas = measures[:, cv2.CC_STAT_AREA]
        kept = areas > min(_SPECK * pen_width**2, _SPECK_SHARE * areas[1:].sum())
        kept[0] = False
        thin = skeletonize(kept[blots.astype(np.intp)])
        y, x = np.nonzero(thin)
        pixels, line = x + 0.5 + 1j * (y + 0.5), thin.astype(np.float32)

        soft = _blurred(line, 1.2)
        across, down = cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)
        xx, yy, xy = (_blurred(product, 1.4)[y, x] for product in (across * across, down * down, across * down))
        axes = (yy - xx - 2j * xy) / (xx + yy + TINY)

        tips = pixels[cv2.boxFilter(line, -1, (3, 3), normalize=False)[y, x] < 2.5]
        away = tips[:, None] - pixels
        headings = unit((away * (np.abs(away) < 5)).sum(axis=1))

        cells = np.unique(y // _CELL * image.shape[1] + x // _CELL, return_inverse=True)[1]
        counts = np.bincount(cells)
        points, axes = ((np.bincount(cells, z.real) + 1j * np.bincount(cells, z.imag)) / counts for z in (pixels, axes))
        return cls(plain, pen_width, points, counts * _PIXEL_LENGTH, axes, tips, headings)

    def darkness(self, points: np.ndarray) -> np.ndarray:
        """The ink, from 0 to 1, at complex points."""
        where = (points - (0.5 + 0.5j)).astype(np.complex64).view(np.float32).reshape(-1, points.shape[-1], 2)
        return cv2.remap(self.ink, where, None, cv2.INTER_LINEAR).reshape(points.shape)


def _blurred(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (2 * round(2.5 * sigma) + 1,) * 2, sigma)

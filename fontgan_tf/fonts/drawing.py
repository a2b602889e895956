"""Letters and marks as ink, in which strokes can be joined and made heavier, and back as outlines.

Lengths are font units, with y pointing down, unless they are called pixels.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from fontgan_tf.ink.curves import trace_outlines
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.outline import Outline
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.ink.strokes import stroke_width, thicken

UNITS_PER_PIXEL = 6.0
_TOLERANCE, _MARGIN = 0.25, 2  # in pixels
_HALF_CIRCLE = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 9))
# Dots and solid shapes are not strokes, and must not be worn down to the width of one.
_MAX_THINNING = 0.3


@dataclass(frozen=True, eq=False)
class Bitmap:
    """A uint8 ink image at `UNITS_PER_PIXEL`, and where its top left corner lies."""

    ink: np.ndarray
    corner: np.ndarray

    @classmethod
    def of_outline(cls, outline: Outline) -> "Bitmap":
        """The ink of an outline, whose contours may overlap."""
        corner, far = bounding_box(outline) / UNITS_PER_PIXEL + [[-_MARGIN], [_MARGIN]]
        width, height = np.ceil(far - corner).astype(int)
        ink = rasterise(outline.polygons(0.2), (height, width), 1 / UNITS_PER_PIXEL, -corner)
        return cls(ink, corner * UNITS_PER_PIXEL)

    @classmethod
    def of_picture(cls, picture: np.ndarray, scale: float) -> "Bitmap":
        """An ink image that is not blank, at `scale` units to each of its pixels."""
        left, top, right, bottom = ink_box(picture) or (0, 0, 1, 1)
        crop = Image.fromarray(picture).crop((left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN))
        width, height = (max(round(side * scale / UNITS_PER_PIXEL), 1) for side in crop.size)
        return cls(np.asarray(crop.resize((width, height), Image.Resampling.BICUBIC)), np.zeros(2))

    @property
    def weight(self) -> float:
        """The mean width of its strokes."""
        return stroke_width(self.ink) * UNITS_PER_PIXEL

    def thickened(self, change: float) -> "Bitmap":
        """With its strokes wider by `change`, which may be negative."""
        room = int(max(change, 0) / UNITS_PER_PIXEL / 2) + 1
        return Bitmap(thicken(np.pad(self.ink, room), change / UNITS_PER_PIXEL), self.corner - room * UNITS_PER_PIXEL)

    def at_weight(self, weight: float, slack: float = 0) -> "Bitmap":
        """With its strokes brought to within the share `slack` of `weight`, as far as they safely can be."""
        now = self.weight
        change = np.clip(now, weight * (1 - slack), weight * (1 + slack)) - now
        return self.thickened(max(change, -min(now * _MAX_THINNING, weight / 2)))


def traced(bitmaps: Sequence[Bitmap]) -> list[Outline]:
    """Their outlines. Tracing them together takes a fraction as long as one by one."""
    outlines = trace_outlines([bitmap.ink for bitmap in bitmaps], _TOLERANCE, grid=1 / UNITS_PER_PIXEL)
    corners = (np.rint(bitmap.corner) for bitmap in bitmaps)
    return [outline.placed(UNITS_PER_PIXEL, corner) for outline, corner in zip(outlines, corners, strict=True)]


def merged(outlines: Iterable[Outline]) -> list[Outline]:
    """The outlines with their overlaps removed."""
    return traced([Bitmap.of_outline(outline) for outline in outlines])


def pen_strokes(paths: Iterable[np.ndarray], width: float, end_width: float | None = None) -> Outline:
    """What a round pen leaves along (n, 2) paths, as contours that overlap. A stroke may swell to an `end_width`."""
    sides = []
    for path in paths:
        points = np.asarray(path, float) @ (1, 1j)
        radii = np.linspace(width, end_width or width, len(points)) / 2
        caps = np.exp(1j * np.angle(np.diff(points)))[:, None] * _HALF_CIRCLE
        sides.append(
            np.hstack([points[1:, None] + caps * radii[1:, None], points[:-1, None] - caps * radii[:-1, None]])
        )
    rings = np.concatenate(sides)
    return Outline(rings.view(float).reshape(-1, 2), np.ones(rings.size, bool), np.full(len(rings), rings.shape[1]))


def bounding_box(outline: Outline) -> np.ndarray:
    """The top left and bottom right corners of its points, as the rows of a (2, 2) array."""
    return np.array([outline.points.min(axis=0), outline.points.max(axis=0)], float)


def leaning(outline: Outline, slant: float, height: float) -> Outline:
    """Leaning to the right by `slant` for each unit of height, about a line at `height` above the baseline."""
    x, y = outline.points.T
    return Outline(np.stack([x - slant * (y + height), y], axis=1), outline.on_curve, outline.sizes)

"""Bending a level sheet's writing onto a photo."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.interpolate import RegularGridInterpolator

_CORRECTIONS, _MOST_MISS = 14, 0.3  # the second in millimetres
_BEND_STEP = 12  # pixels between the points at which the bend is worked out exactly


@dataclass(frozen=True, eq=False)
class SheetPhoto:
    """A photo whose lines are rows, and a mesh that ties the level sheet to it.

    Attributes:
        picture: RGB at the page's resolution.
        x, y: The mesh's columns and rows on the level sheet, in millimetres.
        nodes: (rows, columns, 2): where those cross in the photo, in millimetres.
    """

    picture: np.ndarray
    pixels_per_mm: float
    x: np.ndarray
    y: np.ndarray
    nodes: np.ndarray

    @property
    def size(self) -> tuple[float, float]:
        """The width and height in millimetres."""
        return self.picture.shape[1] / self.pixels_per_mm, self.picture.shape[0] / self.pixels_per_mm

    def place(self, points: np.ndarray) -> np.ndarray:
        """Where (..., 2) points of the level sheet lie in the photo."""
        between = RegularGridInterpolator((self.y, self.x), self.nodes, bounds_error=False, fill_value=None)
        return between(np.asarray(points)[..., ::-1])

    def bend(self, ink: np.ndarray) -> np.ndarray:
        """Ink on the level sheet as ink on the photo."""
        return cv2.remap(ink, self._sources, None, cv2.INTER_LINEAR)

    @cached_property
    def _sources(self) -> np.ndarray:
        """For each pixel of the photo, its pixel on the level sheet."""
        height, width = self.picture.shape[:2]
        steps = ((np.arange(side // _BEND_STEP) + 0.5) * side / (side // _BEND_STEP) for side in (width, height))
        wanted = np.stack(np.meshgrid(*steps), axis=-1) / self.pixels_per_mm
        # `place` is nearly linear, so it is undone by correcting again and again with the inverse of that part.
        sides = np.array([np.diff(self.nodes, axis=axis).sum(axis).mean(axis=0) for axis in (1, 0)])
        back = np.linalg.pinv(sides / [[np.ptp(self.x)], [np.ptp(self.y)]])
        level, limit = np.zeros_like(wanted), np.array([self.x[-1], self.y[-1]])
        for _ in range(_CORRECTIONS):
            miss = wanted - self.place(level)
            level = np.clip(level + miss @ back, -limit / 4, limit * 5 / 4)
        level[np.abs(miss).max(axis=-1) > _MOST_MISS] = np.nan
        sources = cv2.resize((level * self.pixels_per_mm - 0.5).astype(np.float32), (width, height))
        return np.nan_to_num(sources, nan=-1)

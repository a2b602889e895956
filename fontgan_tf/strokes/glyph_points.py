"""A glyph as the points that its check compares. Their places are float32 x and y, from the frame's middle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE

# Pixels from one point to the next.
_EDGE_SPACING, _LINE_SPACING = 7, 4
_SHORTEST_BRANCH, _MOST_CLEARANCE = 6, 14  # pixels
_DEPTHS = np.arange(9, dtype=np.float32)[:, None, None]
_MIDDLE = np.float32(SIZE / 2)
_LEAST_LOG = -30  # Smaller likelihoods are denormal numbers, which are very slow.


@dataclass(frozen=True)
class Edges:
    """Points along a glyph's outline, with their inward `normals`.

    Their `places` are moved inwards by their strokes' `radii`, so that weight does not count.
    """

    places: np.ndarray
    normals: np.ndarray
    radii: np.ndarray

    @classmethod
    def of(cls, glyph: np.ndarray) -> "Edges":
        """The edges of a glyph that has some ink."""
        ink = (glyph > 127).view(np.uint8)
        contours = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        outline = np.concatenate(contours)[::_EDGE_SPACING, 0].astype(np.intp)
        slopes = cv2.spatialGradient(cv2.GaussianBlur(glyph, (5, 5), 1))
        normals = np.stack([slope[outline[:, 1], outline[:, 0]] for slope in slopes], axis=1).astype(np.float32)
        normals /= np.hypot(normals[:, :1], normals[:, 1:]) + 1e-3
        points = outline.astype(np.float32) + 0.5 - _MIDDLE
        depths = values_at(cv2.distanceTransform(ink, cv2.DIST_L2, 3), points + _DEPTHS * normals)
        radii = (depths * (np.minimum.accumulate(depths) > 0.3)).max(axis=0).clip(max=SIZE)
        # Where strokes join, the ink is deeper than either of them.
        radii = np.minimum(radii, 1.1 * radii.mean())
        return cls(points + normals * (radii[:, None] - 1), normals, radii)


@dataclass(frozen=True)
class CentreLines:
    """Points along the middles of strokes. `strokes` is (points, strokes), 1 where the point is on the stroke."""

    places: np.ndarray
    strokes: np.ndarray

    @classmethod
    def along(cls, lines: Sequence[np.ndarray]) -> "CentreLines":
        """Evenly spaced on strokes that are each (points, 2) in the glyph frame."""
        joined, sizes = np.concatenate(lines), np.array([len(line) for line in lines])
        travelled = np.append(0, np.hypot(*np.diff(joined, axis=0).T).cumsum())
        starts, ends = travelled[sizes.cumsum() - sizes], travelled[sizes.cumsum() - 1]
        counts = ((ends - starts) / _LINE_SPACING).astype(int) + 2
        stroke = np.repeat(np.arange(len(lines)), counts)
        shares = (np.arange(len(stroke)) - (counts.cumsum() - counts)[stroke]) / (counts - 1)[stroke]
        places = [np.interp(starts[stroke] + shares * (ends - starts)[stroke], travelled, axis) for axis in joined.T]
        return cls.numbered(np.transpose(places) - _MIDDLE, stroke)

    @classmethod
    def of_skeleton(cls, glyph: np.ndarray) -> "CentreLines":
        """With each branch of the glyph's skeleton for a stroke."""
        from skimage.morphology import skeletonize  # slow to import, and seldom needed

        thin = skeletonize(glyph > 127).view(np.uint8)
        branches = cv2.connectedComponents(thin * (cv2.boxFilter(thin, -1, (3, 3), normalize=False) <= 3))[1]
        pieces = cv2.connectedComponents(thin)[1]
        branches[np.bincount(branches.ravel())[branches] < _SHORTEST_BRANCH] = 0
        # A dot's skeleton is too short to be a branch.
        dots = ~np.isin(pieces, pieces[branches > 0]) & (thin > 0)
        branches[dots] = branches.max() + pieces[dots]
        y, x = np.nonzero(branches)
        cells = np.column_stack([branches[y, x], y // _LINE_SPACING, x // _LINE_SPACING])
        cells, kept = np.unique(cells, axis=0, return_index=True)
        return cls.numbered(np.column_stack([x, y])[kept] + 0.5 - _MIDDLE, cells[:, 0])

    @classmethod
    def numbered(cls, places: np.ndarray, numbers: np.ndarray) -> "CentreLines":
        """With a stroke for each number that some point has, lowest first."""
        return cls(places.astype(np.float32), (numbers[:, None] == np.unique(numbers)).astype(np.float32))

    def of_stroke(self, number: int | np.integer) -> np.ndarray:
        """One stroke's points, in the glyph frame."""
        return self.places[self.strokes[:, number] > 0] + _MIDDLE

    def means(self, values: np.ndarray) -> np.ndarray:
        """Each stroke's mean of values (points, ...)."""
        return (self.strokes / self.strokes.sum(axis=0)).T @ values

    @cached_property
    def clearances(self) -> np.ndarray:
        """From each point to the nearest other stroke, if there is one near."""
        apart = squared_distances(self.places, self.places) + (self.strokes * SIZE**2) @ self.strokes.T
        return np.sqrt(apart.min(axis=1).clip(0, _MOST_CLEARANCE**2))


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(points, others), which rounding may leave a little below 0."""
    left, right = np.ones((len(points), 4), np.float32), np.ones((len(others), 4), np.float32)
    left[:, :2], left[:, 2] = points, points[:, 0] ** 2 + points[:, 1] ** 2
    right[:, :2], right[:, 3] = -2 * others, others[:, 0] ** 2 + others[:, 1] ** 2
    return left @ right.T


def nearness(points: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    """(points, others): 1 for a pair in one place, falling off as a Gaussian of deviation `reach`."""
    return likelihoods(squared_distances(points, others) * (-0.5 / reach**2))


def values_at(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    """An image's values at places (rows, columns, 2) that are measured from its middle."""
    return cv2.remap(image, places + (_MIDDLE - 0.5), None, cv2.INTER_LINEAR)


def likelihoods(logs: np.ndarray) -> np.ndarray:
    """Their exponentials, in place."""
    return np.exp(np.maximum(logs, _LEAST_LOG, out=logs), out=logs)

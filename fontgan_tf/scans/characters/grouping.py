"""Gathering a page's strokes into characters, and putting the characters in order."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, extents, union, weighted_quantile
from fontgan_tf.scans.cleaning.levels import pen_width
from fontgan_tf.scans.pictures import UnusableError

MAX_PIECES = 20_000
_NEIGHBOURS = 12
# In characters' sizes: how large a character may grow, and how wide a gap it may bridge, stage by stage.
_STAGES = ((1.1, 0.25), (1.2, 0.7), (1.4, 0.45))
_STRAY_LIMITS = (1.75, 0.3)
_STRAY_INK = 0.3
# A character's strokes, laid end to end, are at least this many times its size.
_LEAST_STROKES = 2.4
_SAME_ROW = 0.65


@dataclass(frozen=True)
class Groups:
    """Blobs gathered into what look like characters.

    Attributes:
        members: the indices of each group's blobs.
        boxes, areas: each group's.
        size: the longer side of a typical character.
        pen: the stroke width.
    """

    blobs: Blobs
    members: list[np.ndarray]
    boxes: np.ndarray
    areas: np.ndarray
    size: float
    pen: float

    def is_page(self) -> bool:
        """Whether these are several characters, and not the parts of one, as in 川, 林 or 器."""
        whole = (extents(self.boxes) > self.size / 2) & (self.areas > _LEAST_STROKES * self.pen * extents(self.boxes))
        if whole.sum() < 2:
            return False
        boxes = self.boxes[extents(self.boxes) > self.size / 2]
        left, top, right, bottom = union(boxes)
        shorter, longer = sorted([right - left, bottom - top])
        if longer > 1.85 * shorter or (whole.sum() > 4 and longer > 3.2 * self.size):
            return True
        apart = _gaps(boxes[:50, None], boxes[None, :50]) + np.diag(np.full(len(boxes[:50]), np.inf))
        return bool(whole.sum() >= 3 and np.median(apart.min(axis=1)) > (0.22 if whole.sum() > 3 else 0.5) * self.size)


def group_strokes(ink: np.ndarray) -> Groups:
    """Merges near neighbours for as long as the result is no larger than a character."""
    blobs = Blobs(ink > SOLID)
    if not 0 < blobs.count <= MAX_PIECES:
        raise UnusableError("no separate characters were found")
    pen = pen_width(ink > SOLID)
    weights = np.sqrt(blobs.areas)
    size = weighted_quantile(extents(blobs.boxes), weights, 0.8)
    for _ in range(4):
        members, boxes = [np.array([index]) for index in range(blobs.count)], blobs.boxes
        for largest, widest in _STAGES:
            members, boxes = _merge(members, boxes, largest * size, widest * size, np.ones(len(boxes), bool))
        areas = np.array([blobs.areas[group].sum() for group in members])
        earlier, size = size, weighted_quantile(extents(boxes), np.sqrt(areas), 0.5)
        if size < 1.08 * earlier:
            break
    stray = areas < _STRAY_INK * weighted_quantile(areas, np.sqrt(areas), 0.5)
    members, boxes = _merge(members, boxes, _STRAY_LIMITS[0] * size, _STRAY_LIMITS[1] * size, stray)
    return Groups(blobs, members, boxes, np.array([blobs.areas[group].sum() for group in members]), size, pen)


def _gaps(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The distance between boxes, negative where they overlap."""
    return np.maximum(one[..., :2] - other[..., 2:], other[..., :2] - one[..., 2:]).max(axis=-1)


def _neighbours(centres: np.ndarray) -> np.ndarray:
    """The indices of the points nearest to each. A lone character has so few pieces that all of them serve."""
    if len(centres) <= 3 * _NEIGHBOURS:
        return np.indices((len(centres), len(centres)))[1]
    from scipy.spatial import KDTree

    return KDTree(centres).query(centres, _NEIGHBOURS)[1]


def _merge(
    members: list[np.ndarray], boxes: np.ndarray, largest: float, widest: float, movable: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """Joins pairs, of which at least one is movable, from the closest and most compact."""
    while len(boxes) > 1:
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        second = _neighbours(centres).ravel()
        first = np.arange(len(boxes)).repeat(len(second) // len(boxes))
        gaps = _gaps(boxes[first], boxes[second])
        sizes = (np.maximum(boxes[first], boxes[second])[:, 2:] - np.minimum(boxes[first], boxes[second])[:, :2]).max(1)
        possible = (first != second) & (gaps <= widest) & (sizes <= largest) & (movable[first] | movable[second])
        order = np.flatnonzero(possible)[np.argsort((gaps + sizes / 4)[possible], kind="stable")]
        if not order.size:
            break
        boxes, movable, members = boxes.copy(), movable.copy(), list(members)
        seen, kept = np.zeros(len(boxes), bool), np.ones(len(boxes), bool)
        # Only pairs that are each other's best choice join in a round. The rest wait for the new boxes.
        for one, other in zip(first[order].tolist(), second[order].tolist(), strict=True):
            if not seen[one] and not seen[other]:
                members[one] = np.concatenate([members[one], members[other]])
                boxes[one], kept[other] = union(boxes[[one, other]]), False
                movable[one] &= movable[other]
            seen[one] = seen[other] = True
        members, boxes, movable = [members[index] for index in np.flatnonzero(kept)], boxes[kept], movable[kept]
    return members, boxes


def rows_of(centres: np.ndarray, size: float) -> list[list[int]]:
    """The indices of points in rows, from the top and from the left. A row may drift or bend."""
    rows: list[list[int]] = []
    levels: list[float] = []
    for index in np.argsort(centres[:, 0], kind="stable").tolist():
        y = centres[index, 1]
        row = int(np.abs(np.array(levels) - y).argmin()) if rows else 0
        if rows and abs(levels[row] - y) < _SAME_ROW * size:
            rows[row].append(index)
            levels[row] = (levels[row] + y) / 2
        else:
            rows.append([index])
            levels.append(y)
    return sorted(rows, key=lambda row: centres[row[:3], 1].mean())


def reading_orders(centres: np.ndarray, size: float) -> list[list[list[int]]]:
    """The lines of characters when read in rows, and in columns from the right, the likelier first."""
    orders = [rows_of(centres, size), rows_of(centres[:, ::-1] * (1, -1), size)]
    across, down = (
        np.median([step for line in lines for step in np.diff(centres[line, axis])] or [np.inf])
        for axis, lines in enumerate(orders)
    )
    return orders[::-1] if down < 0.8 * across else orders

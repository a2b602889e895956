"""Accents and the signs that are drawn as pen strokes, onto the letters that the generator has written."""

from dataclasses import dataclass

import numpy as np
import scipy

from fontgan_tf.fonts.latin.mark_shapes import ABOVE, ASCENDER_BAR, BELOW, HORN, STEM_BAR, THROUGH
from fontgan_tf.pages.latin.signs import CLOSE_SET, PEN_LIFT, SIGNS

SHAPES = {**ABOVE, **BELOW, **THROUGH, **SIGNS, PEN_LIFT: []}

DOTLESS = "ı"
"""Not a shape: it takes the dot off an i."""

_UNIT, _SMALLEST_UNIT = 4.0, 3.0
_CLEARANCE = 2.0  # pixels of paper between a letter and its accent
_SIGN_BEARINGS, _CLOSE_BEARINGS = 8.0, 3.0
_TREMOR = 0.08
_SOLID = 90
_TALL = frozenset("bdfhklt")
_LARGEST_DOT = 11  # pixels each way


@dataclass(frozen=True)
class Nib:
    """How a hand's marks are drawn: its stroke width, its slant as x per y, and the rows of its small letters."""

    width: float
    slant: float
    top: float
    baseline: float

    @property
    def centre(self) -> float:
        return (self.top + self.baseline) / 2

    @property
    def unit(self) -> float:
        """The pixels in a unit of the shapes. A broad pen needs larger marks, or they close up."""
        return _UNIT + max(0.0, self.width - 3) * 0.5

    @property
    def sign_unit(self) -> float:
        """The same for signs and for strokes through letters, which shrink to suit small letters."""
        return self.unit - _UNIT + float(np.clip((self.baseline - self.top) / 4, _SMALLEST_UNIT, _UNIT))

    def sign_width(self, sign: str) -> float:
        bearings = _CLOSE_BEARINGS if sign in CLOSE_SET else _SIGN_BEARINGS
        return float(np.ptp(np.concatenate(SHAPES[sign])[:, 0])) * self.sign_unit + self.width + bearings


def add_marks(
    line: np.ndarray, character: str, marks: str, span: tuple[float, float], nib: Nib, rng: np.random.Generator
) -> None:
    """Draws `marks` in place onto the `character` that lies between the two x of `span`."""
    if DOTLESS in marks:
        _remove_dot(line, span, nib)
    middle = sum(span) / 2
    x, top = _summit(line, character, span, nib) if {*ABOVE, HORN} & set(marks) else (middle, nib.top)
    pen = min(nib.width, (nib.width + _UNIT) / 2.2)
    for mark in marks.replace(DOTLESS, ""):
        unit = nib.unit if mark in ABOVE or mark in BELOW else nib.sign_unit
        strokes = [(np.array(stroke) + rng.normal(0, _TREMOR, 2)) * unit for stroke in SHAPES[mark]]
        if mark in ABOVE:
            heights = np.concatenate(strokes)[:, 1]
            origin = (x, top - _CLEARANCE - pen / 2 - heights.max())
            top = origin[1] + heights.min() - pen / 2
        elif mark == HORN:
            origin = (_side(line, span, (top, top + 2 * unit), True, nib), top + pen / 2)
        elif mark in (STEM_BAR, ASCENDER_BAR):
            row = nib.baseline + (SHAPES[mark][0][0][1] - 2) * unit
            origin = (_side(line, span, (row - 2, row + 2), character == "d", nib), nib.baseline - 2 * unit)
        else:
            origin = (middle, nib.baseline if mark in BELOW else nib.baseline - 2 * unit)
        for stroke in strokes:
            points = stroke + origin
            # A mark leans half as much as the letters, or a grave accent would stand upright.
            points[:, 0] += nib.slant * (nib.centre - origin[1] - stroke[:, 1] / 2)
            _draw(line, points, pen)


def _upright(rows: np.ndarray, columns: np.ndarray, nib: Nib) -> np.ndarray:
    """The x that pixels would have if the hand had no slant."""
    return columns + 0.5 - nib.slant * (nib.centre - rows)


def _around(line: np.ndarray, span: tuple[float, float]) -> tuple[np.ndarray, int]:
    left = max(0, int(span[0]) - len(line) // 2)
    return line[:, left : int(span[1]) + len(line) // 2], left


def _summit(line: np.ndarray, character: str, span: tuple[float, float], nib: Nib) -> tuple[float, float]:
    """The upright x of the middle of a letter's upper part, and its top row."""
    patch, left = _around(line, span)
    rows, columns = np.nonzero(patch > _SOLID)
    x = _upright(rows, columns + left, nib)
    own = (np.abs(x - sum(span) / 2) < (span[1] - span[0]) * 0.45) & (rows < nib.centre)
    if character.islower() and character not in _TALL:
        own &= rows > nib.top - _UNIT  # Anything higher is a neighbour's ascender.
    if not own.any():
        return sum(span) / 2, nib.top
    return float(x[own].mean()), float(rows[own].min())


def _side(line: np.ndarray, span: tuple[float, float], band: tuple[float, float], right: bool, nib: Nib) -> float:
    """The upright x of a letter's leftmost or rightmost stroke between the two rows of `band`."""
    patch, left = _around(line, span)
    rows, columns = np.nonzero(patch > _SOLID)
    x = _upright(rows, columns + left, nib)
    x = x[(x > span[0]) & (x < span[1]) & (rows >= band[0]) & (rows <= band[1])]
    if not x.size:
        return sum(span) / 2
    return float(x.max() - nib.width / 2 if right else x.min() + nib.width / 2)


def _remove_dot(line: np.ndarray, span: tuple[float, float], nib: Nib) -> None:
    """Erases the small spot above the body of the line that is nearest to the letter."""
    patch, left = _around(line, span)
    labels, _ = scipy.ndimage.label(patch > _SOLID // 2, np.ones((3, 3)))
    distances = {}
    for label, (rows, columns) in enumerate(scipy.ndimage.find_objects(labels), 1):
        if rows.stop <= nib.top + 2 and max(rows.stop - rows.start, columns.stop - columns.start) <= _LARGEST_DOT:
            x = _upright(np.mean([rows.start, rows.stop]), left + np.mean([columns.start, columns.stop]), nib)
            distances[label] = abs(x - sum(span) / 2)
    if distances and min(distances.values()) < span[1] - span[0]:
        dot = labels == min(distances, key=distances.__getitem__)
        patch[scipy.ndimage.binary_dilation(dot, iterations=2) & (dot | (labels == 0))] = 0


def _draw(line: np.ndarray, points: np.ndarray, width: float) -> None:
    """Draws a round pen's path through `points` (n, 2)."""
    left, top = np.maximum(points.min(axis=0) - width, 0).astype(int)
    right, bottom = np.maximum(points.max(axis=0) + width + 1, 0).astype(int)
    patch = line[top:bottom, left:right]
    rows, columns = np.indices(patch.shape) + 0.5
    path = points[:, 0] + 1j * points[:, 1]
    offsets, steps = (columns + left + 1j * (rows + top))[..., None] - path[:-1], np.diff(path)
    distance = np.abs(offsets - steps * np.clip((offsets / steps).real, 0, 1)).min(axis=-1)
    np.maximum(patch, (np.clip(width / 2 + 0.5 - distance, 0, 1) * 255).astype(np.uint8), out=patch)

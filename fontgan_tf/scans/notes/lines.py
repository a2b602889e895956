"""The rows and columns of writing on a page, and each of them as a straight strip."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontgan_tf.scans.cleaning.blobs import Blobs, extents, weighted_quantile
from fontgan_tf.scans.cleaning.levels import pen_width, strong
from fontgan_tf.scans.recogniser import text_map

UNIT = 96
"""A character's size in a strip, which is twice as high."""
MAX_LINES = 1000

# The detector does best on strokes about this many pixels wide, and its time and memory bound the side of its map.
_DETECTED_PEN, _MAP_SIDES = 2.2, (320, 896)
_LIKELY, _SURE = 0.25, 0.5
_THINNEST_CORE = 2
_TERRITORY_UNIT = 32  # A character's size in the map of which line is nearest.
# The detector marks a line's core, from which it was trained to take away this much of area over perimeter.
_UNCLIP = 1.6
_SIZE_IN_BOX = 0.88
_COLUMN_SHAPE = 1.8
_CORES_PER_BEND = 12
_SHORTEST_SMALL_LINE = 1.6  # Less is a dot or a stroke of a larger character.
# In characters' sizes.
_OVERRUN, _LEVEL = 1.2, 0.15
_SAME_SIZE, _TAKEN = 1.35, 1.3
_LARGEST = 1.9  # More is a watermark, a title, or a row and a column that the detector has run together.
_STRAY_GAP, _STRAY_SIZES = 0.25, (0.55, 1.5)


@dataclass(frozen=True)
class Line:
    """A row, read from the left, or a column, read from the top.

    Attributes:
        course: the polynomial that gives a row's y from x, or a column's x from y.
        start, end: where its core begins and ends, as a row's x or a column's y.
        size: about that of its characters.
    """

    course: np.polynomial.Polynomial
    start: float
    end: float
    size: float
    is_column: bool = False

    @property
    def count(self) -> float:
        """About how many characters it has room for."""
        return (self.end - self.start) / self.size + 0.5

    def points(self, along: np.ndarray, across: np.ndarray | float = UNIT) -> np.ndarray:
        """The page's x and y, in the last axis, for columns and rows of the line's strip."""
        step = self.size / UNIT
        slope = (self.course(self.end) - self.course(self.start)) / max(self.end - self.start, 1)
        cos = 1 / np.hypot(1, slope)
        ahead = self.start - _OVERRUN * self.size + along * step * cos
        inside = ahead.clip(self.start, self.end)
        aside = self.course(inside) + slope * (ahead - inside)
        # A column is laid on its side with its top to the left, so its right side is at the top.
        off = (across - UNIT) * step * cos * (-1 if self.is_column else 1)
        pair = [np.float32(ahead) - np.float32(off * slope), np.float32(aside) + np.float32(off)]
        return np.stack(pair[::-1] if self.is_column else pair, axis=-1)

    def grid(self, step: int = 1) -> np.ndarray:
        """The page's point for every `step`th pixel of the strip, as `cv2.remap` takes them."""
        chord = np.hypot(self.end - self.start, self.course(self.end) - self.course(self.start))
        width = round((chord / self.size + 2 * _OVERRUN) * UNIT)
        return self.points(np.arange(0, width, step), np.arange(0, 2 * UNIT, step)[:, None])


def find_cores(darkness: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The detector's map of a page, at a size that suits the width of the strokes that lie `inside` the paper."""
    strokes = strong(darkness * inside)
    if not strokes.any():
        return np.zeros((1, 1), np.float32)
    side = np.clip(max(darkness.shape) * _DETECTED_PEN / pen_width(strokes), *_MAP_SIDES)
    return text_map(cv2.convertScaleAbs(darkness, alpha=230 / np.quantile(darkness[strokes], 0.8)), int(side))


def find_lines(cores: np.ndarray, shape: tuple[int, ...]) -> list[Line]:
    """The lines in the detector's map of a page of this shape."""
    blobs, zoom = Blobs(cores > _LIKELY), np.divide(shape[:2], cores.shape)[::-1]
    points = (np.stack([blobs.xs, blobs.ys], axis=1) + 0.5) * zoom - 0.5
    sure = np.flatnonzero(blobs.maximum(cores[blobs.ys, blobs.xs]) > _SURE)
    lines = []
    for index in sure[np.argsort(-blobs.areas[sure])[:MAX_LINES]]:
        own = points[blobs.owners == index]
        width, height = np.ptp(own, axis=0) + zoom
        is_column = bool(height > _COLUMN_SHAPE * width)
        ahead, aside = own.T[::-1] if is_column else own.T
        length = height if is_column else width
        thickness = len(own) * zoom.prod() / length
        if min(thickness, length) > _THINNEST_CORE * zoom.max():
            degree = 0 if length < 4 * thickness else min(1 + int(length / thickness / _CORES_PER_BEND), 4)
            size = _SIZE_IN_BOX * thickness * (1 + _UNCLIP * length / (length + thickness))
            course = np.polynomial.Polynomial.fit(ahead, aside, degree)
            if np.ptp(course.linspace()[1]) < _LEVEL * size:  # To follow it would only tilt the characters.
                course = np.polynomial.Polynomial([aside.mean()])
            lines.append(Line(course, ahead.min(), ahead.max(), size, is_column))
    if not lines:
        return []
    usual = usual_size(lines)
    # A core's thickness is a rough measure, and the page's is the better one for a line that is near it.
    return [
        Line(line.course, line.start, line.end, usual, line.is_column) if _is_near(line.size, usual) else line
        for line in lines
        if line.size < _LARGEST * usual and (line.size > _STRAY_SIZES[0] * usual or line.count > _SHORTEST_SMALL_LINE)
    ]


def usual_size(lines: list[Line]) -> float:
    """The size of most of the characters."""
    return weighted_quantile(np.array([line.size for line in lines]), np.array([line.count for line in lines]), 0.5)


def stray_lines(darkness: np.ndarray, lines: list[Line]) -> list[Line]:
    """A line of one character for each patch of ink of that size which the detector passed over, as it may in cells."""
    size, ink = usual_size(lines), (strong(darkness) & ~along_lines(lines, darkness.shape, _TAKEN)).astype(np.uint8)
    gap = round(_STRAY_GAP * size)
    boxes = Blobs(cv2.dilate(ink, np.ones((gap + 1, gap + 1), np.uint8)) > 0).boxes
    shorter, longer = ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) - gap) / size, (extents(boxes) - gap) / size
    boxes = boxes[(shorter > _STRAY_SIZES[0] / 2) & (longer > _STRAY_SIZES[0]) & (longer < _STRAY_SIZES[1])]
    middles = (boxes[:MAX_LINES, :2] + boxes[:MAX_LINES, 2:]) / 2
    return [Line(np.polynomial.Polynomial([y]), x - size / 5, x + size / 5, size) for x, y in middles]


def along_lines(lines: list[Line], shape: tuple[int, ...], width: float) -> np.ndarray:
    """True in a band about the middle of each line, `width` characters wide."""
    bands = np.zeros(shape[:2], np.uint8)
    for line in lines:
        cv2.polylines(bands, [_middle(line).astype(np.int32)], False, 1, max(round(width * line.size), 1))
    return bands > 0


def territories(lines: list[Line], shape: tuple[int, ...]) -> np.ndarray:
    """For each pixel of the page, the index of the nearest line, as int16."""
    zoom = min(_TERRITORY_UNIT / usual_size(lines), 1)
    numbers = np.zeros(np.ceil(np.multiply(shape[:2], zoom)).astype(int), np.int16)
    for number, line in enumerate(lines, 1):
        cv2.polylines(numbers, [(_middle(line) * zoom).astype(np.int32)], False, number)
    bare = (numbers == 0).astype(np.uint8)
    nearest = cv2.distanceTransformWithLabels(bare, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1]
    indices = (np.append(np.int16(0), numbers[numbers > 0]) - 1)[nearest]
    return cv2.resize(indices, shape[1::-1], interpolation=cv2.INTER_NEAREST)


def _middle(line: Line) -> np.ndarray:
    ahead = np.linspace(line.start, line.end, 20)
    return np.stack([line.course(ahead), ahead] if line.is_column else [ahead, line.course(ahead)], axis=1)


def _is_near(size: float, usual: float) -> bool:
    return 1 / _SAME_SIZE < size / usual < _SAME_SIZE

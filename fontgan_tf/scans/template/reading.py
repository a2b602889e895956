"""Reading a filled-in template cell by cell, at any rotation and perspective."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.fonts.face import HANZI
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, extents, union
from fontgan_tf.scans.cleaning.levels import FAINTEST_INK, to_ink, without_stains
from fontgan_tf.scans.cleaning.marks import solid_squares
from fontgan_tf.scans.cleaning.straighten import clockwise, homography, project, warp
from fontgan_tf.scans.intake import Rejection
from fontgan_tf.scans.pictures import UnusableError
from fontgan_tf.scans.template import cell_list, layout

_PIXELS_PER_MM = 8
_CANDIDATE_MARKS = 8
_GREATEST_FORESHORTENING = 5
_LEAST_ANCHORS = 20
_EMPTY = Message("nothing is written on this template page")
# In millimetres.
_MARGIN = 8
_ANCHOR_REACH, _ANCHOR_ERROR = 5, 0.8
_OVERFLOW = 2.5
_GUIDE_DOT_AREA = 0.09
_SMALLEST_HANZI, _LARGEST = 3.5, 1.4 * layout.CELL


@dataclass(frozen=True)
class TemplatePage:
    """A page's number, and the matrix that takes the layout's millimetres to the picture."""

    number: int
    to_picture: np.ndarray


def find_template(blobs: Blobs, rings: np.ndarray) -> TemplatePage | None:
    """The template page in a picture with these blobs and nested squares, or None if it shows something else."""
    for four in combinations(rings[:_CANDIDATE_MARKS], 4):
        if blobs.areas[four[0]] > _GREATEST_FORESHORTENING * blobs.areas[four[3]]:
            continue
        corners = clockwise(blobs.centres[list(four)])
        for turn in range(4):
            to_picture = homography(layout.MARKS, np.roll(corners, turn, axis=0))
            if code := layout.decode(_bars(blobs.labels, to_picture)):
                number, version = code
                if version != layout.VERSION or not (layout.fixed_characters(number) or number == layout.CHOSEN_PAGE):
                    raise UnusableError("this template page needs a newer fontgan-tf")
                return TemplatePage(number, to_picture)
    # Read as a free page, a template's printed characters would pass for the writer's.
    if rings.size and _has_anchors(blobs, rings):
        raise UnusableError("a template's four corner squares and the bars at its foot must be in view, not mirrored")
    return None


def _bars(labels: np.ndarray, to_picture: np.ndarray) -> list[bool]:
    across, down = np.meshgrid(np.linspace(-0.5, 0.5, 7) * layout.BAR_WIDTH, np.linspace(-2, 2, 3))
    points = project(to_picture, layout.BARS[:, None] + np.stack([across.ravel(), down.ravel()], axis=1))
    x, y = np.moveaxis(np.nan_to_num(points).clip(0, np.subtract(labels.shape[::-1], 1)).astype(int), -1, 0)
    return ((labels[y, x] > 0).mean(axis=1) > 0.35).tolist()


def _has_anchors(blobs: Blobs, rings: np.ndarray) -> bool:
    """Whether there are many solid squares of the anchors' size, apart from those at the centre of other marks."""
    ring_area = layout.MARK_SIDE**2 * 24 / 49
    ratios = blobs.areas[solid_squares(blobs)] / blobs.areas[rings[0]] * ring_area / layout.ANCHOR_SIDE**2
    return len(rings) <= _CANDIDATE_MARKS and bool(((ratios > 0.5) & (ratios < 1.6)).sum() >= _LEAST_ANCHORS)


def read_template(darkness: np.ndarray, page: TemplatePage, name: str, rejected: list[Rejection]) -> list[Cut]:
    """The labelled cut of each cell that has writing. Cells that cannot be used are added to `rejected`."""
    from_sheet = np.array([[1 / _PIXELS_PER_MM, 0, -_MARGIN], [0, 1 / _PIXELS_PER_MM, -_MARGIN], [0, 0, 1]])
    width, height = _pixels(layout.MARKS[2] + _MARGIN).astype(int)
    sheet = warp(darkness, page.to_picture @ from_sheet, (width, height))
    black = float(np.median([sheet[y, x] for x, y in _pixels(layout.MARKS).astype(int)]))
    labels, cells = _labels(sheet, page.number), layout.anchored_cells(page.number)
    corners = _pixels(cells) + _bending(Blobs(sheet > black / 2), cells)
    writing = _without_guide_dots(sheet * _writing_area(sheet.shape, corners), black)
    try:
        ink = to_ink(without_stains(writing))
    except UnusableError as error:
        raise UnusableError(_EMPTY) from error

    blobs, side = Blobs(ink > SOLID), round(layout.CELL * _PIXELS_PER_MM)
    homes = np.abs(blobs.centres[:, None] - corners - side / 2).max(axis=2).argmin(axis=1)
    long = blobs.boxes[extents(blobs.boxes) > _LARGEST * _PIXELS_PER_MM]
    cuts = []
    for cell, (label, corner) in enumerate(zip(labels, corners, strict=False)):
        members, source = np.flatnonzero(homes == cell), Message("{name}, cell {label}", name=name, label=label)
        if ((long[:, :2] < corner + 0.75 * side) & (long[:, 2:] > corner + 0.25 * side)).all(axis=1).any():
            rejected.append((source, Message("a stroke runs into another cell")))
        elif not members.size:
            continue
        elif HANZI.match(label) and extents(union(blobs.boxes[members])) < _SMALLEST_HANZI * _PIXELS_PER_MM:
            rejected.append((source, Message("only a small mark")))
        else:
            crop, left, top = blobs.cut(ink, members)
            cut = Cut.of(crop, source, name, (left - corner[0], top - corner[1]))
            cut.label, cut.canvas, cut.on_template = label, (side, side), True
            cuts.append(cut)
    if not cuts:
        raise UnusableError(_EMPTY)
    return cuts


def _labels(sheet: np.ndarray, number: int) -> str:
    left, top, right, bottom = _pixels(layout.LIST_BOX).astype(int)
    return layout.fixed_characters(number) or cell_list.read_characters(sheet[top:bottom, left:right])


def _pixels(millimetres: np.ndarray) -> np.ndarray:
    return (millimetres + _MARGIN) * _PIXELS_PER_MM


def _bending(blobs: Blobs, cells: np.ndarray) -> np.ndarray:
    """How far each cell lies from where a flat sheet would have it: a smooth surface through the anchors found."""
    squares = solid_squares(blobs)
    squares = squares[np.abs(np.log(blobs.areas[squares] / (layout.ANCHOR_SIDE * _PIXELS_PER_MM) ** 2)) < 0.5]
    expected = _pixels(cells + layout.ANCHOR)
    if len(squares) < _LEAST_ANCHORS:
        return np.zeros_like(expected)
    offsets = blobs.centres[squares] - expected[:, None]
    offsets = offsets[np.arange(len(expected)), np.linalg.norm(offsets, axis=2).argmin(axis=1)]
    x, y = (2 * cells / layout.MARKS[2] - 1).T
    terms = np.polynomial.chebyshev.chebvander2d(x, y, (3, 3))
    fitted = np.zeros_like(offsets)
    for tolerance in np.geomspace(_ANCHOR_REACH, _ANCHOR_ERROR, 4) * _PIXELS_PER_MM:
        found = np.linalg.norm(offsets - fitted, axis=1) < tolerance
        if found.sum() >= 2 * _LEAST_ANCHORS:
            fitted = terms @ np.linalg.lstsq(terms[found], offsets[found], rcond=0.01)[0]
    return fitted


def _writing_area(shape: tuple[int, ...], corners: np.ndarray) -> np.ndarray:
    """The cells and a little around them, without what is printed above each."""
    area = np.zeros(shape, bool)
    cell = np.array([-_OVERFLOW, -_OVERFLOW, layout.CELL + _OVERFLOW, layout.CELL + _OVERFLOW])
    for box, value in ((cell, True), (layout.HEADING_BOX, False)):
        for left, top, right, bottom in np.rint(np.tile(corners, 2) + box * _PIXELS_PER_MM).clip(0).astype(int):
            area[top:bottom, left:right] = value
    return area


def _without_guide_dots(darkness: np.ndarray, black: float) -> np.ndarray:
    """Blur spreads a dot and pales it, but leaves its amount of ink, which is less than any pen's dot."""
    blobs = Blobs(darkness > max(FAINTEST_INK, black / 5))
    amounts = blobs.mean(darkness[blobs.ys, blobs.xs]) * blobs.areas / black / _PIXELS_PER_MM**2
    return blobs.keep(darkness, amounts > _GUIDE_DOT_AREA)

"""From the lines on a photographed sheet to the rows that can be written in. Lengths are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from numpy.polynomial import Polynomial

from fontgan_tf.pages.photos.printed_lines import PrintedLine

_FEWEST_ROWS, _FEWEST_CELLS = 3, 5
_NARROWEST, _WIDEST = 0.68, 1.4  # a row, as a share of those near it
_NEAR = 4  # gaps either side
_MARGIN_SHARE = 0.25  # An upright line this near to the end of the rows is a margin's.
_COLUMNS = 17
_GUTTER = 0.8  # of the rows on both sides, at most
_SLACK = 6


@dataclass(frozen=True, eq=False)
class Mesh:
    """Where the lines across cross the lines down.

    Attributes:
        nodes: (lines across, lines down, 2).
        rows: For each gap between two lines across, whether it is a row to write in, and not a gutter.
        has_cells: Whether the lines down are the walls of cells. If not, they only divide the rows evenly.
    """

    nodes: np.ndarray
    rows: np.ndarray
    has_cells: bool


def mesh_of(across: Sequence[PrintedLine], down: Sequence[PrintedLine], size: tuple[int, int]) -> Mesh | None:
    """The mesh of the evenly spaced lines in a photo of this `size`, or None. The lines `down` have x against y."""
    width = size[0]
    curves, rows = _evenly_spaced([line.curve for line in across], width / 2)
    if rows.sum() < _FEWEST_ROWS:
        return None
    ys = np.array([curve(width / 2) for curve in curves])
    row = np.median(np.diff(ys)[rows])
    walls, cells = _evenly_spaced([line.curve for line in down], ys.mean())
    if len(cells) >= _FEWEST_CELLS and cells.all():
        nodes = np.array([[_crossing(curve, wall, width / 2) for wall in walls] for curve in curves])
        if _NARROWEST < np.median(np.diff(nodes[..., 0])) / row < _WIDEST:
            return _inside(Mesh(nodes, rows, has_cells=True), size)

    kept = [line for line in across if ys[0] <= line.curve(width / 2) <= ys[-1]]
    left, right = (_edge([(getattr(line, end), line.curve) for line in kept]) for end in ("start", "end"))
    start, length = left(ys.mean()), right(ys.mean()) - left(ys.mean())
    for line in (line for line in down if line.start < ys.mean() < line.end):
        share = (line.curve(ys.mean()) - start) / length
        if 0 < share < _MARGIN_SHARE:
            left = line.curve
        elif 1 - _MARGIN_SHARE < share < 1 and line.curve(ys.mean()) < right(ys.mean()):
            right = line.curve
    starts, ends = ([_crossing(curve, side, width / 2)[0] for curve in curves] for side in (left, right))
    xs = np.linspace(starts, ends, _COLUMNS, axis=1)
    nodes = np.array([np.stack([x, curve(x)], axis=1) for x, curve in zip(xs, curves, strict=True)])
    return _inside(Mesh(nodes, rows, has_cells=False), size)


def _inside(mesh: Mesh, size: tuple[int, int]) -> Mesh | None:
    """The mesh less the outer lines that leave the photo, or cross their neighbours; None if too little remains."""
    nodes, rows = mesh.nodes, mesh.rows
    while rows.sum() >= _FEWEST_ROWS and nodes.shape[1] > _FEWEST_CELLS:
        astray = np.maximum(-nodes, nodes - size).max(axis=-1) > _SLACK
        astray[1:] |= np.diff(nodes[..., 1], axis=0) <= 0
        astray[:, 1:] |= np.diff(nodes[..., 0], axis=1) <= 0
        if not astray.any():
            return Mesh(nodes, rows, mesh.has_cells)
        trimmed = [(nodes[1:], rows[1:]), (nodes[:-1], rows[:-1]), (nodes[:, 1:], rows), (nodes[:, :-1], rows)]
        nodes, rows = trimmed[np.argmax([side.mean() for side in (astray[0], astray[-1], astray[:, 0], astray[:, -1])])]
    return None


def _evenly_spaced(curves: list[Polynomial], at: float) -> tuple[list[Polynomial], np.ndarray]:
    """The longest run of curves with no wide gap, and which gaps are full rows. One that was missed is put back."""
    if len(curves) < _FEWEST_ROWS:
        return [], np.zeros(0, bool)
    whole = curves[:1]
    for share, (before, after) in zip(_shares(curves, at), pairwise(curves), strict=True):
        if abs(share - 2) < 1 - _NARROWEST:
            whole.append((before + after) / 2)
        whole.append(after)
    shares = _shares(whole, at)
    runs = [list(run) for wide, run in groupby(range(len(shares)), lambda gap: shares[gap] > _WIDEST) if not wide]
    beside = np.pad(shares, 1, "reflect")
    is_row = (shares > _NARROWEST) & (shares > _GUTTER * np.minimum(beside[:-2], beside[2:]))
    full = [gap for gap in max(runs, key=len) if is_row[gap]]
    if not full:
        return [], np.zeros(0, bool)
    return whole[full[0] : full[-1] + 2], is_row[full[0] : full[-1] + 1]


def _shares(curves: list[Polynomial], at: float) -> np.ndarray:
    """Each gap as a share of the usual row near it. Gutters may be half of all gaps, but fill little of the sheet."""
    gaps = np.diff([curve(at) for curve in curves])
    nearby = (gaps[max(0, gap - _NEAR) : gap + _NEAR + 1] for gap in range(len(gaps)))
    return gaps / [np.quantile(each, 0.7, method="lower" if len(each) < 2 * _NEAR else "higher") for each in nearby]


def _edge(ends: list[tuple[float, Polynomial]]) -> Polynomial:
    """The straight line, as x against y, near which most of these curves end."""
    x, y = np.array([(at, curve(at)) for at, curve in ends]).T
    half = len(x) // 2
    slope = np.median((x[half : 2 * half] - x[:half]) / (y[half : 2 * half] - y[:half]))
    return Polynomial([np.median(x - slope * y), slope])


def _crossing(across: Polynomial, down: Polynomial, x: float) -> tuple[float, float]:
    for _ in range(6):
        x = down(across(x))
    return x, across(x)

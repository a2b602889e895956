"""Polygons back into anti-aliased ink images."""

from collections.abc import Sequence

import numpy as np

from fontgan_tf.ink.contours import join, spread


def rasterise(
    polygons: Sequence[np.ndarray], shape: tuple[int, int], scale: float = 1.0, offset: tuple[float, float] = (0, 0)
) -> np.ndarray:
    """A uint8 ink image of `shape` (height, width) in which each pixel holds the exact share that the polygons cover.

    Points are multiplied by `scale`, then moved by `offset` (x, y). Holes must run against the polygons round them.
    """
    height, width = shape
    if not len(polygons):
        return np.zeros(shape, np.uint8)
    points, _, following = join(polygons)
    x, y = points[:, 0] * scale + offset[0], points[:, 1] * scale + offset[1]
    sloped = np.flatnonzero(y != y[following])
    x, y, run, rise = x[sloped], y[sloped], (x[following] - x)[sloped], (y[following] - y)[sloped]

    # Cut the edges at every row, then at every column, so that each piece lies in one pixel.
    edge, row, top, bottom = _cut(np.clip(y, 0, height), np.clip(y + rise, 0, height))
    slope = (run / rise)[edge]
    x_top = x[edge] + (top - y[edge]) * slope
    # The nudge gives upright edges a width to share out.
    piece, column, left, right = _cut(x_top, x_top + (bottom - top) * slope, nudge=1e-6)
    widths = right - left
    cover = (np.sign(rise)[edge] * (bottom - top))[piece] * widths / np.bincount(piece, widths)[piece]

    # A piece shades the part of its pixel to its right, and all the pixels beyond: a running sum along the row.
    beyond = cover * np.where(column < 0, 0, (left + right) / 2 - column)
    stride = width + 2
    cell = row[piece] * stride + np.clip(column, 0, width)
    steps = np.bincount(np.append(cell, cell + 1), np.append(cover - beyond, beyond), (height + 1) * stride)
    coverage = np.abs(steps.cumsum().reshape(-1, stride)[:height, :width], dtype=np.float32)
    return (np.minimum(coverage, 1) * 255 + 0.5).astype(np.uint8)


def _cut(start: np.ndarray, end: np.ndarray, nudge: float = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Cuts intervals at whole numbers: each piece's interval, its cell, and its two ends in rising order."""
    low, high = np.minimum(start, end), np.maximum(start, end) + nudge
    first = np.floor(low).astype(np.intp)
    owner, rank = spread(np.ceil(high).astype(np.intp) - first)
    cell = first[owner] + rank
    return owner, cell, np.maximum(low[owner], cell), np.minimum(high[owner], cell + 1)

"""The tracer: a grey ink image in, closed polygons out.

A polygon is a float (n, 2) array of x, y whose first point is not repeated. Pixel (row, column) covers the square from
(column, row) to (column + 1, row + 1). Outer polygons run clockwise on the screen and have positive `signed_areas`;
holes run the other way.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

EDGE_LEVEL = 127.5
SPECK_AREA = 2.0


def trace_polygons(image: np.ndarray, min_area: float = SPECK_AREA) -> list[np.ndarray]:
    """The edges of a uint8 ink image, to a fraction of a pixel, without specks and pinholes under `min_area` pixels."""
    import contourpy  # Reading a bundle uses this module, on hosts that trace nothing.

    solid = image > EDGE_LEVEL
    rows, columns = np.flatnonzero(solid.any(axis=1)), np.flatnonzero(solid.any(axis=0))
    if not len(rows):
        return []
    # Only the ink's box is searched, with the ring of pixels round it that places the edge; past the image is paper.
    padded = np.zeros((image.shape[0] + 2, image.shape[1] + 2), image.dtype)
    padded[1:-1, 1:-1] = image
    box = padded[rows[0] : rows[-1] + 3, columns[0] : columns[-1] + 3].astype(np.float64)
    # The class itself, since `contour_generator` takes longer over its checks than the tracing does.
    grid = np.indices(box.shape, np.float64)
    generator = contourpy.SerialContourGenerator(
        grid[1],
        grid[0],
        box,
        None,  # type: ignore[arg-type]  # no mask
        corner_mask=False,
        line_type=contourpy.LineType.ChunkCombinedOffset,
        fill_type=contourpy.FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )
    points, offsets = (chunks[0] for chunks in generator.lines(EDGE_LEVEL))
    points = np.asarray(points) + np.array([columns[0] - 0.5, rows[0] - 0.5])
    bounds = np.asarray(offsets).tolist()
    polygons = [points[start : end - 1] for start, end in pairwise(bounds)]
    return [polygon for polygon, area in zip(polygons, signed_areas(polygons), strict=True) if abs(area) >= min_area]


def join(polygons: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points of all the polygons in one array, the index at which each starts, and each point's successor."""
    sizes = np.array([len(polygon) for polygon in polygons])
    starts = np.cumsum(sizes) - sizes
    return np.concatenate(polygons, dtype=np.float64), starts, successors(starts, sizes)


def successors(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For rings laid end to end in one array, the index of the item after each."""
    following = np.arange(1, sizes.sum() + 1)
    following[starts + sizes - 1] = starts
    return following


def spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unrolls `for owner, count in enumerate(counts): for rank in range(count)` into the arrays owner and rank."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def signed_areas(polygons: Sequence[np.ndarray]) -> np.ndarray:
    """Each polygon's area: positive for ink, negative for a hole."""
    if not len(polygons):
        return np.zeros(0)
    points, starts, following = join(polygons)
    x, y = points.T
    return np.add.reduceat(x * y[following] - y * x[following], starts) / 2


def simplify(polygons: Sequence[np.ndarray], tolerance: float) -> list[np.ndarray]:
    """The polygons with only the points needed to stay within `tolerance` pixels, and at least three each."""
    if not len(polygons):
        return []
    points, starts, _ = join(polygons)
    kept = salient_points(points[:, 0] + 1j * points[:, 1], starts, tolerance)
    return np.split(points[kept], np.cumsum(np.add.reduceat(kept, starts))[:-1])


def salient_points(points: np.ndarray, starts: np.ndarray, tolerance: float) -> np.ndarray:
    """Douglas-Peucker on every ring at once. The points are complex, x + iy; the result marks those to keep."""
    sizes = np.diff(starts, append=len(points))
    ring, rank = spread(sizes)
    # Each ring is opened at its point farthest from its centre, which is a tip and worth keeping.
    centres = np.add.reduceat(points, starts) / sizes
    tips = _first_maxima(np.abs(points - centres[ring]), starts, ring) - starts
    ring, rank = spread(sizes + 1)
    source = starts[ring] + (tips[ring] + rank) % sizes[ring]
    path = points[source]

    kept = np.zeros(len(points), bool)
    kept[starts + tips] = True
    first = starts + np.arange(len(starts))
    last = first + sizes
    forced_rounds = 2  # so that no ring collapses into a line
    while (open_spans := last - first > 1).any():
        first, last = first[open_spans], last[open_spans]
        inner = last - first - 1
        span, step = spread(inner)
        index = first[span] + step + 1
        chord = path[last] - path[first]
        length = np.abs(chord)
        direction = np.where(length > 0, chord.conj() / np.maximum(length, 1e-12), 1)
        local = (path[index] - path[first][span]) * direction[span]
        squared = local.imag**2 + (local.real - np.clip(local.real, 0, length[span])) ** 2
        worst = _first_maxima(squared, np.cumsum(inner) - inner, span)
        split = (squared[worst] > tolerance**2) | (forced_rounds > 0)
        middle = index[worst[split]]
        kept[source[middle]] = True
        first, last = np.concatenate([first[split], middle]), np.concatenate([middle, last[split]])
        forced_rounds -= 1
    return kept


def _first_maxima(values: np.ndarray, starts: np.ndarray, group: np.ndarray) -> np.ndarray:
    peaks = np.flatnonzero(values == np.maximum.reduceat(values, starts)[group])
    return peaks[np.searchsorted(peaks, starts)]

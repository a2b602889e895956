"""Ink images as clean curves: smooth, with sharp corners kept, and never crossing."""

from collections.abc import Iterator, Sequence

import numpy as np

from fontgan_tf.ink.contours import SPECK_AREA, join, spread, trace_polygons
from fontgan_tf.ink.outline import Outline
from fontgan_tf.ink.splines import fit_splines

TOLERANCE = 0.22
# Enough ink for NumPy to work efficiently, and little enough to stay in the processor's cache.
BATCH_PIXELS = 16 * 128 * 128
MAX_MENDS = 8
PIECE_LENGTH = 3.0


def trace_outlines(
    images: Sequence[np.ndarray] | np.ndarray,
    tolerance: float = TOLERANCE,
    min_area: float = SPECK_AREA,
    grid: float = 0,
) -> list[Outline]:
    """The outline of each uint8 ink image, of any size, within about `tolerance` pixels of its edges.

    With a `grid`, every point is a multiple of it, so that rounding to a font's units later cannot make curves cross.
    """
    outlines: dict[int, Outline] = {}
    pending = dict(enumerate(images))
    for mends in range(MAX_MENDS + 1):
        dabbed = {}
        for batch in _batches(pending):
            traced = _trace([pending[index] for index in batch], tolerance, min_area, grid)
            outlines.update(zip(batch, traced, strict=True))
            # Curves cross only where two edges all but touch. A dab of ink there settles whether they do.
            for rank, places in _crossed(traced, max(pending[index].shape[1] for index in batch)):
                dabbed[batch[rank]] = _dab(pending[batch[rank]], places, 0.8 + 0.3 * mends)
        pending = dabbed
    return list(outlines.values())


def _batches(images: dict[int, np.ndarray]) -> Iterator[list[int]]:
    batch, pixels = [], 0
    for index, image in images.items():
        batch.append(index)
        pixels += image.size
        if pixels >= BATCH_PIXELS:
            yield batch
            batch, pixels = [], 0
    if batch:
        yield batch


def _trace(images: list[np.ndarray], tolerance: float, min_area: float, grid: float) -> list[Outline]:
    polygons = [trace_polygons(image, min_area) for image in images]
    if not any(polygons):
        return [Outline() for _ in images]
    whole = fit_splines([polygon for shape in polygons for polygon in shape], tolerance)
    points = np.rint(whole.points / grid) * grid if grid else whole.points
    contour_cuts = np.cumsum([len(shape) for shape in polygons])[:-1]
    point_cuts = np.append(0, np.cumsum(whole.sizes))[contour_cuts]
    parts = np.split(points, point_cuts), np.split(whole.on_curve, point_cuts), np.split(whole.sizes, contour_cuts)
    return [Outline(*part) for part in zip(*parts, strict=True)]


def _crossed(outlines: list[Outline], width: int) -> list[tuple[int, np.ndarray]]:
    """The index of each outline that crosses itself, with the places where it does. None is wider than `width`."""
    if not any(outlines):
        return []
    stride = width + 4 * PIECE_LENGTH
    places = crossings(Outline.combine([each.placed(offset=(stride * n, 0)) for n, each in enumerate(outlines)]))
    owners = ((places[:, 0] + 2 * PIECE_LENGTH) // stride).astype(int)
    return [(n, places[owners == n] - (stride * n, 0)) for n in np.unique(owners).tolist()]


def _dab(image: np.ndarray, places: np.ndarray, radius: float) -> np.ndarray:
    dabbed = image.copy()
    for x, y in places:
        left, top = max(int(x - radius - 1), 0), max(int(y - radius - 1), 0)
        patch = dabbed[top : int(y + radius + 2), left : int(x + radius + 2)]
        rows, columns = np.indices(patch.shape) + 0.5
        dot = np.clip(radius + 0.5 - np.hypot(columns + left - x, rows + top - y), 0, 1) * 255
        np.maximum(patch, dot.astype(np.uint8), out=patch)
    return dabbed


def crossings(outline: Outline) -> np.ndarray:
    """The (n, 2) places where an outline in pixels crosses itself."""
    xy, _, following = join(outline.polygons(tolerance=0.04))
    corners = xy[:, 0] + 1j * xy[:, 1]
    edges = corners[following] - corners
    counts = np.ceil(np.abs(edges) / PIECE_LENGTH).astype(np.intp)
    edge, rank = spread(counts)
    middles = corners[edge] + edges[edge] * ((rank + 0.5) / counts[edge])
    one, other = edge[_near_pairs(middles, PIECE_LENGTH)]
    apart = (one != other) & (following[one] != other) & (following[other] != one)
    one, other = one[apart], other[apart]

    between = (corners[other] - corners[one]).conj()
    with np.errstate(divide="ignore", invalid="ignore"):
        along = np.array([(between * edges[other]).imag, (between * edges[one]).imag])
        along /= (edges[one].conj() * edges[other]).imag
    crossing = ((along >= 0) & (along <= 1)).all(axis=0)
    places = corners[one[crossing]] + along[0, crossing] * edges[one[crossing]]
    return np.stack([places.real, places.imag], axis=1)


def _near_pairs(points: np.ndarray, reach: float) -> np.ndarray:
    """The (2, n) indices of the pairs of complex points that are within `reach`, and of some that are a little further.

    The points are sorted down columns as wide as the reach, so those near one are a run in its column and the next.
    """
    column_length = np.ptp(points.imag) + 3 * reach
    keys = np.floor(points.real / reach) * column_length + points.imag
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = np.append(np.arange(1, len(keys) + 1), np.searchsorted(keys, keys + column_length - reach))
    ends = np.searchsorted(keys, np.append(keys, keys + column_length) + reach, side="right")
    run, rank = spread(ends - starts)
    return order[np.array([run % len(keys), starts[run] + rank])]

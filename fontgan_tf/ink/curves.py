"""Ink images as clean curves: smooth, with sharp corners kept, and never crossing."""

from collections.abc import Sequence

import numpy as np
import scipy  # loads its parts on first use, which keeps refusals quick

from fontgan_tf.ink.contours import SPECK_AREA, join, spread, trace_polygons
from fontgan_tf.ink.outline import Outline
from fontgan_tf.ink.splines import fit_splines

TOLERANCE = 0.22
# Enough ink for NumPy to work efficiently, and little enough to stay in the processor's cache.
BATCH_PIXELS = 16 * 128 * 128
MAX_MENDS = 8
PIECE_LENGTH = 3.0


def trace_outline(image: np.ndarray, tolerance: float = TOLERANCE, min_area: float = SPECK_AREA) -> Outline:
    """The outline of one uint8 ink image, in its pixels. `trace_outlines` is faster for many."""
    return trace_outlines([image], tolerance, min_area)[0]


def trace_outlines(
    images: Sequence[np.ndarray] | np.ndarray,
    tolerance: float = TOLERANCE,
    min_area: float = SPECK_AREA,
    grid: float = 0,
) -> list[Outline]:
    """The outline of each uint8 ink image, of any size, within about `tolerance` pixels of its edges.

    With a `grid`, every point is a multiple of it, so that rounding to a font's units later cannot make curves cross.
    """
    outlines: list[Outline] = []
    batch: list[np.ndarray] = []
    for index, image in enumerate(images, 1):
        batch.append(image)
        if sum(item.size for item in batch) >= BATCH_PIXELS or index == len(images):
            outlines += _trace(batch, tolerance, min_area, grid)
            batch = []
    return outlines


def _trace(images: list[np.ndarray], tolerance: float, min_area: float, grid: float, mends: int = 0) -> list[Outline]:
    polygons = [trace_polygons(image, min_area) for image in images]
    if not any(polygons):
        return [Outline() for _ in images]
    whole = fit_splines([polygon for shape in polygons for polygon in shape], tolerance)
    points = np.rint(whole.points / grid) * grid if grid else whole.points
    contour_cuts = np.cumsum([len(shape) for shape in polygons])[:-1]
    point_cuts = np.append(0, np.cumsum(whole.sizes))[contour_cuts]
    parts = np.split(points, point_cuts), np.split(whole.on_curve, point_cuts), np.split(whole.sizes, contour_cuts)
    outlines = [Outline(*part) for part in zip(*parts, strict=True)]
    if mends == MAX_MENDS:
        return outlines

    # Curves cross only where two edges all but touch. A dab of ink there settles whether they do.
    stride = max(image.shape[1] for image in images) + 4 * PIECE_LENGTH
    places = crossings(Outline.combine([each.placed(offset=(stride * n, 0)) for n, each in enumerate(outlines)]))
    owners = ((places[:, 0] + 2 * PIECE_LENGTH) // stride).astype(int)
    crossed = np.unique(owners).tolist()
    dabbed = [_dab(images[n], places[owners == n] - (stride * n, 0), 0.8 + 0.3 * mends) for n in crossed]
    for index, outline in zip(crossed, _trace(dabbed, tolerance, min_area, grid, mends + 1), strict=True):
        outlines[index] = outline
    return outlines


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
    tree = scipy.spatial.KDTree(middles.view(np.float64).reshape(-1, 2), balanced_tree=False, compact_nodes=False)
    one, other = edge[tree.query_pairs(PIECE_LENGTH, output_type="ndarray").T]
    apart = (one != other) & (following[one] != other) & (following[other] != one)
    one, other = one[apart], other[apart]

    between = (corners[other] - corners[one]).conj()
    with np.errstate(divide="ignore", invalid="ignore"):
        along = np.array([(between * edges[other]).imag, (between * edges[one]).imag])
        along /= (edges[one].conj() * edges[other]).imag
    crossing = ((along >= 0) & (along <= 1)).all(axis=0)
    places = corners[one[crossing]] + along[0, crossing] * edges[one[crossing]]
    return np.stack([places.real, places.imag], axis=1)

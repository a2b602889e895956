"""Fits closed quadratic splines to polygons, all in one banded least-squares problem. Points are complex: x + iy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from fontgan_tf.ink.contours import join, salient_points, spread, successors
from fontgan_tf.ink.outline import Outline

SAMPLE_SPACING = 0.75
MIN_SAMPLES = 12
MIN_SPAN = 2
FIRST_KNOTS_TOLERANCE = 1.2
ROUNDS = 4
SLIDE = 1.2  # a little over 1, to settle within the rounds
# A corner turns sharply within a pixel or two and hardly more beyond; the round end of a thin stroke keeps turning.
CORNER_TURN = np.radians(42)
CORNER_FURTHER_TURN = 1.55
# The bitmap rounds a corner off, so the samples on it and beside it count for little and the two sides meet beyond.
CORNER_WEIGHT, BESIDE_CORNER_WEIGHT = 0.04, 0.4
STRAIGHT_BULGE = 0.06
# A slight pull of each control point towards the middle of its span keeps short spans from swinging.
PULL = 0.01
BANDS = 5


@dataclass(frozen=True)
class _Rings:
    """Evenly spaced samples round each polygon."""

    points: np.ndarray
    sizes: np.ndarray
    starts: np.ndarray
    ring: np.ndarray
    after: np.ndarray
    before: np.ndarray


def fit_splines(polygons: Sequence[np.ndarray], tolerance: float) -> Outline:
    """A contour for each polygon, smooth except at its corners, and within about `tolerance` pixels of it."""
    rings = _resample(polygons)
    corners = _corners(rings)
    beside = corners[rings.after] | corners[rings.before]
    weights = np.where(corners, CORNER_WEIGHT, np.where(beside, BESIDE_CORNER_WEIGHT, 1.0))
    chords = rings.points[rings.after] - rings.points[rings.before]
    tangents = chords / np.maximum(np.abs(chords), 1e-9)

    knots = _first_knots(rings, corners, beside)
    rings, order = _start_at_knots(rings, knots)
    knots, corners, weights, tangents = knots[order], corners[order], weights[order], tangents[order]
    targets = rings.points
    for _ in range(ROUNDS):
        spans, fitted = _fit(replace(rings, points=targets), knots, corners, weights)
        misses = (fitted - rings.points) * tangents.conj()
        # Only a miss across the edge matters. Letting samples slide along it lets a corner find its true place.
        targets = rings.points + np.clip(SLIDE * misses.real, -SAMPLE_SPACING, SAMPLE_SPACING) * tangents
        first = np.flatnonzero(knots)
        lengths = np.diff(first, append=len(knots))
        loose = (np.maximum.reduceat(np.abs(misses.imag) * weights, first) > tolerance) & (lengths >= 2 * MIN_SPAN)
        knots[first[loose] + lengths[loose] // 2] = True
    return _outline(*spans, rings.ring[first])


def _resample(polygons: Sequence[np.ndarray]) -> _Rings:
    xy, starts, following = join(polygons)
    points = xy[:, 0] + 1j * xy[:, 1]
    edges = points[following] - points
    lengths = np.abs(edges)
    travelled = np.cumsum(lengths) - lengths
    perimeters = np.add.reduceat(lengths, starts)
    sizes = np.maximum(np.rint(perimeters / SAMPLE_SPACING).astype(np.intp), MIN_SAMPLES)
    ring, rank = spread(sizes)
    wanted = travelled[starts][ring] + (rank + 0.5) * (perimeters / sizes)[ring]
    edge = np.searchsorted(travelled, wanted, side="right") - 1
    samples = points[edge] + edges[edge] * ((wanted - travelled[edge]) / lengths[edge])
    starts = np.cumsum(sizes) - sizes
    after = successors(starts, sizes)
    return _Rings(samples, sizes, starts, ring, after, _inverse(after))


def _inverse(permutation: np.ndarray) -> np.ndarray:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation))
    return inverse


def _corners(rings: _Rings) -> np.ndarray:
    points, ahead, behind = rings.points, rings.after[rings.after], rings.before[rings.before]
    turn = np.abs(np.angle((points[ahead] - points) * (points - points[behind]).conj()))
    at = np.flatnonzero(turn > CORNER_TURN)
    further = np.abs(
        np.angle((points[ahead[ahead[at]]] - points[at]) * (points[at] - points[behind[behind[at]]]).conj())
    )
    sharpest = (turn[at] > np.maximum(turn[rings.before[at]], turn[behind[at]])) & (
        turn[at] >= np.maximum(turn[rings.after[at]], turn[ahead[at]])
    )
    corners = np.zeros(len(points), bool)
    corners[at[sharpest & (further < CORNER_FURTHER_TURN * turn[at])]] = True
    return corners


def _first_knots(rings: _Rings, corners: np.ndarray, beside: np.ndarray) -> np.ndarray:
    """The corners, and the points of a rough polygon that are clear of them and of each other."""
    near_corner = corners | beside | beside[rings.after] | beside[rings.before]
    salient = salient_points(rings.points, rings.starts, FIRST_KNOTS_TOLERANCE) & ~near_corner
    knots = corners | (salient & ~salient[rings.before])
    # A ring left with too few knots to enclose anything is cut into four instead.
    for ring in np.flatnonzero(np.add.reduceat(knots, rings.starts) < 3):
        start, size = rings.starts[ring], rings.sizes[ring]
        knots[start : start + size] = corners[start : start + size]
        quarters = start + np.arange(4) * size // 4
        knots[quarters[~beside[quarters]]] = True
    return knots


def _start_at_knots(rings: _Rings, knots: np.ndarray) -> tuple[_Rings, np.ndarray]:
    """The rings turned so that each starts at a knot, and the order that this puts the samples in."""
    at = np.flatnonzero(knots)
    first = at[np.searchsorted(at, rings.starts)]
    ring, start = rings.ring, rings.starts[rings.ring]
    order = start + (np.arange(len(ring)) - 2 * start + first[ring]) % rings.sizes[ring]
    return _Rings(rings.points[order], rings.sizes, rings.starts, ring, rings.after, rings.before), order


def _fit(
    rings: _Rings, knots: np.ndarray, corners: np.ndarray, weights: np.ndarray
) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
    """The best B-spline on these knots: each span's start and control point, and where it puts every sample.

    Each span has one unknown, its control point. A corner is a span of no length, whose control lies on the curve.
    """
    at = np.flatnonzero(knots)
    first = np.repeat(at, 1 + corners[at])
    lengths = np.diff(first, append=len(knots))
    counts = np.bincount(rings.ring[first])
    after = successors(np.cumsum(counts) - counts, counts)
    before = _inverse(after)
    # A span starts on the line between the previous control and its own, this share of the way back.
    back = lengths / (lengths + lengths[before])

    span, rank = spread(lengths)
    along = rank / lengths[span]
    previous, following = (1 - along) ** 2 * back[span], along**2 * (1 - back[after])[span]
    basis = [previous, 1 - previous - following, following]

    # Numbering a ring's unknowns from both ends in turn keeps neighbours close, which makes the system banded.
    ring, place = spread(counts)
    own = np.arange(len(first)) - place + np.minimum(2 * place, 2 * (counts[ring] - place) - 1)
    real = lengths > 0
    unknowns = [own[before][real], own[real], own[after][real]]
    band, target = np.zeros((BANDS, len(first))), np.zeros(len(first), complex)
    band[0], target[own] = PULL, PULL * rings.points[first + lengths // 2]
    for row in range(3):
        weighted = basis[row] * weights
        target[unknowns[row]] += np.add.reduceat(weighted * rings.points, at)
        for column in range(row + 1):
            cells = np.abs(unknowns[row] - unknowns[column]), np.minimum(unknowns[row], unknowns[column])
            np.add.at(band, cells, np.add.reduceat(weighted * basis[column], at))
    x, y = scipy.linalg.solveh_banded(band, target.view(np.float64).reshape(-1, 2), lower=True, check_finite=False).T
    controls = (x + 1j * y)[own]

    fitted = (
        controls[span] + previous * (controls[before] - controls)[span] + following * (controls[after] - controls)[span]
    )
    starts = controls + back * (controls[before] - controls)
    return (starts[real], controls[real]), fitted


def _outline(starts: np.ndarray, controls: np.ndarray, ring: np.ndarray) -> Outline:
    """The spans as an outline, with those that hardly bulge as lines."""
    counts = np.bincount(ring)
    chords = starts[successors(np.cumsum(counts) - counts, counts)] - starts
    curved = np.abs(((controls - starts) * chords.conj()).imag) / 2 > STRAIGHT_BULGE * np.abs(chords)
    kept = np.stack([np.ones_like(curved), curved], axis=1)
    points = np.stack([starts, controls], axis=1)[kept]
    on_curve = np.broadcast_to([True, False], kept.shape)[kept]
    return Outline(
        np.stack([points.real, points.imag], axis=1), on_curve, counts + np.bincount(ring, curved).astype(int)
    )

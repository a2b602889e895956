"""Geometry of strokes. Inside this package a point is complex, x + iy, and a stroke runs along an array's last axis."""

import numpy as np

CORNER = np.radians(48)
"""A stroke that turns by more than this at one point has a corner there."""

PARALLEL = 0.8
"""Two lines run along each other if the cosine of their angle is above this."""

TINY = 1e-6


def to_complex(points: np.ndarray) -> np.ndarray:
    """(..., 2) x and y as complex points."""
    return points[..., 0] + 1j * points[..., 1]


def to_pairs(points: np.ndarray) -> np.ndarray:
    """Complex points as (..., 2) x and y."""
    return np.array(points[..., None], complex, order="C").view(float)


def steps(strokes: np.ndarray) -> np.ndarray:
    """From each point to the next."""
    return strokes[..., 1:] - strokes[..., :-1]


def unit(vectors: np.ndarray) -> np.ndarray:
    """The vectors at length 1, but for those of none."""
    return vectors / (np.abs(vectors) + TINY)


def turns(strokes: np.ndarray) -> np.ndarray:
    """The angle by which a stroke turns, either way, at each point but its ends."""
    legs = steps(strokes)
    return np.abs(np.angle(legs[..., 1:] * legs[..., :-1].conj()))


def travelled(strokes: np.ndarray) -> np.ndarray:
    """The length of a stroke up to each point."""
    lengths = np.zeros(strokes.shape)
    np.abs(steps(strokes)).cumsum(axis=-1, out=lengths[..., 1:])
    return lengths


def progress(strokes: np.ndarray) -> np.ndarray:
    """The share of a stroke's length up to each point."""
    lengths = travelled(strokes)
    return lengths / np.maximum(lengths[..., -1:], TINY)


def spaced(strokes: np.ndarray, spacing: float, least: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced places on (strokes, points) lines, at least `least` on each, ends included.

    Returns each place's stroke, and its fractional index into `strokes.ravel()`, for `at`.
    """
    lengths = travelled(strokes)
    counts = np.maximum(np.ceil(lengths[:, -1] / spacing).astype(int) + 1, least)
    stroke = np.repeat(np.arange(len(strokes)), counts)
    share = (np.arange(len(stroke)) - (counts.cumsum() - counts)[stroke]) / (counts - 1)[stroke]
    scale = lengths / np.maximum(lengths[:, -1:], TINY) + 2 * np.arange(len(strokes))[:, None]
    scale[:, -1] = scale[:, 0] + 1
    return stroke, np.interp(share + 2 * stroke, scale.ravel(), np.arange(strokes.size))


def at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """What (strokes, points) values come to at the places that `spaced` gave."""
    return np.interp(places, np.arange(values.size), values.ravel())


def moments(strokes: np.ndarray) -> tuple[complex, np.ndarray]:
    """The centre of the strokes' ink, and its variance along x and y."""
    middles, weights = (strokes[:, 1:] + strokes[:, :-1]).ravel() / 2, np.abs(steps(strokes)).ravel() + TINY
    weights /= weights.sum()
    centre = middles @ weights
    return centre, weights @ np.square(to_pairs(middles - centre))


def arcs(starts: np.ndarray, ends: np.ndarray, middles: np.ndarray, points: int) -> np.ndarray:
    """Parabolas of so many points through `middles`, which are given with 0 as the start and 1 as the end."""
    share = np.linspace(0, 1, points)
    bent = share + (middles - 0.5)[..., None] * 4 * share * (1 - share)
    return starts[..., None] + (ends - starts)[..., None] * bent

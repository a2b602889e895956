"""Moving a character's strokes onto a skeleton: soft matches and a Gaussian-process warp, from coarse to fine.

It is coherent point drift (CPD), with matches that also weigh direction and that each side must
share out (Sinkhorn's scaling), and with the ends of strokes drawn to the skeleton's tips.
"""

import numpy as np
from scipy.linalg.lapack import sposv

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.lines import TINY, at, moments, spaced, steps, unit
from fontgan_tf.strokes.skeleton import InkSkeleton

_SPACING = 5.0  # pixels between the points that move
_MIDDLE = SIZE / 2 * (1 + 1j)

# The warp's parts, each as a variance and a reach in pixels.
_WHOLE, _COMPONENT, _STROKE, _BEND = (40, 55), (25, 28), (14, 20), (5, 6)
_COMPONENT_STROKES = 4  # Strokes that are further apart than this in writing order move apart more freely.
_COARSEST, _FINEST, _ROUNDS = 9.0, 1.4, 16  # how far matches reach, in pixels
# What a match loses by running another way, the weight of no match at all, and the variance of a match over its reach².
_TURN_COST, _SLACK, _NOISE = 1.8, 0.004, 1.4
# The same for ends and tips, whose matches count for more and reach further.
_TIP_WEIGHT, _TIP_REACH, _TIP_TURN_COST, _TIP_SLACK = 2.0, 1.5, 2.5, 0.15
_GAP_TURN_COST = 6.0  # in squared pixels
_LEAST_SPREAD = 25  # squared pixels, so that 一 is not stretched to any height
_LEAST_LOG = np.float32(-25)  # Smaller weights would be denormal numbers, which are slow.


def placed(shape: np.ndarray, skeleton: InkSkeleton) -> np.ndarray:
    """The shape with the centre, width and height of the ink."""
    centre, variances = moments(shape)
    goal = np.average(skeleton.points, weights=skeleton.lengths)
    offsets = skeleton.points - goal
    spread = np.average(np.square([offsets.real, offsets.imag]), axis=1, weights=skeleton.lengths)
    across, down = np.sqrt((spread + _LEAST_SPREAD) / (variances + _LEAST_SPREAD)).clip(0.4, 2.5)
    return goal + (shape - centre).real * across + 1j * (shape - centre).imag * down


def warp(shape: np.ndarray, skeleton: InkSkeleton, stiffness: float) -> np.ndarray:
    """The (strokes, points) shape on the skeleton. At a `stiffness` of 1 it follows the ink closely."""
    stroke, places = spaced(shape, _SPACING, least=3)
    start = at(shape, places)
    covariance = _covariance(start, stroke)
    index = np.arange(len(start))
    first, last = np.diff(stroke, prepend=-1) > 0, np.diff(stroke, append=len(shape)) > 0
    before, after = np.where(first, index, index - 1), np.where(last, index, index + 1)
    ends, outward = np.flatnonzero(first | last), np.tile([-1, 1], len(shape))
    ink = _ink_side(skeleton.points, skeleton.axes)
    tips = _ink_side(skeleton.tips, skeleton.headings)
    masses = (len(start) * skeleton.lengths / skeleton.lengths.sum()).astype(np.float32)
    slack = _SLACK * stiffness**1.5

    moved, system = start, np.empty_like(covariance)
    for sigma in np.geomspace(_COARSEST, _FINEST, _ROUNDS):
        tangents = moved[after] - moved[before]
        lengths, tangents = np.abs(tangents) + 1, unit(tangents)
        share = (lengths / lengths.mean()).astype(np.float32)
        sums = _matches(_stroke_side(moved, tangents**2, sigma, _TURN_COST), ink, share, masses, slack)
        if len(tips):
            side = _stroke_side(moved[ends], tangents[ends] * outward, sigma + _TIP_REACH, _TIP_TURN_COST)
            sums[ends] += _TIP_WEIGHT * _matches(side, tips, 1, 1, _TIP_SLACK)
        weights = sums[:, 2] + 1e-4
        pulls = (sums[:, :2] - sums[:, 2:] * _pairs(start - _MIDDLE)) / weights[:, None]
        system[:] = covariance
        system[index, index] += stiffness * _NOISE * sigma**2 / weights
        forces = sposv(system.T, pulls, lower=True, overwrite_a=True)[1]
        moved = start + (covariance @ forces) @ (1, 1j)
    return shape + np.interp(np.arange(shape.size), places, moved - start).reshape(shape.shape)


def gaps(shape: np.ndarray, skeleton: InkSkeleton) -> tuple[np.ndarray, np.ndarray]:
    """How far each stroke lies from ink that runs its way, and how far each skeleton point lies from each stroke."""
    stroke, places = spaced(shape, _SPACING / 2, least=3)
    legs = steps(shape)
    axes = unit(legs[stroke, np.minimum(places.astype(int) - stroke * shape.shape[1], legs.shape[1] - 1)]) ** 2
    side = _stroke_side(at(shape, places), axes, np.sqrt(0.5), _GAP_TURN_COST)
    squares = np.maximum(-(side @ _ink_side(skeleton.points, skeleton.axes).T), 0)
    misses = np.sqrt(np.bincount(stroke, squares.min(axis=1)) / np.bincount(stroke))
    return misses, np.sqrt(np.minimum.reduceat(squares, np.searchsorted(stroke, np.arange(len(shape)))))


def _pairs(points: np.ndarray) -> np.ndarray:
    return points.astype(np.complex64).view(np.float32).reshape(-1, 2)


def _covariance(points: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    points, strokes = points.astype(np.complex64), strokes.astype(np.float32)
    squares = np.square(np.abs(points[:, None] - points))
    apart = np.abs(strokes[:, None] - strokes)
    whole, component, stroke, bend = (
        variance * np.exp(np.maximum(squares * (-0.5 / reach**2), _LEAST_LOG))
        for variance, reach in (_WHOLE, _COMPONENT, _STROKE, _BEND)
    )
    return whole + component * np.exp(apart / -_COMPONENT_STROKES) + (apart == 0) * (stroke + bend)


def _ink_side(points: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """With `_stroke_side`, the factors of a matrix product that gives the log of each match's weight."""
    z = points - _MIDDLE
    columns = [z.real, z.imag, np.ones(len(z)), np.abs(z) ** 2, directions.real, directions.imag, np.abs(directions)]
    return np.array(columns, np.float32).T


def _stroke_side(points: np.ndarray, directions: np.ndarray, sigma: float, turn_cost: float) -> np.ndarray:
    z, side = points - _MIDDLE, np.empty((len(points), 7), np.float32)
    side[:, :2], side[:, 2], side[:, 3] = _pairs(z / sigma**2), np.abs(z) ** 2 * (-0.5 / sigma**2), -0.5 / sigma**2
    side[:, 4:6], side[:, 6] = _pairs(turn_cost * directions), -turn_cost
    return side


def _matches(
    side: np.ndarray, ink: np.ndarray, supply: np.ndarray | float, demand: np.ndarray | float, slack: float
) -> np.ndarray:
    """For each moving point, the weighted sums of its matches' x and y, and their whole weight."""
    near = side @ ink.T
    np.exp(np.maximum(near, _LEAST_LOG, out=near), out=near)
    columns = np.ones(len(ink), np.float32)
    for _ in range(3):
        rows = supply / (near @ columns + slack)
        columns = demand / (rows @ near + slack + TINY)
    return rows[:, None] * (near @ (columns[:, None] * ink[:, :3]))

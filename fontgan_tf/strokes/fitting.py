"""Which ink of a written character is which stroke."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.strokes.kai import kai_shape
from fontgan_tf.strokes.lines import TINY, arcs, steps, to_pairs, unit
from fontgan_tf.strokes.skeleton import Skeleton
from fontgan_tf.strokes.warping import gaps, placed, warp

BLANK_MISFIT = 30.0
"""The misfit of a picture with no ink, and the most that any has."""

_COARSEST, _ROUNDS = 9.0, 16
_ACROSS = np.linspace(-1.3, 1.3, 13)  # in pen widths: where the ink is measured on either side of a stroke
_WIDEST = 1.55  # pen widths; ink that is wider belongs to two strokes
_BOWS = (0.5 + 1j * np.array([0, -0.12, 0.12, -0.25, 0.25]))[:, None]
_JOIN_POINTS, _JOIN_INK, _LONGEST_JOIN = 14, 0.4, 60


@dataclass(frozen=True, eq=False)
class Fit:
    """Kai's strokes, moved onto a sample's ink. Each array has a row for each stroke, in writing order.

    Attributes:
        character: what the sample was taken to be.
        shape: (strokes, POINTS) complex points, which pair up with those of `kai_shape`.
        widths: of the ink at those points, as shares of `pen_width`.
        pen_width: the sample's usual line width, in pixels.
        flaws: how badly each stroke fits, in pixels: how far it lies from ink, or ink near it from any stroke.
        joins: where the pen stayed down on its way to the next stroke, the middle of its way, with 0 as this stroke's
            end and 1 as the next one's start. It is 0 where the pen was lifted.
        misfit: how badly the ink fits the character, in pixels.
    """

    character: str
    shape: np.ndarray
    widths: np.ndarray
    pen_width: float
    flaws: np.ndarray
    joins: np.ndarray
    misfit: float

    @property
    def lines(self) -> list[np.ndarray]:
        """The strokes, each as (points, 2) x and y."""
        return list(to_pairs(self.shape))


def fit(character: str, image: np.ndarray) -> Fit:
    """Finds the strokes of `character`, which `has_strokes`, in `image`, a uint8 glyph.

    >>> from fontgan_tf.fonts.face import kai
    >>> image = kai().render("永")[1][0]
    >>> fit("永", image).misfit < 2 < fit("国", image).misfit
    True
    """
    return fit_skeleton(character, Skeleton.of(image), kai_shape(character))


def fit_skeleton(character: str, skeleton: Skeleton, expected: np.ndarray, coarsest: float = _COARSEST) -> Fit:
    """The same, starting from the shape that is `expected` of the character."""
    if not len(skeleton.points):
        count = len(expected)
        flaws = np.full(count, BLANK_MISFIT)
        return Fit(character, expected, np.ones(expected.shape), 0, flaws, np.zeros(count, complex), BLANK_MISFIT)
    shape = warp(placed(expected, skeleton), skeleton, coarsest, _ROUNDS)
    shape, widths = _centred(shape, skeleton)
    misses, distances = gaps(shape, skeleton)
    joins, on_joins = _joins(shape, skeleton)
    strays = np.square(np.minimum(distances.min(axis=0), on_joins + 1)) * skeleton.lengths
    owners, lengths = distances.argmin(axis=0), np.abs(steps(shape)).sum(axis=1) + 10
    flaws = np.sqrt(misses**2 + np.bincount(owners, np.minimum(strays, 100), len(shape)) / lengths)
    misfit = np.sqrt((np.mean(misses**2) + strays.sum() / skeleton.lengths.sum()) / 2)
    return Fit(character, shape, widths, skeleton.pen_width, flaws, joins, min(float(misfit), BLANK_MISFIT))


def _centred(shape: np.ndarray, skeleton: Skeleton) -> tuple[np.ndarray, np.ndarray]:
    """The strokes moved to the very middle of the ink, and its width, wherever a stroke runs alone."""
    normals = 1j * unit(np.gradient(shape, axis=1)) * skeleton.pen_width
    ink = skeleton.darkness((shape[..., None] + normals[..., None] * _ACROSS).reshape(-1, len(_ACROSS)))
    middle = len(_ACROSS) // 2
    for side in (ink[:, middle + 1 :], ink[:, middle - 1 :: -1]):  # Ink beyond a gap is another stroke's.
        side[:] = np.minimum.accumulate(side, axis=1)
    total = ink.sum(axis=1).reshape(shape.shape)
    widths = total * (_ACROSS[1] - _ACROSS[0])
    alone = (widths < _WIDEST) & (ink[:, middle].reshape(shape.shape) > 0.3)
    nearby = np.exp(-np.square(np.abs(shape[:, :, None] - shape[:, None]) / 3)) * alone[:, None]
    weights = nearby.sum(axis=2) + 0.1
    shifts = normals * (ink @ _ACROSS).reshape(shape.shape) / (total + TINY)
    return shape + (nearby @ shifts[..., None])[..., 0] / weights, 1 + (nearby @ (widths - 1)[..., None])[
        ..., 0
    ] / weights


def _joins(shape: np.ndarray, skeleton: Skeleton) -> tuple[np.ndarray, np.ndarray]:
    """`Fit.joins`, and how far each skeleton point is from them."""
    joins, distances = np.zeros(len(shape), complex), np.full(len(skeleton.points), np.inf)
    if len(shape) == 1:
        return joins, distances
    ends, starts = shape[:-1, -1], shape[1:, 0]
    ways = arcs(ends[:, None], starts[:, None], _BOWS.T, _JOIN_POINTS)
    ink = skeleton.darkness(ways.reshape(-1, _JOIN_POINTS)).reshape(ways.shape)
    best = (ink.min(axis=2) + ink.mean(axis=2) - np.abs(_BOWS.T.imag) / 2).argmax(axis=1)
    rows = np.arange(len(best))
    ways, inked = ways[rows, best], ink[rows, best].min(axis=1) > _JOIN_INK
    for number in np.flatnonzero(inked & (np.abs(starts - ends) < _LONGEST_JOIN)):
        # A way that only follows other strokes shows nothing of the pen.
        others = np.delete(shape, [number, number + 1], axis=0).ravel()
        clear = np.abs(ways[number, :, None] - shape.ravel()).min(axis=1) > 0.5 * skeleton.pen_width + 1.5
        short = abs(starts[number] - ends[number]) < 2 * skeleton.pen_width
        if clear.mean() > 0.25 or (short and np.abs(ways[number, :, None] - others).min(initial=99) > 3):
            joins[number] = _BOWS[best[number], 0]
            distances = np.minimum(distances, np.abs(ways[number, :, None] - skeleton.points).min(axis=0))
    return joins, distances

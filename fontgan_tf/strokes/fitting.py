"""Which ink of a written character is which stroke."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.strokes.kai import kai_shape
from fontgan_tf.strokes.lines import PARALLEL, TINY, arcs, steps, to_pairs, travelled, unit
from fontgan_tf.strokes.skeleton import Skeleton
from fontgan_tf.strokes.warping import gaps, placed, warp

BLANK_MISFIT = 30.0
"""The misfit of a picture with no ink, and the most that any has."""

_STIFF = 3.0  # From Kai, a supple warp would take wrong ink, and would fit wrong characters too.
_ACROSS = np.linspace(-1.3, 1.3, 13)  # pen widths: where the ink is measured on either side of a stroke
_ALONG = np.arange(-5.0, 13)  # pixels: where it is measured before and beyond an end
_FAINT = 0.3  # the least darkness that is ink
_WIDEST, _TIP = 1.5, 0.35  # pen widths: wider ink belongs to two strokes, and ink reaches this far past an end
_BLUR = 2.0  # pixels along a stroke over which its measures are averaged
_BOWS = 0.5 + 1j * np.array([0, -0.12, 0.12, -0.25, 0.25])  # the middles of the joins that are tried
_JOIN_POINTS, _LONGEST_JOIN = 14, 60
_DOUBLING_FLAW = 6  # pixels, for a stroke that has no ink of its own
_FURTHEST_STRAY = 10  # pixels: ink further from every stroke is somebody else's, and no worse a flaw


@dataclass(frozen=True, eq=False)
class Fit:
    """Kai's strokes, moved onto a sample's ink. Each array has a row for each stroke, in writing order.

    Attributes:
        character: what the sample was taken to be.
        shape: (strokes, POINTS) complex points, which pair up with those of `kai_shape`.
        widths: of the ink at those points, as shares of `pen_width`.
        pen_width: the sample's usual line width, in pixels.
        flaws: how badly each stroke fits, in pixels: it lies off the ink, leaves ink unexplained or shares it.
        joins: where the pen stayed down on its way to the next stroke, the middle of its way, with 0 as this stroke's
            end and 1 as the next one's start. It is 0 where the pen was lifted.
        misfit: how badly the ink fits the character, in pixels: mostly 1 to 2 if it is that character.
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
    return fit_skeleton(character, Skeleton.of(image))


def fit_skeleton(character: str, skeleton: Skeleton, start: np.ndarray | None = None, stiffness: float = _STIFF) -> Fit:
    """The same from a `start` other than Kai's shape, and with the `stiffness` of `warp`."""
    start = kai_shape(character) if start is None else start
    if not len(skeleton.points):
        count = len(start)
        flaws = np.full(count, BLANK_MISFIT)
        return Fit(character, start, np.ones(start.shape), 0, flaws, np.zeros(count, complex), BLANK_MISFIT)
    shape = warp(placed(start, skeleton), skeleton, stiffness)
    shape = _to_the_ends(shape + _across(shape, skeleton)[0], skeleton)
    widths = _across(shape, skeleton)[1]
    misses, distances = gaps(shape, skeleton)
    joins, on_joins = _joins(shape, skeleton)
    strays = np.square(np.minimum(distances.min(axis=0), on_joins + 1)) * skeleton.lengths
    owners, lengths = distances.argmin(axis=0), np.abs(steps(shape)).sum(axis=1) + _FURTHEST_STRAY
    unexplained = np.bincount(owners, np.minimum(strays, _FURTHEST_STRAY**2), len(shape)) / lengths
    flaws = np.sqrt(misses**2 + unexplained + np.square(_DOUBLING_FLAW * _doubled(shape, skeleton.pen_width)))
    misfit = np.sqrt((np.mean(misses**2) + strays.sum() / skeleton.lengths.sum()) / 2)
    return Fit(character, shape, widths, skeleton.pen_width, flaws, joins, min(float(misfit), BLANK_MISFIT))


def _across(shape: np.ndarray, skeleton: Skeleton) -> tuple[np.ndarray, np.ndarray]:
    """The way from each point to the very middle of the ink, and the ink's width. Faint ink counts as narrow."""
    normals = 1j * unit(np.gradient(shape, axis=1)) * skeleton.pen_width
    ink = skeleton.darkness(shape[..., None] + normals[..., None] * _ACROSS)
    middle = len(_ACROSS) // 2
    on_ink = ink[..., middle] > _FAINT
    for side in (ink[..., middle + 1 :], ink[..., middle - 1 :: -1]):  # Ink beyond a gap is another stroke's.
        side[:] = np.minimum.accumulate(side, axis=-1)
    total = ink.sum(axis=-1)
    widths = total * (_ACROSS[1] - _ACROSS[0])
    # Where strokes meet, the nearest point at which this one runs alone speaks for it.
    alone = on_ink & (widths < _WIDEST)
    far = np.abs(shape[:, :, None] - shape[:, None])
    nearby = alone[:, None] / (1 + (far / _BLUR) ** 4)
    weights = nearby.sum(axis=2) + 0.003
    shifts = np.einsum("spq,sq->sp", nearby, normals * (ink @ _ACROSS) / (total + TINY)) / (weights + 0.1)
    return shifts, 1 + np.einsum("spq,sq->sp", nearby, widths - 1) / weights


def _to_the_ends(shape: np.ndarray, skeleton: Skeleton) -> np.ndarray:
    """The strokes lengthened or shortened to where their ink stops, if it stops nearby."""
    ends = shape[:, [0, -1]]
    headings = unit(ends - shape[:, [2, -3]])
    ink = skeleton.darkness(ends[..., None] + headings[..., None] * _ALONG).reshape(-1, len(_ALONG))
    ink[:, :3] = np.maximum.accumulate(ink[:, 2::-1], axis=1)[:, ::-1]
    run = np.minimum.accumulate(np.minimum(2.5 * ink, 1), axis=1)
    beyond = run.sum(axis=1).reshape(-1, 2) + _ALONG[0] - 0.5 - _TIP * skeleton.pen_width
    lengths = travelled(shape)
    stops = ((run[:, 0] > 0.9) & (run[:, -1] < 0.5)).reshape(-1, 2)
    moves = headings * stops * np.maximum(beyond, -0.2 * lengths[:, -1:])
    reach = np.minimum(lengths[:, -1:], 12) + TINY
    first, last = (np.maximum(1 - far / reach, 0) for far in (lengths, lengths[:, -1:] - lengths))
    return shape + first * moves[:, :1] + last * moves[:, 1:]


def _doubled(shape: np.ndarray, pen_width: float) -> np.ndarray:
    """The share of each stroke that runs along another's line, as when a quick hand writes two strokes as one."""
    middles, legs = shape[:, 1::2].ravel(), steps(shape[:, ::2])
    headings, stroke = unit(legs).ravel(), np.repeat(np.arange(len(shape)), legs.shape[1])
    offsets = (middles[:, None] - middles) * headings.conj()
    beside = (np.abs(offsets.imag) < 0.8 * pen_width) & (np.abs(offsets.real) < np.abs(legs).ravel() / 2 + 0.5)
    parallel = np.abs((headings[:, None] * headings.conj()).real) > PARALLEL
    return (beside & parallel & (stroke[:, None] != stroke)).any(axis=1).reshape(legs.shape).mean(axis=1)


def _joins(shape: np.ndarray, skeleton: Skeleton) -> tuple[np.ndarray, np.ndarray]:
    """`Fit.joins`, and how far each skeleton point is from them."""
    joins, distances = np.zeros(len(shape), complex), np.full(len(skeleton.points), np.inf)
    if len(shape) == 1:
        return joins, distances
    ends, starts = shape[:-1, -1], shape[1:, 0]
    ways = arcs(ends[:, None], starts[:, None], _BOWS, _JOIN_POINTS)
    ink = skeleton.darkness(ways)
    best = (ink.min(axis=2) + ink.mean(axis=2) - np.abs(_BOWS.imag) / 2).argmax(axis=1)
    rows = np.arange(len(best))
    ways, inked = ways[rows, best], ink[rows, best].min(axis=1) > _FAINT
    for number in np.flatnonzero(inked & (np.abs(starts - ends) < _LONGEST_JOIN)):
        # A way that only follows other strokes shows nothing of the pen.
        others = np.delete(shape, [number, number + 1], axis=0).ravel()
        clear = np.abs(ways[number, :, None] - shape.ravel()).min(axis=1) > 0.5 * skeleton.pen_width + 1.5
        short = abs(starts[number] - ends[number]) < 2 * skeleton.pen_width
        if clear.mean() > 0.25 or (short and np.abs(ways[number, :, None] - others).min(initial=99) > 3):
            joins[number] = _BOWS[best[number]]
            distances = np.minimum(distances, np.abs(ways[number, :, None] - skeleton.points).min(axis=0))
    return joins, distances

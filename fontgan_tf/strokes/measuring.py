"""What the ink shows along strokes that already lie on it: their middles, widths, ends and joins."""

import numpy as np

from fontgan_tf.strokes.lines import PARALLEL, TINY, arcs, steps, travelled, unit
from fontgan_tf.strokes.skeleton import InkSkeleton

_FAINT, _SOLID = 0.3, 0.4  # the least darkness that is ink, and that counts in full towards a stroke's length

_ACROSS = np.linspace(-1.3, 1.3, 13)  # pen widths: where the ink is measured on either side of a stroke
_WIDEST, _SAME_LINE = 1.5, 0.8  # pen widths: wider ink belongs to two strokes, and nearer strokes to one line
_BLUR = 2.0  # pixels along a stroke over which its measures are averaged
_USUAL_WEIGHT, _STAYING_WEIGHT = 0.003, 0.1  # beside 1 for a measure: of the usual width, and of not moving

_ALONG = np.arange(-5.0, 13)  # pixels: where the ink is measured before and beyond an end
_TIP, _MOST_CUT = 0.35, 0.2  # Ink reaches this many pen widths past an end, which gives up this share of its stroke.

_BOWS = 0.5 + 1j * np.array([0, -0.12, 0.12, -0.25, 0.25])  # the middles of the joins that are tried
_JOIN_POINTS, _LONGEST_JOIN, _APART = 14, 60, 3  # The last two are in pixels.
_LEAST_CLEAR = 0.25  # the share of a join that must be ink of its own


def across(shape: np.ndarray, skeleton: InkSkeleton) -> tuple[np.ndarray, np.ndarray]:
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
    weights = nearby.sum(axis=2) + _USUAL_WEIGHT
    shifts = np.einsum("spq,sq->sp", nearby, normals * (ink @ _ACROSS) / (total + TINY)) / (weights + _STAYING_WEIGHT)
    return shifts, 1 + np.einsum("spq,sq->sp", nearby, widths - 1) / weights


def to_the_ends(shape: np.ndarray, skeleton: InkSkeleton) -> np.ndarray:
    """The strokes lengthened or shortened to where their ink stops, if it stops nearby."""
    ends = shape[:, [0, -1]]
    headings = unit(ends - shape[:, [2, -3]])
    ink = skeleton.darkness(ends[..., None] + headings[..., None] * _ALONG).reshape(-1, len(_ALONG))
    ink[:, :3] = np.maximum.accumulate(ink[:, 2::-1], axis=1)[:, ::-1]  # A dot may be shorter than the look back.
    run = np.minimum.accumulate(np.minimum(ink / _SOLID, 1), axis=1)
    beyond = run.sum(axis=1).reshape(-1, 2) + _ALONG[0] - 0.5 - _TIP * skeleton.pen_width
    lengths = travelled(shape)
    stops = ((run[:, 0] > 0.9) & (run[:, -1] < 0.5)).reshape(-1, 2)
    moves = headings * stops * np.maximum(beyond, -_MOST_CUT * lengths[:, -1:])
    reach = np.minimum(lengths[:, -1:], _ALONG[-1]) + TINY
    first, last = (np.maximum(1 - far / reach, 0) for far in (lengths, lengths[:, -1:] - lengths))
    return shape + first * moves[:, :1] + last * moves[:, 1:]


def doubled(shape: np.ndarray, pen_width: float) -> np.ndarray:
    """The share of each stroke that runs along another's line, as when a quick hand writes two strokes as one."""
    middles, legs = shape[:, 1::2].ravel(), steps(shape[:, ::2])
    headings, stroke = unit(legs).ravel(), np.repeat(np.arange(len(shape)), legs.shape[1])
    offsets = (middles[:, None] - middles) * headings.conj()
    beside = (np.abs(offsets.imag) < _SAME_LINE * pen_width) & (np.abs(offsets.real) < np.abs(legs).ravel() / 2 + 0.5)
    parallel = np.abs((headings[:, None] * headings.conj()).real) > PARALLEL
    return (beside & parallel & (stroke[:, None] != stroke)).any(axis=1).reshape(legs.shape).mean(axis=1)


def find_joins(shape: np.ndarray, skeleton: InkSkeleton) -> tuple[np.ndarray, np.ndarray]:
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
        # A way that only follows strokes shows nothing of the pen, unless it is a short step between these two.
        others = np.delete(shape, [number, number + 1], axis=0).ravel()
        clear = np.abs(ways[number, :, None] - shape.ravel()).min(axis=1) > (skeleton.pen_width + _APART) / 2
        short = abs(starts[number] - ends[number]) < 2 * skeleton.pen_width
        if clear.mean() > _LEAST_CLEAR or (
            short and np.abs(ways[number, :, None] - others).min(initial=np.inf) > _APART
        ):
            joins[number] = _BOWS[best[number]]
            distances = np.minimum(distances, np.abs(ways[number, :, None] - skeleton.points).min(axis=0))
    return joins, distances

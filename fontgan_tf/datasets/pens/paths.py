"""The path of a writer's pen through one character, on the paper and above it."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from fontgan_tf.datasets.pens.habits import Habits, scatter
from fontgan_tf.datasets.pens.skeletons import Kind, Skeleton
from fontgan_tf.strokes.contacts import Contacts
from fontgan_tf.strokes.kai import POINTS

_STEP = 0.007  # ems between samples: under a pixel of the glyph
_TYPICAL_EXTENT, _TYPICAL_STROKES = 0.78, 8
# What changes from glyph to glyph, for a writer of untidiness 1.
_GLYPH_JITTER, _PART_JITTER, _TURN_JITTER, _POINT_JITTER, _WARP_JITTER = 0.028, 0.03, 0.028, 0.006, 0.08
# A rest of this many times the rounding brings the hand to a full stop.
_FULL_STOP = 3.5
_LEAST_REST = 0.17  # of a full stop; with less, joined strokes shrink to a scribble
_SHORTCUT = 0.13  # the share of a join that a running hand saves by starting the next stroke early
_THREAD, _LIGHTEST_TOUCH = 0.7, 0.3  # shares of the width: of a join, and of the thinnest line that leaves ink
_PIXELS_PER_EM, _USUAL_PEN = 120, 5.0  # in the glyph frame, in which contacts are stated
_WOBBLE_LENGTH, _GRAIN_LENGTH = 0.05, 0.02


def pen_path(
    skeleton: Skeleton, habits: Habits, rng: np.random.Generator, careful: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The centres, x + iy, and the radii of the dots of ink that make up the glyph, in ems.

    The hand aims at one point after another at an even speed, rests at corners and where it lifts the pen, and lags
    behind its aim. The lag rounds the corners, and makes loops and flicks of the moves between strokes.

    A `careful` hand keeps the skeleton's crossings, touches and gaps, so that 天 does not become 夫.
    """
    kinds, first, last = skeleton.kinds, skeleton.bounds[:-1], skeleton.bounds[1:] - 1
    stroke = np.repeat(np.arange(len(kinds)), np.diff(skeleton.bounds))
    context = np.append(Kind.DOT, kinds[:-1]), kinds, np.append(kinds[1:], Kind.DOT)
    aims = _place_components(_shape_strokes(skeleton, habits, stroke, context, rng), skeleton, habits, rng)
    if careful:
        aims = _with_contacts_kept(aims, skeleton, stroke)

    gaps = np.append(np.abs(aims[first[1:]] - aims[last[:-1]]), np.inf)
    joined = gaps < habits.reaches[context[1:]] * rng.uniform(0.8, 1.2, len(kinds))
    shortcuts = (aims[first[1:]] - aims[last[:-1]]) * joined[:-1] * habits.haste * _SHORTCUT
    aims[last[:-1]] += shortcuts / 2
    aims[first[1:]] -= shortcuts
    flicks = habits.flicks[context[1:]] * rng.uniform(0.5, 1.2, len(kinds))
    rests = skeleton.corners * max(habits.sharpness, _LEAST_REST / 2)
    in_passing = _LEAST_REST * (1 + habits.sharpness)
    rests[last] = np.where(joined | (flicks > 0), in_passing, 1)
    rests[first] = np.where(np.roll(joined, 1), in_passing, 1)

    # Each aim is listed twice: on arriving and on leaving. The whole part of `phase` counts strokes and lifts in turn.
    travelled = np.append(0, np.abs(np.diff(aims)).cumsum())
    lengths = np.maximum(travelled[last] - travelled[first], _STEP)
    rested = np.repeat(np.append(0, rests.cumsum()), 2)[1:-1] * _FULL_STOP * habits.rounding
    times = np.repeat(travelled, 2) + rested
    clock = np.arange(0, times[-1], _STEP)
    phases = 2 * stroke + 0.999 * (travelled - travelled[first][stroke]) / lengths[stroke]
    turn, share = np.divmod(np.interp(clock, times, np.repeat(phases, 2)), 1)
    index, lifted = np.divmod(turn.astype(int), 2)

    bows = 1j * (aims[last] - aims[first]) * habits.bows[context]
    path = np.interp(clock, times, np.repeat(aims, 2)) + np.where(lifted, 0, bows[index] * 4 * share * (1 - share))
    path = gaussian_filter1d(path, habits.rounding / _STEP, mode="nearest", truncate=3)
    path += habits.wobble * _drift(rng, len(path), _WOBBLE_LENGTH)
    path = _distort(path, len(kinds), habits, rng)

    dragging = 1 - share * np.minimum(gaps, 1)[index] / np.maximum(flicks, 1e-6)[index]
    contact = np.where(lifted, np.maximum(dragging, joined[index] * _THREAD), 1)
    pressures = habits.pressures[kinds] * rng.normal(1, 0.08, (len(kinds), 1))
    pressure = np.interp(turn + share, (2 * np.arange(len(kinds))[:, None] + [0, 0.55, 1]).ravel(), pressures.ravel())
    radii = _line_widths(path, pressure, habits, rng) * contact / 2

    moved = np.diff(np.abs(np.diff(path)).cumsum() // (_STEP / 2), prepend=[-2, -1]) > 0  # Rests need only one dot.
    inked = moved & (contact > _LIGHTEST_TOUCH)
    return path[inked], radii[inked]


def _with_contacts_kept(aims: np.ndarray, skeleton: Skeleton, stroke: np.ndarray) -> np.ndarray:
    # Each point's place is twice its stroke's number, plus how far along the stroke it lies.
    travelled = np.append(0, np.abs(np.diff(skeleton.points)).cumsum())
    starts, ends = travelled[skeleton.bounds[:-1]], travelled[skeleton.bounds[1:] - 1]
    places = 2 * stroke + (travelled - starts[stroke]) / np.maximum(ends - starts, _STEP)[stroke]
    even = 2 * np.arange(len(starts))[:, None] + np.linspace(0, 1, POINTS)
    plain, aimed = (np.interp(even, places, points) * _PIXELS_PER_EM for points in (skeleton.points, aims))
    moves = Contacts.of(plain, _USUAL_PEN).kept_by(aimed) - aimed
    return aims + np.interp(places, even.ravel(), moves.ravel()) / _PIXELS_PER_EM


def _shape_strokes(
    skeleton: Skeleton, habits: Habits, stroke: np.ndarray, context: tuple[np.ndarray, ...], rng: np.random.Generator
) -> np.ndarray:
    points = skeleton.points + (habits.curvature - 1) * skeleton.bends + (habits.hook - 1) * skeleton.hooks
    centres = np.add.reduceat(points, skeleton.bounds[:-1]) / np.diff(skeleton.bounds)
    turns = habits.turns[context] * np.exp(_TURN_JITTER * habits.untidiness * scatter(rng, len(centres)))
    # Strokes that stand close together must stray less, to stay apart.
    room = min(1, (_TYPICAL_STROKES / len(centres)) ** 0.7)
    strays = (points - centres[stroke]) * (turns - 1)[stroke] + habits.moves[context][stroke]
    return points + room * (strays + _POINT_JITTER * habits.untidiness * scatter(rng, len(points)))


def _place_components(points: np.ndarray, skeleton: Skeleton, habits: Habits, rng: np.random.Generator) -> np.ndarray:
    for number, split in enumerate(skeleton.splits):
        strength, layout = 0.5 if number else 1, int(split.stacked)
        for side, strokes in enumerate(((split.start, split.middle), (split.middle, split.end))):
            part = points[slice(*skeleton.bounds[list(strokes)])]
            turn, shift = _PART_JITTER * habits.untidiness * scatter(rng, 2)
            change = (part - part.mean()) * (habits.scales[layout, side] * np.exp(turn) - 1)
            part += strength * (change + habits.shifts[layout, side] + shift / 4)
    return points


def _distort(path: np.ndarray, strokes: int, habits: Habits, rng: np.random.Generator) -> np.ndarray:
    """The shape and size of the glyph as a whole."""
    x, y = path.real, path.imag
    extent = max(np.ptp(x), np.ptp(y), _TYPICAL_EXTENT / 2)
    size = (extent / _TYPICAL_EXTENT * (strokes / _TYPICAL_STROKES) ** 0.15) ** -habits.evenness
    warp = habits.warp + _WARP_JITTER * habits.untidiness * scatter(rng, 3)
    path = x * (1 + habits.waist * np.abs(x)) + 1j * y * (1 + habits.waist * np.abs(y))
    path += warp @ np.array([x * x, x * y, y * y])
    across, down, shift = _GLYPH_JITTER * habits.untidiness * scatter(rng, 3)
    return size * (path.real * (habits.across + across) + path.imag * (habits.down + down)) + shift / 3


def _line_widths(path: np.ndarray, pressure: np.ndarray, habits: Habits, rng: np.random.Generator) -> np.ndarray:
    pen = habits.pen
    along_nib = np.cos(np.angle(np.gradient(path)) - habits.nib_angle) ** 2
    flow = 1 + pen.grain * _drift(rng, len(path), _GRAIN_LENGTH).real
    return habits.width * flow * (1 - pen.response * (1 - pressure)) * (1 - pen.nib * along_nib)


def _drift(rng: np.random.Generator, samples: int, length: float) -> np.ndarray:
    """Complex noise that changes over about `length` of the path."""
    knots = np.arange(samples) * (_STEP / length)
    values = scatter(rng, int(knots[-1]) + 2)
    return np.interp(knots, np.arange(len(values)), values)

"""A character as a pen would trace it: the stroke medians of a brush face, without the brush's entries and shoulders.

Points are complex, x + iy, in ems from the middle of the character, with y growing downwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

Medians = Sequence[Sequence[Sequence[float]]]
"""Each stroke's points, in writing order, as Make Me a Hanzi gives them: 1,024 units to the em, y growing upwards."""

_EM, _MIDDLE = 1024, (512, 388)
_TOLERANCE = 0.013
_BRUSH_MARK, _LONGEST_SHOULDER = 0.095, 0.13  # No entry or final press is longer than the first.
_DEEPEST_BEND = 0.045
_CORNER = np.radians(48)
_LONGEST_DOT, _LONGEST_HOOK = 0.17, 0.22
# Two runs of strokes are components if they keep this far apart, and overlap by at most this share of their span.
_LEAST_GAP, _MOST_OVERLAP = 0.045, 0.22
_PROBES = 10


class Kind(IntEnum):
    HORIZONTAL = 0
    VERTICAL = 1
    LEFT_FALLING = 2
    RIGHT_FALLING = 3
    RISING = 4
    DOT = 5
    TURNING = 6
    HOOKED = 7


@dataclass(frozen=True)
class Split:
    """The strokes from `start` to `middle` lie left of those from there to `end`, or above them if `stacked`."""

    start: int
    middle: int
    end: int
    stacked: bool


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The points of all strokes, end to end.

    Attributes:
        bounds: where each stroke starts among the points, then their number.
        corners: marks the points at which a stroke turns sharply.
        bends: each point's offset from the straight line between the corners or ends on either side, or a
            part of it where the stroke is deeply curved.
        hooks: for the tip of a hook its offset from the hook's corner, and 0 elsewhere.
        splits: into components, the outermost first.
    """

    points: np.ndarray
    bounds: np.ndarray
    corners: np.ndarray
    bends: np.ndarray
    hooks: np.ndarray
    kinds: np.ndarray
    splits: tuple[Split, ...]

    @classmethod
    def of(cls, medians: Medians) -> "Skeleton":
        strokes = [_without_brush_marks(median) for median in medians]
        corners, bends, hooks, kinds = zip(*map(_describe, strokes), strict=True)
        probes = np.array([np.interp(np.linspace(0, 1, _PROBES), _progress(stroke), stroke) for stroke in strokes])
        return cls(
            np.concatenate(strokes),
            np.cumsum([0, *map(len, strokes)]),
            np.concatenate(corners),
            np.concatenate(bends),
            np.concatenate(hooks),
            np.array(kinds),
            tuple(_splits(probes, 0, len(strokes), depth=2)),
        )


def _progress(points: np.ndarray) -> np.ndarray:
    travelled = np.append(0, np.abs(np.diff(points)).cumsum())
    return travelled / travelled[-1]


def _onto_line(point: complex, start: complex, end: complex) -> complex:
    return start + (end - start) * ((point - start) / (end - start)).real


def _without_brush_marks(median: Sequence[Sequence[float]]) -> np.ndarray:
    from skimage.measure import approximate_polygon

    plain = approximate_polygon((np.array(median, float) - _MIDDLE) / _EM, _TOLERANCE)
    points = list(dict.fromkeys(complex(x, -y) for x, y in plain))
    if len(points) == 1:
        points.append(points[0] + _TOLERANCE * (1 + 1j))
    # A brush comes in down and to the right. A short first leg that rises, or falls straight, is part of the shape.
    while len(points) > 2:
        entry, leg = points[1] - points[0], points[2] - points[1]
        slanting = 0.1 < np.angle(entry) < 1.3 or abs(entry) < _BRUSH_MARK / 2
        if not (slanting and abs(entry) < min(_BRUSH_MARK, 0.6 * abs(leg))):
            break
        start = _onto_line(*points[:3])
        points[:2] = [max(start, points[1], key=lambda point: abs(point - points[2]))]
    if len(points) > 2:
        leg, press = points[-2] - points[-3], points[-1] - points[-2]
        if abs(press) < min(0.7 * _BRUSH_MARK, 0.4 * abs(leg)) and abs(np.angle(press / leg)) < 1.4 * _CORNER:
            points[-2:] = [_onto_line(points[-1], points[-3], points[-2])]
    # A shoulder gives way to the corner at which the legs on either side would meet.
    for index in range(len(points) - 3, 0, -1):
        if index + 2 < len(points):
            before, shoulder, after = np.diff(points[index - 1 : index + 3])
            crossing = (before.conjugate() * after).imag
            if crossing and abs(shoulder) < min(_LONGEST_SHOULDER, 0.7 * abs(before), 0.7 * abs(after)):
                reach = before * (shoulder.conjugate() * after).imag / crossing
                points[index : index + 2] = [points[index] + (reach if abs(reach) < abs(shoulder) else shoulder / 2)]
    return np.array(points)


def _describe(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, Kind]:
    """One stroke's corners, bends, hook and kind."""
    legs, progress = np.diff(points), _progress(points)
    corners = np.concatenate([[False], np.abs(np.angle(legs[1:] * legs[:-1].conj())) > _CORNER, [False]])
    fixed = [0, *np.flatnonzero(corners), -1]
    bends, hooks = points - np.interp(progress, progress[fixed], points[fixed]), np.zeros_like(points)
    bends *= _DEEPEST_BEND / max(np.abs(bends).max(), _DEEPEST_BEND)  # A wide turn must not be straightened away.
    points_back = legs[-1].imag < 0 or legs[-1].real < -2 * legs[-1].imag
    if corners[-2] and points_back and abs(legs[-1]) < _LONGEST_HOOK and progress[-2] > 0.7:
        hooks[-1] = legs[-1]
        return corners, bends, hooks, Kind.HOOKED
    return corners, bends, hooks, Kind.TURNING if corners.any() else _straight_kind(points[-1] - points[0])


def _straight_kind(chord: complex) -> Kind:
    degrees = np.angle(chord, deg=True)
    if -20 < degrees < 12:
        return Kind.HORIZONTAL
    if degrees < 0:
        return Kind.RISING if degrees > -120 else Kind.LEFT_FALLING
    if degrees > 102:
        return Kind.LEFT_FALLING
    if degrees > 76:
        return Kind.VERTICAL
    return Kind.DOT if abs(chord) < _LONGEST_DOT else Kind.RIGHT_FALLING


def _splits(probes: np.ndarray, start: int, end: int, depth: int) -> Iterator[Split]:
    """Components are written one after the other, so only runs of strokes are tried. `probes` is (strokes, points)."""
    own, candidates = probes[start:end], []
    if len(own) < 4 or not depth:
        return
    for stacked, along in enumerate((own.real, own.imag)):
        reached = np.maximum.accumulate(along.max(axis=1))[:-1]
        remaining = np.minimum.accumulate(along.min(axis=1)[::-1])[::-1][1:]
        overlaps = (reached - remaining) / max(np.ptp(along), _TOLERANCE)
        candidates += [(overlaps[count - 1], count, bool(stacked)) for count in range(2, len(own) - 1)]
    for overlap, count, stacked in sorted(candidates):
        if overlap < _MOST_OVERLAP and np.abs(own[:count].reshape(-1, 1) - own[count:].ravel()).min() > _LEAST_GAP:
            yield Split(start, start + count, end, stacked)
            yield from _splits(probes, start, start + count, depth - 1)
            yield from _splits(probes, start + count, end, depth - 1)
            return

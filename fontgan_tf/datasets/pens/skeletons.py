"""Kai's strokes as a pen writer sees them: their kinds, corners, bends and hooks, and the components that they form.

Points are complex, x + iy, in ems from the middle of the character, with y growing downwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.kai import EM
from fontgan_tf.strokes.lines import CORNER, progress, to_complex, turns

_LEAST_SPAN = 0.013
_DEEPEST_BEND = 0.045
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
    def of(cls, lines: Sequence[np.ndarray]) -> "Skeleton":
        """`lines` are strokes in writing order, as `kai_strokes` gives them."""
        strokes = [to_complex(line - SIZE / 2) / EM for line in lines]
        corners, bends, hooks, kinds = zip(*map(_describe, strokes), strict=True)
        probes = np.array([np.interp(np.linspace(0, 1, _PROBES), progress(stroke), stroke) for stroke in strokes])
        return cls(
            np.concatenate(strokes),
            np.cumsum([0, *map(len, strokes)]),
            np.concatenate(corners),
            np.concatenate(bends),
            np.concatenate(hooks),
            np.array(kinds),
            tuple(_splits(probes, 0, len(strokes), depth=2)),
        )


def _describe(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, Kind]:
    """One stroke's corners, bends, hook and kind."""
    legs, along = np.diff(points), progress(points)
    corners = np.concatenate([[False], turns(points) > CORNER, [False]])
    fixed = [0, *np.flatnonzero(corners), -1]
    bends, hooks = points - np.interp(along, along[fixed], points[fixed]), np.zeros_like(points)
    bends *= _DEEPEST_BEND / max(np.abs(bends).max(), _DEEPEST_BEND)  # A wide turn must not be straightened away.
    points_back = legs[-1].imag < 0 or legs[-1].real < -2 * legs[-1].imag
    if corners[-2] and points_back and abs(legs[-1]) < _LONGEST_HOOK and along[-2] > 0.7:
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
        overlaps = (reached - remaining) / max(np.ptp(along), _LEAST_SPAN)
        candidates += [(overlaps[count - 1], count, bool(stacked)) for count in range(2, len(own) - 1)]
    for overlap, count, stacked in sorted(candidates):
        if overlap < _MOST_OVERLAP and np.abs(own[:count].reshape(-1, 1) - own[count:].ravel()).min() > _LEAST_GAP:
            yield Split(start, start + count, end, stacked)
            yield from _splits(probes, start, start + count, depth - 1)
            yield from _splits(probes, start + count, end, depth - 1)
            return

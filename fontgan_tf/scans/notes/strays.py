"""Specks beside a character: a full stop that was not read, a dot of the ruling, the tip of a stroke from above.

They look just like the dots of 心 or 主, and to erase one of those makes a wrong glyph. So a speck is erased only at
the foot of a character that has no short stroke there. Elsewhere a suspect has the character left out.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from fontgan_tf.scans.characters.resemblance import misfit, resemblance
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, union
from fontgan_tf.strokes.kai import has_strokes, kai_strokes

# Shares of the character's ink: a piece that may be a speck, and one that may be erased.
_SMALL, _TINY = 0.12, 0.05
# In the character's box: how far a speck lies from any short stroke of Kai's if it sticks out, or else from any stroke.
_SHORT_STROKE, _FROM_SHORT, _FROM_ANY = 0.4, 0.26, 0.17
_FOOT, _SOLE = 0.72, 0.9
# Gains in resemblance and in fit from leaving a piece out: what is worth a fit, and what convicts it.
_WORTH_FITTING, _CONVICTING, _OUT_OF_PLACE = 0.2, 0.8, 0.5


def without_strays(ink: np.ndarray, character: str) -> np.ndarray | None:
    """A hanzi's upright ink without specks, or None if it seems to have one that cannot safely be erased."""
    blobs = Blobs(ink > SOLID)
    if blobs.count < 2 or not has_strokes(character):
        return ink
    kept = np.ones(blobs.count, bool)
    for index, place, out_of_place in _suspects(blobs, kept, character):
        rest = kept & (np.arange(blobs.count) != index)
        if out_of_place and place.imag > _FOOT and blobs.areas[index] < _TINY * blobs.areas.sum():
            kept[index] = False
            continue
        pair = [blobs.keep(ink, kept), blobs.keep(ink, rest)]
        gain = np.nan_to_num(np.diff(resemblance(pair, character * 2))[0]) + _OUT_OF_PLACE * out_of_place
        if gain > _WORTH_FITTING and gain + misfit(pair[0], character) - misfit(pair[1], character) > _CONVICTING:
            return None
    return ink if kept.all() else blobs.keep(ink, kept)


def _suspects(blobs: Blobs, kept: np.ndarray, character: str) -> Iterator[tuple[int, complex, bool]]:
    """The small pieces that stick out of those still `kept`: the index, the place, and whether Kai has none there."""
    short, every = _landmarks(character)
    small = np.flatnonzero(blobs.areas < min(_SMALL * blobs.areas.sum(), blobs.areas.max()))
    distances = np.linalg.norm(blobs.centres[small] - (blobs.xs.mean(), blobs.ys.mean()), axis=1)
    for index in small[np.argsort(-distances)]:
        whole, rest = union(blobs.boxes[kept]), union(blobs.boxes[kept & (np.arange(blobs.count) != index)])
        centre = blobs.centres[index]
        place = ((centre - whole[:2]) / (whole[2:] - whole[:2])) @ (1, 1j)
        sticks_out = (centre < rest[:2]).any() or (centre > rest[2:]).any()
        if np.abs(every - place).min() > _FROM_ANY:
            yield index, place, True
        elif sticks_out or place.imag > _SOLE:
            yield index, place, np.abs(short - place).min(initial=1) > _FROM_SHORT


@cache
def _landmarks(character: str) -> tuple[np.ndarray, np.ndarray]:
    """As complex points in Kai's box, taken as a unit square: the middles of the short strokes, and all the strokes."""
    strokes = kai_strokes(character)
    low, sides = np.concatenate(strokes).min(axis=0), np.ptp(np.concatenate(strokes), axis=0)
    lines = [np.linspace(stroke[:-1], stroke[1:], 4).reshape(-1, 2) for stroke in strokes]
    placed = [((line - low) / np.maximum(sides, 1)) @ (1, 1j) for line in lines]
    is_short = [np.ptp(stroke, axis=0).max() < _SHORT_STROKE * sides.max() for stroke in strokes]
    return np.array([line.mean() for line in placed])[is_short], np.concatenate(placed)

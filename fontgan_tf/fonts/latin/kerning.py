"""Kerning from shapes: every pair of letters gets the same gap, as `spacing` measures it, and no pair touches."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fontgan_tf.fonts.glyph import Glyph
from fontgan_tf.fonts.latin.spacing import HEIGHTS, ROW, SOFTNESS, Sides

CLEARANCE = 26
"""The least paper between two glyphs, in font units."""
# On each side. One subtable has room for 180, but the time to write it grows with their square.
_MAX_CLASSES, _CLASSES_PER_ROOT = 120, 4.5
_STEP = 5
# Glyphs whose kerning nowhere differs by more than this share a class, and a smaller correction is not made.
_UNSEEN = 12
# A pair is drawn together by at most these shares of the narrower glyph. A mark must still part its neighbours.
_MAX_FOR_LETTERS, _MAX_FOR_MARKS = 0.7, 0.3


@dataclass(frozen=True)
class Kerning:
    """What is added between two glyphs: `values[firsts[one], seconds[other]]`. Class 0 is all unlisted glyphs."""

    firsts: dict[str, int]
    seconds: dict[str, int]
    values: np.ndarray


def kern(glyphs: Mapping[str, Glyph], characters: Mapping[str, str], x_height: float) -> Kerning:
    """The kerning of these glyphs, by name. `characters` says what each stands for."""
    sides = Sides.of([glyph.outline for glyph in glyphs.values()])
    advances = np.array([glyph.advance for glyph in glyphs.values()], np.float32)
    sides = Sides(sides.left, sides.right - advances[:, None] * sides.inked)
    small, digits = (np.array([test(characters[name]) for name in glyphs]) for test in (str.islower, str.isdigit))
    letters = np.array([characters[name].isalnum() for name in glyphs])

    gaps = _gaps(sides, x_height)
    wanted = np.median(gaps[np.ix_(small, small)] if small.any() else gaps) - gaps
    shares = np.where(np.outer(letters, letters), _MAX_FOR_LETTERS, _MAX_FOR_MARKS)
    wanted = np.maximum(wanted, -shares * np.minimum.outer(advances, advances))
    # Figures stay in their columns, and runs of marks as they were spaced.
    wanted[np.ix_(digits | ~letters, digits | ~letters)] = 0
    wanted = np.sign(wanted) * np.maximum(np.abs(wanted) - _UNSEEN, 0)
    least = _least(sides)
    wanted = np.maximum(wanted, least).astype(np.int16)

    firsts, seconds = _classes(wanted), _classes(np.ascontiguousarray(wanted.T))
    mean = _pooled(wanted.astype(int), firsts, seconds, np.add) / np.outer(np.bincount(firsts), np.bincount(seconds))
    steps = np.maximum(np.rint(mean / _STEP), np.ceil(_pooled(least, firsts, seconds, np.maximum) / _STEP))
    first_classes, second_classes = (dict(zip(glyphs, (each + 1).tolist(), strict=True)) for each in (firsts, seconds))
    return Kerning(first_classes, second_classes, np.pad(steps.astype(int) * _STEP, (1, 0)))


def _gaps(sides: Sides, x_height: float) -> np.ndarray:
    """The soft minimum of the gap over the rows, for each pair. Being a sum of exponentials, it is a matrix product."""
    seen = sides.as_seen()
    nearness = np.exp(seen.right.astype(float) / SOFTNESS) @ np.exp(seen.left.astype(float) / SOFTNESS).T
    # A comma has few rows to be near in, and should not be drawn in for that.
    rows = np.minimum(sides.inked.sum(axis=1), x_height / ROW) + SOFTNESS / ROW
    return -SOFTNESS * np.log(nearness / np.minimum.outer(rows, rows))


def _least(sides: Sides) -> np.ndarray:
    """For each pair, the kerning at which the glyphs are just `CLEARANCE` apart."""
    apart = np.maximum(np.abs(HEIGHTS[:, None] - HEIGHTS) - ROW, 0)
    margins = np.where(apart < CLEARANCE, np.sqrt(np.abs(CLEARANCE**2 - apart**2)), -np.inf).astype(np.float32)
    least = np.full((len(sides.left),) * 2, -np.inf, np.float32)
    for row in np.flatnonzero(sides.inked.any(axis=0)):
        np.maximum(least, (sides.right + margins[row]).max(axis=1)[:, None] + sides.left[:, row], out=least)
    return least


def _classes(kerning: np.ndarray) -> np.ndarray:
    """A class for each row. The row that its class suits worst starts a new one, until all are suited."""
    classes, misfits = np.zeros(len(kerning), np.intp), np.full(len(kerning), np.inf)
    for number in range(min(round(_CLASSES_PER_ROOT * len(kerning) ** 0.5), _MAX_CLASSES)):
        if misfits.max() <= _UNSEEN:
            break
        distances = np.abs(kerning - kerning[misfits.argmax()]).max(axis=1)
        classes[distances < misfits] = number
        misfits = np.minimum(misfits, distances)
    return classes


def _pooled(values: np.ndarray, firsts: np.ndarray, seconds: np.ndarray, combine: np.ufunc) -> np.ndarray:
    """The values of all the pairs in each pair of classes, combined."""
    for classes in firsts, seconds:
        counts = np.bincount(classes)
        values = combine.reduceat(values[np.argsort(classes, kind="stable")], np.cumsum(counts) - counts).T
    return values

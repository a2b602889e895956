"""Accents and bars, written onto a hand's letters with its own pen. Lengths are font units, with y pointing down."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fontgan_tf.fonts.drawing import bounding_box, leaning, merged, pen_strokes
from fontgan_tf.fonts.latin.mark_shapes import ABOVE, BELOW, Stroke
from fontgan_tf.fonts.latin.spacing import HEIGHTS, Sides
from fontgan_tf.ink.outline import Outline

CEDILLA, OGONEK, COMMA_BELOW, DOT, MACRON = "\u0327", "\u0328", "\u0326", "\u0307", "\u0304"
COMMA_ABOVE, COMMA_BESIDE, HOOK = "\u0312", "\u0315", "\u0321"
_COMMA = [[(x, y - 1.6) for x, y in stroke] for stroke in BELOW[COMMA_BELOW]]
_ABOVE = ABOVE | {COMMA_ABOVE: [[(-x, -y) for x, y in stroke] for stroke in _COMMA]}
_SHAPES = _ABOVE | BELOW | {COMMA_BESIDE: _COMMA, HOOK: [[(0, 0), (0, 1.2), (-0.4, 1.8), (-1.1, 1.8)]]}
ACCENTS = frozenset(_SHAPES)
ATTACHED = frozenset([CEDILLA, OGONEK, HOOK])
"""The accents that touch their letter."""

_DOTS, _DOT_WIDTH, _ACCENT_WIDTH = {DOT, "\u0308", "\u0323"}, 1.25, 0.9  # widths are in pens
# A shape's unit is this share of the x-height, or so many pens, since a broad pen would close it up.
_UNIT, _LEAST_UNIT = 0.22, 1.25
_CLEARANCE = 0.6  # in units of the shapes
_HEAD, _FOOT = 0.35, 0.2  # the shares of a letter's height by which accents above and below are centred


@dataclass(frozen=True)
class LetterPen:
    """How a hand writes: the width of its strokes, its lean to the right per unit of height, and its x-height."""

    width: float
    slant: float
    x_height: float

    @property
    def unit(self) -> float:
        """The length of a unit of `mark_shapes`."""
        return max(_UNIT * self.x_height, _LEAST_UNIT * self.width)

    def strokes(self, shape: Iterable[Stroke | np.ndarray], scale: float | np.ndarray, width: float = 1) -> Outline:
        """A shape at this scale, in `width` pens. It leans half as much as the letters, or a grave would be upright."""
        shear = np.array([[1, 0], [-self.slant / 2, 1]])
        return pen_strokes([np.multiply(stroke, scale) @ shear for stroke in shape], self.width * width)

    @cached_property
    def _accents(self) -> dict[str, Outline]:
        widths = (_DOT_WIDTH if accent in _DOTS else _ACCENT_WIDTH for accent in _SHAPES)
        outlines = merged(map(self.strokes, _SHAPES.values(), [self.unit] * len(_SHAPES), widths))
        return dict(zip(_SHAPES, outlines, strict=True))

    def accented(self, letter: Outline, accents: str) -> Outline:
        """The letter with some of the `ACCENTS`. Those that are `ATTACHED` overlap it."""
        points = np.concatenate(letter.polygons(1))
        x, y = points[:, 0] + self.slant * points[:, 1], points[:, 1]  # as if the hand were upright
        top, clearance, parts = y.min(), _CLEARANCE * self.unit, [letter]
        head, foot = y <= top * (1 - _HEAD), y >= min(top * _FOOT, y.max())
        for accent in accents:
            outline = self._accents[accent]
            (left, high), (right, low) = bounding_box(outline)
            if accent in _ABOVE:
                across, down = _middle(x[head] if head.any() else x) - (left + right) / 2, top - clearance - low
                top = down + high
            elif accent == COMMA_BESIDE:
                across, down = x[y <= top + low - high].max() + clearance * 0.7 - left, top - high
            elif accent in ATTACHED:
                # A cedilla hangs from the middle of the letter's foot, and the others from its right end.
                from_right = np.hypot(x - x[foot].max(), 2 * y)
                point = np.argmin(np.hypot(x - _middle(x[foot]), y / 2) if accent == CEDILLA else from_right)
                across, down = x[point] - _SHAPES[accent][0][0][0] * self.unit, y[point] - self.width / 3
                across -= self.width / 3 * (accent != CEDILLA)
            else:
                across, down = _middle(x[foot]) - (left + right) / 2, y.max() + clearance - high
            parts.append(outline.placed(offset=(round(across - self.slant * down), round(down))))
        return Outline.combine(parts)

    def barred(self, letter: Outline, shape: list[Stroke], height: float, stem: int) -> Outline:
        """The letter with a stroke over its left (-1) or right (1) stem, at a share of its height."""
        sides, y = Sides.of([letter]), letter.points[:, 1].min() * height
        row = np.argmin(np.where(sides.inked[0], np.abs(HEIGHTS + y), np.inf))
        x = stem * ((sides.right if stem > 0 else sides.left)[0, row] - self.width / 2)
        centred = np.subtract(shape, np.mean(shape, axis=(0, 1)))
        return Outline.combine([letter, self.strokes(centred, self.unit, _ACCENT_WIDTH).placed(offset=(x, y))])

    def struck(self, letter: Outline, start: float, end: float) -> Outline:
        """The letter with a stroke right across it, from and to these shares of its height."""
        (left, top), (right, bottom) = bounding_box(leaning(letter, -self.slant, 0))
        x, y = np.array([left, right]), bottom + np.array([start, end]) * (top - bottom)
        stroke = pen_strokes([np.stack([x - self.slant * y, y], axis=1)], self.width * _ACCENT_WIDTH)
        return Outline.combine([letter, stroke])


def dotless(letter: Outline) -> Outline:
    """An i or j without whatever lies wholly above its stem."""
    starts = np.cumsum(letter.sizes) - letter.sizes
    tops, bottoms = (extreme.reduceat(letter.points[:, 1], starts) for extreme in (np.minimum, np.maximum))
    stem = np.argmax(bottoms - tops)
    kept = (tops + bottoms) / 2 > tops[stem]
    points = np.repeat(kept, letter.sizes)
    return Outline(letter.points[points], letter.on_curve[points], letter.sizes[kept])


def _middle(values: np.ndarray) -> float:
    return (values.min() + values.max()) / 2

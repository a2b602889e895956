"""Everything in Chinese text but hanzi: letters, digits, punctuation and symbols, and their forms in columns."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from fontgan_tf.fonts.glyph import UNITS_PER_PIXEL, Glyph
from fontgan_tf.ink.glyph_frame import MEDIAN_EXTENT, SIZE, ink_box
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.pages.text.breaking import CLOSING, OPENING, STOPS

CANVAS = 192
"""The side of a sign's picture, whose middle is that of a hanzi's frame. A tail may reach well outside that frame."""

BASELINE = 40
"""The pixels from a hanzi's middle down to the baseline of letters."""

LETTER_SCALE = 0.88
"""By hand, letters and marks are smaller beside hanzi than they are in print."""

IN_COLUMNS = str.maketrans("“”‘’", "『』「」")
"""Columns take corner brackets for quotation marks."""

_BEARING = 12
_DOT_GAP = 9
_SIDEWAYS = frozenset(OPENING + CLOSING + "…—～－＿")
_LOW_STOPS = "，。、．"
_STOP_SHIFT, _TALL_STOP_SHIFT = 30, 16  # to the right of a column's middle


class Sign(NamedTuple):
    """A (CANVAS, CANVAS) uint8 picture, and the width of the room that it is centred in."""

    picture: np.ndarray
    advance: float

    @classmethod
    def of_glyph(cls, glyph: Glyph) -> "Sign":
        """A glyph in font units, at `LETTER_SCALE`."""
        scale = LETTER_SCALE / UNITS_PER_PIXEL
        origin = ((CANVAS - glyph.advance * scale) / 2, CANVAS / 2 + BASELINE)
        return cls(rasterise(glyph.outline.polygons(0.5), (CANVAS, CANVAS), scale, origin), glyph.advance * scale)

    @classmethod
    def of_picture(cls, picture: np.ndarray) -> "Sign":
        """A picture in a hanzi's frame."""
        return cls(np.pad(picture, (CANVAS - SIZE) // 2), SIZE).tightened()

    def tightened(self) -> "Sign":
        """With no more room than its ink needs: a hand does not leave a whole square to a comma."""
        left, _, right, _ = ink_box(self.picture) or (0, 0, CANVAS, 0)
        return Sign(np.roll(self.picture, int(CANVAS - left - right) // 2, axis=1), right - left + 2 * _BEARING)

    def with_dot_apart(self, pen: float) -> "Sign":
        """A ! or ? with its stem raised. At a page's size the two parts would run together, and ! read as a stroke."""
        _, top, _, bottom = map(int, ink_box(self.picture) or (0, 0, 0, CANVAS))
        first = bottom - (bottom - top) // 4
        neck = first + int(self.picture[first : max(first + 1, bottom - round(pen))].sum(axis=1).argmin())
        stem = np.pad(self.picture[_DOT_GAP:neck], ((0, _DOT_GAP), (0, 0)))
        return Sign(np.vstack([stem, self.picture[neck:]]), self.advance)

    def in_column(self, character: str) -> "Sign":
        """As it lies on the level sheet, which will be turned clockwise. Brackets and dashes turn with it."""
        if character in _SIDEWAYS:
            return self
        picture = np.rot90(self.picture)
        _, top, _, bottom = ink_box(picture) or (0, 0, 0, CANVAS)
        shift = _STOP_SHIFT if character in _LOW_STOPS else _TALL_STOP_SHIFT * (character in STOPS)
        return Sign(np.roll(picture, int(CANVAS - top - bottom) // 2 - shift, axis=0), 0).tightened()


def side_by_side(signs: Sequence[Sign]) -> Sign:
    """The signs as one that is no wider than a hanzi, as a short number is written in a column."""
    advance = sum(sign.advance for sign in signs)
    squeeze = min(1.0, MEDIAN_EXTENT / advance)
    middles = np.cumsum([sign.advance for sign in signs]) - [(sign.advance + advance) / 2 for sign in signs]
    moves = (np.array([[squeeze, 0, CANVAS / 2 * (1 - squeeze) + x * squeeze], [0, 1, 0]]) for x in middles)
    pictures = [cv2.warpAffine(sign.picture, move, (CANVAS,) * 2) for sign, move in zip(signs, moves, strict=True)]
    return Sign(np.max(pictures, axis=0), advance * squeeze)

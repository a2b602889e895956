"""Reading each line of a page, and cutting out the characters that are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from fontgan_tf.fonts.face import HANZI
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.characters.guesses import Guesses, best, guesses_in_line
from fontgan_tf.scans.cleaning.stationery import without_stationery
from fontgan_tf.scans.notes.cutting import Piece, cut_line
from fontgan_tf.scans.notes.lines import UNIT, Line, along_lines, stray_lines, territories, usual_size
from fontgan_tf.scans.notes.pen import ink_strip
from fontgan_tf.scans.notes.survey import READ_ROWS, Survey, levelled
from fontgan_tf.scans.recogniser import recognise

# In characters' sizes: what is broader than any stroke, and the band of a line that is surely writing.
_STAIN, _WRITING = 0.6, 0.85
_DARKEST_STAIN = 100


@dataclass(frozen=True, eq=False)
class Written:
    """A character where it was read.

    Attributes:
        place: its number in its line.
        centre: its column in the line's strip, as the recogniser has it.
        pen: its darkness in grey, red, green and blue.
    """

    line: Line
    place: int
    centre: float
    guesses: Guesses
    piece: Piece
    pen: np.ndarray

    @cached_property
    def character(self) -> str:
        return best(self.guesses)[0]

    @property
    def is_hanzi(self) -> bool:
        return bool(HANZI.match(self.character))

    @property
    def ink(self) -> np.ndarray:
        """Upright, at the strip's scale."""
        return np.rot90(self.piece.ink, -1) if self.line.is_column else self.piece.ink

    @cached_property
    def box(self) -> np.ndarray:
        """In the strip."""
        return np.add(ink_box(self.piece.ink) or 0, (self.piece.left, 0, self.piece.left, 0))

    @cached_property
    def size(self) -> float:
        """The longer side of its ink, in the page's pixels."""
        return float((self.box[2:] - self.box[:2]).max()) * self.line.size / UNIT

    @cached_property
    def middle(self) -> np.ndarray:
        """The middle of its ink on the page."""
        return self.line.points(*(self.box[:2] + self.box[2:]) / 2)


def read_lines(page: Survey) -> list[list[Written]]:
    """The characters of each line in which any are read."""
    darkness, ruled = _cleaned(page)
    lines = page.lines + stray_lines(darkness[..., 0], page.lines)
    # Each pixel says which line it is nearest to, counted from 1, and by its sign whether it is on a rule.
    marks = (territories(lines, darkness.shape) + 1) * np.where(ruled, np.float32(-1), np.float32(1))
    found = (list(_read_line(darkness, marks, number, line)) for number, line in enumerate(lines, 1))
    return [line for line in found if line]


def _cleaned(page: Survey) -> tuple[np.ndarray, np.ndarray]:
    """The page without watermarks, highlighter and ruling, and where the ruling was."""
    size = usual_size(page.lines)
    window = np.ones((round(_STAIN * size) | 1,) * 2, np.uint8)
    stains = cv2.morphologyEx(page.darkness, cv2.MORPH_OPEN, window)
    darkness = cv2.subtract(page.darkness, np.minimum(stains, _DARKEST_STAIN))
    grey = darkness[..., 0].copy()
    plain, ruled = without_stationery(grey, size, along_lines(page.lines, grey.shape, _WRITING))
    kept = cv2.divide(plain, grey, scale=255)
    return cv2.multiply(darkness, cv2.merge([kept] * 4), scale=1 / 255), ruled


def _read_line(darkness: np.ndarray, marks: np.ndarray, number: int, line: Line) -> Iterator[Written]:
    grid = line.grid()
    strip, here = cv2.remap(darkness, grid, None, cv2.INTER_CUBIC), cv2.remap(marks, grid, None, cv2.INTER_NEAREST)
    territory = np.abs(here) == number
    found = next(recognise([levelled(strip[..., 0] * territory)[READ_ROWS]]))
    shown = [index for index, character in enumerate(found.text) if character.strip()]
    if not shown:
        return
    centres, guesses = found.centres[shown].astype(int), guesses_in_line(found)
    inked = ink_strip(strip, centres, UNIT / line.size)
    outside = cv2.dilate(np.uint8(here == 0), np.ones((5, 5), np.uint8)) > 0
    for place, piece in enumerate(cut_line(inked, centres, territory, here < 0, outside)):
        if piece:
            yield Written(line, place, centres[place], guesses[shown[place]], piece, inked.pens[place])

"""Reading each line of a page, and cutting out the characters that are read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from fontgan_tf.fonts.face import HANZI
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.characters.guesses import Guesses, best, guesses_in_line
from fontgan_tf.scans.cleaning.levels import strong
from fontgan_tf.scans.cleaning.stationery import without_stationery
from fontgan_tf.scans.notes.cutting import Piece, cut_line, upright
from fontgan_tf.scans.notes.lines import (
    UNIT,
    Line,
    along_lines,
    find_cores,
    find_lines,
    stray_lines,
    territories,
    usual_size,
)
from fontgan_tf.scans.notes.pen import ink_strip
from fontgan_tf.scans.notes.strays import without_strays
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
        pen: its darkness in grey, red, green and blue.
        is_specked: whether, as a hanzi, it seems to have ink that is not its own.
    """

    line: Line
    place: int
    guesses: Guesses
    piece: Piece
    pen: np.ndarray
    is_specked: bool

    @cached_property
    def character(self) -> str:
        return best(self.guesses)[0]

    @property
    def is_hanzi(self) -> bool:
        return bool(HANZI.match(self.character))

    @property
    def ink(self) -> np.ndarray:
        """Upright, at the strip's scale."""
        return upright(self.piece.ink, self.line.is_column)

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
    lines = page.lines
    darkness, ruling = _cleaned(page.darkness, lines)
    grey = darkness[..., 0].copy()
    # Ruling that is darker than the pen hides most of the writing from the detector.
    if ruling.any() and (inked := strong(grey)).any() and np.median(ruling[ruling > 0]) > np.median(grey[inked]):
        lines = find_lines(find_cores(grey, np.ones(grey.shape, bool)), grey.shape) or lines
        darkness, ruling = _cleaned(page.darkness, lines)
    lines = lines + stray_lines(darkness[..., 0], lines)
    nearest = territories(lines, darkness.shape)
    found = (list(_read_line(darkness, ruling, nearest, index, line)) for index, line in enumerate(lines))
    return [line for line in found if line]


def _cleaned(page: np.ndarray, lines: list[Line]) -> tuple[np.ndarray, np.ndarray]:
    """The page without watermarks, highlighter and ruling, and the ruling's darkness."""
    size = usual_size(lines)
    window = np.ones((round(_STAIN * size) | 1,) * 2, np.uint8)
    stains = cv2.morphologyEx(page, cv2.MORPH_OPEN, window)
    darkness = cv2.subtract(page, np.minimum(stains, _DARKEST_STAIN))
    grey = darkness[..., 0].copy()
    plain, ruling = without_stationery(grey, size, along_lines(lines, grey.shape, _WRITING))
    kept = cv2.divide(plain, grey, scale=255)
    return cv2.multiply(darkness, cv2.merge([kept] * 4), scale=1 / 255), ruling


def _read_line(
    darkness: np.ndarray, ruling: np.ndarray, nearest: np.ndarray, index: int, line: Line
) -> Iterator[Written]:
    grid = line.grid()
    strip = cv2.remap(darkness, grid, None, cv2.INTER_CUBIC)
    nearest = cv2.remap(nearest, grid, None, cv2.INTER_NEAREST, borderValue=-1)
    territory = nearest == index
    found = next(recognise([levelled(strip[..., 0] * territory)[READ_ROWS]]))
    shown = [index for index, character in enumerate(found.text) if character.strip()]
    if not shown:
        return
    centres, guesses = found.centres[shown].astype(int), guesses_in_line(found)
    inked = ink_strip(strip, cv2.remap(ruling, grid, None, cv2.INTER_NEAREST), centres, UNIT / line.size)
    outside = cv2.dilate((nearest < 0).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    text = "".join(found.text[index] for index in shown)
    for place, piece in enumerate(cut_line(inked, text, centres, territory, outside, line.is_column)):
        if not piece:
            continue
        clean = without_strays(upright(piece.ink, line.is_column), text[place]) if HANZI.match(text[place]) else None
        if clean is not None:
            piece = replace(piece, ink=np.rot90(clean, line.is_column))
        yield Written(line, place, guesses[shown[place]], piece, inked.pens[place], clean is None)

"""A hand that writes a character at a time: what every kind of it has in common."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.fonts.face import HANZI, kai
from fontgan_tf.fonts.glyph import UNITS_PER_PIXEL
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.fonts.symbols import LATIN_WEIGHT, Symbols
from fontgan_tf.ink.glyph_frame import SIZE, Frame
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.pages.chinese.signs import LETTER_SCALE, Sign
from fontgan_tf.pages.latin.signs import SAME_SIGNS
from fontgan_tf.pages.pen_paths import trace_paths
from fontgan_tf.scans.notes.habits import PageHabits
from fontgan_tf.strokes.kai import has_strokes

SPECIMEN = "永我家道事起看想得没花明"

Occurrence = tuple[str, int]
"""A hanzi, and which of the hand's ways to write it is meant."""

_KEPT_PICTURES = 4000  # 64 MB
_BOX_CORNER = 28


class ChineseHand(ABC):
    """Pictures are in the glyph frame. A subclass supplies the hanzi, and the rest is made to suit them.

    Attributes:
        ways: How many ways it has to write a hanzi. After that they come round again.
        looseness: How strongly its pictures are warped. A hand with few ways needs more.
        habits: What the writer's own page measures, if there was one.
        has_letters: Whether its Latin letters are its own.
        rejected: A message for each sample that could not be used.
        files: What it was made from, which no page in this hand may replace.
    """

    ways = 1
    looseness = 1.0
    habits: PageHabits | None = None
    has_letters = True
    rejected: Sequence[str] = ()
    files: Sequence[Path] = ()

    def __init__(self) -> None:
        self._pictures: dict[Occurrence, np.ndarray] = {}
        self._signs: dict[str, Sign | None] = {}
        self._writable: dict[str, bool] = {}

    @abstractmethod
    def draw(self, occurrences: Sequence[Occurrence]) -> Iterable[np.ndarray]:
        """A new picture of each of these hanzi, all of which it has."""

    @abstractmethod
    def known(self, hanzi: set[str]) -> set[str]:
        """Those of these hanzi that it can draw."""

    @cached_property
    def lettering(self) -> Lettering:
        """The weight and slant of its writing. Borrowed letters always come from a handwritten face."""
        measured = Lettering.beside(np.stack(self.pictures([(each, 0) for each in SPECIMEN])), UNITS_PER_PIXEL)
        return Lettering("hand", measured.weight, measured.slant)

    @property
    def pen(self) -> float:
        """The width of a stroke in pixels."""
        return self.lettering.weight / UNITS_PER_PIXEL

    def unwritable(self, characters: Iterable[str]) -> list[str]:
        """Those of the characters for which it has neither a hanzi nor a sign."""
        characters = list(characters)
        if new := set(characters).difference(self._writable):
            hanzi = set(filter(HANZI.match, new))
            known = self.known(hanzi).union(filter(self.sign, new - hanzi))
            self._writable |= {each: each in known for each in new}
        return [each for each in characters if not self._writable[each]]

    def pictures(self, occurrences: Sequence[Occurrence]) -> list[np.ndarray]:
        """What `draw` gives, with the latest remembered."""
        kept = dict(self._pictures)  # A built-in hand is shared between threads.
        found = {each: kept.pop(each) for each in occurrences if each in kept}
        if new := [each for each in dict.fromkeys(occurrences) if each not in found]:
            found.update(zip(new, self.draw(new), strict=True))
        self._pictures = dict([*kept.items(), *found.items()][-_KEPT_PICTURES:])
        return [found[each] for each in occurrences]

    def centre_lines(self, occurrence: Occurrence) -> list[np.ndarray]:
        """The (n, 2) paths of the pen through a hanzi: Kai's strokes in their order, fitted to its picture."""
        from fontgan_tf.strokes.fitting import fit

        character, (picture,) = occurrence[0], self.pictures([occurrence])
        return list(fit(character, picture).lines) if has_strokes(character) else trace_paths(picture)

    def sign(self, character: str) -> Sign | None:
        """A letter, digit, mark or symbol in this hand's pen, or None if there is none for the character."""
        if character not in self._signs:
            same = SAME_SIGNS.get(character)
            self._signs[character] = self.draw_sign(character) or (self.sign(same) if same else None)
        return self._signs[character]

    def draw_sign(self, character: str, written: np.ndarray | None = None) -> Sign | None:
        """A new `sign`, from the writer's own if it is `written`, or else from an open face."""
        own = {} if written is None else {character: written}
        if glyph := self._symbols.draw(character, own).get(character):
            sign = Sign.of_glyph(glyph)
            return sign.with_dot_apart(self.pen) if character in "!！?？" and not own else sign
        # Kai's Cyrillic is plainly print, and would pass a Russian text off as writable.
        if unicodedata.name(character, "").startswith("CYRILLIC") or not kai().drawn(character):
            return None
        smaller = Frame(LETTER_SCALE, *[SIZE / 2 * (1 - LETTER_SCALE)] * 2)
        return Sign.of_picture(smaller.apply(self.from_kai(character, self.pen / LETTER_SCALE)))

    @cached_property
    def box(self) -> Sign:
        """What stands for a character that cannot be written."""
        outer, inner = _BOX_CORNER, _BOX_CORNER + round(self.pen)
        picture = np.zeros((SIZE, SIZE), np.uint8)
        picture[outer:-outer, outer:-outer] = 255
        picture[inner:-inner, inner:-inner] = 0
        return Sign.of_picture(picture)

    def sheet(self) -> Image.Image:
        """A picture of what the hand was taken from, or of what it writes."""
        return tile([self.pictures([(each, 0) for each in SPECIMEN])])

    def save(self, path: PathLike) -> None:
        """Stores the hand as a style."""
        raise FontganError("{path}: only a Chinese hand from samples can be saved", path=path)

    @staticmethod
    def from_kai(character: str, pen: float) -> np.ndarray:
        """Kai's picture of a character that it has, with strokes of about this width."""
        (picture,) = kai().render(character)[1]
        return thicken(picture, pen - stroke_width(picture))

    @cached_property
    def _symbols(self) -> Symbols:
        # Signs are drawn smaller, but with the same pen.
        return Symbols(Lettering("hand", self.lettering.weight / LETTER_SCALE / LATIN_WEIGHT, self.lettering.slant))


def known_to_kai(hanzi: set[str]) -> set[str]:
    """Those of the hanzi whose strokes or outlines Kai has. Its font is opened only for what has no strokes."""
    traced = set(filter(has_strokes, hanzi))
    return traced if traced == hanzi else traced.union(kai().drawn(hanzi - traced))

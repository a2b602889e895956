"""A Chinese hand from samples or a saved style: the writer's own copies and strokes, or the network's drawing."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import Self

import numpy as np
from PIL import Image

from fontgan_tf.errors import Message
from fontgan_tf.files import PathLike
from fontgan_tf.font_maker.samples import Samples, read_samples
from fontgan_tf.font_maker.style import FontStyle
from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.pages.chinese.hand import ChineseHand, Occurrence, known_to_kai
from fontgan_tf.pages.chinese.signs import Sign
from fontgan_tf.progress import Progress
from fontgan_tf.scans.sample_files import sample_files
from fontgan_tf.strokes.kai import has_strokes

_MOST_LETTERS = 20  # of the 26
_OWN_WAYS = 12  # Later covers of a character are made of ever poorer pieces.


class StyleHand(ChineseHand):
    """The hand of a `style`, made from these `files`, and from these `samples` if they are at hand."""

    def __init__(self, style: FontStyle, files: Sequence[Path] = (), samples: Samples | None = None) -> None:
        super().__init__()
        self._style, self._samples, self.files = style, samples, files
        self.habits, self.has_letters = style.habits, len(style.written.keys() & ascii_lowercase) >= _MOST_LETTERS
        copies = max(map(len, style.written.values()), default=0)
        self.ways, self.looseness = (_OWN_WAYS, 0.6) if style.composer else (copies + 1, 1.3)
        unused = samples.rejected if samples else []
        self.rejected = [Message("{where}: {reason}", where=where, reason=reason) for where, reason in unused]

    @classmethod
    def from_samples(cls, paths: Sequence[Path], text: str | None, progress: Progress) -> Self:
        """The hand in pictures of hanzi. Tuning would take minutes, and is left to `fontgan font --save-style`."""
        samples = read_samples(paths, text, progress)
        return cls(FontStyle.from_samples(samples, tune=False, progress=progress), sample_files(paths), samples)

    def known(self, hanzi: set[str]) -> set[str]:
        generated = known_to_kai(hanzi) if self._style.composer else set(kai().drawn(hanzi))
        return generated | (hanzi & self._style.written.keys())

    def draw(self, occurrences: Sequence[Occurrence]) -> Iterable[np.ndarray]:
        style, composer = self._style, self._style.composer
        # A font checks each composed glyph. That would take a third of a page's time, to change one in a thousand.
        drawn = {each: composer.draw(*cover) for each in occurrences if composer and (cover := self._cover(each))}
        if rest := [each for each in occurrences if each not in drawn]:
            drawn.update(zip(rest, style.glyphs(*zip(*rest, strict=True)), strict=True))
        return [drawn[each] for each in occurrences]

    def centre_lines(self, occurrence: Occurrence) -> list[np.ndarray]:
        if self._style.composer and (cover := self._cover(occurrence)):
            return self._style.composer.centre_lines(*cover)
        return super().centre_lines(occurrence)

    def _cover(self, occurrence: Occurrence) -> Occurrence | None:
        """Which of the composer's ways is meant; None for a written copy, or a hanzi whose strokes are not known."""
        character, way = occurrence
        way -= len(self._style.written.get(character, ()))
        return (character, way) if way >= 0 and has_strokes(character) else None

    def draw_sign(self, character: str, written: np.ndarray | None = None) -> Sign | None:
        written = self._style.own.get(character)
        # A mark from a page has its true size and place. One from a template's cell, or a letter, is given them.
        if written is not None and self.habits and not (character in self._style.deliberate or character.isalnum()):
            return Sign.of_picture(thicken(written, np.clip(self.pen - stroke_width(written), -1, 1)))
        return super().draw_sign(character, written)

    def sheet(self) -> Image.Image:
        return self._samples.contact_sheet() if self._samples else super().sheet()

    def save(self, path: PathLike) -> None:
        self._style.save(path)

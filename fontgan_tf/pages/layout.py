"""Breaking a text into lines and pages. Lengths are in the generator's pixels."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fontgan_tf.pages.latin.spelling import Letter, spell

_TAB = 4  # spaces
_ACCENT_WIDTH = 14.0
_TIGHTEST_SPACE = 0.9  # of the usual one; closer words would read as one
_LETTER_JITTER, _WORD_JITTER, _SPACE_JITTER = 0.09, 0.04, 0.18
_SPACES = "[^\\S\n\f\u00a0\u2007\u202f]"  # those that a line may break at
# A break, or a word after its spaces. A word also ends after a dash, and in good time if it never would.
_TOKEN = re.compile(
    f"(?P<end>[\n\f])|(?P<spaces>{_SPACES}*+)(?P<word>(?:[\\S\u00a0\u2007\u202f](?<!—)){{1,400}}—?|—)?",
)


class Word(NamedTuple):
    """A piece of the user's text, and the x at which it starts and ends."""

    text: str
    left: float
    right: float
    spaced: bool
    """Whether a space comes before it."""


@dataclass
class Line:
    """What one line holds. Its letters start at `indent`; a blank line has none."""

    indent: float = 0.0
    letters: list[Letter] = field(default_factory=list)
    widths: list[float] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)

    @property
    def right(self) -> float:
        return self.words[-1].right if self.words else self.indent

    def add(self, text: str, letters: list[Letter], widths: list[float], gap: float) -> None:
        """Appends a word after a gap. Before the first word, the gap is an indent."""
        left = self.right + gap
        if not self.words:
            self.indent = left
        elif gap:
            self.letters.append(Letter(" "))
            self.widths.append(gap)
        self.letters += letters
        self.widths += widths
        self.words.append(Word(text, left, left + sum(widths), bool(gap)))


class Typesetter:
    """Gives each letter a width of its own, and fills lines with them.

    Args:
        advances: The hand's usual width for each character and sign.
        variation: How far widths stray from those: 0 for not at all, 1 for naturally.
    """

    def __init__(self, advances: Mapping[str, float], variation: float, rng: np.random.Generator) -> None:
        self.advances, self.variation, self.rng = advances, variation, rng

    def pages(self, text: str, width: float, rows: int) -> Iterator[tuple[list[Line], int]]:
        """The lines of each page of a clean text, and how many characters have been set by its end."""
        page: list[Line] = []
        for line, done, ends_page in self._lines(text, width):
            page.append(line)
            if ends_page or len(page) == rows:
                # A form feed just after a full page asks for nothing more.
                if any(line.words for line in page) or len(page) == rows:
                    yield page, done
                page = []

    def single_line(self, text: str) -> Line:
        """A clean text without line breaks, on one line."""
        return next(self._lines(text, np.inf))[0]

    def _lines(self, text: str, width: float) -> Iterator[tuple[Line, int, bool]]:
        line = Line()
        for token in _TOKEN.finditer(text):
            if token["end"]:
                yield line, token.end(), token["end"] == "\f"
                line = Line()
            elif token["word"]:
                gap = self._gap(len(token["spaces"].expandtabs(_TAB)), line)
                for piece, letters, widths in self._pieces(token["word"], width):
                    room = width - sum(widths)
                    if line.words and line.right + gap > room:
                        yield line, token.start(), False
                        line, gap = Line(), 0.0
                    line.add(piece, letters, widths, max(0.0, min(gap, room)))
                    gap = 0.0
        yield line, len(text), True

    def _gap(self, spaces: int, line: Line) -> float:
        # Indents are exact, so that a list's items line up.
        jitter = max(self._jitter(_SPACE_JITTER, 1)[0], _TIGHTEST_SPACE) if line.words else 1.0
        return self.advances[" "] * (spaces - 1 + jitter) if spaces else 0.0

    def _pieces(self, word: str, width: float) -> Iterator[tuple[str, list[Letter], list[float]]]:
        """A word with its letters and their widths; a cluster at a time if it is too long for any line."""
        spelled = spell(word)
        letters = [letter for _, own in spelled for letter in own]
        factors = self._jitter(_LETTER_JITTER, len(letters)) * self._jitter(_WORD_JITTER, 1)
        widths = (np.array([self._width(letter) for letter in letters]) * factors).tolist()
        if sum(widths) <= width:
            yield word, letters, widths
            return
        remaining = iter(widths)
        for part, own in spelled:
            yield part, list(own), [next(remaining) for _ in own]

    def _width(self, letter: Letter) -> float:
        if letter.character == " " and letter.marks:
            return self.advances[letter.marks]
        width = self.advances[letter.character] * letter.stretch
        # A narrow letter makes some room for its accent; with more, the generator would draw its stem twice.
        return max(width, min(width * 1.2, _ACCENT_WIDTH)) if letter.marks else width

    def _jitter(self, deviation: float, count: int) -> np.ndarray:
        return np.exp(deviation * self.variation * np.clip(self.rng.standard_normal(count), -2, 2))


def reflow(text: str) -> str:
    """A hard-wrapped text with each paragraph on one line. Blank and indented lines still start a new one."""
    return re.sub(r"(?<=\S)[ \t]*+\n(?=\S)", " ", text)

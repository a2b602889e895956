"""What people mark by hand: headings, alignment, underlines and strike-outs."""

from enum import IntFlag
from typing import NamedTuple

from fontgan_tf.pages.latin.spelling import clean
from fontgan_tf.pages.text.breaking import FULL_WIDTH

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
"""The share of a line's spare room that goes before it."""


class Mark(IntFlag):
    """A line that the pen draws along some characters."""

    NONE = 0
    UNDERLINE = 1
    STRIKE = 2


class Block(NamedTuple):
    """How a paragraph is set.

    Attributes:
        heading: Its level from 1, or 0 for body text.
        align: One of the values of `ALIGNMENTS`, or None for what is usual.
        flush: Whether it goes without the indent of Chinese prose, as a list's item does.
    """

    heading: int = 0
    align: float | None = None
    flush: bool = False


class Formatted(NamedTuple):
    """A clean text, a `Mark` for each character, and the `Block` of the paragraph that starts at each offset."""

    text: str
    marks: bytes
    blocks: dict[int, Block]


def joint(before: str, after: str) -> str:
    """What takes the place of a line break between two characters: a space, except in Chinese."""
    return "" if FULL_WIDTH.match(before) or FULL_WIDTH.match(after) else " "


class TextBuilder:
    """Gathers a formatted text piece by piece."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._marks = bytearray()
        self._blocks: dict[int, Block] = {}

    def add(self, text: str, mark: Mark, block: Block) -> None:
        """Appends text. A paragraph is set as the `block` of its first piece says."""
        for piece in clean(text).splitlines(keepends=True):
            if self.last in "\n\f":
                self._blocks[len(self._marks)] = block
            self._pieces.append(piece)
            self._marks += bytes([mark]) * len(piece)

    @property
    def last(self) -> str:
        """The last character so far, or a newline if there is none."""
        return self._pieces[-1][-1] if self._pieces else "\n"

    def finish(self) -> Formatted:
        """All that was added."""
        return Formatted("".join(self._pieces).rstrip(), bytes(self._marks), self._blocks)

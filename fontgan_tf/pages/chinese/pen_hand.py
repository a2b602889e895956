"""The built-in Chinese hands: invented writers, who trace Kai's strokes afresh for every character."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np

from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.pages.chinese.hand import ChineseHand, Occurrence, known_to_kai
from fontgan_tf.strokes.kai import has_strokes


class PenHand(ChineseHand):
    """The hand of `PenWriter(seed)`. A hanzi whose strokes are not known is Kai's, in the same pen."""

    ways = sys.maxsize
    looseness = 0.8

    def __init__(self, seed: int) -> None:
        super().__init__()
        self._writer = PenWriter(seed, careful=True)

    def known(self, hanzi: set[str]) -> set[str]:
        return known_to_kai(hanzi)

    def draw(self, occurrences: Sequence[Occurrence]) -> Iterable[np.ndarray]:
        return [
            self._writer.write(character, variant=way) if has_strokes(character) else self.from_kai(character, self.pen)
            for character, way in occurrences
        ]

    def centre_lines(self, occurrence: Occurrence) -> list[np.ndarray]:
        return (
            self._writer.centre_lines(*occurrence) if has_strokes(occurrence[0]) else super().centre_lines(occurrence)
        )

"""The measures and the ink of Latin words, which the handwriting network draws a line at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from fontgan_tf.handwriting.fewshot.windows import MARGIN
from fontgan_tf.pages.latin.inking import Inker
from fontgan_tf.pages.latin.line import SpelledLine
from fontgan_tf.pages.latin.spelling import Letter, spell
from fontgan_tf.pages.script import Cluster, SetWord, Stamp, jitter
from fontgan_tf.pages.text.document import Document
from fontgan_tf.pages.typesetter import Typesetter

_ACCENT_WIDTH = 14.0
_LETTER_JITTER, _WORD_JITTER = 0.09, 0.04


class LatinScript:
    """A `Script` whose clusters' notes are their letters, each with its width.

    Args:
        variation: How far widths and shapes stray from the hand's usual ones: 0 for not at all, 1 for naturally.
    """

    rise = 1.5

    def __init__(self, inker: Inker, variation: float, rng: np.random.Generator) -> None:
        self._inker, self._variation = inker, variation
        self._spacing, self._inking = rng.spawn(2)
        self.space, self.pen = inker.advances[" "], inker.nib.width
        self.middle = inker.nib.baseline - inker.nib.centre

    def measure(self, text: str, wide: bool) -> list[Cluster]:
        spelled = spell(text)
        factors = jitter(self._spacing, _LETTER_JITTER * self._variation, sum(len(own) for _, own in spelled))
        remaining = iter((factors * jitter(self._spacing, _WORD_JITTER * self._variation, 1)).tolist())
        clusters = []
        for cluster, letters in spelled:
            widths = [self._width(letter) * next(remaining) for letter in letters]
            clusters.append(Cluster(cluster, sum(widths), (letters, widths)))
        return clusters

    def ink(self, runs: Sequence[Sequence[SetWord]], zoom: float) -> Iterator[list[Stamp]]:
        inks = self._inker.ink([_line(run) for run in runs], zoom, self._variation, self._inking)
        for run, ink in zip(runs, inks, strict=True):
            yield [Stamp(ink, run[0].edges()[0] - MARGIN, -self._inker.nib.baseline)]

    def _width(self, letter: Letter) -> float:
        advances = self._inker.advances
        if letter.character == " " and letter.marks:
            return advances[letter.marks]
        width = advances[letter.character] * letter.stretch
        # A narrow letter makes some room for its accent; with more, the generator would draw its stem twice.
        return max(width, min(width * 1.2, _ACCENT_WIDTH)) if letter.marks else width


def single_line(inker: Inker, text: str, variation: float, rng: np.random.Generator) -> SpelledLine:
    """A clean text without line breaks, measured for `inker` as one line."""
    typesetter = Typesetter(LatinScript(inker, variation, rng), None, 1e9, rng, variation=variation)
    (line,), _ = next(typesetter.pages(Document(text), 1))
    return _line(line.words)


def _line(words: Sequence[SetWord]) -> SpelledLine:
    line, right = SpelledLine(), np.inf
    for word in words:
        edges = word.edges()
        if (gap := edges[0] - right) > 1e-6:
            line.letters.append(Letter(" "))
            line.widths.append(gap)
        for letters, widths in (cluster.notes for cluster in word.clusters):
            line.letters += letters
            line.widths += widths
        right = edges[-1]
    return line

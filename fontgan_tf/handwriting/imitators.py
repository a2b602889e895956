"""Either generator behind one interface, for scoring and for sample sheets: references of a corpus in, ink out."""

from collections.abc import Sequence

import numpy as np
from keras import ops
from PIL import Image

from fontgan_tf.datasets.words.word_corpus import NO_GAP, STRETCHED_CHARACTER_WIDTH, Frame, WordCorpus
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.paper.generator import PaperGenerator
from fontgan_tf.handwriting.scribe import Scribe
from fontgan_tf.handwriting.word_trial import LINE_WORDS, TrialLine, join_words, real_line
from fontgan_tf.ink.line_frame import pack_strips
from fontgan_tf.ink.sheets import tile, to_uint8
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.runtime.inference import compiled

_WORDS_AT_ONCE, _LENGTH_STEP = LINE_WORDS, 4  # Few distinct shapes, since JAX compiles each.
_VISIBLE = 32


class PaperImitator:
    frame: Frame = "paper"

    def __init__(self, generator: PaperGenerator) -> None:
        self._generator = generator
        self._encode = compiled(lambda references: generator.encoder(to_ink(references[None])), generator)
        self._write = compiled(lambda ids, style: generator.write(ids, ops.repeat(style, _WORDS_AT_ONCE, 0)), generator)

    def words(self, texts: Sequence[str], corpus: WordCorpus, references: np.ndarray) -> list[np.ndarray]:
        """Each text as a uint8 word in the corpus's frame, in the hand of the words `references`."""
        generator, words = self._generator, []
        shown = np.resize(references, max(generator.references, 2))
        style = self._encode(np.stack([_to_width(corpus.ink(word), generator.reference_width) for word in shown]))
        for start in range(0, len(texts), _WORDS_AT_ONCE):
            batch = list(texts[start : start + _WORDS_AT_ONCE])
            length = -(-max(map(len, batch)) // _LENGTH_STEP) * _LENGTH_STEP
            ids = generator.alphabet.encode(batch + [""] * (_WORDS_AT_ONCE - len(batch)), length)
            inks = to_uint8(self._write(ids, style)[..., 0])
            words += [ink[:, : len(text) * STRETCHED_CHARACTER_WIDTH] for ink, text in zip(inks, batch, strict=False)]
        return words

    def line(self, texts: Sequence[str], corpus: WordCorpus, references: np.ndarray) -> np.ndarray:
        """The same texts as one line."""
        return join_words(self.words(texts, corpus, references))


class LineImitator:
    """The network's own output, without the page writer's refinements."""

    frame: Frame = "lines"

    def __init__(self, scribe: Scribe) -> None:
        self._scribe = scribe

    def words(self, texts: Sequence[str], corpus: WordCorpus, references: np.ndarray) -> list[np.ndarray]:
        return [_without_margins(ink) for ink in self._draw(texts, corpus, references)]

    def line(self, texts: Sequence[str], corpus: WordCorpus, references: np.ndarray) -> np.ndarray:
        return self._draw([" ".join(texts)], corpus, references)[0]

    def _draw(self, texts: Sequence[str], corpus: WordCorpus, references: np.ndarray) -> list[np.ndarray]:
        gaps = corpus.gaps[references]
        return self._scribe.draw(texts, pack_strips(map(corpus.ink, references), gaps[gaps != NO_GAP].tolist()))


Imitator = PaperImitator | LineImitator


def imitator_of(generator: PaperGenerator | LineGenerator) -> Imitator:
    if isinstance(generator, PaperGenerator):
        return PaperImitator(generator)
    return LineImitator(Scribe(generator, exact=True))


def comparison_sheet(imitator: Imitator, corpus: WordCorpus, lines: Sequence[TrialLine]) -> Image.Image:
    """A row for each line: the real one, and beside it the model's, made from other words of that page."""
    real = [real_line(corpus, line.words) for line in lines]
    width = max(ink.shape[1] for ink in real)
    written = [imitator.line(corpus.texts[line.words].tolist(), corpus, line.references) for line in lines]
    return tile([[_to_width(one, width), other] for one, other in zip(real, written, strict=True)])


def _to_width(ink: np.ndarray, width: int) -> np.ndarray:
    return np.pad(ink[:, :width], ((0, 0), (0, max(width - ink.shape[1], 0))))


def _without_margins(ink: np.ndarray) -> np.ndarray:
    """From the first to the last column of visible ink, as real words are cropped."""
    inked = np.flatnonzero(ink.max(axis=0) >= _VISIBLE)
    return ink[:, inked[0] : inked[-1] + 1] if inked.size else ink

"""Fitting a writer's own letters to labelled words, by gradient descent through the frozen painter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.handwriting.fewshot.letter_descent import LetterDescent
from fontgan_tf.handwriting.fewshot.own_letters import SPELLER_SHARE, WIDEST_DRAWN, OwnLetters, usual_advance
from fontgan_tf.handwriting.fewshot.windows import MARGIN
from fontgan_tf.handwriting.fewshot.word_alignment import align, bend_towards
from fontgan_tf.handwriting.scribe import EncodedStyle, Scribe
from fontgan_tf.ink.line_frame import HEIGHT
from fontgan_tf.ink.slant import measure_slant
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.cores import on_every_core
from fontgan_tf.runtime.runner import Runner

# Words are compared side by side in windows of one shape, so that the gradient is converted once.
_WINDOW_WIDTH, _WINDOW_CHARACTERS, _BORDER = 512, 64, 8
WIDEST_WORD, LONGEST_LABEL = _WINDOW_WIDTH - 2 * _BORDER, _WINDOW_CHARACTERS - 2

_PASSES = 16
_ALIGNMENTS = {0: 6, 3: 2, 7: 2}  # the passes that start by aligning each word, and by how many rows it may move
_AT_ONCE = 2  # windows. It is not the number of cores, so that the result does not depend on that.
_NOISE_GAINS = (1.0, 3.0, 5.0)  # The passes take these spellings in turn, so that the fit holds for any.
_STAGE = Message("Learning your letters")


@dataclass
class _Word:
    """A labelled word as the fit goes on. Its pictures are float32, with a border on each side."""

    places: np.ndarray
    """Those of its characters in the whole text, and of the space after it."""
    written: np.ndarray
    edges: np.ndarray
    """The x at which each of them starts."""
    drawn: np.ndarray
    flow: np.ndarray


def fit_letters(
    scribe: Scribe, style: EncodedStyle, inks: Sequence[np.ndarray], labels: Sequence[str], progress: Progress = silent
) -> OwnLetters:
    """The letters of a writer's words. TensorFlow is imported only to convert the gradient, once for any weights.

    Args:
        style: That of the same writer's references.
        inks: (64, W) uint8 words, cut tight, at most WIDEST_WORD wide, with a pen that the generator draws well.
        labels: What each says, in at most LONGEST_LABEL characters of the generator's alphabet.
    """
    progress(_STAGE, 0, _PASSES)
    rng, text = np.random.default_rng(0), " ".join(labels) + " "
    wider = sum(ink.shape[1] for ink in inks) / float(scribe.advances("".join(labels), style).sum())
    stretch = max(1.0, wider * usual_advance(scribe, style) / WIDEST_DRAWN)
    spellings = np.stack([scribe.spell(labels, style, rng, gain) for gain in _NOISE_GAINS])
    words = list(_first_drawings(scribe, style, spellings[0], [_narrowed(ink, stretch) for ink in inks], labels))
    slant = measure_slant(np.hstack([word.written > 0.5 for word in words]).astype(np.uint8))

    # Each letter starts as the speller's, drawn towards its mean over all its places.
    characters = np.array(list(text))
    starts = {c: (1 - SPELLER_SHARE) * spellings[:, characters == c].mean(axis=(0, 1)) for c in set(text) - {" "}}
    for character, start in starts.items():
        spellings[:, characters == character] = SPELLER_SHARE * spellings[:, characters == character] + start

    run = Runner(partial(_gradients, scribe), scribe.digest)
    descent = LetterDescent(text, spellings.shape[-1])
    for number in range(_PASSES):
        windows = _windows([words[index] for index in rng.permutation(len(words))])
        compare = partial(_compare, run, style, spellings[number % len(spellings)], descent, slant, number)
        for first in range(0, len(windows), _AT_ONCE):
            for places, gradients in list(on_every_core(compare, windows[first : first + _AT_ONCE])):
                descent.step(places, gradients)
        descent.end_pass()
        progress(_STAGE, number + 1, _PASSES)

    fitted = descent.changes()
    fitted |= {("", character, ""): fitted["", character, ""] + start for character, start in starts.items()}
    # The generator's own width for a character counts as one more copy of it.
    ids, size = scribe.alphabet.encode(["".join(labels)])[0], scribe.alphabet.size
    totals = np.bincount(ids, stretch * np.concatenate([np.diff(word.edges) for word in words]), size)
    advances = (totals + wider * style.advances) / (np.bincount(ids, minlength=size) + 1)
    space = scribe.alphabet.ids[" "]
    advances[space] = style.advances[space]  # The references show the writer's own gaps.
    return OwnLetters(fitted, advances.astype(np.float32), stretch)


def _gradients(scribe: Scribe) -> Any:
    from fontgan_tf.handwriting.fewshot.letter_gradients import LetterGradients

    return LetterGradients(scribe.generator.painter)


def _narrowed(ink: np.ndarray, stretch: float) -> np.ndarray:
    return cv2.resize(ink, (max(round(ink.shape[1] / stretch), 1), HEIGHT), interpolation=cv2.INTER_AREA)


def _first_drawings(
    scribe: Scribe, style: EncodedStyle, letters: np.ndarray, inks: Sequence[np.ndarray], labels: Sequence[str]
) -> Iterator[_Word]:
    """Each word with the generator's drawing of it, as wide as it was written."""
    usual = [scribe.advances(label, style) for label in labels]
    widths = [own * ink.shape[1] / own.sum() for own, ink in zip(usual, inks, strict=True)]
    place = 0
    for ink, own, drawing in zip(inks, widths, scribe.paint(letters, widths, style), strict=True):
        written = np.pad(ink, ((0, 0), (_BORDER, _BORDER))) / np.float32(255)
        drawn = drawing[:, MARGIN - _BORDER :][:, : written.shape[1]] / np.float32(255)
        edges = _BORDER + np.append(0, np.cumsum(own))
        yield _Word(place + np.arange(len(edges)), written, edges, drawn, np.zeros((*written.shape, 2), np.float32))
        place += len(edges)


def _windows(words: Sequence[_Word]) -> list[list[_Word]]:
    """The words in groups, each in the first window that has room for it."""
    windows: list[list[_Word]] = []
    for word in words:
        for window in windows:
            width = sum(other.written.shape[1] for other in [*window, word])
            if width <= _WINDOW_WIDTH and sum(len(other.places) for other in [*window, word]) < _WINDOW_CHARACTERS:
                window.append(word)
                break
        else:
            windows.append([word])
    return windows


def _compare(
    run: Runner,
    style: EncodedStyle,
    spelling: np.ndarray,
    descent: LetterDescent,
    slant: float,
    number: int,
    words: Sequence[_Word],
) -> tuple[np.ndarray, np.ndarray]:
    """Draws a window's words afresh in the pass `number`. Gives their characters' places, and a gradient for each."""
    goal = np.zeros((HEIGHT, _WINDOW_WIDTH), np.float32)
    lefts = np.cumsum([0, *(word.written.shape[1] for word in words)])
    spans = [np.s_[:, left : left + word.written.shape[1]] for word, left in zip(words, lefts, strict=False)]
    for word, span in zip(words, spans, strict=True):
        if number in _ALIGNMENTS:
            word.written, word.edges = align(word.drawn, word.edges, word.written, slant, _ALIGNMENTS[number])
            goal[span], word.flow = word.written, np.zeros_like(word.flow)
        else:
            goal[span], word.flow = bend_towards(word.drawn, word.written, word.flow)
    places = np.concatenate([words[-1].places[-1:], *(word.places for word in words)])  # a space comes first
    edges = np.hstack([0, *(word.edges + left for word, left in zip(words, lefts, strict=False)), lefts[-1] + _BORDER])
    spare = (0, _WINDOW_CHARACTERS - len(places))
    letters = np.pad(spelling[places] + descent.at(places), (spare, (0, 0)))
    ink, gradients = run("compare", letters, np.pad(np.diff(edges), spare).astype(np.float32), style.vector, goal)
    for word, span in zip(words, spans, strict=True):
        word.drawn = ink[span]
    return places, gradients[: len(places)]

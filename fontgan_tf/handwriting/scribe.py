"""Running the few-shot generator on NumPy arrays: any number of texts, of any length, with no padding."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike as OsPath
from typing import TYPE_CHECKING

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.handwriting.alphabet import LATIN, Alphabet
from fontgan_tf.handwriting.fewshot.windows import MARGIN, NOISE, PAIR, painting_windows, spelling_windows
from fontgan_tf.ink.line_frame import HEIGHT
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.runtime.cores import on_every_core
from fontgan_tf.runtime.runner import Runner
from fontgan_tf.storage.weights_format import StoredModel, read_model

if TYPE_CHECKING:
    from fontgan_tf.handwriting.fewshot.generator import LineGenerator

SHIPPED_WEIGHTS = ASSETS / "weights" / "handwriting.npz"


@dataclass(frozen=True)
class EncodedStyle:
    """What the generator has read from the references of one hand."""

    memories: np.ndarray
    """(V, M, width): one memory for each set of strips."""
    vector: np.ndarray
    advances: np.ndarray
    """The width in pixels of each id."""


class Scribe:
    """Draws with a `fewshot` generator. Its output is the network's own; `PageWriter` refines that.

    Args:
        generator: A Keras generator, or the file of its weights.
        exact: Has Keras run it in float32, in place of LiteRT in 8 bits.

    Attributes:
        digest: Identifies the weights. It is None for a Keras generator that is run as it is.

    >>> from fontgan_tf import Hand
    >>> [ink.shape[0] for ink in Scribe().draw(["one line", "and another"], Hand.built_in().references[0])]
    [64, 64]
    """

    def __init__(self, generator: "LineGenerator | PathLike" = SHIPPED_WEIGHTS, exact: bool = False) -> None:
        self._exact, self.digest = exact, None
        if exact and not isinstance(generator, str | OsPath):
            self._run, self.alphabet = Runner(lambda: generator), generator.alphabet
            return
        stored = _stored(generator)
        self.digest = stored.digest
        self._run = Runner(partial(_build, stored), None if exact else self.digest)
        self.alphabet = Alphabet(stored.description["config"].get("characters", LATIN))

    @property
    def generator(self) -> "LineGenerator":
        """The Keras model, which imports TensorFlow."""
        return self._run.model

    def draw(self, texts: Sequence[str], strips: np.ndarray, seed: int = 0) -> list[np.ndarray]:
        """Each text as (64, W) uint8 ink with margins of 16 pixels, in the style of (K, 64, 256) uint8 strips."""
        style = self.encode(strips[None])
        widths = [self.advances(text, style) for text in texts]
        return list(self.draw_at(texts, widths, style, np.random.default_rng(seed)))

    def encode(self, strip_sets: np.ndarray) -> EncodedStyle:
        """The style of (V, K, 64, 256) uint8 strips of one hand. Letters follow each of the V sets in turn."""
        return EncodedStyle(*self._run("encode_style", strip_sets, quantised=False))

    def advances(self, text: str, style: EncodedStyle) -> np.ndarray:
        """The width in pixels that the hand gives each character of `text`."""
        return style.advances[self.alphabet.encode([text])[0]]

    def draw_at(
        self,
        texts: Sequence[str],
        widths: Sequence[np.ndarray],
        style: EncodedStyle,
        rng: np.random.Generator,
        noise_gain: float = 1.0,
    ) -> Iterator[np.ndarray]:
        """Like `draw`, with each character's width given. See `spell` and `paint`, which are its two halves."""
        return self.paint(self.spell(texts, style, rng, noise_gain), widths, style) if texts else iter(())

    def spell(
        self, texts: Sequence[str], style: EncodedStyle, rng: np.random.Generator, noise_gain: float = 1.0
    ) -> np.ndarray:
        """(L, width): the vector that says how each character looks, for the texts with a space after each.

        `noise_gain` scales the noise of the small letters only: rarer characters would break before they varied.
        """
        text = " ".join(texts) + " "
        noise = rng.standard_normal((len(text), NOISE), np.float32)
        noise[[character.islower() for character in text]] *= noise_gain
        windows = spelling_windows(self.alphabet.encode([text])[0], style.memories, noise)
        pairs = zip(*(np.split(part, len(part) // PAIR) for part in windows), strict=True)
        return np.concatenate(list(on_every_core(lambda pair: self._run("spell", *pair), pairs)))[: len(text)]

    def paint(self, letters: np.ndarray, widths: Sequence[np.ndarray], style: EncodedStyle) -> Iterator[np.ndarray]:
        """The ink of each text, from the vectors of `spell`. Later ones are painted while the caller uses the first."""
        # The texts are written as one line, with their spaces as the margins between them, and then cut apart.
        sizes = [math.ceil(own.sum()) + 2 * MARGIN for own in widths]
        spaced = [np.append(own, size - own.sum()) for own, size in zip(widths, sizes, strict=True)]
        at, *plan = painting_windows(np.concatenate(spaced, dtype=np.float32), fixed=not self._exact)
        step = PAIR if self._exact else 1

        def painted(first: int) -> np.ndarray:
            batch = slice(first, first + step)
            return to_uint8(self._run("paint", letters[at[batch]], *(part[batch] for part in plan), style.vector))

        return _cut(on_every_core(painted, range(0, len(at), step)), sizes)


def _stored(generator: "LineGenerator | PathLike") -> StoredModel:
    if not isinstance(generator, str | OsPath):
        from fontgan_tf.storage.weights import pack

        return pack(generator)
    stored = read_model(generator)
    if stored.class_name != "LineGenerator":
        raise FontganError(f"{generator}: expected the weights of a LineGenerator, found a {stored.class_name}")
    return stored


def _build(stored: StoredModel) -> "LineGenerator":
    from fontgan_tf.handwriting.fewshot.generator import LineGenerator
    from fontgan_tf.storage.weights import unpack

    return unpack(stored, LineGenerator)


def _cut(stretches: Iterator[np.ndarray], sizes: Sequence[int]) -> Iterator[np.ndarray]:
    """The (x, 64) stretches of a line, joined and cut into images of `sizes`, each as soon as it is complete."""
    uncut = np.zeros((0, HEIGHT), np.uint8)
    for size in sizes:
        parts = [uncut]
        while sum(map(len, parts)) < size:
            parts.append(next(stretches))
        image, uncut = np.split(np.concatenate(parts), [size])
        yield np.ascontiguousarray(image.T)


def load_scribe(weights: PathLike | None = None) -> Scribe:
    """The generator in `weights`, or the shipped one, which is loaded only once."""
    return _shipped_scribe() if weights is None else Scribe(weights)


_shipped_scribe = cache(Scribe)

"""Running the few-shot generator on NumPy arrays: any number of texts, of any length, with no padding."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from keras import ops

from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.handwriting.fewshot import windows
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.fewshot.speller import NOISE
from fontgan_tf.ink.line_frame import HEIGHT
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.fast_graph import FastGraph
from fontgan_tf.runtime.inference import compiled_later, streams_here
from fontgan_tf.storage.weights import load_model

SHIPPED_WEIGHTS = ASSETS / "weights" / "handwriting.npz"


@dataclass(frozen=True)
class EncodedStyle:
    """What the generator has read from the references of one hand."""

    memories: np.ndarray
    """(V, M, width): one memory for each set of strips."""
    vector: np.ndarray
    advances: np.ndarray
    """The width in pixels of each id."""


def encode_style(generator: LineGenerator, strip_sets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The fields of an EncodedStyle, from (V, K, 64, 256) uint8 strips."""
    # One set more, so that a single strip is never a batch of one.
    memories, vectors = (x[:-1] for x in generator.encoder(to_ink(ops.concatenate([strip_sets, strip_sets[:1]]))))
    vector = rms_normalise(ops.mean(vectors, 0), epsilon=0.0)
    return memories, vector, generator.widths(ops.arange(generator.alphabet.size)[None], vector[None])[0]


class Scribe:
    """A generator, compiled for drawing. Its output is the network's own; `PageWriter` refines that.

    Args:
        generator: A generator, or the file of its weights.
        exact: Paints in float32, even on a CPU on which 8-bit integers are quicker.
    """

    def __init__(self, generator: LineGenerator | PathLike = SHIPPED_WEIGHTS, exact: bool = False) -> None:
        model = generator if isinstance(generator, LineGenerator) else load_model(generator, LineGenerator)[0]
        self.generator, self.alphabet = model, model.alphabet
        self._encode = compiled_later(partial(encode_style, model), model, (0,), after=2)  # Fixed sizes trace quicker.
        self._spell = compiled_later(partial(windows.spell, model), model, (1, 2, 1), after=2)
        self._paint = FastGraph(partial(windows.paint, model), model, (2, 2, 0, 2, 0), exact)

    def draw(self, texts: Sequence[str], strips: np.ndarray, seed: int = 0) -> list[np.ndarray]:
        """Each text as (64, W) uint8 ink with margins of 16 pixels, in the style of (K, 64, 256) uint8 strips."""
        style = self.encode(strips[None])
        widths = [self.advances(text, style) for text in texts]
        return list(self.draw_at(texts, widths, style, np.random.default_rng(seed)))

    def encode(self, strip_sets: np.ndarray) -> EncodedStyle:
        """The style of (V, K, 64, 256) uint8 strips of one hand. Letters follow each of the V sets in turn."""
        return EncodedStyle(*self._encode(strip_sets))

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
        """Like `draw`, with each character's width given. Later texts are painted while the caller uses the first.

        `noise_gain` scales the noise of the small letters only: rarer characters would break before they varied.
        """
        if not texts:
            return iter(())
        # The texts are written as one line, with a space for each pair of margins, and then cut apart.
        sizes = [math.ceil(own.sum()) + 2 * windows.MARGIN for own in widths]
        spaced = [np.append(own, size - own.sum()) for own, size in zip(widths, sizes, strict=True)]
        text = " ".join(texts) + " "
        ids = self.alphabet.encode([text])[0]
        noise = rng.standard_normal((len(ids), NOISE), np.float32)
        noise[[character.islower() for character in text]] *= noise_gain
        letters = self._spell(ids, style.memories, noise)
        at, *plan = map(np.asarray, windows.plan_windows(np.concatenate(spaced, dtype=np.float32)))
        graph = self._paint.current()

        def paint(first: int) -> np.ndarray:
            pair = slice(first, first + windows.PAIR)
            return graph(letters[at[pair]], *(part[pair] for part in plan), style.vector)

        return _painted(paint, range(0, len(at), windows.PAIR), sizes)


def _painted(paint: Callable[[int], np.ndarray], pairs: range, sizes: Sequence[int]) -> Iterator[np.ndarray]:
    """The (x, 64) stretches of a line, joined and cut into images of `sizes`, each as soon as it is complete."""
    pool = ThreadPoolExecutor(streams_here())
    try:
        stretches, uncut = pool.map(paint, pairs), np.zeros((0, HEIGHT), np.uint8)
        for size in sizes:
            parts = [uncut]
            while sum(map(len, parts)) < size:
                parts.append(next(stretches))
            image, uncut = np.split(np.concatenate(parts), [size])
            yield np.ascontiguousarray(image.T)
    finally:
        pool.shutdown(cancel_futures=True)


def load_scribe(weights: PathLike | None = None) -> Scribe:
    """The generator in `weights`, or the shipped one, which is loaded and compiled only once."""
    return _shipped_scribe() if weights is None else Scribe(weights)


_shipped_scribe = cache(Scribe)

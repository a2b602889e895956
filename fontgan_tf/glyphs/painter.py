"""Running a glyph generator on uint8 pictures (N, 128, 128), ink 255 on paper 0."""

import weakref

import numpy as np
from keras import ops

from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.fast_graph import FastGraph
from fontgan_tf.runtime.inference import in_batches, streams_here

_BATCH = 8  # small enough for the activations to stay in a CPU's cache


def _pixels(ink: Tensor) -> Tensor:
    return ops.cast(ops.round(ink[..., 0] * 255), "uint8")


class Painter:
    """A generator's functions, each compiled when first used. `cells` and `decode` are the few-shot generator's.

    `transfer` is what experiments score, so it is exact. The others may be rounded to 8 bits: see `FastGraph`.
    """

    def __init__(self, generator: GlyphGenerator) -> None:
        self._model = model = weakref.proxy(generator)

        def decode(content: Tensor, *style: Tensor) -> Tensor:
            return _pixels(ops.sigmoid(model.decode(model.content_encoder(to_ink(content)), *style)))

        def transfer(content: Tensor, references: Tensor) -> Tensor:
            return _pixels(model.transfer(to_ink(content), to_ink(references)))

        def sample(content: Tensor, style: Tensor) -> Tensor:
            return _pixels(model.sample(to_ink(content), style))

        self._transfer = FastGraph(transfer, model, (1, 1), exact=True)
        self._sample = FastGraph(sample, model, (1, 0), exact=False)
        self._decode = FastGraph(decode, model, (1, 0, 1, 1, 0), exact=False)

    # A style needs these two once or twice, so compiling them would cost more than it saved.
    def encode_style(self, references: np.ndarray) -> np.ndarray:
        return np.asarray(self._model.encode_style(to_ink(references)))

    def cells(self, references: np.ndarray) -> np.ndarray:
        return np.asarray(self._model.describe(to_ink(references))[1])

    def transfer(self, content: np.ndarray, references: np.ndarray) -> np.ndarray:
        # Each batch encodes the references again, so these batches are larger.
        return _draw(self._transfer, 2 * _BATCH, content, references)

    def sample(self, content: np.ndarray, style: np.ndarray) -> np.ndarray:
        return _draw(self._sample, _BATCH, content, style)

    def decode(self, content: np.ndarray, *style: np.ndarray) -> np.ndarray:
        return _draw(self._decode, _BATCH, content, *style)


def _draw(fast: FastGraph, size: int, content: np.ndarray, *style: np.ndarray) -> np.ndarray:
    graph = fast.current()
    return in_batches(lambda batch: graph(batch, *style), content, size, streams_here())


_painters: weakref.WeakKeyDictionary[GlyphGenerator, Painter] = weakref.WeakKeyDictionary()


def painter_of(generator: GlyphGenerator) -> Painter:
    """The one Painter of `generator`, which lasts as long as the generator does."""
    if generator not in _painters:
        _painters[generator] = Painter(generator)
    return _painters[generator]

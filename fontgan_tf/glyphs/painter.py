"""Running a glyph generator on uint8 pictures (N, 128, 128), ink 255 on paper 0."""

import weakref

import numpy as np
from keras import ops

from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.layers.inference import compiled, in_batches
from fontgan_tf.layers.pixels import to_ink
from fontgan_tf.layers.tensor import Tensor

_BATCH = 8  # small enough for the activations to stay in a CPU's cache


def _pixels(ink: Tensor) -> Tensor:
    return ops.cast(ops.round(ink[..., 0] * 255), "uint8")


class Painter:
    """A generator's functions, each compiled when first used. `describe` and `decode` are the few-shot generator's."""

    def __init__(self, generator: GlyphGenerator) -> None:
        model = weakref.proxy(generator)

        def decode(content: Tensor, *style: Tensor) -> Tensor:
            return _pixels(ops.sigmoid(model.decode(model.content_encoder(to_ink(content)), *style)))

        self._transfer = compiled(lambda glyphs, refs: _pixels(model.transfer(to_ink(glyphs), to_ink(refs))), model)
        self._sample = compiled(lambda glyphs, style: _pixels(model.sample(to_ink(glyphs), style)), model)
        self._decode = compiled(decode, model, (1, 0, 1, 1, 0))
        self.describe = compiled(lambda references: model.describe(to_ink(references)), model, (1,))

    def transfer(self, content: np.ndarray, references: np.ndarray) -> np.ndarray:
        # Each batch encodes the references again, so these batches are larger.
        return in_batches(lambda batch: self._transfer(batch, references), content, 4 * _BATCH)

    def sample(self, content: np.ndarray, style: np.ndarray) -> np.ndarray:
        return in_batches(lambda batch: self._sample(batch, style), content, _BATCH)

    def decode(self, content: np.ndarray, *style: np.ndarray) -> np.ndarray:
        return in_batches(lambda batch: self._decode(batch, *style), content, _BATCH)


_painters: weakref.WeakKeyDictionary[GlyphGenerator, Painter] = weakref.WeakKeyDictionary()


def painter_of(generator: GlyphGenerator) -> Painter:
    """The one Painter of `generator`, which lasts as long as the generator does."""
    if generator not in _painters:
        _painters[generator] = Painter(generator)
    return _painters[generator]

"""Chooses the shape of each character of a text: a transformer decoder over the style's memory."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.handwriting.alphabet import PAD
from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.transformer_block import TransformerBlock
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.tensor import Tensor

_TABLE_GAIN, _NEIGHBOUR_GAIN, _NOISE_GAIN = 4.0, 0.3, 0.5
_DISTANCE_PENALTY = 0.5  # In place of absolute positions, so that a text may be longer than any seen in training.
_MASKED = -1e4


class Speller(Composite):
    """One vector for each character, given the characters near it and the style's memory."""

    def __init__(self, vocabulary: int, width: int, heads: int, depth: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.table = keras.layers.Embedding(vocabulary, width, keras.initializers.RandomNormal(0, 1 / _TABLE_GAIN))
        self.neighbours = keras.layers.Conv1D(width, 3, padding="same")
        self.noise = keras.layers.Dense(width)
        self.blocks = [TransformerBlock(width, heads, decoder=True) for _ in range(depth)]

    def call(self, ids: Tensor, memory: Tensor, noise: Tensor) -> Tensor:
        """(N, L, width) from `ids` (N, L), `memory` (N, M, width) and `noise` (N, L, NOISE)."""
        present = ops.cast(ids != PAD, self.compute_dtype)
        x = self.table(ids) * _TABLE_GAIN * present[..., None]
        x = x + _NEIGHBOUR_GAIN * self.neighbours(x) + _NOISE_GAIN * self.noise(noise)
        at = ops.arange(ops.shape(ids)[1])
        distance = ops.cast(ops.abs(at[:, None] - at[None, :]), self.compute_dtype)
        bias = _MASKED * (1 - present[:, None, None, :]) - _DISTANCE_PENALTY * distance
        for block in self.blocks:
            x = block(x, memory=memory, bias=bias)
        return rms_normalise(x)

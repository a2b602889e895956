"""How wide each character is, and which columns of the image it fills."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.handwriting.alphabet import PAD
from fontgan_tf.handwriting.fewshot.windows import COLUMN
from fontgan_tf.layers.configured import Composite
from fontgan_tf.ops.tensor import Tensor

SLOTS = 3
"""The number of features that a character has from its left to its right."""

_TYPICAL_WIDTH = 17.0
_RANK = 8
_TABLE_GAIN = 4.0  # Each row is rarely updated, so it learns faster than the style's side.
_EDGE_SOFTNESS = 1.2


class CharacterWidths(Composite):
    """Each character's advance in pixels. It depends on the character and the style alone, not on its neighbours."""

    def __init__(self, vocabulary: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.table = keras.layers.Embedding(vocabulary, 1 + _RANK, keras.initializers.RandomNormal(0, 0.05))
        self.mix = keras.layers.Dense(1 + _RANK, kernel_initializer="zeros")

    def call(self, ids: Tensor, style: Tensor) -> Tensor:
        """(N, L) float32 widths, which are 0 for padding, from `ids` (N, L) and `style` (N, width)."""
        own = ops.cast(self.table(ids), "float32") * _TABLE_GAIN
        hand = ops.cast(self.mix(style), "float32")[:, None] / _TABLE_GAIN
        log_ratio = own[..., 0] + hand[..., 0] + ops.sum(own[..., 1:] * hand[..., 1:], -1)
        return _TYPICAL_WIDTH * ops.exp(log_ratio) * ops.cast(ids != PAD, "float32")


def spread(widths: Tensor, left: Tensor, columns: Tensor | int) -> Tensor:
    """(N, columns, L * SLOTS): the share of each column that each slot of each character fills.

    Args:
        widths: (N, L) advances in pixels.
        left: (N,) the x at which each text starts.
    """
    slots = ops.repeat(widths / SLOTS, SLOTS, 1)[:, None, :]
    x = (ops.cast(ops.arange(columns), "float32")[None, :, None] + 0.5) * COLUMN
    to_end = left[:, None, None] + ops.cumsum(slots, 2) - x
    return ops.sigmoid(to_end / _EDGE_SOFTNESS) - ops.sigmoid((to_end - slots) / _EDGE_SOFTNESS)

"""A pre-norm transformer block."""

from typing import Any

import keras

from fontgan_tf.layers.attention import CosineAttention
from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.ops.activations import plain_silu
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.tensor import Tensor


@serializable
class TransformerBlock(Composite):
    """Self-attention, attention to a memory if it is a decoder block, and a feed-forward layer twice as wide.

    Args:
        width, heads: Those of `CosineAttention`. The input has that width too.
        decoder: Whether it attends to a memory.

    >>> TransformerBlock(8, 2, decoder=True)(keras.ops.ones((1, 3, 8)), keras.ops.ones((1, 5, 8))).numpy().shape
    (1, 3, 8)
    """

    def __init__(self, width: int, heads: int, decoder: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.own = CosineAttention(width, heads)
        self.cross = CosineAttention(width, heads) if decoder else None
        self.up = keras.layers.Dense(2 * width, plain_silu)
        self.down = keras.layers.Dense(width)

    def call(self, x: Tensor, memory: Tensor | None = None, bias: Tensor | None = None) -> Tensor:
        """`x` is (N, L, width). `bias` is added to the scores of self-attention."""
        normal = rms_normalise(x)
        x = x + self.own(normal, normal, bias=bias)
        if self.cross is not None:
            x = x + self.cross(rms_normalise(x), memory)
        return x + self.down(self.up(rms_normalise(x)))

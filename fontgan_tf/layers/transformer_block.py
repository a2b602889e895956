"""A pre-norm transformer block."""

from typing import Any

import keras

from fontgan_tf.layers.attention import CosineAttention
from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.tensor import Tensor


@serializable
def plain_silu(x: Tensor) -> Tensor:
    """SiLU without TensorFlow's custom gradient, about which a SavedModel would warn each time it is loaded."""
    return x * keras.ops.sigmoid(x)


@serializable
class TransformerBlock(Composite):
    """Self-attention, attention to a memory if it is a decoder block, and a feed-forward layer twice as wide."""

    def __init__(self, width: int, heads: int, decoder: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width, self.heads, self.decoder = width, heads, decoder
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

"""Multi-head attention with normalised queries and keys."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.tensor import Tensor

_SCORE_LIMIT = 8.0


@serializable
class CosineAttention(Composite):
    """Attention whose scores are 8 times a cosine. They cannot blow up, which keeps adversarial training stable.

    Args:
        width, heads: The size of the output, and the number of heads, which share it equally.

    >>> CosineAttention(8, heads=2)(ops.ones((1, 3, 4)), memory=ops.ones((1, 5, 4))).numpy().shape
    (1, 3, 8)
    """

    def __init__(self, width: int, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width, self.heads = width, heads
        self.query, self.key, self.value, self.out = (keras.layers.Dense(width) for _ in range(4))

    def call(self, x: Tensor, memory: Tensor, bias: Tensor | None = None) -> Tensor:
        """(N, Q, width) from `x` (N, Q, C) and `memory` (N, K, C). `bias` is added to the (N, heads, Q, K) scores."""
        queries = rms_normalise(self._split(self.query(x))) * (_SCORE_LIMIT * self.heads / self.width)
        scores = ops.einsum("nqhd,nkhd->nhqk", queries, rms_normalise(self._split(self.key(memory))))
        shares = ops.softmax(scores if bias is None else scores + bias)
        mixed = ops.einsum("nhqk,nkhd->nqhd", shares, self._split(self.value(memory)))
        return self.out(ops.reshape(mixed, (-1, ops.shape(x)[1], self.width)))

    def _split(self, x: Tensor) -> Tensor:
        return ops.reshape(x, (-1, ops.shape(x)[1], self.heads, self.width // self.heads))

"""The standard pre-norm transformer (the paper's section 3.2), without positions."""

from collections.abc import Callable
from typing import Any

from keras import layers, ops

from fontgan_tf.layers.configured import Composite
from fontgan_tf.ops.tensor import Tensor

Dropout = Callable[[Tensor], Tensor]
"""Dropout is handed in, because a training step draws no random numbers of its own."""

_MASKED = -1e9


def no_dropout(x: Tensor) -> Tensor:
    return x


class DotProductAttention(Composite):
    """Multi-head attention. Keras's own layer draws its dropout itself."""

    def __init__(self, width: int, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.query, self.key, self.value = (
            layers.EinsumDense("ntc,chd->nthd", (None, heads, width // heads), bias_axes="hd") for _ in range(3)
        )
        self.out = layers.EinsumDense("nthd,hdc->ntc", (None, width), bias_axes="c")
        self.scale = (width // heads) ** -0.5

    def call(self, x: Tensor, memory: Tensor, present: Tensor | None = None, dropout: Dropout = no_dropout) -> Tensor:
        """`present`, (N, length of the memory), is false for padding, to which nothing attends."""
        scores = ops.cast(ops.einsum("nqhd,nkhd->nhqk", self.query(x) * self.scale, self.key(memory)), "float32")
        if present is not None:
            scores = ops.where(present[:, None, None], scores, _MASKED)
        shares = dropout(ops.cast(ops.softmax(scores), x.dtype))
        return self.out(ops.einsum("nhqk,nkhd->nqhd", shares, self.value(memory)))


class PreNormBlock(Composite):
    """Self-attention, attention to a memory if `cross`, and a feed-forward layer as wide as the block."""

    def __init__(self, width: int, heads: int, cross: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.own_norm, self.own = layers.LayerNormalization(), DotProductAttention(width, heads)
        self.cross_norm = layers.LayerNormalization() if cross else None
        self.cross = DotProductAttention(width, heads) if cross else None
        self.feed_norm = layers.LayerNormalization()
        self.up, self.down = layers.Dense(width, "relu"), layers.Dense(width)

    def call(
        self, x: Tensor, memory: Tensor | None = None, present: Tensor | None = None, dropout: Dropout = no_dropout
    ) -> Tensor:
        normed = self.own_norm(x)
        x = x + dropout(self.own(normed, normed, present=present, dropout=dropout))
        if self.cross and self.cross_norm:
            x = x + dropout(self.cross(self.cross_norm(x), memory, dropout=dropout))
        return x + dropout(self.down(dropout(self.up(self.feed_norm(x)))))


class PreNormTransformer(Composite):
    """An encoder or, with `cross`, a decoder."""

    def __init__(self, width: int, heads: int, depth: int, cross: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.blocks = [PreNormBlock(width, heads, cross) for _ in range(depth)]
        self.norm = layers.LayerNormalization()

    def call(
        self, x: Tensor, memory: Tensor | None = None, present: Tensor | None = None, dropout: Dropout = no_dropout
    ) -> Tensor:
        for block in self.blocks:
            x = block(x, memory=memory, present=present, dropout=dropout)
        return self.norm(x)

"""The few-shot generator's decoder: the paper's AdaIN decoder, plus attention to the references."""

from typing import Any

from keras import layers, ops

from fontgan_tf.glyphs.fewshot.encoders import CELLS, linear_conv, relu_conv
from fontgan_tf.layers.adain import AdaIN
from fontgan_tf.layers.configured import Composite
from fontgan_tf.ops.pixels import depth_to_space
from fontgan_tf.ops.tensor import Tensor

_HEADS = 2
_BLOCKS_PER_ATTENTION = 2
_BACKGROUND_LOGIT = -1.5  # an untrained decoder draws little ink


class StyledBlock(Composite):
    """A pre-activation residual block whose normalisations are AdaIN."""

    def __init__(self, channels: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.norms = [AdaIN(channels), AdaIN(channels)]
        self.convs = [linear_conv(channels), linear_conv(channels)]

    def call(self, x: Tensor, style: Tensor) -> Tensor:
        change = x
        for norm, conv in zip(self.norms, self.convs, strict=True):
            change = conv(ops.relu(norm(change, style)))
        return x + change


class ReferenceAttention(Composite):
    """Lets each content cell borrow detail from the cells of its style's references."""

    def __init__(self, channels: int, attention_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.attention_size = attention_size
        self.norm = layers.LayerNormalization(epsilon=1e-3)
        self.query, self.key, self.value = (layers.Dense(attention_size) for _ in range(3))
        self.merge = layers.Dense(channels, kernel_initializer="zeros")

    def call(self, x: Tensor, cells: Tensor, bias: Tensor, gate: Tensor) -> Tensor:
        """
        Args:
            x: (styles * glyphs, 16, 16, channels), a style's glyphs together.
            cells: (styles, cells, attention_size), of all a style's references.
            bias: (styles, cells), added to the attention logits.
            gate: (styles,), how much of the borrowed detail to use.
        """
        styles, size = ops.shape(cells)[0], self.attention_size // _HEADS

        def by_head(vectors: Tensor) -> Tensor:
            return ops.swapaxes(ops.reshape(vectors, (styles, -1, _HEADS, size)), 1, 2)

        # The bias rides in the product as one more feature, which saves a pass over the largest tensor.
        queries = by_head(self.query(self.norm(x))) * size**-0.5
        queries = ops.concatenate([queries, ops.ones_like(queries[..., :1])], -1)
        keys = ops.concatenate([by_head(self.key(cells)), ops.tile(bias[:, None, :, None], (1, _HEADS, 1, 1))], -1)
        attention = ops.softmax(ops.matmul(queries, ops.swapaxes(keys, 2, 3)))
        detail = ops.swapaxes(ops.matmul(attention, by_head(self.value(cells))), 1, 2)
        detail = self.merge(ops.reshape(detail, (styles, -1, self.attention_size))) * gate[:, None, None]
        return x + ops.reshape(detail, (-1, CELLS, CELLS, x.shape[-1]))


class Decoder(Composite):
    """Content codes and their styles -> ink logits (N, 128, 128, 1), in float32."""

    def __init__(self, channels: int, attention_size: int, blocks: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        middle, fine = channels * 2 // 3, channels // 3
        self.mlp = [layers.Dense(2 * attention_size, "relu"), layers.Dense(attention_size, "relu")]
        self.attentions = [
            ReferenceAttention(channels, attention_size) for _ in range(0, blocks, _BLOCKS_PER_ATTENTION)
        ]
        self.blocks = [StyledBlock(channels) for _ in range(blocks)]
        self.norms = [AdaIN(channels), AdaIN(middle), AdaIN(fine, normalise=False)]
        self.enlargers = [layers.Conv2DTranspose(size, 4, 2, "same", use_bias=False) for size in (middle, fine)]
        self.middle_block = StyledBlock(middle)
        self.finish = relu_conv(fine)
        self.to_ink = layers.Conv2D(4, 3, padding="same")

    def call(
        self,
        codes: Tensor,
        styles: Tensor,
        cells: Tensor | None = None,
        bias: Tensor | None = None,
        gate: Tensor | None = None,
    ) -> Tensor:
        """The arguments are those of `ReferenceAttention`. Without `cells` the style vectors act alone."""
        style = self.mlp[1](self.mlp[0](styles))
        if styles.shape[0] != 1:
            style = ops.repeat(style, ops.shape(codes)[0] // ops.shape(styles)[0], axis=0)
        x = codes
        for index, block in enumerate(self.blocks):
            if cells is not None and index % _BLOCKS_PER_ATTENTION == 0:
                x = self.attentions[index // _BLOCKS_PER_ATTENTION](x, cells, bias, gate)
            x = block(x, style)
        x = self.middle_block(self.enlargers[0](ops.relu(self.norms[0](x, style))), style)
        x = self.enlargers[1](ops.relu(self.norms[1](x, style)))
        x = self.to_ink(self.finish(ops.relu(self.norms[2](x, style))))
        return ops.cast(depth_to_space(x), "float32") + _BACKGROUND_LOGIT

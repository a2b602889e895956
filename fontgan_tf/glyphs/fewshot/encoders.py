"""The few-shot generator's two encoders. Both bring a 128 px glyph down to 16 x 16 cells."""

from typing import Any

from keras import layers, ops

from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.instance_norm import InstanceNorm
from fontgan_tf.ops.pixels import space_to_depth
from fontgan_tf.ops.tensor import Tensor

CELLS = 16
_LOG_VARIANCE_OFFSET = -4.0  # style codes start out nearly free of noise


def linear_conv(filters: int, size: int = 3, stride: int = 1) -> layers.Conv2D:
    """A convolution without a bias, which the normalisation after it would remove."""
    return layers.Conv2D(filters, size, stride, "same", use_bias=False)


def relu_conv(filters: int, size: int = 3, stride: int = 1) -> layers.Conv2D:
    return layers.Conv2D(filters, size, stride, "same", activation="relu", kernel_initializer="he_normal")


class ContentEncoder(Composite):
    """Three convolutions and residual blocks, instance-normalised so that little of the glyph's own style is left."""

    def __init__(self, channels: int, blocks: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stem = [relu_conv(channels // 4), linear_conv(channels // 2, 4, 2), linear_conv(channels, 4, 2)]
        self.blocks = [[linear_conv(channels), linear_conv(channels)] for _ in range(blocks)]
        self.norm = InstanceNorm()

    def call(self, glyphs: Tensor) -> Tensor:
        x = self.stem[1](self.stem[0](space_to_depth(glyphs)))
        x = self.stem[2](ops.relu(self.norm(x)))
        for block in self.blocks:
            change = x
            for conv in block:
                change = conv(ops.relu(self.norm(change)))
            x = x + change
        return self.norm(x)


class StyleEncoder(Composite):
    """Describes each reference by its cells and by one summary; `posterior` turns summaries into a style."""

    def __init__(self, channels: int, style_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stem = [relu_conv(channels // 4), relu_conv(channels // 2, 4, 2)]
        self.stem.append(layers.Conv2D(channels, 4, 2, "same", kernel_initializer="he_normal"))
        self.blocks = [[relu_conv(channels), layers.Conv2D(channels, 3, padding="same")] for _ in range(2)]
        self.norm = layers.LayerNormalization(epsilon=1e-3)
        self.reducers = [relu_conv(channels * 5 // 4, 3, 2), relu_conv(channels * 2, 3, 2)]
        self.head = layers.Dense(2 * style_size)

    def call(self, references: Tensor) -> tuple[Tensor, Tensor]:
        """References (N, 128, 128, 1) -> cells (N, 256, channels) and summaries (N, 2 * channels)."""
        x = space_to_depth(references)
        for conv in self.stem:
            x = conv(x)
        for first, second in self.blocks:
            x = x + second(first(ops.relu(x)))
        cells = x = self.norm(x)
        for conv in self.reducers:
            x = conv(x)
        return ops.reshape(cells, (-1, CELLS * CELLS, cells.shape[-1])), ops.mean(x, (1, 2))

    def posterior(self, summaries: Tensor) -> tuple[Tensor, Tensor]:
        """Each style's mean summary -> the mean and log variance of its code, in float32."""
        mean, log_variance = ops.split(ops.cast(self.head(summaries), "float32"), 2, axis=-1)
        return mean, log_variance + _LOG_VARIANCE_OFFSET

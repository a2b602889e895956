"""Reads a hand's style from reference strips: MobileNetV3-Small with ECA, then a transformer encoder."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.handwriting.mobilenet_blocks import SMALL_BLOCKS, STEM_FILTERS
from fontgan_tf.ink.line_frame import HEIGHT, STRIP_WIDTH
from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.eca import ECA
from fontgan_tf.layers.transformer_block import TransformerBlock
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.tensor import Tensor

_IMAGE_AXES = (1, 2, 3)
_INK_GAIN = 4.0  # Ink is sparse; this brings a strip to about unit variance.


class Bottleneck(Composite):
    """Block `index` of MobileNetV3-Small, normalised by image so that it keeps no batch statistics.

    The first block does not stride: strips are small, and a pen's detail would be lost.
    """

    def __init__(self, index: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        spec = SMALL_BLOCKS[index]
        self.stride = spec.stride if index else 1
        self.activation = getattr(ops, spec.activation)  # Unlike keras.activations, these take symbolic tensors.
        self.expand = keras.layers.Conv2D(spec.expanded, 1, kernel_initializer="he_normal") if index else None
        self.depthwise = keras.layers.DepthwiseConv2D(spec.kernel, self.stride, "same")
        self.eca = ECA() if spec.channel_attention else None
        self.project = keras.layers.Conv2D(spec.filters, 1, kernel_initializer="lecun_normal")

    def call(self, x: Tensor) -> Tensor:
        y = x if self.expand is None else self.activation(self.expand(rms_normalise(x, _IMAGE_AXES)))
        y = self.activation(rms_normalise(self.depthwise(y), _IMAGE_AXES))
        y = self.project(y if self.eca is None else self.eca(y))
        return x + y if self.stride == 1 and x.shape[-1] == y.shape[-1] else y


class StripEncoder(Composite):
    """Reference strips in, a memory with a vector for each stretch of each strip and one style vector out."""

    def __init__(self, width: int, heads: int, depth: int, bottlenecks: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stem = keras.layers.Conv2D(STEM_FILTERS, 3, 2, "same", kernel_initializer="he_normal")
        self.backbone = [Bottleneck(index) for index in range(bottlenecks)]
        self.embed = keras.layers.Dense(width)
        self.blocks = [TransformerBlock(width, heads) for _ in range(depth)]

    def call(self, references: Tensor) -> tuple[Tensor, Tensor]:
        """The memory (N, 16 K, width) and the style (N, width) of `references` (N, K, 64, 256, 1), ink from 0 to 1."""
        x = ops.hard_silu(self.stem(ops.reshape(references, (-1, HEIGHT, STRIP_WIDTH, 1)) * _INK_GAIN))
        for bottleneck in self.backbone:
            x = bottleneck(x)
        _, rows, columns, channels = x.shape
        x = ops.reshape(ops.transpose(x, (0, 2, 1, 3)), (-1, ops.shape(references)[1] * columns, rows * channels))
        x = self.embed(rms_normalise(x, (1, 2)))
        for block in self.blocks:
            x = block(x)
        memory = rms_normalise(x)
        return memory, rms_normalise(ops.mean(memory, 1))

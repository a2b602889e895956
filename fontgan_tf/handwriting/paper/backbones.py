"""The three backbones of the paper's Table 1. Each takes a word 32 pixels high to one row of features, 1/32 as wide."""

from typing import Any

import keras
from keras import layers, ops

from fontgan_tf.errors import FontganError
from fontgan_tf.handwriting.mobilenet_blocks import SMALL_BLOCKS, STEM_FILTERS
from fontgan_tf.handwriting.paper.presets import BACKBONES
from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.eca import ECA
from fontgan_tf.ops.tensor import Shape, Tensor

STRIDE = 32
MOMENTUM = 0.9  # Keras's own MobileNetV3 has 0.999, with which a short run ends before its statistics have settled.

_VGG_STAGES = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))
_LAST_FILTERS = 576


def _channels(count: float) -> int:
    """The nearest multiple of 8 that is not 10% short, as MobileNets round their widths."""
    rounded = max(8, int(count + 4) // 8 * 8)
    return rounded + 8 if rounded < 0.9 * count else rounded


class VGG16(Composite):
    """The 13 convolutions of VGG16 (Simonyan and Zisserman, 2015), with `width` times their filters."""

    def __init__(self, width: float = 1.0, batch_norm: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)

        def conv(filters: int) -> keras.Layer:
            if batch_norm:
                return NormedConv(filters, 3, activation="relu")
            return layers.Conv2D(filters, 3, padding="same", activation="relu", kernel_initializer="he_normal")

        self.stages = [[conv(_channels(n * width)) for _ in range(depth)] for n, depth in _VGG_STAGES]

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        for stage in self.stages:
            for conv in stage:
                x = conv(x, training=training)
            x = ops.max_pool(x, 2, 2)
        return x


class SqueezeExcite(Composite):
    """Gates each channel from all channels' means, through a bottleneck a quarter as wide (the paper's Figure 1)."""

    def build(self, input_shape: Shape) -> None:
        self.squeeze = layers.Dense(_channels(input_shape[-1] / 4), "relu", dtype=self.dtype_policy)
        self.excite = layers.Dense(input_shape[-1], "hard_sigmoid", dtype=self.dtype_policy)

    def call(self, x: Tensor) -> Tensor:
        return x * self.excite(self.squeeze(ops.mean(x, (1, 2))))[:, None, None]


class NormedConv(Composite):
    """Convolution, batch normalisation and activation. Without `filters` the convolution is depthwise."""

    def __init__(
        self, filters: int | None, kernel: int = 1, stride: int = 1, activation: str = "linear", **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if filters is None:
            self.conv = layers.DepthwiseConv2D(kernel, stride, "same", use_bias=False)
        else:
            self.conv = layers.Conv2D(filters, kernel, stride, "same", use_bias=False)
        self.norm = layers.BatchNormalization(momentum=MOMENTUM)
        self.activation = keras.activations.get(activation)

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        return self.activation(self.norm(self.conv(x), training=training))


class Bneck(Composite):
    """Block `index` of MobileNetV3-Small (Figure 2). Some blocks are gated, by ECA or squeeze-and-excitation."""

    def __init__(self, index: int, width: float = 1.0, eca: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        spec = SMALL_BLOCKS[index]
        self.stride = spec.stride
        self.expand = NormedConv(_channels(spec.expanded * width), activation=spec.activation) if index else None
        self.depthwise = NormedConv(None, spec.kernel, spec.stride, spec.activation)
        self.attention = (ECA() if eca else SqueezeExcite()) if spec.channel_attention else None
        self.project = NormedConv(_channels(spec.filters * width))

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        y = self.depthwise(self.expand(x, training=training) if self.expand else x, training=training)
        y = self.project(self.attention(y) if self.attention else y, training=training)
        return x + y if self.stride == 1 and x.shape[-1] == y.shape[-1] else y


class MobileNetV3(Composite):
    """MobileNetV3-Small (Howard et al., 2019) without its classifier, with `width` times its filters."""

    def __init__(self, width: float = 1.0, eca: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stem = NormedConv(_channels(STEM_FILTERS * width), 3, 2, "hard_silu")
        self.blocks = [Bneck(index, width, eca) for index in range(len(SMALL_BLOCKS))]
        self.last = NormedConv(_channels(_LAST_FILTERS * width), activation="hard_silu")

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        for layer in (self.stem, *self.blocks, self.last):
            x = layer(x, training=training)
        return x


def make_backbone(name: str, width: float = 1.0, vgg_batch_norm: bool = False) -> keras.Layer:
    if name not in BACKBONES:
        raise FontganError(f"a backbone is one of {', '.join(BACKBONES)}; got {name!r}")
    return VGG16(width, vgg_batch_norm) if name == "vgg16" else MobileNetV3(width, eca=name.endswith("eca"))

"""The network of LPIPS in Keras: VGG16's convolutions, from weights under torchvision's names."""

from collections.abc import Mapping

import keras
import numpy as np
from keras import layers, ops

from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor

_STAGES = ((64, (0, 2)), (128, (5, 7)), (256, (10, 12, 14)), (512, (17, 19, 21)), (512, (24, 26, 28)))
"""Each stage's width, and the places of its convolutions in torchvision's `features`."""
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_EPSILON = 1e-10


class LpipsNetwork(keras.Model):
    """Distances between chosen pairs of a batch's pictures, so that one in several pairs is convolved once."""

    def __init__(self, weights: Mapping[str, np.ndarray], channel_weights: np.ndarray) -> None:
        super().__init__()
        x = images = keras.Input((None, None, 3))
        stages: list[Tensor] = []
        for width, places in _STAGES:
            x = layers.MaxPooling2D()(x) if stages else x
            for place in places:
                layer = layers.Conv2D(width, 3, padding="same", activation="relu", kernel_initializer="zeros")
                x = layer(x)
                kernel, bias = (weights[f"features.{place}.{part}"] for part in ("weight", "bias"))
                layer.set_weights([kernel.transpose(2, 3, 1, 0), bias])
            stages.append(x)
        self.vgg = keras.Model(images, stages)
        self._channel_weights = channel_weights
        self.built = True

    def call(self, pictures: Tensor, glyphs: Tensor, truth: Tensor) -> Tensor:
        """For uint8 `pictures`, the distance of those at indices `glyphs` (sets, N) from those at `truth` (N,)."""
        mean, deviation = (ops.convert_to_tensor(each, "float32") for each in (_IMAGENET_MEAN, _IMAGENET_DEVIATION))
        total, start = 0.0, 0
        for features in self.vgg((1 - to_ink(at_least_two(pictures)) - mean) / deviation):
            unit = features / (ops.sqrt(ops.sum(ops.square(features), -1, keepdims=True)) + _EPSILON)
            apart = ops.mean(ops.square(ops.take(unit, glyphs, axis=0) - ops.take(unit, truth, axis=0)), (2, 3))
            total += ops.sum(apart * self._channel_weights[start : start + features.shape[-1]], -1)
            start += features.shape[-1]
        return total

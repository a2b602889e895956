"""Efficient channel attention (Wang et al., 2020)."""

import keras
from keras import ops

from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.tensor import Shape, Tensor

_MANY_CHANNELS = 128


@serializable
class ECA(keras.Layer):
    """Gates each channel of an image by the means of the channels beside it: 3 of them, or 5 from 128 channels up.

    >>> ECA()(ops.ones((2, 8, 8, 16))).numpy().shape
    (2, 8, 8, 16)
    """

    def build(self, input_shape: Shape) -> None:
        size = 3 if input_shape[-1] < _MANY_CHANNELS else 5
        self.kernel = self.add_weight((size, 1, 1), "glorot_uniform", name="kernel")

    def call(self, x: Tensor) -> Tensor:
        gate = ops.sigmoid(ops.conv(ops.mean(x, (1, 2))[..., None], self.kernel, padding="same"))
        return x * gate[:, None, None, :, 0]

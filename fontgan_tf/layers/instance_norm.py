"""Instance normalisation (Ulyanov et al., 2016)."""

from typing import Any

import keras

from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.normalisation import standardise
from fontgan_tf.ops.tensor import Shape, Tensor


@serializable
class InstanceNorm(keras.Layer):
    """Standardises each channel of each image: `GroupNormalization(groups=-1)` without its scale and offset.

    Args:
        epsilon: Added to each channel's variance.

    >>> InstanceNorm(epsilon=0)(keras.ops.array([[[[3.0], [7.0]]]])).numpy().round(3).ravel().tolist()
    [-1.0, 1.0]
    """

    def __init__(self, epsilon: float = 1e-3, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.epsilon = epsilon

    def call(self, x: Tensor) -> Tensor:
        return standardise(x, (1, 2), self.epsilon)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape

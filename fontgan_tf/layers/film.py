"""Feature-wise linear modulation (Perez et al., 2018)."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.tensor import Tensor


@serializable
class FiLM(Composite):
    """Normalises each pixel of an image, then scales and shifts each channel by a style vector.

    Unlike AdaIN it takes no statistics across the image, so a pixel's result does not depend on the image's size.

    Args:
        channels: Of the images.

    >>> FiLM(3)(ops.ones((2, 8, 8, 3)), ops.ones((2, 5))).numpy().shape
    (2, 8, 8, 3)
    """

    def __init__(self, channels: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.affine = keras.layers.Dense(2 * channels, kernel_initializer="zeros")

    def call(self, x: Tensor, style: Tensor) -> Tensor:
        scale, shift = ops.split(ops.expand_dims(self.affine(style), (1, 2)), 2, -1)
        return rms_normalise(x) * (1 + scale) + shift

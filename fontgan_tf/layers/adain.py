"""Adaptive instance normalisation (Huang and Belongie, 2017)."""

from typing import Any

from keras import layers, ops

from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.ops.normalisation import standardise
from fontgan_tf.ops.tensor import Tensor


@serializable
class AdaIN(Composite):
    """Sets each channel's mean and spread from a style vector: one for each image, or one for them all.

    Args:
        channels: Of the images.
        normalise: False scales and shifts the channels as they are.
        epsilon: Added to each channel's variance.
        initializer: Of the map from style to scale and shift. With zeros the style has no effect at first.

    >>> AdaIN(3)(ops.ones((2, 8, 8, 3)), ops.ones((2, 5))).numpy().shape
    (2, 8, 8, 3)
    """

    def __init__(
        self, channels: int, normalise: bool = True, epsilon: float = 1e-3, initializer: str = "zeros", **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.normalise, self.epsilon = normalise, epsilon
        self.affine = layers.Dense(2 * channels, kernel_initializer=initializer)

    def call(self, x: Tensor, style: Tensor) -> Tensor:
        gain, shift = ops.split(self.affine(style)[:, None, None, :], 2, axis=-1)
        if self.normalise:
            return standardise(x, (1, 2), self.epsilon, 1 + gain) + shift
        return x * (1 + gain) + shift

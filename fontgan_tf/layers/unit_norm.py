"""Layers whose filters are scaled to unit length as they are used (Salimans and Kingma, 2016).

Critics made of them keep their activations near unit size with no normalisation, and take Adam rates near 0.01.
"""

from typing import Any

import keras
from keras import ops

from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.tensor import Shape, Tensor

BIAS_GAIN = 0.1  # biases then move at a pace that suits the high learning rate


class _UnitLayer(keras.Layer):
    window: tuple[int, ...] = ()
    units: int

    def build(self, input_shape: Shape) -> None:
        shape = (*self.window, input_shape[-1], self.units)
        self.kernel = self.add_weight(shape, keras.initializers.RandomNormal(stddev=1), autocast=False, name="kernel")
        self.bias = self.add_weight((self.units,), "zeros", name="bias")

    def _unit_kernel(self) -> Tensor:
        energy = ops.sum(ops.square(self.kernel), tuple(range(len(self.window) + 1)), keepdims=True)
        return ops.cast(self.kernel * ops.rsqrt(energy + 1e-8), self.compute_dtype)


@serializable
class UnitDense(_UnitLayer):
    """A dense layer of `units` outputs, each of whose weight vectors has length 1.

    >>> UnitDense(3)(ops.ones((2, 5))).numpy().shape
    (2, 3)
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def call(self, x: Tensor) -> Tensor:
        return ops.matmul(x, self._unit_kernel()) + self.bias * BIAS_GAIN


@serializable
class UnitConv(_UnitLayer):
    """A 2-D convolution with "same" padding, each of whose filters has length 1. Its arguments are `Conv2D`'s.

    >>> UnitConv(4, kernel_size=3, strides=2)(ops.ones((2, 8, 8, 1))).numpy().shape
    (2, 4, 4, 4)
    """

    def __init__(
        self, filters: int, kernel_size: int | tuple[int, int] = 3, strides: int | tuple[int, int] = 1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.units = filters
        self.window = (kernel_size, kernel_size) if isinstance(kernel_size, int) else tuple(kernel_size)
        self.strides = strides if isinstance(strides, int) else tuple(strides)

    def call(self, x: Tensor) -> Tensor:
        return ops.conv(x, self._unit_kernel(), self.strides, "same") + self.bias * BIAS_GAIN

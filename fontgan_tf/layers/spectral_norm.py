"""Spectral normalisation (Miyato et al., 2018) that never assigns the kernel, so a stateless step can run it."""

import keras
from keras import ops

from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.tensor import Shape, Tensor


def _unit(vector: Tensor) -> Tensor:
    return vector * ops.rsqrt(ops.maximum(ops.sum(ops.square(vector)), 1e-12))


@serializable
class SpectralNorm(keras.layers.Wrapper):
    """Runs a Dense or convolution layer as if its kernel were divided by its largest singular value.

    Each call makes one power iteration from the weight `u`, and keeps the result when `training`.

    Args:
        layer: The layer to run.

    >>> SpectralNorm(keras.layers.Dense(3))(ops.ones((2, 5)), training=True).numpy().shape
    (2, 3)
    """

    def build(self, input_shape: Shape) -> None:
        super().build(input_shape)
        shape = (1, self.layer.kernel.shape[-1])
        self.u = self.add_weight(shape, "random_normal", trainable=False, autocast=False, name="u")

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        matrix = ops.reshape(ops.cast(self.layer.kernel, "float32"), (-1, self.u.shape[1]))
        v = ops.stop_gradient(_unit(ops.matmul(self.u, ops.transpose(matrix))))
        projected = ops.matmul(v, matrix)
        u = ops.stop_gradient(_unit(projected))
        if training:
            self.u.assign(u)
        # The layer is linear in both, so scaling its input is scaling its kernel.
        return self.layer(x * ops.cast(1 / ops.sum(projected * u), x.dtype))

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return self.layer.compute_output_shape(input_shape)

"""3 x 3 convolutions with a quarter of the multiplications: Winograd's F(4 x 4, 3 x 3) (Lavin and Gray, 2016).

Each 6 x 6 tile of the input becomes 36 values, each is multiplied by its own channels x filters matrix, and the
products give a 4 x 4 tile of the output. The result differs from the direct one by rounding, about 1e-5 of its size.
It pays on a CPU from about a hundred channels, where oneDNN's direct convolution is bound by its arithmetic.
"""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import keras
import numpy as np
from keras import ops

from fontgan_tf.layers.configured import serializable
from fontgan_tf.layers.inference import tensorflow_on_cpu
from fontgan_tf.layers.tensor import Tensor

TILE = 4
_WINDOW = 3
_SPAN = TILE + _WINDOW - 1
_POINTS = (0, 1, -1, 0.5, -2)  # and infinity; these round less than the usual 0, 1, -1, 2, -2
_LEAST_CHANNELS = 96


def _evaluation(terms: int) -> np.ndarray:
    """From a polynomial's coefficients to its values at the points."""
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_OF_INPUT, _OF_KERNEL, _TO_OUTPUT = (
    np.kron(matrix, matrix).astype(np.float32)
    for matrix in (np.linalg.inv(_evaluation(_SPAN)).T, _evaluation(_WINDOW), _evaluation(TILE).T)
)
_transformed: ContextVar[dict[int, Tensor]] = ContextVar("transformed")


@serializable
class WideConv(keras.layers.Conv2D):
    """A Conv2D that `Winograd` may speed up. Otherwise, as in training, it is just a Conv2D."""

    def convolution_op(self, inputs: Tensor, kernel: Tensor) -> Tensor:
        transformed = _transformed.get({}).get(id(self))
        return super().convolution_op(inputs, kernel) if transformed is None else _graph()(inputs, transformed)


class Winograd:
    """Runs the wide convolutions of a model by this method, for inference.

        winograd = Winograd(model)
        fast = compiled(winograd.applied(function), model)
        fast(winograd.kernels(), *arguments)

    It changes nothing on JAX, or on a GPU, whose libraries choose their own methods.
    """

    def __init__(self, model: keras.Layer) -> None:
        self._layers = list(filter(_gains, model._flatten_layers())) if tensorflow_on_cpu() else []
        self._latest: tuple[list[float], list[Tensor]] = [], []

    def kernels(self) -> list[Tensor]:
        """The kernels as they are now, each as (36, channels, filters). They are kept until the weights change."""
        sums = [float(ops.sum(layer.kernel)) for layer in self._layers]
        if sums != self._latest[0]:
            self._latest = sums, [_transform(layer.kernel) for layer in self._layers]
        return self._latest[1]

    def applied(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """`function` with `kernels()` as a new first argument. Its images' sides must be multiples of 4."""

        def fast(kernels: list[Tensor], *arguments: Tensor) -> Any:
            token = _transformed.set(dict(zip(map(id, self._layers), kernels, strict=True)))
            try:
                return function(*arguments)
            finally:
                _transformed.reset(token)

        return fast


def _transform(kernel: Tensor) -> Tensor:
    return ops.reshape(ops.matmul(_OF_KERNEL, ops.reshape(kernel, (_WINDOW**2, -1))), (-1, *kernel.shape[2:]))


def _gains(layer: keras.Layer) -> bool:
    return (
        isinstance(layer, WideConv)
        and (layer.kernel_size, layer.strides, layer.padding) == ((_WINDOW, _WINDOW), (1, 1), "same")
        and (layer.dilation_rate, layer.groups, layer.compute_dtype) == ((1, 1), 1, "float32")
        and min(layer.kernel.shape[2:]) >= _LEAST_CHANNELS
    )


@functools.cache
def _graph() -> Callable[[Tensor, Tensor], Tensor]:
    """The convolution as a function of its own, so that it is traced once for each shape and not for each layer."""
    import tensorflow as tf

    @tf.function(autograph=False)
    def convolve(x: Tensor, kernel: Tensor) -> Tensor:
        count, height, width, channels = ops.shape(x)
        size, filters = count * height * width, kernel.shape[-1]
        # Pixels are moved by gathering rows, which copies memory far faster than transposing does.
        pixels = tf.concat([tf.zeros((1, channels)), tf.reshape(x, (-1, channels))], 0)
        numbers = tf.pad(tf.reshape(tf.range(1, size + 1), (count, height, width, 1)), ((0, 0), (1, 1), (1, 1), (0, 0)))
        tiles = tf.image.extract_patches(numbers, (1, _SPAN, _SPAN, 1), (1, TILE, TILE, 1), (1, 1, 1, 1), "VALID")
        x = tf.gather(pixels, tf.transpose(tf.reshape(tiles, (-1, _SPAN**2))))
        x = tf.matmul(_OF_INPUT, tf.reshape(x, (_SPAN**2, -1)))
        x = tf.matmul(tf.reshape(x, (_SPAN**2, -1, channels)), kernel)
        x = tf.matmul(_TO_OUTPUT, tf.reshape(x, (_SPAN**2, -1)))
        places = tf.transpose(tf.reshape(tf.range(size), (TILE, TILE, -1, width // TILE)), (2, 0, 3, 1))
        return tf.gather(tf.reshape(x, (-1, filters)), tf.reshape(places, (count, height, width)))

    return convolve

"""3 x 3 convolutions with a quarter of the multiplications: Winograd's F(4 x 4, 3 x 3) (Lavin and Gray, 2016).

Each 6 x 6 tile of the input becomes 36 values, each is multiplied by its own channels x filters matrix, and the
products give a 4 x 4 tile of the output. The result differs from the direct one by rounding, about 1e-5 of its size.
It pays on a CPU from about a hundred channels, where oneDNN's direct convolution is bound by its arithmetic.
"""

import keras
import numpy as np
import tensorflow as tf

from fontgan_tf.layers.replaceable import Convolve, Replaceable
from fontgan_tf.ops.tensor import Tensor

_TILE = 4
_WINDOW = 3
_SPAN = _TILE + _WINDOW - 1
_POINTS = (0, 1, -1, 0.5, -2)  # and infinity; these round less than the usual 0, 1, -1, 2, -2
_LEAST_CHANNELS = 96


def _evaluation(terms: int) -> np.ndarray:
    """From a polynomial's coefficients to its values at the points."""
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_OF_INPUT, _OF_KERNEL, _TO_OUTPUT = (
    np.kron(matrix, matrix).astype(np.float32)
    for matrix in (np.linalg.inv(_evaluation(_SPAN)).T, _evaluation(_WINDOW), _evaluation(_TILE).T)
)


def convolution(layer: Replaceable) -> Convolve | None:
    """This method for a layer, if it gains by it. Its images' sides must be multiples of 4."""
    plain = isinstance(layer, keras.layers.Conv2D) and (layer.kernel_size, layer.strides) == ((_WINDOW,) * 2, (1, 1))
    if not plain or min(layer.kernel.shape[2:]) < _LEAST_CHANNELS:
        return None
    kernel = tf.matmul(_OF_KERNEL, tf.reshape(layer.kernel, (_WINDOW**2, -1)))
    kernel = tf.reshape(kernel, (-1, *layer.kernel.shape[2:]))
    return lambda x: _convolve(x, kernel) + layer.bias if layer.use_bias else _convolve(x, kernel)


@tf.function(autograph=False)
def _convolve(x: Tensor, kernel: Tensor) -> Tensor:
    """A function of its own, so that it is traced once for each shape and not for each layer."""
    count, height, width, channels = keras.ops.shape(x)
    size, filters = count * height * width, kernel.shape[-1]
    # Pixels are moved by gathering rows, which copies memory far faster than transposing does.
    pixels = tf.concat([tf.zeros((1, channels)), tf.reshape(x, (-1, channels))], 0)
    numbers = tf.pad(tf.reshape(tf.range(1, size + 1), (count, height, width, 1)), ((0, 0), (1, 1), (1, 1), (0, 0)))
    tiles = tf.image.extract_patches(numbers, (1, _SPAN, _SPAN, 1), (1, _TILE, _TILE, 1), (1, 1, 1, 1), "VALID")
    x = tf.gather(pixels, tf.transpose(tf.reshape(tiles, (-1, _SPAN**2))))
    x = tf.matmul(_OF_INPUT, tf.reshape(x, (_SPAN**2, -1)))
    x = tf.matmul(tf.reshape(x, (_SPAN**2, -1, channels)), kernel)
    x = tf.matmul(_TO_OUTPUT, tf.reshape(x, (_SPAN**2, -1)))
    places = tf.transpose(tf.reshape(tf.range(size), (_TILE, _TILE, -1, width // _TILE)), (2, 0, 3, 1))
    return tf.gather(tf.reshape(x, (-1, filters)), tf.reshape(places, (count, height, width)))

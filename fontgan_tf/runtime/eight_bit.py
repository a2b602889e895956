"""Convolutions in 8-bit integers, which a CPU with VNNI instructions multiplies four times as fast as floats.

Each filter is rounded to its own 255 levels. Each image is rounded to its own as it arrives, so nothing is calibrated
and any weights will do. Sums are exact, and the result differs from float32's by about a hundredth of its size.
"""

import functools

import keras
import numpy as np
import tensorflow as tf

from fontgan_tf.layers.replaceable import Convolve, Replaceable
from fontgan_tf.ops.tensor import Tensor

_TOP_INPUT, _TOP_WEIGHT = 255, 127
_LEAST_CHANNELS = 32  # Narrower layers are a model's first and last, where rounding shows most and saves least.
_AVX2 = {"AVX2", "X86_V3"}  # as NumPy names it, before and from 2.4
_TINY = 1e-20
_IMAGES = tf.TensorSpec((None,) * 4)


@functools.cache
def available() -> bool:
    """Whether the sums are exact here. Without oneDNN there is no such operation, and without VNNI it overflows."""
    vectors = np.show_config("dicts").get("SIMD Extensions", {})
    if _AVX2.isdisjoint(vectors.get("baseline", []) + vectors.get("found", [])):
        return False  # Before AVX2 they are exact only because oneDNN adds them up one by one.
    shape = (2, 8, 8, _LEAST_CHANNELS)
    kernel = np.full((3, 3, _LEAST_CHANNELS, _LEAST_CHANNELS), _TOP_WEIGHT, np.int8)
    graph = tf.function(lambda levels: _sums(levels, kernel, (1, 1)), autograph=False)
    try:
        sums = graph(np.full(shape, _TOP_INPUT, np.uint8))
    except tf.errors.OpError:
        return False
    return bool(np.all(sums == _TOP_INPUT * int(kernel[..., 0].sum())))


def convolution(layer: Replaceable) -> Convolve | None:
    """This method for a layer, if it gains by it. Its images' sides must be multiples of its strides."""
    if min(layer.kernel.shape[2:]) < _LEAST_CHANNELS:
        return None
    kernel, bias = layer.kernel.numpy(), layer.bias.numpy() if layer.use_bias else np.zeros(layer.filters, np.float32)
    if not isinstance(layer, keras.layers.Conv2DTranspose):
        spare = np.subtract(layer.kernel_size, layer.strides)
        return _rounded(kernel, bias, layer.strides, np.stack([spare // 2, spare - spare // 2], 1))

    # Each pixel of a transposed convolution's input makes a block of its output, by an ordinary convolution.
    (down, across), taps = layer.strides, np.floor_divide(layer.kernel_size, layer.strides)
    phases = kernel.reshape(taps[0], down, taps[1], across, *kernel.shape[2:])[::-1, :, ::-1]
    kernel = phases.transpose(0, 2, 5, 1, 3, 4).reshape(*taps, -1, down * across * layer.filters)
    blocks = _rounded(kernel, np.tile(bias, down * across), (1, 1), np.stack([taps - 1] * 2, 1))
    top, left = np.subtract(layer.kernel_size, layer.strides) // 2

    def convolve(x: Tensor) -> Tensor:
        (count, height, width, _), y = keras.ops.shape(x), blocks(x)
        pixels = tf.reshape(y, (-1, layer.filters))
        places = tf.reshape(tf.range(tf.shape(pixels)[0]), (count, height + taps[0] - 1, -1, down, across))
        places = tf.reshape(tf.transpose(places, (0, 1, 3, 2, 4)), (count, (height + taps[0] - 1) * down, -1))
        places = places[:, top : top + height * down, left : left + width * across]
        return tf.ensure_shape(tf.gather(pixels, places), layer.compute_output_shape(tuple(x.shape)))

    return convolve


def _rounded(kernel: np.ndarray, bias: np.ndarray, strides: tuple[int, int], padding: np.ndarray) -> Convolve:
    units = np.maximum(np.abs(kernel).max((0, 1, 2)), _TINY) / _TOP_WEIGHT
    integers = np.rint(kernel / units).astype(np.int8)
    totals = integers.sum((0, 1, 2), np.float32)
    padding = np.pad(padding, ((1, 1), (0, 0))).astype(np.int32)

    def convolve(x: Tensor) -> Tensor:
        levels, zero, step = _to_levels(x, padding)
        y = _from_sums(_sums(levels, integers, strides), zero, step, units, totals, bias)
        sides = [
            side and (side + sum(spare) - size) // stride + 1
            for side, spare, size, stride in zip(x.shape[1:3], padding[1:3], integers.shape, strides, strict=False)
        ]
        return tf.ensure_shape(y, (x.shape[0], *sides, len(bias)))

    return convolve


# These two are functions of their own so that each is traced once, and not for each layer.
@tf.function(input_signature=[_IMAGES, tf.TensorSpec((4, 2), tf.int32)], autograph=False)
def _to_levels(x: Tensor, padding: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Padded uint8 images, the level that stands for 0, and each image's step between levels.

    After a ReLU that level is 0, so an image's result does not depend on the rest of its batch.
    """
    depth = tf.maximum(-tf.reduce_min(x, (1, 2, 3), True), 0)
    peak = tf.maximum(tf.maximum(tf.reduce_max(x, (1, 2, 3), True), depth), _TINY)
    zero = tf.math.ceil(_TOP_INPUT * tf.reduce_max(depth / (depth + peak)))
    step = peak / (_TOP_INPUT - zero)
    levels = tf.cast(x * (1 / step) + (zero + 0.5), tf.uint8)
    return tf.pad(levels, padding, constant_values=tf.cast(zero, tf.uint8)), zero, step


@tf.function(
    input_signature=[tf.TensorSpec(_IMAGES.shape, tf.int32), tf.TensorSpec(()), _IMAGES, *[tf.TensorSpec([None])] * 3],
    autograph=False,
)
def _from_sums(sums: Tensor, zero: Tensor, step: Tensor, units: Tensor, totals: Tensor, bias: Tensor) -> Tensor:
    scale = step * units
    return tf.cast(sums, tf.float32) * scale + (bias - zero * totals * scale)


def _sums(levels: Tensor, kernel: np.ndarray, strides: tuple[int, int]) -> Tensor:
    """The int32 convolution, without padding. oneDNN wants its kernel to be a constant of the graph."""
    tops = np.full(kernel.shape[-1], _TOP_WEIGHT, np.float32)
    sums = tf.raw_ops.QuantizedConv2DPerChannel(
        input=tf.bitcast(levels, tf.quint8),
        filter=tf.constant(kernel, tf.qint8),
        min_input=0.0,
        max_input=float(_TOP_INPUT),
        min_filter=-tops,
        max_filter=tops,
        strides=(1, *strides, 1),
        padding="VALID",
    ).output
    return tf.bitcast(sums, tf.int32)

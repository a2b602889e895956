"""Normalisations without weights. Their statistics are float32 whatever the input's type."""

from keras import ops

from fontgan_tf.ops.tensor import Tensor

Axes = int | tuple[int, ...]


def rms_normalise(x: Tensor, axes: Axes = -1, epsilon: float = 1e-3) -> Tensor:
    """`x` scaled to a root mean square of 1 over `axes`."""
    wide = ops.cast(x, "float32")
    return ops.cast(wide * ops.rsqrt(ops.mean(ops.square(wide), axes, keepdims=True) + epsilon), x.dtype)


def standardise(x: Tensor, axes: Axes, epsilon: float, gain: Tensor | None = None) -> Tensor:
    """`x` with mean 0 and standard deviation 1 over `axes`, or `gain`, which then costs no pass of its own."""
    wide = ops.cast(x, "float32")
    centred = wide - ops.mean(wide, axes, keepdims=True)
    scale = ops.rsqrt(ops.mean(ops.square(centred), axes, keepdims=True) + epsilon)
    return ops.cast(centred * (scale if gain is None else scale * ops.cast(gain, "float32")), x.dtype)

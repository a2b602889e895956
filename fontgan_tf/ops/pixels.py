"""Rearranging, blurring and resampling batches of (N, height, width, channels) images on the device."""

import numpy as np
from keras import ops

from fontgan_tf.ops.tensor import Tensor

_BLUR_REACH = 24  # pixels each way over which a Gaussian's weights are made to sum to 1


def space_to_depth(x: Tensor, block: int = 2) -> Tensor:
    """Moves each `block` x `block` square of pixels into channels, row by row."""
    _, height, width, channels = ops.shape(x)
    x = ops.reshape(x, (-1, height // block, block, width // block, block * channels))
    return ops.reshape(ops.swapaxes(x, 2, 3), (-1, height // block, width // block, block * block * channels))


def depth_to_space(x: Tensor, block: int = 2) -> Tensor:
    """The inverse of `space_to_depth`."""
    _, height, width, channels = ops.shape(x)
    x = ops.reshape(x, (-1, height, width, block, channels // block))
    return ops.reshape(ops.swapaxes(x, 2, 3), (-1, height * block, width * block, channels // block**2))


def to_ink(pixels: Tensor) -> Tensor:
    """uint8 pictures (..., height, width) as float32 images (..., height, width, 1) from 0 to 1."""
    return ops.cast(pixels, "float32")[..., None] / 255


def take_ink(pixels: Tensor, rows: Tensor) -> Tensor:
    """The pictures of a uint8 table at `rows`, which may have any shape, as one batch of images."""
    return to_ink(ops.take(pixels, ops.reshape(rows, (-1,)), axis=0))


def contrast(ink: Tensor, edge: Tensor, slope: Tensor) -> Tensor:
    """Ink with its outline moved to the level `edge`, and `slope` times as sharp."""
    return ops.clip((ink - edge) * slope + 0.5, 0, 1)


def _blur_matrix(sigma: Tensor, size: int) -> Tensor:
    spread = ops.reshape(ops.cast(sigma, "float32"), (-1, 1, 1))

    def bell(distance: np.ndarray) -> Tensor:
        return ops.exp(-0.5 * ops.square(ops.convert_to_tensor(distance, "float32") / spread))

    at = np.arange(size)
    return bell(at[:, None] - at) / ops.sum(bell(np.arange(-_BLUR_REACH, _BLUR_REACH + 1)), -1, keepdims=True)


def gaussian_blur(images: Tensor, sigma: Tensor, sigma_x: Tensor | None = None) -> Tensor:
    """Blurs one-channel float32 images, with 0 outside them. A sigma is one number, or one for each image."""
    _, height, width, _ = images.shape
    across = _blur_matrix(sigma if sigma_x is None else sigma_x, width)
    return ops.matmul(ops.matmul(_blur_matrix(sigma, height), images[..., 0]), across)[..., None]


def sample_bilinear(images: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """One-channel float32 images read at pixel coordinates, with 0 outside them.

    `y` and `x` broadcast against each other to (N, new height, new width). The result has a channel axis, and is
    differentiable in the coordinates.
    """
    count, height, width, _ = ops.shape(images)
    flat = ops.reshape(ops.pad(images[..., 0], ((0, 0), (1, 2), (1, 2))), (-1,))
    y, x = ops.clip(y + 1, 0, height + 1), ops.clip(x + 1, 0, width + 1)
    top, left = ops.stop_gradient(ops.floor(y)), ops.stop_gradient(ops.floor(x))
    row = ops.arange(count, dtype="int32")[:, None, None] * (height + 3) + ops.cast(top, "int32")
    corner = row * (width + 3) + ops.cast(left, "int32")

    def along_row(start: Tensor) -> Tensor:
        near = ops.take(flat, start, axis=0)
        return near + (ops.take(flat, start + 1, axis=0) - near) * (x - left)

    upper = along_row(corner)
    return (upper + (along_row(corner + width + 3) - upper) * (y - top))[..., None]


def warp(images: Tensor, flow: Tensor) -> Tensor:
    """One-channel images read at each pixel's own place plus `flow`, which is (N, height, width, 2) as (dy, dx)."""
    _, height, width, _ = images.shape
    rows, columns = ops.arange(height, dtype="float32"), ops.arange(width, dtype="float32")
    return sample_bilinear(images, rows[:, None] + flow[..., 0], columns + flow[..., 1])


def enlarge_smoothly(fields: Tensor, height: int, width: int) -> Tensor:
    """Coarse float32 fields at a larger size, through cubic B-splines.

    As two matrix products it has the same values and gradients on each back end, and XLA compiles both.
    """

    def weights(new: int, old: int) -> Tensor:
        distance = np.abs((np.arange(new)[:, None] + 0.5) * old / new - 0.5 - np.arange(old))
        spline = np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3
        return ops.convert_to_tensor(spline / spline.sum(1, keepdims=True), "float32")

    tall = ops.einsum("yh,nhwc->nywc", weights(height, fields.shape[1]), fields)
    return ops.einsum("xw,nywc->nyxc", weights(width, fields.shape[2]), tall)

"""Optical flow between two drawings of the same thing, on the device."""

from keras import ops

from fontgan_tf.ops.pixels import enlarge_smoothly, gaussian_blur, warp
from fontgan_tf.ops.tensor import Tensor

# Coarse to fine: the reduction, then in reduced pixels the images' blur and the window's size, and the iterations.
_LEVELS = ((4, 2.0, 4.0, 4), (4, 1.0, 2.5, 5), (2, 1.0, 4.0, 3))
_DAMPING = 0.15
_SMOOTHING = 0.3  # of the window


def optical_flow(moving: Tensor, fixed: Tensor) -> Tensor:
    """A smooth flow with which `warp(moving, flow)` is like `fixed`, by iterated Lucas-Kanade steps."""
    count, height, width, _ = moving.shape
    flow, last = ops.zeros((count, 1, 1, 2)), 1
    for reduction, blur, window, iterations in _LEVELS:
        source, target = (gaussian_blur(ops.average_pool(x, reduction, reduction), blur) for x in (moving, fixed))
        flow, last = enlarge_smoothly(flow, *source.shape[1:3]) * last / reduction, reduction
        for _ in range(iterations):
            flow = _blur_channels(flow + _correction(warp(source, flow), target, window), window * _SMOOTHING)
    return enlarge_smoothly(flow, height, width) * last


def _correction(warped: Tensor, target: Tensor, window: float) -> Tensor:
    """The damped least-squares shift in each pixel's window."""
    mean = ops.pad((warped + target) / 4, ((0, 0), (1, 1), (1, 1), (0, 0)))
    dy, dx, error = mean[:, 2:, 1:-1] - mean[:, :-2, 1:-1], mean[:, 1:-1, 2:] - mean[:, 1:-1, :-2], target - warped
    products = ops.concatenate([dy * dy, dx * dx, dy * dx, dy * error, dx * error], -1)
    yy, xx, xy, along_y, along_x = ops.split(_blur_channels(products, window), 5, axis=-1)
    damping = _DAMPING * ops.mean(yy + xx, (1, 2), keepdims=True) + 1e-8
    yy, xx = yy + damping, xx + damping
    return ops.concatenate([xx * along_y - xy * along_x, yy * along_x - xy * along_y], -1) / (yy * xx - xy * xy)


def _blur_channels(x: Tensor, sigma: float) -> Tensor:
    _, height, width, channels = x.shape
    planes = gaussian_blur(ops.reshape(ops.transpose(x, (0, 3, 1, 2)), (-1, height, width, 1)), sigma)
    return ops.transpose(ops.reshape(planes, (-1, channels, height, width)), (0, 2, 3, 1))

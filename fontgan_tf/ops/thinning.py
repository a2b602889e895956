"""Thinning ink to its centre lines, on the device (Zhang and Suen, 1984)."""

import numpy as np
from keras import ops

from fontgan_tf.ops.tensor import Tensor

# A bit for each neighbour, clockwise from the one above, and the ninth for the pixel itself.
_BITS = np.array([[128, 1, 2], [64, 256, 4], [32, 16, 8]], np.float32)[..., None, None]


def _survivors(first_pass: bool) -> np.ndarray:
    """For each 3 x 3 pattern, whether its middle pixel is ink after a pass."""
    *ring, middle = (np.arange(512) >> np.arange(9)[:, None]) & 1
    north, east, south, west = ring[::2]
    neighbours, runs = np.sum(ring, 0), np.sum(np.diff([*ring, north], axis=0) == 1, 0)
    inside = east & south & (north | west) if first_pass else north & west & (east | south)
    return (middle & ~((neighbours >= 3) & (neighbours <= 6) & (runs == 1) & (inside == 0))).astype(np.float32)


def thinned(ink: Tensor, depth: int) -> Tensor:
    """One-channel images, as 0 or 1, with up to `depth` pixels taken from each side of a stroke, which never breaks."""
    ink = ops.cast(ink > 0.5, "float32")
    for survivors in [_survivors(True), _survivors(False)] * depth:
        ink = ops.take(survivors, ops.cast(ops.round(ops.conv(ink, _BITS, padding="same")), "int32"), axis=0)
    return ink

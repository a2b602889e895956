"""Large noise tensors for a step that may draw none itself: stretches of one table, at offsets that the batch gives.

Drawing millions of values a step on the host and copying them over would keep a GPU waiting.
"""

import math
from statistics import NormalDist

import numpy as np
from keras import ops

from fontgan_tf.ops.tensor import Shape, Tensor
from fontgan_tf.training.objective import Tensors

_SIZE = 1_000_003  # a prime, so that a stretch which wraps round never lines up with an image or a channel
_USES = 256


def noise_table() -> dict[str, np.ndarray]:
    """The entry for `Batches.tables`."""
    return {"noise_table": np.random.default_rng(0).standard_normal(_SIZE, np.float32)}


def noise_offsets(rng: np.random.Generator, batch: int) -> dict[str, np.ndarray]:
    """The entry for a batch of that size. Each device uses the first row of its share."""
    return {"noise_offsets": rng.integers(_SIZE, size=(batch, _USES), dtype=np.int32)}


class NoiseBank:
    """The noise of one step. Each request takes the batch's next offset."""

    def __init__(self, batch: Tensors) -> None:
        self._table, self._offsets, self._used = batch["noise_table"], batch["noise_offsets"], 0

    def normal(self, shape: Shape) -> Tensor:
        """float32 values with mean 0 and variance 1."""
        if self._used == _USES:
            raise ValueError(f"a step may ask for noise at most {_USES} times")
        places = (self._offsets[0, self._used] + ops.arange(math.prod(shape), dtype="int32")) % _SIZE
        self._used += 1
        return ops.reshape(ops.take(self._table, places, axis=0), shape)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        if not rate:
            return x
        return x * ops.cast(self.normal(tuple(x.shape)) > NormalDist().inv_cdf(rate), x.dtype) / (1 - rate)

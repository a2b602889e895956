"""Keeping batches out of a slow case of TensorFlow's CPU kernels."""

from keras import ops

from fontgan_tf.ops.tensor import Tensor


def at_least_two(batch: Tensor) -> Tensor:
    """`batch`, doubled if it has one item: on some CPUs oneDNN convolves a batch of one 300 times more slowly."""
    count = ops.shape(batch)[0]
    if isinstance(count, int):
        return ops.concatenate([batch, batch]) if count == 1 else batch
    return ops.take(batch, ops.minimum(ops.arange(ops.maximum(count, 2)), count - 1), axis=0)

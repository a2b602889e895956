"""Activations that Keras lacks."""

from keras import ops

from fontgan_tf.ops.tensor import Tensor


def plain_silu(x: Tensor) -> Tensor:
    """SiLU without TensorFlow's custom gradient, about which a SavedModel would warn each time it is loaded."""
    return x * ops.sigmoid(x)


def unit_leaky_relu(x: Tensor) -> Tensor:
    """A leaky ReLU with the gain that roughly keeps its input's size."""
    return ops.leaky_relu(x, 0.2) * 1.3

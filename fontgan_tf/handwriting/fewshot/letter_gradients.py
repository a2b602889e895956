"""Which way each character's vector should move for the frozen painter to draw what a writer wrote."""

from collections.abc import Callable

import keras
from keras import ops

from fontgan_tf.handwriting.fewshot.painter import Painter
from fontgan_tf.handwriting.fewshot.widths import spread
from fontgan_tf.handwriting.fewshot.windows import COLUMN
from fontgan_tf.ops.pixels import gaussian_blur
from fontgan_tf.ops.tensor import Tensor

# The sigma in pixels and the weight of each blur of the error. The wide one draws strokes together from afar.
_BLURS = ((1.4, 1.0), (3.5, 4.0))
# Added to the sigmoid's slope, which is 0 where the painter is sure. Without it a stroke could move but not appear.
_LEAST_SLOPE = 0.1
_STEEP = 1e6


class LetterGradients:
    """The painter's backward pass, in operations that LiteRT has, for a `Runner` to convert."""

    def __init__(self, painter: Painter) -> None:
        self._painter, self.weights = painter, painter.weights

    def compare(self, letters: Tensor, widths: Tensor, style: Tensor, written: Tensor) -> tuple[Tensor, Tensor]:
        """The (64, W) ink of `letters` (L, width), and the gradient at `letters` of its distance from `written`."""
        shares = spread(widths[None], ops.zeros(1), written.shape[1] // COLUMN)

        def distance(letters: Tensor) -> tuple[Tensor, Tensor]:
            columns = self._painter.lay_out(ops.expand_dims(letters, 0), shares)
            logits = self._painter.decode(columns, style[None], leaky_relu=_leaky_relu)
            ink = ops.sigmoid(logits)
            error = sum(weight * gaussian_blur(ink - written[None, :, :, None], sigma) for sigma, weight in _BLURS)
            return ops.sum(logits * ops.stop_gradient(error * (ink * (1 - ink) + _LEAST_SLOPE))), ink[0, :, :, 0]

        gradient, ink = _gradient(distance, letters)
        return ink, gradient


def _leaky_relu(x: Tensor, leak: float) -> Tensor:
    return x * ops.stop_gradient(ops.clip(x * _STEEP, leak, 1.0))


def _gradient(function: Callable[[Tensor], tuple[Tensor, Tensor]], at: Tensor) -> tuple[Tensor, Tensor]:
    """The gradient of a function's first result, and its second result."""
    if keras.backend.backend() == "jax":
        import jax

        return jax.grad(function, has_aux=True)(at)
    import tensorflow as tf

    value, other = function(at)
    return tf.gradients(value, at)[0], other

"""Turns characters' vectors into ink: a convolutional decoder, modulated by the style."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
from keras import ops

from fontgan_tf.handwriting.fewshot.widths import SLOTS
from fontgan_tf.ink.line_frame import HEIGHT
from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.film import FiLM
from fontgan_tf.ops.activations import plain_silu
from fontgan_tf.ops.pixels import depth_to_space
from fontgan_tf.ops.tensor import Tensor

_ROWS = HEIGHT // 8
_LEAK = 0.2
_BACKGROUND_LOGIT = -2.0  # Most of a line is blank, so an untrained painter starts there.


def _convolution(filters: int, initializer: str) -> keras.layers.Conv2D:
    return keras.layers.Conv2D(filters, 3, padding="same", kernel_initializer=initializer)


class StyledResidual(Composite):
    """A residual block of two convolutions, each after a FiLM."""

    def __init__(self, channels: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.films = [FiLM(channels) for _ in range(2)]
        self.convolutions = [_convolution(channels, "lecun_normal") for _ in range(2)]

    def call(self, x: Tensor, style: Tensor, leaky_relu: Callable[..., Tensor] = ops.leaky_relu) -> Tensor:
        y = x
        for film, convolution in zip(self.films, self.convolutions, strict=True):
            y = convolution(leaky_relu(film(y, style), _LEAK))
        return x + y


class Painter(Composite):
    """Lays the characters out in columns and decodes those to ink logits.

    Args:
        channels: Those of a character's slots, of the blocks at 8, 16 and 32 rows, and of the last convolution.
        style_width: The size of the vector that modulates the blocks.
    """

    def __init__(self, channels: Sequence[int], style_width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.slot, coarse, middle, fine, last = channels
        self.patches = keras.layers.Dense(SLOTS * _ROWS * self.slot)
        self.mix = keras.layers.Dense(style_width, plain_silu)
        self.entry = _convolution(coarse, "he_normal")
        self.coarse = [StyledResidual(coarse) for _ in range(2)]
        self.to_middle = keras.layers.Conv2DTranspose(middle, (4, 3), (2, 1), "same")
        self.middle = StyledResidual(middle)
        self.to_fine = keras.layers.Conv2DTranspose(fine, 4, 2, "same")
        self.films = [FiLM(count) for count in (coarse, middle, fine)]
        self.last = _convolution(last, "he_normal")
        self.ink = _convolution(2 * 2, "glorot_uniform")

    def call(self, letters: Tensor, shares: Tensor, style: Tensor) -> Tensor:
        """(N, 64, 4 columns, 1) float32 logits from `letters` (N, L, width), the `shares` of `spread` and `style`."""
        return self.decode(self.lay_out(letters, shares), style)

    def lay_out(self, letters: Tensor, shares: Tensor) -> Tensor:
        """(N, columns, features). A blank column is 0, and the columns of separate texts may be joined."""
        slots = (-1, ops.shape(letters)[1] * SLOTS, _ROWS * self.slot)
        return ops.matmul(ops.cast(shares, self.compute_dtype), ops.reshape(self.patches(letters), slots))

    def decode(self, columns: Tensor, style: Tensor, leaky_relu: Callable[..., Tensor] = ops.leaky_relu) -> Tensor:
        """The logits of laid-out columns. A pixel depends only on the few columns around it.

        LiteRT has no gradient for the usual `leaky_relu`, so a caller that converts one passes its own.
        """
        x = ops.reshape(columns, (-1, ops.shape(columns)[1], _ROWS, self.slot))
        x, style = self.entry(ops.transpose(x, (0, 2, 1, 3))), self.mix(style)
        for block in self.coarse:
            x = block(x, style, leaky_relu=leaky_relu)
        x = self.middle(self.to_middle(leaky_relu(self.films[0](x, style), _LEAK)), style, leaky_relu=leaky_relu)
        x = self.to_fine(leaky_relu(self.films[1](x, style), _LEAK))
        x = self.last(leaky_relu(self.films[2](x, style), _LEAK))
        return ops.cast(depth_to_space(self.ink(leaky_relu(x, _LEAK)), 2), "float32") + _BACKGROUND_LOGIT

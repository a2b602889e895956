"""The convolutional decoder: a vector for each character in, 32 x 16 pixels for each character out."""

from typing import Any

from keras import initializers, layers, ops

from fontgan_tf.layers.adain import AdaIN
from fontgan_tf.layers.configured import Composite
from fontgan_tf.ops.tensor import Tensor

_ROWS, _COLUMNS = 4, 2  # of the feature map that one character starts as
_RESIDUAL_BLOCKS = 2
_DOUBLINGS = 3
_EPSILON = 1e-5
_BACKGROUND_BIAS = -1.0  # The first pictures have about as much ink as real words.


def column_mask(present: Tensor, columns: int, dtype: str) -> Tensor:
    """(N, 1, width, 1): 1 within a word and 0 in its padding, for a map with `columns` columns a character."""
    return ops.cast(ops.repeat(present, columns, axis=1), dtype)[:, None, :, None]


def word_norm(x: Tensor, inside: Tensor) -> Tensor:
    """Instance normalisation over the word alone, and 0 outside it, so that padding never changes a picture."""
    wide = ops.cast(x, "float32")
    share = inside / (ops.maximum(ops.sum(inside, 2, keepdims=True), 1) * x.shape[1])

    def mean(values: Tensor) -> Tensor:
        return ops.sum(ops.sum(values, 1, keepdims=True) * share, 2, keepdims=True)

    centred = wide - mean(wide)
    return ops.cast(centred * (ops.rsqrt(mean(ops.square(centred)) + _EPSILON) * inside), x.dtype)


class WordDecoder(Composite):
    """Two residual blocks of `width` filters, three doublings of the size that halve them, and a 7 x 7 convolution.

    With `adain`, a style vector scales and shifts the channels after each instance normalisation.
    """

    def __init__(self, width: int = 512, adain: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = width
        self.patch = layers.Dense(_COLUMNS * _ROWS * width)
        self.residuals = [
            [layers.Conv2D(width, 3, padding="same", use_bias=False) for _ in range(2)] for _ in range(_RESIDUAL_BLOCKS)
        ]
        self.doublings = [layers.Conv2D(width >> (n + 1), 5, padding="same", use_bias=False) for n in range(_DOUBLINGS)]
        convs = [*(conv for pair in self.residuals for conv in pair), *self.doublings]
        self.adains = [AdaIN(conv.filters, normalise=False) for conv in convs] if adain else []
        self.upsample = layers.UpSampling2D(2)
        self.ink = layers.Conv2D(1, 7, padding="same", bias_initializer=initializers.Constant(_BACKGROUND_BIAS))

    def call(self, letters: Tensor, present: Tensor, style: Tensor) -> Tensor:
        """(N, 32, 16 x length, 1) float32 ink from 0 to 1, with paper wherever `present`, (N, length), is false."""
        adains = iter(self.adains)

        def norm(x: Tensor, inside: Tensor) -> Tensor:
            x = word_norm(x, inside)
            return next(adains)(x, style) * ops.cast(inside, x.dtype) if self.adains else x

        x = ops.reshape(self.patch(letters), (ops.shape(letters)[0], -1, _ROWS, self.width))
        inside = column_mask(present, _COLUMNS, "float32")
        x = ops.swapaxes(x, 1, 2) * ops.cast(inside, x.dtype)
        for first, second in self.residuals:
            x = x + norm(second(ops.relu(norm(first(x), inside))), inside)
        for conv in self.doublings:
            inside = ops.repeat(inside, 2, axis=2)
            # Upsampling a map of unknown width forgets its channels, which LiteRT's converter must know.
            doubled = ops.reshape(self.upsample(x), (ops.shape(x)[0], 2 * x.shape[1], -1, x.shape[-1]))
            x = ops.relu(norm(conv(doubled), inside))
        return (ops.tanh(ops.cast(self.ink(x), "float32")) + 1) / 2 * inside

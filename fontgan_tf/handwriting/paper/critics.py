"""The three networks that judge the paper's generator: is it real, whose hand is it, and what does it say."""

from typing import Any

from keras import layers, ops

from fontgan_tf.handwriting.paper.backbones import MOMENTUM, NormedConv
from fontgan_tf.handwriting.paper.decoder import column_mask
from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.spectral_norm import SpectralNorm
from fontgan_tf.ops.tensor import Tensor

FRAMES_PER_CHARACTER = 4

_BLOCKS = ((1, True), (8, True), (16, True), (16, False))  # filters in units of `width`, and whether it halves the size
_TRUNK_COLUMNS = 2  # that are left of a character
_TEXTURE_LAYERS = {0: 1, 2: 2, 4: 4, 5: 4}  # places in the recogniser's stack, and their filters in units of `width`
_EPSILON = 1e-4


def _spectral_conv(filters: int, kernel: int) -> SpectralNorm:
    return SpectralNorm(layers.Conv2D(filters, kernel, padding="same"))


class CriticBlock(Composite):
    """BigGAN's residual discriminator block (Brock et al., 2019). The first takes pixels, so no ReLU leads it."""

    def __init__(self, filters: int, halves: bool, first: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.halves, self.first = halves, first
        self.convs = [_spectral_conv(filters, 3), _spectral_conv(filters, 3)]
        self.shortcut = _spectral_conv(filters, 1) if halves else None

    def call(self, x: Tensor, training: bool = False) -> Tensor:
        y = self.convs[0](x if self.first else ops.relu(x), training=training)
        y = self.convs[1](ops.relu(y), training=training)
        if self.shortcut is None:
            return x + y
        return self.shortcut(ops.average_pool(x, 2, 2), training=training) + ops.average_pool(y, 2, 2)


class WordCritic(Composite):
    """Residual blocks, a sum over the word, and `outputs` scores: one for the discriminator, or one for each writer."""

    def __init__(self, outputs: int = 1, width: int = 64, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.blocks = [CriticBlock(n * width, halves, first=not index) for index, (n, halves) in enumerate(_BLOCKS)]
        self.head = SpectralNorm(layers.Dense(outputs))

    def call(self, ink: Tensor, present: Tensor, training: bool = False) -> Tensor:
        x = ink * 2 - 1
        for block in self.blocks:
            x = block(x, training=training)
        pooled = ops.sum(ops.cast(ops.relu(x), "float32") * column_mask(present, _TRUNK_COLUMNS, "float32"), (1, 2))
        return ops.cast(self.head(pooled, training=training), "float32")


class WordRecogniser(Composite):
    """The seven convolutions of CRNN (Shi et al., 2017), without its recurrent layers: logits for each 4 columns."""

    def __init__(self, classes: int, width: int = 64, **kwargs: Any) -> None:
        super().__init__(**kwargs)

        def plain(n: int) -> layers.Conv2D:
            return layers.Conv2D(n * width, 3, padding="same", activation="relu", kernel_initializer="he_normal")

        self.stack = [
            plain(1),
            layers.MaxPooling2D(2),
            plain(2),
            layers.MaxPooling2D(2),
            NormedConv(4 * width, 3, activation="relu"),
            plain(4),
            layers.MaxPooling2D((2, 1)),
            NormedConv(8 * width, 3, activation="relu"),
            plain(8),
            layers.MaxPooling2D((2, 1)),
            layers.ZeroPadding2D(((0, 0), (0, 1))),
            layers.Conv2D(8 * width, 2, use_bias=False),
            layers.BatchNormalization(momentum=MOMENTUM),
            layers.ReLU(),
        ]
        self.head = layers.Dense(classes)
        self.texture_size = width * sum(_TEXTURE_LAYERS.values())

    def call(self, ink: Tensor, training: bool = False) -> Tensor:
        x = ink
        for layer in self.stack:
            x = layer(x, training=training)
        return self.head(x[:, 0])

    def texture(self, words: Tensor, present: Tensor) -> Tensor:
        """(N, texture_size): how far each filter of the first four convolutions responds to a set of words.

        It is a mean over the words, so it tells how strokes run and not where they are. Each layer's responses are
        divided by their own mean, or they would tell of little but the amount of ink.

        Args:
            words: (N, K, 32, 16 x length, 1) ink.
            present: (N, K, length), false for padding.
        """
        count, length = present.shape[1:]
        x, present = ops.reshape(words, (-1, *words.shape[2:])), ops.reshape(present, (-1, length))
        responses = []
        for place, layer in enumerate(self.stack[: max(_TEXTURE_LAYERS) + 1]):
            x = layer(x, training=False)
            if place in _TEXTURE_LAYERS:
                inside = column_mask(present, x.shape[2] // length, "float32")
                columns = ops.mean(ops.cast(x, "float32"), 1, keepdims=True) * inside
                total = ops.sum(ops.reshape(columns, (-1, count * x.shape[2], x.shape[3])), 1)
                responses.append(total / (ops.mean(total, 1, keepdims=True) + _EPSILON))
        return ops.concatenate(responses, 1)

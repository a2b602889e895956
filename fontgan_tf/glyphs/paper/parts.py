"""The encoders and the decoder of the paper's Figure 3."""

from typing import Any

from keras import initializers, layers, ops

from fontgan_tf.layers.adain import AdaIN
from fontgan_tf.layers.block_conv import BlockConv
from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.instance_norm import InstanceNorm
from fontgan_tf.ops.tensor import Tensor

INK_RANGE = 2  # DRIT's images span -1 to 1, and its losses and initial weights assume that
_EPSILON = 1e-5
_OUTER_KERNEL = 7  # of the convolutions that read or write ink


def _conv(filters: int, size: int, stride: int, **options: Any) -> layers.Conv2D:
    return (BlockConv if size == _OUTER_KERNEL else layers.Conv2D)(filters, size, stride, "same", **options)


def gan_conv(filters: int, size: int, stride: int = 1, he: bool = False, **options: Any) -> layers.Conv2D:
    """A convolution that starts from N(0, 0.02), as in DRIT, or with `he` as in MUNIT."""
    initializer = "he_normal" if he else initializers.RandomNormal(0, 0.02)
    return _conv(filters, size, stride, kernel_initializer=initializer, **options)


class ResidualBlock(Composite):
    """Two 3 x 3 convolutions, each followed by instance normalisation, or by AdaIN, given its initializer."""

    def __init__(self, channels: int, adain: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.convs = [gan_conv(channels, 3, use_bias=False) for _ in range(2)]
        self.norms = [
            AdaIN(channels, epsilon=_EPSILON, initializer=adain) if adain else InstanceNorm(_EPSILON) for _ in range(2)
        ]

    def call(self, x: Tensor, style: Tensor | None = None) -> Tensor:
        given = () if style is None else (style,)
        change = ops.relu(self.norms[0](self.convs[0](x), *given))
        return x + self.norms[1](self.convs[1](change), *given)


class PaperContentEncoder(Composite):
    """Three normalised convolutions, then residual blocks. The last block is `shared`, if one is given."""

    def __init__(self, width: int, blocks: int, shared: ResidualBlock | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        shapes = (width, _OUTER_KERNEL, 1), (2 * width, 4, 2), (4 * width, 4, 2)
        self.stem = [gan_conv(*shape, use_bias=False) for shape in shapes]
        self.norm = InstanceNorm(_EPSILON)
        self.blocks = [*(ResidualBlock(4 * width) for _ in range(blocks - 1)), shared or ResidualBlock(4 * width)]

    def call(self, x: Tensor) -> Tensor:
        for conv in self.stem:
            x = ops.relu(self.norm(conv(x)))
        for block in self.blocks:
            x = block(x)
        return x


class PaperStyleEncoder(Composite):
    """A glyph -> the float32 mean and log variance of its style code. Normalising would remove the style."""

    def __init__(self, width: int, style_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        shapes = (width, _OUTER_KERNEL, 1), (2 * width, 4, 2), *[(4 * width, 4, 2)] * 3
        self.convs = [_conv(*s, activation="relu", kernel_initializer="he_normal") for s in shapes]
        self.head = layers.Dense(2 * style_size)

    def call(self, x: Tensor) -> tuple[Tensor, Tensor]:
        for conv in self.convs:
            x = conv(x)
        mean, log_variance = ops.split(ops.cast(self.head(ops.mean(x, (1, 2))), "float32"), 2, axis=-1)
        return mean, log_variance


class PaperDecoder(Composite):
    """An MLP, AdaIN blocks and two transposed convolutions. The first block is `shared`, if one is given.

    Args:
        he: The MLP and AdaIN start from He's weights, not Glorot's, so that the style has more effect at first.
    """

    def __init__(
        self, width: int, blocks: int, shared: ResidualBlock | None = None, he: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        initializer = "he_normal" if he else "glorot_uniform"
        self.mlp = [layers.Dense(4 * width, "relu", kernel_initializer=initializer) for _ in range(2)]
        self.blocks = [
            shared or ResidualBlock(4 * width, initializer),
            *(ResidualBlock(4 * width, initializer) for _ in range(blocks - 1)),
        ]
        self.enlargers = [
            layers.Conv2DTranspose(n * width, 4, 2, "same", kernel_initializer=initializers.RandomNormal(0, 0.02))
            for n in (2, 1)
        ]
        self.norms = [layers.GroupNormalization(groups=1, epsilon=_EPSILON) for _ in self.enlargers]
        self.to_ink = gan_conv(1, _OUTER_KERNEL)

    def call(self, x: Tensor, style: Tensor) -> Tensor:
        """Content codes, and a style code for each or one for all -> float32 ink."""
        style = self.mlp[1](self.mlp[0](style))
        for block in self.blocks:
            x = block(x, style)
        for enlarge, norm in zip(self.enlargers, self.norms, strict=True):
            x = ops.relu(norm(enlarge(x)))
        return (ops.tanh(ops.cast(self.to_ink(x), "float32")) + 1) / 2

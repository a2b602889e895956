"""The paper's two kinds of discriminator. Both return lists of float32 logits."""

from typing import Any

from keras import ops

from fontgan_tf.glyphs.paper.parts import INK_RANGE, gan_conv
from fontgan_tf.layers.configured import Composite
from fontgan_tf.ops.tensor import Tensor

_SLOPE = 0.2


class DomainDiscriminator(Composite):
    """Tells a domain's real glyphs from generated ones, patch by patch, at `scales` sizes that halve in turn.

    Args:
        outputs: Logits for each patch.
        he: Starts from He's weights.
    """

    def __init__(self, width: int, scales: int, outputs: int = 1, he: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.towers = [[gan_conv(n * width, 4, 2, he) for n in (1, 2, 4, 8)] for _ in range(scales)]
        self.heads = [gan_conv(outputs, 1) for _ in range(scales)]

    def call(self, glyphs: Tensor) -> list[Tensor]:
        glyphs = glyphs * INK_RANGE
        scores: list[Tensor] = []
        for tower, head in zip(self.towers, self.heads, strict=True):
            x = glyphs = ops.average_pool(glyphs, 2, 2) if scores else glyphs
            for conv in tower:
                x = ops.leaky_relu(conv(x), _SLOPE)
            scores.append(ops.cast(head(x), "float32"))
        return scores


class ContentDiscriminator(Composite):
    """Tells the content code of an input glyph from that of a generated one: D^c in Eq. 1."""

    def __init__(self, channels: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.convs = [gan_conv(channels, 4, 2) for _ in range(3)]
        self.head = gan_conv(1, 1)

    def call(self, x: Tensor) -> list[Tensor]:
        for conv in self.convs:
            x = ops.leaky_relu(conv(x), _SLOPE)
        return [ops.mean(ops.cast(self.head(x), "float32"), (1, 2, 3))]

"""A conditional patch discriminator."""

from typing import Any

from keras import ops

from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.layers.unit_norm import UnitConv
from fontgan_tf.ops.activations import unit_leaky_relu
from fontgan_tf.ops.pixels import space_to_depth
from fontgan_tf.ops.tensor import Tensor

# Filters in units of `width`, kernel size and stride of each convolution; each stage ends in a map of scores.
_STAGES = (((3, 3, 1), (6, 4, 2), (6, 3, 1)), ((12, 4, 2), (12, 3, 1)), ((16, 3, 2), (16, 3, 1)))
_PROJECTION_GAIN = 1 / 16


@serializable
class PatchCritic(Composite):
    """Scores an image's patches at 1/4, 1/8 and 1/16 of its size.

    The two coarser scores add the features' projection on a condition (Miyato and Koyama, 2018), which is a vector
    of `condition_size` for each image.

    Args:
        width: Filter counts are multiples of it: 48 to 256 by default.

    >>> critic = PatchCritic(width=2)
    >>> [tuple(scores.shape) for scores in critic(ops.ones((2, 32, 32, 1)), ops.ones((2, critic.condition_size)))]
    [(2, 8, 8), (2, 4, 4), (2, 2, 2)]
    """

    def __init__(self, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stages = [[UnitConv(n * width, size, stride) for n, size, stride in stage] for stage in _STAGES]
        self.heads = [UnitConv(1, 1) for _ in _STAGES]
        self.split = _STAGES[1][-1][0] * width
        self.condition_size = self.split + _STAGES[2][-1][0] * width

    def call(self, images: Tensor, condition: Tensor) -> list[Tensor]:
        x, scores = space_to_depth(images), []
        parts = (None, condition[:, : self.split], condition[:, self.split :])
        for stage, head, part in zip(self.stages, self.heads, parts, strict=True):
            for conv in stage:
                x = unit_leaky_relu(conv(x))
            score = head(x)[..., 0]
            if part is not None:
                score = score + ops.einsum("nhwc,nc->nhw", x, part) * _PROJECTION_GAIN
            scores.append(ops.cast(score, "float32"))
        return scores

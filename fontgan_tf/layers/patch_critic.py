"""A conditional patch discriminator, and the logistic losses that go with any list of score maps."""

from collections.abc import Sequence
from typing import Any

from keras import ops

from fontgan_tf.layers.configured import Composite, serializable
from fontgan_tf.layers.unit_norm import UnitConv, unit_leaky_relu
from fontgan_tf.ops.pixels import space_to_depth
from fontgan_tf.ops.tensor import Tensor

# Filters in units of `width`, kernel size and stride of each convolution; each stage ends in a map of scores.
_STAGES = (((3, 3, 1), (6, 4, 2), (6, 3, 1)), ((12, 4, 2), (12, 3, 1)), ((16, 3, 2), (16, 3, 1)))
_PROJECTION_GAIN = 1 / 16


@serializable
class PatchCritic(Composite):
    """Scores an image's patches at 1/4, 1/8 and 1/16 of its size.

    The two coarser scores add the features' projection on a condition (Miyato and Koyama, 2018), which is a vector
    of `condition_size` for each image. The default `width` gives 48 to 256 filters.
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


def called_real(scores: Sequence[Tensor]) -> Tensor:
    """The cross-entropy of logits against the label "real", averaged within each map and then over the maps."""
    return sum(ops.mean(ops.softplus(-score)) for score in scores) / len(scores)


def critic_loss(real: Sequence[Tensor], fake: Sequence[Tensor], drift: float = 0.0) -> Tensor:
    """The cross-entropy of telling real from fake, plus `drift` times the mean squared logit."""
    size = sum(ops.mean(ops.square(score)) for score in (*real, *fake)) / (len(real) + len(fake))
    return called_real(real) + called_real([-score for score in fake]) + drift * size

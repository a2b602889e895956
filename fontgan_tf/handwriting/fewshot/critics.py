"""The networks that judge the few-shot generator's strips: whose hand it is, what it says, and whether it is real."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.patch_critic import PatchCritic
from fontgan_tf.layers.unit_norm import UnitConv, UnitDense
from fontgan_tf.ops.activations import unit_leaky_relu
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.pixels import space_to_depth
from fontgan_tf.ops.tensor import Tensor

# Filters in units of `width`, and strides.
_WRITER_CONVS = ((2, 1), (4, 2), (6, 2), (6, 1), (12, 2), (16, 1))
_POOLED_CONVS = 3
_READER_STAGES = (((2, 1), (4, 2), (4, 1)), ((8, (2, 1)), (8, 1)))
_IMAGE_AXES = (1, 2, 3)
_READER_LOGIT_GAIN = 1.5
_RESIDUAL_GAIN = 0.7  # keeps a sum of two at unit size
_PROJECTION_START = 0.1


def _centred(ink: Tensor) -> Tensor:
    """About a tenth of a strip is ink: this has a mean near 0 and a size near 1."""
    return ink * 3 - 0.3


class WriterEmbedder(Composite):
    """A strip's hand as a float32 vector of `size` entries, with a root mean square of 1."""

    def __init__(self, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size = 8 * width
        self.convs = [UnitConv(n * width, 3, stride) for n, stride in _WRITER_CONVS]
        self.hidden, self.embed = UnitDense(16 * width), UnitDense(self.size)

    def call(self, ink: Tensor) -> Tensor:
        x, pooled = space_to_depth(_centred(ink)), []
        for conv in self.convs:
            x = unit_leaky_relu(conv(x))
            pooled.append(rms_normalise(ops.mean(ops.cast(x, "float32"), (1, 2))))
        hidden = unit_leaky_relu(self.hidden(ops.concatenate(pooled[-_POOLED_CONVS:], -1)))
        return rms_normalise(ops.cast(self.embed(hidden), "float32"))


class StripReader(Composite):
    """A convolutional recogniser: CTC logits for every 4 columns, and the three feature maps that lead to them."""

    def __init__(self, classes: int, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stages = [[UnitConv(n * width, 3, stride) for n, stride in stage] for stage in _READER_STAGES]
        self.lower, self.gather = UnitConv(12 * width, 3, (2, 1)), UnitConv(16 * width, (1, 3))
        self.context = [UnitConv(16 * width, (1, 3)) for _ in range(2)]
        self.head = UnitDense(classes)

    def call(self, ink: Tensor) -> tuple[Tensor, list[Tensor]]:
        x, features = space_to_depth(_centred(ink)), []
        for stage in self.stages:
            for conv in stage:
                x = unit_leaky_relu(conv(x))
            x = rms_normalise(x, _IMAGE_AXES)
            features.append(x)
        x = unit_leaky_relu(self.lower(x))
        _, rows, columns, channels = x.shape
        x = ops.reshape(ops.swapaxes(x, 1, 2), (-1, 1, columns, rows * channels))
        x = rms_normalise(unit_leaky_relu(self.gather(x)), _IMAGE_AXES)
        features.append(x)
        for conv in self.context:
            x = (x + unit_leaky_relu(conv(x))) * _RESIDUAL_GAIN
        return ops.cast(self.head(rms_normalise(x[:, 0])), "float32") * _READER_LOGIT_GAIN, features


class StripCritic(Composite):
    """Scores whether a strip's patches are real writing in the hand of a `WriterEmbedder`'s vector."""

    def __init__(self, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.patches = PatchCritic(width)
        self.condition = UnitDense(self.patches.condition_size)
        self.gain = self.add_weight((), keras.initializers.Constant(_PROJECTION_START), name="gain")

    def call(self, ink: Tensor, hand: Tensor) -> list[Tensor]:
        return self.patches(_centred(ink), self.condition(hand) * self.gain)

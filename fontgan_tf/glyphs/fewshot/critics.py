"""The networks that are trained beside the few-shot generator and then thrown away."""

from typing import Any

import keras
from keras import layers, ops

from fontgan_tf.layers.configured import Composite
from fontgan_tf.layers.patch_critic import PatchCritic
from fontgan_tf.layers.unit_norm import UnitConv, UnitDense
from fontgan_tf.ops.activations import unit_leaky_relu
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.pixels import enlarge_smoothly, space_to_depth
from fontgan_tf.ops.tensor import Tensor

# Filters, in units of the width, and stride of the recogniser's convolutions. Each stage's output is a feature map.
_RECOGNISER_STAGES = (((2, 1), (4, 2), (4, 1)), ((8, 2), (8, 1)), ((16, 2), (16, 1)), ((20, 2),))
_LOGIT_GAIN = 1.2


def _centred(ink: Tensor) -> Tensor:
    """About a fifth of a glyph is ink, so this has a mean near 0."""
    return ink * 2 - 0.4


def _through(convs: list[UnitConv], x: Tensor) -> Tensor:
    for conv in convs:
        x = unit_leaky_relu(conv(x))
    return x


class FaceCritic(Composite):
    """Scores a glyph's patches, knowing the content glyph and which of `faces` it is meant to be from."""

    def __init__(self, faces: int, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.patches = PatchCritic(width)
        self.embedding = layers.Embedding(faces, self.patches.condition_size, embeddings_initializer="zeros")

    def call(self, glyphs: Tensor, content: Tensor, faces: Tensor) -> list[Tensor]:
        return self.patches(_centred(ops.concatenate([glyphs, content], -1)), self.embedding(faces))


class Recogniser(Composite):
    """Names a glyph's character. Returns float32 logits, and feature maps for a perceptual loss."""

    def __init__(self, characters: int, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stages = [[UnitConv(n * width, 3, stride) for n, stride in stage] for stage in _RECOGNISER_STAGES]
        self.hidden, self.classes = UnitDense(24 * width), UnitDense(characters)

    def call(self, glyphs: Tensor) -> tuple[Tensor, list[Tensor]]:
        x, features = space_to_depth(_centred(glyphs)), []
        for stage in self.stages:
            x = rms_normalise(_through(stage, x), (1, 2, 3))
            features.append(x)
        summary = rms_normalise(self.hidden(ops.reshape(x, (-1, x.shape[1] * x.shape[2] * x.shape[3]))))
        return ops.cast(self.classes(summary), "float32") * _LOGIT_GAIN, features


class Aligner(Composite):
    """Finds a smooth flow that moves a true glyph's strokes onto a generated glyph's.

    Returns the flow in pixels, for `warp`, and the field at 1/8 of the size that it is enlarged from.
    """

    def __init__(self, width: int = 16, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fine = [UnitConv(4 * width), UnitConv(4 * width), UnitConv(6 * width, 3, 2), UnitConv(6 * width)]
        self.coarse = [UnitConv(8 * width, 3, 2), UnitConv(8 * width), UnitConv(8 * width)]
        self.joined = [UnitConv(6 * width), UnitConv(6 * width)]
        self.to_flow = UnitConv(2)
        self.gain = self.add_weight((), keras.initializers.Constant(0.02), autocast=False, name="gain")

    def call(self, generated: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
        fine = _through(self.fine, space_to_depth(_centred(ops.concatenate([generated, truth], -1)), 4))
        coarse = ops.repeat(ops.repeat(_through(self.coarse, fine), 2, axis=1), 2, axis=2)
        field = self.to_flow(_through(self.joined, ops.concatenate([fine, coarse], -1)))
        field = ops.cast(field, "float32") * self.gain * 2
        return enlarge_smoothly(field, *truth.shape[1:3]), field

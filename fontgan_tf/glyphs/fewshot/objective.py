"""The few-shot generator's paired training."""

from typing import Any

import numpy as np
from keras import ops

from fontgan_tf.glyphs.added_loss import AddedLoss, Drawing, with_added
from fontgan_tf.glyphs.fewshot.config import FewShotConfig
from fontgan_tf.glyphs.fewshot.critics import Aligner, FaceCritic, Recogniser
from fontgan_tf.glyphs.fewshot.generator import FewShotGenerator
from fontgan_tf.glyphs.invention import restyle
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ops.losses import class_cross_entropy, critic_loss, kl_to_prior, l1, logistic_loss, pixel_cross_entropy
from fontgan_tf.ops.pixels import gaussian_blur, take_ink, warp
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_WARM_UP_STEPS = 200
_PIXEL_WEIGHT = 8.0
# The weights of the losses that join once the generator draws glyphs and the critics mean something.
_LATER_WEIGHTS = {"l1": 4.0, "features": 2.0, "adversarial": 0.8, "character": 0.02, "kl": 1e-3}
_LAYOUT_WEIGHT, _LAYOUT_BLUR = 4.0, 5.0


class FewShotObjective(Objective):
    """Pixel cross-entropy at first; then L1, a recogniser's features and verdict, a critic, and KL.

    No reference says exactly where a face puts each stroke, and a pixel loss answers that doubt with blur. So for
    every other target the truth is first warped onto the output.

    Args:
        config: The sizes, and the learning rate.
        faces, characters: How many of each the corpus has.
        generator_class, added_loss: As for `glyph_recipe`.

    >>> list(FewShotObjective(FewShotConfig(), faces=50, characters=3000).networks())
    ['generator', 'critic', 'recogniser', 'aligner']
    """

    def __init__(
        self,
        config: FewShotConfig,
        faces: int,
        characters: int,
        generator_class: type[FewShotGenerator] = FewShotGenerator,
        added_loss: AddedLoss | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.added_loss = config, added_loss
        self.generator = generator_class(config.channels, config.attention_size, config.style_size, config.blocks)
        self.critic = FaceCritic(faces, config.critic_width)
        self.recogniser = Recogniser(characters, config.critic_width)
        self.aligner = Aligner(config.critic_width)

    def networks(self) -> dict[str, Network]:
        return {
            "generator": Network([self.generator], self.settings.learning_rate, (0.8, 0.99), 5.0, 0.02),
            "critic": Network([self.critic], 8e-3, (0.5, 0.99), 5.0),
            "recogniser": Network([self.recogniser], 2.5e-2, (0.9, 0.99), 10.0, 0.005),
            "aligner": Network([self.aligner], 1.2e-2, (0.9, 0.99), 5.0),
        }

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        ramp = float(np.clip((progress - 0.06) / 0.12, 0, 1))
        return {
            "rate": min(step / _WARM_UP_STEPS, 1) * float(np.clip((1 - progress) / 0.6, 0.02, 1)),
            "aligning": float(progress > 0.05),
            "pixels": _PIXEL_WEIGHT * (1 - 0.9 * ramp),
            "layout": _LAYOUT_WEIGHT,
            **{name: weight * ramp for name, weight in _LATER_WEIGHTS.items()},
        }

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        faces, targets = batch["content"].shape
        each = batch["glyphs"].shape[1]

        real = restyle(take_ink(batch["pixels"], batch["glyphs"]), ops.repeat(batch["inventions"], each, axis=0))
        by_face = ops.reshape(real, (faces, each, SIZE, SIZE, 1))
        truth = ops.reshape(by_face[:, :targets], (-1, SIZE, SIZE, 1))
        content = take_ink(batch["pixels"], batch["content"])
        logits, mean, log_variance = self.generator(
            content, by_face[:, targets:], batch["presence"], batch["gate"], batch["noise"]
        )
        drawn = ops.sigmoid(logits)

        aligned, aligner_loss = self._align(ops.stop_gradient(drawn), truth)
        uses_aligned = (
            ops.cast(np.arange(faces * targets) % 2 == 0, "float32")[:, None, None, None] * scalars["aligning"]
        )
        target = ops.stop_gradient(truth + (aligned - truth) * uses_aligned)

        verdict, features = self.recogniser(drawn)
        _, target_features = self.recogniser(target)
        face_ids = ops.repeat(batch["faces"], targets)
        scores = self.critic(drawn, content, face_ids)
        terms = {
            "pixels": pixel_cross_entropy(logits, target),
            "l1": l1(drawn, target),
            "layout": l1(gaussian_blur(drawn - truth, _LAYOUT_BLUR), 0.0),
            "features": sum(map(l1, features, target_features)) / len(features),
            "adversarial": logistic_loss(scores),
            "character": class_cross_entropy(verdict, ops.reshape(batch["characters"][:, :targets], (-1,))),
            "kl": kl_to_prior(mean, log_variance),
        }
        loss = sum(scalars[name] * term for name, term in terms.items())
        return {
            "generator": with_added(loss, self.added_loss, Drawing(content, drawn, truth)) | terms,
            "critic": {"loss": critic_loss(self.critic(truth, content, face_ids), scores, drift=2e-3)},
            "recogniser": {
                "loss": class_cross_entropy(self.recogniser(real)[0], ops.reshape(batch["characters"], (-1,)))
            },
            "aligner": {"loss": aligner_loss},
        }

    def _align(self, drawn: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
        flow, field = self.aligner(drawn, truth)
        aligned = warp(truth, flow)
        return aligned, alignment_loss(aligned, drawn, field)


def alignment_loss(aligned: Tensor, drawn: Tensor, field: Tensor) -> Tensor:
    """The misfit, sharp and blurred so that distant strokes attract, plus the field's stretching and size."""
    cell = SIZE / field.shape[1]
    stretching = sum(ops.mean(ops.square(ops.diff(field, axis=axis) / cell)) for axis in (1, 2))
    misfit = l1(aligned, drawn) + l1(gaussian_blur(aligned - drawn, 2.5), 0.0)
    return misfit + stretching + 2e-4 * ops.mean(ops.square(field))

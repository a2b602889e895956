"""The training objective of the shipped handwriting model.

For each style the generator redraws one real strip at its true word widths, and writes one free text. After a start
on the pixel loss, four critics' gradients at the image are brought to one size and summed.
"""

import math
from typing import Any

import numpy as np
from keras import ops

from fontgan_tf.handwriting.ctc import ctc_losses
from fontgan_tf.handwriting.fewshot.augmentation import restyle, wobble
from fontgan_tf.handwriting.fewshot.critics import StripCritic, StripReader, WriterEmbedder
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.fewshot.presets import LineConfig
from fontgan_tf.handwriting.fewshot.widths import spread
from fontgan_tf.handwriting.fewshot.windows import COLUMN, NOISE
from fontgan_tf.ink.line_frame import STRIP_MARGIN, STRIP_WIDTH
from fontgan_tf.layers.unit_norm import UnitDense
from fontgan_tf.ops.gradient_balance import balanced_branches
from fontgan_tf.ops.losses import class_cross_entropy, critic_loss, l1, logistic_loss, pixel_cross_entropy
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.pixels import to_ink, warp
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.noise_bank import NoiseBank
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_WARM_UP_STEPS = 300
_DECAY_SHARE, _LOWEST_RATE = 0.6, 0.03  # of the second phase
_CLIP_NORM, _BETA_2 = 5.0, 0.99

_IMAGE_PULL = 4.0  # the weight of the pixel loss at first, and of each critic's gradient later
_PIXEL_LOSS_KEPT = 0.02
_WIDTH_WEIGHT, _ALIGNMENT_WEIGHT, _SATURATION_WEIGHT = 0.1, 0.15, 1e-3
_LARGEST_LOGIT = 7.0
_DRIFT = 4e-3

_GRAIN = 0.03  # noise on all that the critics see, so that they cannot judge by exact zeros
_READER_WOBBLE = 0.9
_WIDTH_JITTER = 0.06
_TYPICAL_LENGTH, _WORST_CTC = 12, 1e3
_MATCH_SHARPNESS, _CLASS_WEIGHT, _CLASS_LOGIT_GAIN = 12.0, 0.5, 1.2
_EPSILON, _EXCLUDED = 1e-3, -1e4


def _twice(x: Tensor) -> Tensor:
    return ops.concatenate([x, x])


def _flat(strips: Tensor) -> Tensor:
    return ops.reshape(strips, (-1, *strips.shape[2:]))


def fit_widths(widths: Tensor, spans: Tensor, span_widths: Tensor) -> tuple[Tensor, Tensor]:
    """Characters' widths scaled so that each word and space has its true width, and the mean log of the scaling."""
    together = ops.cast(ops.equal(spans[:, :, None], spans[:, None]), "float32")
    totals = ops.einsum("nij,nj->ni", together, widths) + _EPSILON
    present = ops.cast(spans >= 0, "float32")
    error = ops.sum(ops.abs(ops.log(totals / (span_widths + _EPSILON))) * present) / ops.sum(present)
    return widths * span_widths / totals, error


def matching_loss(strips: Tensor, hands: Tensor, writers: Tensor) -> Tensor:
    """Each strip's vector must pick out its own style's. Another style by the same writer is no wrong answer."""
    count, size = strips.shape
    namesakes = ops.cast(ops.equal(writers[:, None], writers), "float32") - ops.eye(count)
    logits = ops.matmul(strips, ops.transpose(hands)) * (_MATCH_SHARPNESS / size) + _EXCLUDED * namesakes
    return class_cross_entropy(logits, ops.arange(count))


def _spelling(logits: Tensor, ids: Tensor) -> Tensor:
    return ops.mean(ops.minimum(ctc_losses(logits, ids), _WORST_CTC)) / _TYPICAL_LENGTH


def _feature_distance(ones: list[Tensor], others: list[Tensor]) -> Tensor:
    """Over pairs of columns, which forgives a letter for lying a few pixels off."""
    pooled = [[ops.average_pool(ops.cast(x, "float32"), (1, 2), (1, 2)) for x in maps] for maps in (ones, others)]
    return sum(map(l1, *pooled))


class LineObjective(Objective):
    """The reader and the writer embedder learn from real strips only."""

    def __init__(self, config: LineConfig, writer_count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.generator = LineGenerator(**config.generator)
        self.critic = StripCritic(config.critic_width)
        self.reader = StripReader(self.generator.alphabet.size, config.critic_width)
        self.embedder, self.classifier = WriterEmbedder(config.critic_width), UnitDense(writer_count)
        self.aligner = UnitDense(self.embedder.size)

    def networks(self) -> dict[str, Network]:
        def network(layers: list, rate: float, beta_1: float, decay: float = 0.0) -> Network:
            return Network(layers, rate, (beta_1, _BETA_2), _CLIP_NORM, decay)

        return {
            "generator": network([self.generator], self.settings.learning_rate, 0.5, decay=0.02),
            "aligner": network([self.aligner], 1e-2, 0.9),
            "critic": network([self.critic], self.settings.critic_learning_rate, 0.0),
            "reader": network([self.reader], 2e-2, 0.9, decay=0.005),
            "embedder": network([self.embedder, self.classifier], 1.5e-2, 0.9, decay=0.005),
        }

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        settings = self.settings
        phase = int(progress >= settings.first_phase)
        decay = np.clip((1 - progress) / (1 - settings.first_phase) / _DECAY_SHARE, _LOWEST_RATE, 1)
        return {
            "rate": min(step / _WARM_UP_STEPS, 1) * float(decay),
            "critics": float(np.clip(step / settings.pixel_steps - 1, 0, 1)),
            "ctc": settings.ctc_weights[phase],
            "features": settings.feature_weights[phase],
            "writer": settings.writer_weight,
        }

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        noise = NoiseBank(batch)

        def grainy(ink: Tensor) -> Tensor:
            return ink + _GRAIN * noise.normal(tuple(ink.shape))

        strips = restyle(to_ink(ops.swapaxes(ops.take(batch["columns"], batch["places"], axis=0), 2, 3)), batch, noise)
        seen, styles = grainy(strips), strips.shape[0]
        embedder_loss, hands = self._learn_hands(seen, batch["writers"])
        ids = ops.concatenate([batch["ids"][:, 0], batch["free_ids"]])
        logits, style, width_error = self._write(ids, strips[:, 1:], batch, noise)

        # The features pull on the redrawn half alone, which makes their gradient's deviation smaller by √2.
        strengths = [
            scalars["critics"] * w for w in (1.0, scalars["ctc"], scalars["writer"], scalars["features"] * 0.5**0.5)
        ]
        fake, pull = grainy(ops.sigmoid(logits)), _IMAGE_PULL / math.prod(logits.shape)
        to_judge, to_read, to_attribute, to_compare = balanced_branches(fake, strengths, pull)
        fake_scores = self.critic(to_judge, _twice(hands))
        balanced = {
            "adversarial": logistic_loss(fake_scores),
            "ctc": _spelling(self.reader(to_read)[0], ids),
            "writer": ops.mean(ops.square(self.embedder(to_attribute) - _twice(hands))),
            "features": _feature_distance(self.reader(to_compare[:styles])[1], self.reader(seen[:, 0])[1]),
        }
        pixels = pixel_cross_entropy(logits[:styles], strips[:, 0])
        alignment = ops.mean(ops.square(ops.cast(self.aligner(style), "float32") - hands))
        direct = (
            _IMAGE_PULL * (1 - (1 - _PIXEL_LOSS_KEPT) * scalars["critics"]) * pixels
            + _WIDTH_WEIGHT * width_error
            + _ALIGNMENT_WEIGHT * alignment
            + _SATURATION_WEIGHT * ops.mean(ops.square(ops.relu(ops.abs(logits) - _LARGEST_LOGIT)))
        )

        real, real_ids = (ops.concatenate([x[:, 0], x[:, 1]]) for x in (seen, batch["ids"]))
        shaken = warp(real, wobble(2 * styles, noise) * _READER_WOBBLE)
        return {
            "generator": {"loss": direct + sum(balanced.values()), "pixels": pixels, "widths": width_error, **balanced},
            "aligner": {"loss": alignment},
            "critic": {"loss": critic_loss(self.critic(real, _twice(hands)), fake_scores, 2 * _DRIFT)},
            "reader": {"loss": _spelling(self.reader(shaken)[0], real_ids)},
            "embedder": {"loss": embedder_loss},
        }

    def _learn_hands(self, strips: Tensor, writers: Tensor) -> tuple[Tensor, Tensor]:
        """The embedder's loss, and each style's vector, from its references."""
        styles, count = strips.shape[:2]
        vectors = self.embedder(_flat(strips))
        by_style = ops.reshape(vectors, (styles, count, -1))
        hands = rms_normalise(ops.mean(by_style[:, 1:], 1))
        naming = class_cross_entropy(self.classifier(vectors) * _CLASS_LOGIT_GAIN, ops.repeat(writers, count))
        return matching_loss(by_style[:, 0], hands, writers) + _CLASS_WEIGHT * naming, ops.stop_gradient(hands)

    def _write(
        self, ids: Tensor, references: Tensor, batch: Tensors, noise: NoiseBank
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the redrawn strips and then of the free texts, the style vectors, and the widths' error."""
        generator, left = self.generator, batch["left"]
        memory, style = generator.encoder(references)
        redrawn, free = ops.split(generator.widths(ids, _twice(style)), 2)
        redrawn, width_error = fit_widths(redrawn, batch["spans"], batch["span_widths"])
        free = free * ops.exp(_WIDTH_JITTER * noise.normal(tuple(free.shape)))
        free = free * ops.minimum(1, (STRIP_WIDTH - STRIP_MARGIN - left) / (ops.sum(free, 1) + _EPSILON))[:, None]
        shares = spread(ops.stop_gradient(ops.concatenate([redrawn, free])), _twice(left), STRIP_WIDTH // COLUMN)
        letters = generator.speller(ids, _twice(memory), noise.normal((*ids.shape, NOISE)))
        return generator.painter(letters, shares, _twice(style)), style, width_error

"""The losses of Handwriting Transformers, the cycle loss that it and the paper describe, and two for short runs.

The writer classifier and the cycle loss teach style only once the classifier and the encoder have learnt it, which is
slow. The texture losses take it from the recogniser's first filters, which tell slant and weight almost at once.
"""

from functools import partial
from typing import Any

import keras
from keras import ops

from fontgan_tf.datasets.words.word_corpus import STRETCHED_CHARACTER_WIDTH
from fontgan_tf.handwriting.alphabet import PAD
from fontgan_tf.handwriting.ctc import ctc_losses, text_lengths
from fontgan_tf.handwriting.paper.critics import FRAMES_PER_CHARACTER, WordCritic, WordRecogniser
from fontgan_tf.handwriting.paper.generator import SIZES, PaperGenerator
from fontgan_tf.handwriting.paper.presets import PaperWordConfig
from fontgan_tf.ops.gradient_balance import balanced_branches
from fontgan_tf.ops.losses import class_cross_entropy, l1
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.noise_bank import NoiseBank
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_SPREAD_FLOOR, _EPSILON = 0.1, 1e-6


def make_generator(config: PaperWordConfig) -> PaperGenerator:
    return PaperGenerator(**{name: getattr(config, name) for name in SIZES})


def hinge_loss(real: Tensor, fake: Tensor) -> Tensor:
    return ops.mean(ops.relu(1 - real)) + ops.mean(ops.relu(1 + fake))


def _spread(textures: Tensor) -> Tensor:
    """Each entry's deviation over the batch, raised a little so that no silent filter counts for much."""
    deviation = ops.std(textures, 0)
    return deviation + _SPREAD_FLOOR * ops.mean(deviation) + _EPSILON


def texture_loss(found: Tensor, wanted: Tensor) -> Tensor:
    """The mean squared difference of textures, in units of how far the batch's `wanted` ones differ."""
    return ops.mean(ops.square((found - wanted) / _spread(wanted)))


class PaperWordObjective(Objective):
    """A generator against a discriminator, with a writer classifier and a recogniser that learn from real words."""

    def __init__(self, config: PaperWordConfig, writer_count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.generator = make_generator(config)
        self.discriminator = WordCritic(1, config.critic_width)
        self.classifier = WordCritic(writer_count, config.critic_width) if config.classifier else None
        self.recogniser = WordRecogniser(self.generator.alphabet.size, config.recogniser_width)
        self.regressor = None
        if config.texture_regression:
            self.regressor = keras.layers.Dense(self.recogniser.texture_size, kernel_initializer="zeros")

    def networks(self) -> dict[str, Network]:
        network = partial(Network, learning_rate=self.settings.learning_rate, betas=self.settings.betas)
        writing = [self.generator, self.regressor] if self.regressor else [self.generator]
        return {
            "generator": network(writing, every=self.settings.generator_every),
            "discriminator": network([self.discriminator]),
            **({"classifier": network([self.classifier])} if self.classifier else {}),
            "recogniser": network([self.recogniser], learning_rate=self.settings.recogniser_learning_rate),
        }

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        strengths = ("balance", "ctc_balance", "texture_balance", "texture_regression")
        return {"rate": 1.0, **{name: getattr(self.settings, name) for name in strengths}}

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        words = to_ink(ops.swapaxes(ops.take(batch["columns"], batch["places"], axis=0), 2, 3))
        real, references = words[:, 0], words[:, 1:]
        real_ids, fake_ids, writers = batch["real_ids"], batch["fake_ids"], batch["writers"]
        in_real, in_fake = ops.not_equal(real_ids, PAD), ops.not_equal(fake_ids, PAD)

        dropout = partial(NoiseBank(batch).dropout, rate=self.settings.dropout)
        style = self.generator.encoder(references, training=True, dropout=dropout)
        terms = {}
        if self.regressor or self.settings.texture_balance:
            # Padding is the table's last column.
            in_references = batch["places"][:, 1:, ::STRETCHED_CHARACTER_WIDTH] < batch["columns"].shape[0] - 1
            texture = ops.stop_gradient(self.recogniser.texture(references, in_references))
        if self.regressor:
            style, to_regress = balanced_branches(ops.cast(style, "float32"), (1.0, scalars["texture_regression"]))
            told = ops.cast(self.regressor(ops.mean(to_regress, 1)), "float32")
            terms["texture_regression"] = texture_loss(ops.mean(texture, 0) + told * _spread(texture), texture)
            style = ops.cast(style, self.generator.compute_dtype)
        fake = self.generator.write(fake_ids, style, dropout)
        strengths = (1.0, scalars["ctc_balance"], scalars["balance"], scalars["balance"], scalars["texture_balance"])
        to_judge, to_read, to_attribute, to_encode, to_compare = balanced_branches(fake, strengths)

        real_scores = self.discriminator(real, in_real, training=True)
        fake_scores = self.discriminator(to_judge, in_fake, training=False)
        terms |= {
            "adversarial": -ops.mean(fake_scores),
            "ctc": self._spelling(to_read, fake_ids),
            "cycle": self._cycle(to_encode, style),
        }
        losses = {
            "discriminator": {"loss": hinge_loss(real_scores, fake_scores)},
            "recogniser": {"loss": self._spelling(real, real_ids)},
        }
        if self.classifier:
            losses["classifier"] = {"loss": class_cross_entropy(self.classifier(real, in_real, training=True), writers)}
            terms["writer"] = class_cross_entropy(self.classifier(to_attribute, in_fake, training=False), writers)
        if self.settings.texture_balance:
            terms["texture"] = texture_loss(self.recogniser.texture(to_compare[:, None], in_fake[:, None]), texture)
        return {"generator": {"loss": sum(terms.values()), **terms}, **losses}

    def _spelling(self, ink: Tensor, ids: Tensor) -> Tensor:
        """The CTC loss a character."""
        lengths = text_lengths(ids)
        losses = ctc_losses(self.recogniser(ink, training=True), ids, lengths * FRAMES_PER_CHARACTER)
        return ops.mean(losses / ops.cast(lengths, "float32"))

    def _cycle(self, fake: Tensor, style: Tensor) -> Tensor:
        """The L1 distance between the mean style features of the references and of the output.

        It reaches the generator through the image alone. An encoder that learnt from it would give every writer the
        same features.
        """
        encoder = self.generator.encoder
        with keras.StatelessScope([(weight, ops.stop_gradient(weight.value)) for weight in encoder.weights]):
            again = encoder(fake[:, None], training=False)
        return l1(ops.mean(again, 1), ops.stop_gradient(ops.mean(style, 1)))

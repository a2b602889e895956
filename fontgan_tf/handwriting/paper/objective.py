"""The losses of Handwriting Transformers, which the paper trains with, and the cycle loss that both describe."""

from functools import partial
from typing import Any

import keras
from keras import ops

from fontgan_tf.handwriting.alphabet import PAD
from fontgan_tf.handwriting.ctc import ctc_losses, text_lengths
from fontgan_tf.handwriting.paper.critics import FRAMES_PER_CHARACTER, WordCritic, WordRecogniser
from fontgan_tf.handwriting.paper.generator import SIZES, PaperGenerator
from fontgan_tf.handwriting.paper.presets import PaperConfig
from fontgan_tf.layers.gradient_balance import balanced_branches
from fontgan_tf.layers.losses import class_cross_entropy, l1
from fontgan_tf.layers.pixels import to_ink
from fontgan_tf.layers.tensor import Tensor
from fontgan_tf.training.noise_bank import NoiseBank
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors


def make_generator(config: PaperConfig) -> PaperGenerator:
    return PaperGenerator(**{name: getattr(config, name) for name in SIZES})


def hinge_loss(real: Tensor, fake: Tensor) -> Tensor:
    return ops.mean(ops.relu(1 - real)) + ops.mean(ops.relu(1 + fake))


class PaperObjective(Objective):
    """A generator against a discriminator, with a writer classifier and a recogniser that learn from real words."""

    def __init__(self, config: PaperConfig, writer_count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        self.generator = make_generator(config)
        self.discriminator = WordCritic(1, config.critic_width)
        self.classifier = WordCritic(writer_count, config.critic_width)
        self.recogniser = WordRecogniser(self.generator.alphabet.size, config.recogniser_width)

    def networks(self) -> dict[str, Network]:
        network = partial(Network, learning_rate=self.settings.learning_rate, betas=self.settings.betas)
        return {
            "generator": network([self.generator], every=self.settings.generator_every),
            "discriminator": network([self.discriminator]),
            "classifier": network([self.classifier]),
            "recogniser": network([self.recogniser], learning_rate=self.settings.recogniser_learning_rate),
        }

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        return {"rate": 1.0, "balance": self.settings.balance, "ctc_balance": self.settings.ctc_balance}

    def call(self, batch: Tensors, knobs: Tensors) -> Losses:
        words = to_ink(ops.swapaxes(ops.take(batch["columns"], batch["places"], axis=0), 2, 3))
        real, references = words[:, 0], words[:, 1:]
        real_ids, fake_ids, writers = batch["real_ids"], batch["fake_ids"], batch["writers"]
        in_real, in_fake = ops.not_equal(real_ids, PAD), ops.not_equal(fake_ids, PAD)

        dropout = partial(NoiseBank(batch).dropout, rate=self.settings.dropout)
        style = self.generator.encoder(references, training=True, dropout=dropout)
        fake = self.generator.write(fake_ids, style, dropout)
        strengths = (1.0, knobs["ctc_balance"], knobs["balance"], knobs["balance"])
        to_judge, to_read, to_attribute, to_encode = balanced_branches(fake, strengths)

        real_scores = self.discriminator(real, in_real, training=True)
        real_writers = self.classifier(real, in_real, training=True)
        fake_scores = self.discriminator(to_judge, in_fake, training=False)
        terms = {
            "adversarial": -ops.mean(fake_scores),
            "ctc": self._spelling(to_read, fake_ids),
            "writer": class_cross_entropy(self.classifier(to_attribute, in_fake, training=False), writers),
            "cycle": self._cycle(to_encode, style),
        }
        return {
            "generator": {"loss": sum(terms.values()), **terms},
            "discriminator": {"loss": hinge_loss(real_scores, fake_scores)},
            "classifier": {"loss": class_cross_entropy(real_writers, writers)},
            "recogniser": {"loss": self._spelling(real, real_ids)},
        }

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

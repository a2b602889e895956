"""Unpaired training that transfers style."""

from typing import Any

import numpy as np
from keras import layers, ops

from fontgan_tf.glyphs.added_loss import AddedLoss, Drawing, with_added
from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator
from fontgan_tf.glyphs.paper.parts import INK_RANGE
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.glyphs.unpaired.disguise import disguised
from fontgan_tf.layers.patch_critic import PatchCritic
from fontgan_tf.ops.losses import class_cross_entropy, critic_loss, kl_to_prior, l1, logistic_loss
from fontgan_tf.ops.pixels import contrast, gaussian_blur, take_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_WARM_UP_STEPS = 50
_LAYOUT_BLUR = 1 / 32  # of the glyph's side
_TERMS = ("reconstruction", "layout", "style_class", "kl")
_LATER = (0.15, 0.35)  # the part of the run over which the cycle and the discriminator come in
_KAI_CONTRAST = 1.5  # The generator's Kai is softer than the real one.


class UnpairedObjective(Objective):
    """The paper's generator rebuilds a glyph from a disguised copy of itself and the style of others of its face.

    In the paper's training the content code keeps the glyph's style, so the style code goes unused. Here the content
    encoder sees only glyphs that have been made to look like Kai, and real Kai is then one more of them.
    """

    def __init__(
        self,
        config: UnpairedConfig,
        faces: int,
        generator_class: type[PaperGlyphGenerator] = PaperGlyphGenerator,
        added_loss: AddedLoss | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.added_loss = config, added_loss
        self.generator = generator_class(config.size, config.width, config.blocks, config.style_size)
        self.classifier = layers.Dense(faces)
        # Where their settings are 0, these two are left out and cost nothing.
        self.cycles, self.judged = config.cycle > 0, config.adversarial > 0
        if self.judged:
            self.critic = PatchCritic(max(config.width // 4, 1))
            self.embedding = layers.Embedding(faces, self.critic.condition_size, embeddings_initializer="zeros")

    def networks(self) -> dict[str, Network]:
        own = {"generator": Network([self.generator, self.classifier], self.settings.learning_rate, (0.8, 0.99), 5.0)}
        return own | ({"critic": Network([self.critic, self.embedding], 8e-3, (0.5, 0.99), 5.0)} if self.judged else {})

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        ramp = float(np.interp(progress, _LATER, (0, 1)))
        return {
            "rate": min(step / _WARM_UP_STEPS, 1.0, 2 * (1 - progress)),
            **{name: getattr(self.settings, name) for name in _TERMS},
            **{name: getattr(self.settings, name) * ramp for name in ("cycle", "adversarial")},
        }

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        model, styled = self.generator, take_ink(batch["pixels"], batch["styled"])
        real, (mean, log_variance) = model.shrink(styled), self._style(batch, "references")
        style = mean + batch["style_noise"] * ops.exp(0.5 * log_variance)
        content = disguised(styled, real, batch)
        if self.cycles:
            in_kai = model.decoder(model.content_encoder(content), self._style(batch, "kai")[0])
            in_kai = ops.stop_gradient(contrast(in_kai, 0.5, _KAI_CONTRAST))
            content = ops.where(batch["cycled"] < scalars["cycle"], in_kai, content)
        rebuilt = model.decoder(model.content_encoder(content), style)
        terms = {
            "reconstruction": INK_RANGE * l1(rebuilt, real),
            "layout": INK_RANGE * l1(gaussian_blur(rebuilt - real, _LAYOUT_BLUR * model.size), 0.0),
            "style_class": class_cross_entropy(self.classifier(style), batch["faces"]),
            "kl": kl_to_prior(mean, log_variance),
        }
        losses = {}
        if self.judged:
            of_real, of_rebuilt = (self.critic(x * INK_RANGE, self.embedding(batch["faces"])) for x in (real, rebuilt))
            terms["adversarial"] = logistic_loss(of_rebuilt)
            losses["critic"] = {"loss": critic_loss(of_real, of_rebuilt, drift=2e-3)}
        loss = sum(scalars[name] * term for name, term in terms.items())
        return {"generator": with_added(loss, self.added_loss, Drawing(content, rebuilt, real)) | terms, **losses}

    def _style(self, batch: Tensors, key: str) -> list[Tensor]:
        """The mean and the log variance of the style code, each averaged over a row of the glyphs `key`."""
        codes = self.generator.style_encoder(self.generator.shrink(take_ink(batch["pixels"], batch[key])))
        return [ops.mean(ops.reshape(x, (*batch[key].shape, -1)), 1) for x in codes]

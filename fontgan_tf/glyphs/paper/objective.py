"""The paper's unpaired training: Eq. 1, Eq. 2, and the losses without which it draws only blots."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from keras import ops

from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.paper.discriminators import ContentDiscriminator, DomainDiscriminator
from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator
from fontgan_tf.glyphs.paper.parts import INK_RANGE
from fontgan_tf.layers.losses import kl_to_prior, l1
from fontgan_tf.layers.patch_critic import called_real, critic_loss
from fontgan_tf.layers.pixels import take_ink
from fontgan_tf.layers.tensor import Tensor
from fontgan_tf.training.noise_bank import NoiseBank
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_BETAS = (0.5, 0.999)
_CONTENT_RATE, _CONTENT_CLIP = 1 / 2.5, 5.0
_TERMS = ("content_adversarial", "domain_adversarial", "kl", "reconstruction", "cycle", "style_regression")
_DOMAINS = (0, 1)


class _Codes(NamedTuple):
    content: Tensor
    style: Tensor
    kl: Tensor


def content_confusion(scores: Sequence[Tensor]) -> Tensor:
    """Eq. 1, negated: -(log D + log(1 - D)) / 2 on each list of logits, summed. It is least where D is 1/2."""
    return sum((called_real([score]) + called_real([-score])) / 2 for score in scores)


class PaperObjective(Objective):
    """Two domains, Kai and all the styles pooled, with a generator in each direction."""

    def __init__(self, config: PaperConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = config
        shape = config.size, config.width, config.blocks, config.style_size
        self.generator = PaperGlyphGenerator(*shape)
        self.to_kai = PaperGlyphGenerator(*shape, opposite=self.generator)
        self.domain_critics = [DomainDiscriminator(config.width, config.critic_scales) for _ in _DOMAINS]
        self.content_critic = ContentDiscriminator(4 * config.width)

    def networks(self) -> dict[str, Network]:
        rate, every = self.settings.learning_rate, self.settings.generator_every
        return {
            "generator": Network([self.generator, self.to_kai], rate, _BETAS, every=every),
            "domain_critic": Network(self.domain_critics, rate, _BETAS, every=every),
            "content_critic": Network([self.content_critic], rate * _CONTENT_RATE, _BETAS, _CONTENT_CLIP),
        }

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        return {"rate": min(1.0, 2 * (1 - progress)), **{name: getattr(self.settings, name) for name in _TERMS}}

    def call(self, batch: Tensors, knobs: Tensors) -> Losses:
        """Lists hold Kai's item, then the styled domain's; `1 - d` is the domain other than `d`."""
        into, bank = (self.to_kai, self.generator), NoiseBank(batch)
        real = [self.generator.shrink(take_ink(batch["pixels"], batch[key])) for key in ("kai", "styled")]

        def encode(domain: int, glyphs: Tensor, slot: int) -> _Codes:
            content = into[1 - domain].content_encoder(glyphs)
            noise = bank.normal(tuple(content.shape))
            mean, log_variance = into[domain].style_encoder(glyphs)
            style = mean + batch["style_noise"][:, slot] * ops.exp(0.5 * log_variance)
            return _Codes(content + ops.cast(noise, content.dtype), style, kl_to_prior(mean, log_variance))

        codes = [encode(d, real[d], d) for d in _DOMAINS]
        rebuilt = [into[d].decoder(codes[d].content, codes[d].style) for d in _DOMAINS]
        swapped = [into[d].decoder(codes[1 - d].content, codes[d].style) for d in _DOMAINS]  # Figure 2 (b)
        sampled = [into[d].decoder(codes[1 - d].content, batch["prior"]) for d in _DOMAINS]  # Figure 2 (a)
        recoded = [encode(d, swapped[d], 2 + d) for d in _DOMAINS]
        cycled = [into[d].decoder(recoded[1 - d].content, recoded[d].style) for d in _DOMAINS]

        of_inputs = self.content_critic(ops.concatenate([code.content for code in codes]))
        of_generated = self.content_critic(ops.concatenate([code.content for code in recoded]))
        of_real = [self.domain_critics[d](real[d]) for d in _DOMAINS]
        of_fakes = [self.domain_critics[d](ops.concatenate([swapped[d], sampled[d]])) for d in _DOMAINS]
        summed = 2 * self.settings.critic_scales  # the mean over two kinds of fake and the scales, as DRIT's sum

        terms = {
            "content_adversarial": content_confusion([*of_inputs, *of_generated]),
            "domain_adversarial": summed * sum(map(called_real, of_fakes)),
            "kl": sum(code.kl for code in codes),
            "reconstruction": INK_RANGE * sum(map(l1, rebuilt, real)),
            "cycle": INK_RANGE * sum(map(l1, cycled, real)),
            "style_regression": sum(l1(into[d].style_encoder(sampled[d])[0], batch["prior"]) for d in _DOMAINS),
        }
        return {
            "generator": {"loss": sum(knobs[name] * term for name, term in terms.items()), **terms},
            "domain_critic": {"loss": summed * sum(map(critic_loss, of_real, of_fakes))},
            "content_critic": {"loss": critic_loss(of_inputs, of_generated)},
        }

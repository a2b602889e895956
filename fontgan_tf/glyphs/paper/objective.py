"""The paper's unpaired training: Eq. 1, Eq. 2, and the losses without which it loses the character or the style."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from keras import layers, ops

from fontgan_tf.glyphs.added_loss import AddedLoss, Drawing, with_added
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.paper.discriminators import ContentDiscriminator, DomainDiscriminator
from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator
from fontgan_tf.glyphs.paper.parts import INK_RANGE
from fontgan_tf.ops.losses import class_cross_entropy, critic_loss, kl_to_prior, l1, logistic_loss
from fontgan_tf.ops.pixels import take_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.noise_bank import NoiseBank
from fontgan_tf.training.objective import Losses, Network, Objective, Tensors

_BETAS = (0.5, 0.999)
_CONTENT_RATE, _CONTENT_CLIP = 1 / 2.5, 5.0
_STEADY = ("content_adversarial", "kl", "style_class", "cycle", "reconstruction", "style_regression")
_WARMED_UP = ("domain_adversarial", "face_class")
_DOMAINS = KAI, STYLED = 0, 1
_CODE_GAIN = 4.0  # lets the classifier be sure of codes that are no larger than the prior's


class _Style(NamedTuple):
    code: Tensor
    kl: Tensor
    of_each_reference: Tensor


def content_confusion(scores: Sequence[Tensor]) -> Tensor:
    """Eq. 1, negated: -(log D + log(1 - D)) / 2 on each list of logits, summed. It is least where D is 1/2."""
    return sum((logistic_loss([score]) + logistic_loss([-score])) / 2 for score in scores)


class PaperObjective(Objective):
    """Kai and the styles, with a generator in each direction. It knows each glyph's face, and never its character.

    Args:
        config: The sizes, and the losses' weights.
        faces: How many styles there are.
        generator_class, added_loss: As for `glyph_recipe`.

    >>> list(PaperObjective(PaperConfig(size=32, width=4), faces=50).networks())
    ['generator', 'domain_critic', 'content_critic']
    """

    def __init__(
        self,
        config: PaperConfig,
        faces: int = 50,
        generator_class: type[PaperGlyphGenerator] = PaperGlyphGenerator,
        added_loss: AddedLoss | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.faces, self.added_loss = config, faces, added_loss
        shape = {name: getattr(config, name) for name in ("size", "width", "blocks", "style_size", "he_initialisation")}
        self.generator = generator_class(**shape)
        self.to_kai = generator_class(**shape, opposite=self.generator)
        # For a patch of a styled glyph: the verdict of all faces, then each face's name, then each one's own verdict.
        outputs = 1, 1 + faces * (bool(config.face_class) + config.face_domains)
        self.domain_critics = [
            DomainDiscriminator(config.width, config.critic_scales, n, config.he_initialisation) for n in outputs
        ]
        self.content_critic = ContentDiscriminator(4 * config.width)
        self.classifiers = [layers.Dense(faces)] if config.style_class else []

    def networks(self) -> dict[str, Network]:
        rate, every = self.settings.learning_rate, self.settings.generator_every
        return {
            "generator": Network([self.generator, self.to_kai, *self.classifiers], rate, _BETAS, every=every),
            "domain_critic": Network(self.domain_critics, rate, _BETAS, every=every),
            "content_critic": Network([self.content_critic], rate * _CONTENT_RATE, _BETAS, _CONTENT_CLIP),
        }

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        warmth = min(progress / self.settings.warm_up, 1.0) if self.settings.warm_up else 1.0
        return {
            "rate": min(1.0, 2 * (1 - progress)),
            "warmth": warmth,
            **{name: getattr(self.settings, name) for name in (*_STEADY, "kai_adversarial")},
            **{name: getattr(self.settings, name) * warmth for name in _WARMED_UP},
        }

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        """Lists hold Kai's item, then the styled domain's; `1 - d` is the domain other than `d`."""
        settings, into, bank = self.settings, (self.to_kai, self.generator), NoiseBank(batch)
        references = [self.generator.shrink(take_ink(batch["pixels"], batch[key])) for key in ("kai", "styled")]
        real = references[KAI], references[STYLED][:: settings.references]
        faces_of_references = ops.repeat(batch["faces"], settings.references)

        def content_of(domain: int, glyphs: Tensor) -> Tensor:
            content = into[1 - domain].content_encoder(glyphs)
            return content + ops.cast(bank.normal(tuple(content.shape)), content.dtype)

        def style_of(domain: int, glyphs: Tensor, slot: int) -> _Style:
            each, noise = into[domain].style_encoder(glyphs), batch["style_noise"][:, slot]
            mean, log_variance = (ops.mean(ops.reshape(x, (noise.shape[0], -1, x.shape[-1])), 1) for x in each)
            return _Style(mean + noise * ops.exp(0.5 * log_variance), kl_to_prior(mean, log_variance), each[0])

        contents = [content_of(d, real[d]) for d in _DOMAINS]
        styles = [style_of(d, references[d], d) for d in _DOMAINS]
        swapped = [into[d].decoder(contents[1 - d], styles[d].code) for d in _DOMAINS]  # Figure 2 (b)
        # With a gradient through it, the Kai glyph learns to smuggle the input's shapes past the discriminator.
        halfway = ops.stop_gradient(swapped[KAI]) if settings.back_translation else swapped[KAI], swapped[STYLED]
        recoded = [content_of(d, halfway[d]) for d in _DOMAINS]
        of_inputs, of_generated = (self.content_critic(ops.concatenate(codes)) for codes in (contents, recoded))
        terms = {
            "content_adversarial": content_confusion([*of_inputs, *of_generated]),
            "kl": sum(style.kl for style in styles),
        }

        def rebuilding(codes: Sequence[Tensor], styles: Sequence[_Style]) -> Tensor:
            return INK_RANGE * sum(l1(into[d].decoder(codes[d], styles[d].code), real[d]) for d in _DOMAINS)

        if settings.cycle:
            codes = [ops.where(batch["short_cut"] < scalars["warmth"], recoded[1 - d], contents[d]) for d in _DOMAINS]
            back = styles if settings.back_translation else [style_of(d, swapped[d], 2 + d) for d in _DOMAINS]
            terms["cycle"] = rebuilding(codes, back)
        if settings.reconstruction:
            terms["reconstruction"] = rebuilding(contents, styles)
        if settings.style_class:
            names = _CODE_GAIN * self.classifiers[0](styles[STYLED].of_each_reference)
            terms["style_class"] = class_cross_entropy(names, faces_of_references)

        of_real, of_swapped = ([self.domain_critics[d](x[d]) for d in _DOMAINS] for x in (references, swapped))
        real_verdicts = self._verdicts(of_real, faces_of_references)
        fake_verdicts = self._verdicts(of_swapped, batch["faces"])
        if settings.drit_sampling or settings.style_regression:  # Figure 2 (a)
            sampled = [into[d].decoder(contents[1 - d], batch["prior"]) for d in _DOMAINS]
        if settings.drit_sampling:
            of_sampled = self._verdicts([self.domain_critics[d](sampled[d]) for d in _DOMAINS], None)
            fake_verdicts = [[*one, *other] for one, other in zip(fake_verdicts, of_sampled, strict=True)]
        if settings.style_regression:
            terms["style_regression"] = sum(l1(into[d].style_encoder(sampled[d])[0], batch["prior"]) for d in _DOMAINS)
        summed = 2 * settings.critic_scales  # makes a mean over two kinds of output and the scales DRIT's sum
        fooling = scalars["kai_adversarial"] * logistic_loss(fake_verdicts[KAI]) + logistic_loss(fake_verdicts[STYLED])
        terms["domain_adversarial"] = fooling * (summed if settings.drit_sampling else 1)
        critic = {"loss": summed * sum(map(critic_loss, real_verdicts, fake_verdicts))}
        if settings.face_class:
            terms["face_class"] = self._misnaming(of_swapped[STYLED], batch["faces"])
            named = self._misnaming(of_real[STYLED], faces_of_references)
            critic = {"loss": critic["loss"] + named, "face_class": named}

        loss = sum(scalars[name] * term for name, term in terms.items())
        drawing = Drawing(real[KAI], swapped[STYLED], real[STYLED])
        return {
            "generator": with_added(loss, self.added_loss, drawing) | terms,
            "domain_critic": critic,
            "content_critic": {"loss": critic_loss(of_inputs, of_generated)},
        }

    def _verdicts(self, scores: Sequence[Sequence[Tensor]], faces: Tensor | None) -> list[list[Tensor]]:
        """For each domain and scale, the logits of "real": for styled glyphs, of "real and of that face"."""
        verdicts = [[score[..., 0] for score in of_domain] for of_domain in scores]
        if self.settings.face_domains and faces is not None:
            chosen = ops.one_hot(faces, self.faces, dtype="float32")[:, None, None]
            verdicts[STYLED] = [x[..., 0] + ops.sum(x[..., -self.faces :] * chosen, -1) for x in scores[STYLED]]
        return verdicts

    def _misnaming(self, scores: Sequence[Tensor], faces: Tensor) -> Tensor:
        return sum(class_cross_entropy(ops.mean(x[..., 1 : 1 + self.faces], (1, 2)), faces) for x in scores)

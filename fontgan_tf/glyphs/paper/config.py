"""The settings of the paper's model. What the paper does not state follows DRIT and MUNIT, unless that fails."""

from dataclasses import dataclass

from fontgan_tf.errors import FontganError
from fontgan_tf.training.earlier_runs import UNRECORDED

POOLED = UNRECORDED["model"]
"""DRIT's training, with the styles pooled, which ignores the style. Release 0.1.0 had no other."""


def check_size(size: int) -> None:
    if size not in (32, 64, 128):
        raise FontganError(f"size must be 32, 64 or 128; received {size}")


@dataclass(frozen=True)
class PaperConfig:
    """The defaults are preset `paper`. A loss whose weight is 0 is left out of the step.

    Attributes:
        size: The side of the images that the networks see: 128, or 64 or 32 for less work.
        width: Filters of each network's first convolution; the content code has four times as many.
        blocks, style_size: Residual blocks in each half of a generator, and the length of a style code.
        batch: Pairs of a Kai glyph and an unrelated styled glyph in a step.
        generator_every: The content discriminator learns on every step, the other networks on one in this many.
        content_adversarial, domain_adversarial, kl: The three weights of Eq. 2.
        face_domains: Each face is a domain, with a verdict of its own. Otherwise all the styles are one domain.
        references: Glyphs of one face whose style codes are averaged.
        he_initialisation: Of the discriminators and the decoders' MLP and AdaIN, as in MUNIT.
        kai_adversarial: Multiplies `domain_adversarial` for glyphs that are translated into Kai.
        face_class: The weight of the discriminator's naming the face of an output.
        style_class: That of a linear classifier's naming the face of a style code.
        cycle: That of translating a glyph into the other domain and back.
        back_translation: The way back uses the input's own style code, and sends no gradient into the Kai glyph.
        warm_up: The share of the run over which the discriminators' losses come in. Meanwhile a falling share of
            the cycles skip the other domain, and so only rebuild their input.
        reconstruction: The weight of rebuilding each input from its own codes, all through the run.
        drit_sampling: Outputs in styles from the prior are judged too, and the generator's loss is the sum over
            both kinds of output and all scales, not their mean.
        style_regression: The weight of recovering a code from the prior from its output.
    """

    size: int = 128
    width: int = 64
    blocks: int = 4
    style_size: int = 8
    critic_scales: int = 3
    batch: int = 16
    learning_rate: float = 1e-4
    generator_every: int = 3
    content_adversarial: float = 1.0
    domain_adversarial: float = 1.0
    kl: float = 0.01
    face_domains: bool = True
    references: int = 3
    he_initialisation: bool = True
    kai_adversarial: float = 3.0
    face_class: float = 0.5
    style_class: float = 2.0
    cycle: float = 10.0
    back_translation: bool = True
    warm_up: float = 0.1
    reconstruction: float = 0.0
    style_regression: float = 0.0
    drit_sampling: bool = False

    def __post_init__(self) -> None:
        check_size(self.size)
        if 2**self.critic_scales > self.size:
            raise FontganError(f"{self.size} px images cannot be halved for {self.critic_scales} critic_scales")

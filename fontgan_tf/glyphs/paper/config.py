"""The settings of the paper's model. What the paper does not state follows DRIT and MUNIT, which it builds on."""

from dataclasses import dataclass

from fontgan_tf.errors import FontganError


def check_size(size: int) -> None:
    if size not in (32, 64, 128):
        raise FontganError(f"size must be 32, 64 or 128; received {size}")


@dataclass(frozen=True)
class PaperConfig:
    """The defaults are preset `paper`.

    Attributes:
        size: The side of the images that the networks see: 128, or 64 or 32 for less work.
        width: Filters of each network's first convolution; the content code has four times as many.
        batch: Pairs of a Kai glyph and an unrelated styled glyph in a step.
        generator_every: The content discriminator learns on every step, the other networks on one in this many.
        content_adversarial, domain_adversarial, kl: The three weights of Eq. 2.
        reconstruction, cycle, style_regression: The weights of losses that the paper does not mention.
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
    reconstruction: float = 10.0
    cycle: float = 10.0
    style_regression: float = 10.0

    def __post_init__(self) -> None:
        check_size(self.size)
        if 2**self.critic_scales > self.size:
            raise FontganError(f"{self.size} px images cannot be halved for {self.critic_scales} critic_scales")

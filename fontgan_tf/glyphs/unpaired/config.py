"""The settings of unpaired training."""

from dataclasses import dataclass

from fontgan_tf.glyphs.paper.config import check_size


@dataclass(frozen=True)
class UnpairedConfig:
    """The defaults are preset `unpaired`, at the paper's size. A CPU can train `size=64, width=16`.

    Attributes:
        size, width, blocks, style_size: Of the generator, as in `PaperConfig`.
        references: Other glyphs of a glyph's face, whose style codes are averaged.
        skeleton: The share of glyphs that are written again along their centre lines.
        build: How far each is given the lean and proportions of Kai, from 0 to 1.
        distortion, wobble, ripple: The strength of random changes to its overall shape, and of wide and narrow bends.
        cycle: The share of glyphs that the generator itself then writes in Kai, once it has learnt to.
        reconstruction, layout, style_class, kl: The weights of L1, blurred L1, naming a code's face, and KL.
        adversarial: That of a discriminator that knows the face.
    """

    size: int = 128
    width: int = 64
    blocks: int = 4
    style_size: int = 16
    batch: int = 16
    learning_rate: float = 8e-4
    references: int = 3
    skeleton: float = 0.85
    build: float = 1.0
    distortion: float = 0.6
    wobble: float = 3.0
    ripple: float = 0.7
    cycle: float = 0.5
    reconstruction: float = 5.0
    layout: float = 10.0
    style_class: float = 0.3
    kl: float = 0.01
    adversarial: float = 0.3

    def __post_init__(self) -> None:
        check_size(self.size)

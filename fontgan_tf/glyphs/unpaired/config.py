"""The settings of unpaired training."""

from dataclasses import dataclass

from fontgan_tf.glyphs.paper.config import check_size


@dataclass(frozen=True)
class UnpairedConfig:
    """The defaults are preset `unpaired`, at a size that a CPU trains. The paper's is `size=128, width=64`.

    Attributes:
        size, width, blocks, style_size: Of the generator, as in `PaperConfig`.
        references: Other glyphs of a glyph's face, whose style codes are averaged.
        skeleton: The share of glyphs that are written again along their centre lines.
        build: How far each is given the lean and proportions of Kai, from 0 to 1.
        distortion, wobble: The strength of random changes to its overall shape, and of random local bends.
        reconstruction, layout, style_class, kl: The weights of L1, blurred L1, naming a code's face, and KL.
    """

    size: int = 64
    width: int = 16
    blocks: int = 4
    style_size: int = 16
    batch: int = 16
    learning_rate: float = 2e-3
    references: int = 3
    skeleton: float = 0.85
    build: float = 1.0
    distortion: float = 0.6
    wobble: float = 0.8
    reconstruction: float = 5.0
    layout: float = 10.0
    style_class: float = 0.3
    kl: float = 0.01

    def __post_init__(self) -> None:
        check_size(self.size)

"""The glyph presets, as plain data."""

from dataclasses import dataclass

from fontgan_tf.glyphs.fewshot.config import FewShotConfig
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig

GlyphConfig = PaperConfig | UnpairedConfig | FewShotConfig

_PAPER_ITERATIONS = 50 * 10_000  # of one pair each


@dataclass(frozen=True)
class Preset:
    """A model with its settings, its length in steps, and the data set that it trains on by default."""

    config: GlyphConfig
    steps: int
    data: str


PRESETS = {
    "paper": Preset(PaperConfig(), _PAPER_ITERATIONS // PaperConfig().batch, "fifty"),
    "quick": Preset(PaperConfig(size=64, width=16, critic_scales=2, batch=8, learning_rate=4e-4), 2700, "fifty"),
    "unpaired": Preset(UnpairedConfig(), 15_000, "fifty"),
    "fewshot": Preset(FewShotConfig(), 17_828, "corpus"),
}

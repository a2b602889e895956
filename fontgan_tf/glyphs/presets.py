"""The glyph presets, as plain data."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from fontgan_tf.files import PathLike
from fontgan_tf.glyphs.fewshot.config import FewShotConfig
from fontgan_tf.glyphs.network import PAPER_WEIGHTS, SHIPPED_WEIGHTS
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.storage.weights_format import read_header
from fontgan_tf.training.run_folder import generator_of

GlyphConfig = PaperConfig | UnpairedConfig | FewShotConfig

SHIPPED = "shipped"

_PAPER_ITERATIONS = 50 * 10_000  # of one pair each
_QUICK = PaperConfig(size=64, width=16, critic_scales=2, batch=8, learning_rate=1e-3, generator_every=1, warm_up=0.3)


@dataclass(frozen=True)
class Preset:
    """A model with its settings, its length in steps, and the data set that it trains on by default."""

    config: GlyphConfig
    steps: int
    data: str

    def steps_of(self, config: GlyphConfig) -> int:
        """The length that shows `config` the same number of glyphs, whatever its batch."""
        return self.steps * self.config.batch // config.batch


PRESETS = {
    "paper": Preset(PaperConfig(), _PAPER_ITERATIONS // PaperConfig().batch, "fifty"),
    "quick": Preset(_QUICK, 1200, "fifty"),
    "unpaired": Preset(UnpairedConfig(), 15_000, "fifty"),
    "fewshot": Preset(FewShotConfig(), 17_828, "corpus"),
}


def starting_weights(source: PathLike, config: GlyphConfig) -> Path:
    """The weights file of a run or, for "shipped", that of the package's generator of the kind that `config` trains."""
    if source != SHIPPED:
        return generator_of(source)
    return SHIPPED_WEIGHTS if isinstance(config, FewShotConfig) else PAPER_WEIGHTS


def sized_for(config: GlyphConfig, source: PathLike) -> GlyphConfig:
    """`config` with the sizes of the generator of `source`, so that training can start from its weights."""
    stored = read_header(starting_weights(source, config))["config"]
    return replace(config, **{name: stored[name] for name in asdict(config).keys() & stored.keys()})

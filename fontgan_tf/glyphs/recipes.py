"""A glyph preset and a corpus, put together for the training loop."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from PIL import Image

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.glyphs.fewshot.batches import FewShotBatches
from fontgan_tf.glyphs.fewshot.objective import FewShotObjective
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.painter import painter_of
from fontgan_tf.glyphs.paper.batches import PaperBatches
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.paper.objective import PaperObjective
from fontgan_tf.glyphs.presets import PRESETS, GlyphConfig
from fontgan_tf.glyphs.unpaired.batches import SameFaceBatches
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.glyphs.unpaired.objective import UnpairedObjective
from fontgan_tf.ink.sheets import tile
from fontgan_tf.training.loop import Recipe
from fontgan_tf.training.objective import Batches, Objective

_SHEET_STYLES, _SHEET_CHARACTERS = slice(1, None, 7), slice(2, None, 5)


def glyph_recipe(preset: str, corpus: GlyphCorpus, config: GlyphConfig | None = None) -> Recipe:
    """The recipe of `preset`, with `config` in place of its settings if that is given."""
    standard, steps = PRESETS[preset].config, PRESETS[preset].steps
    config = config or standard
    data = {
        "faces": len(corpus.faces),
        "glyphs": len(corpus.pixels),
        "test_styles_seen": sum(face.fifty for face in corpus.faces),
        "fingerprint": corpus.fingerprint,
    }
    make_objective, batches = _objective_and_batches(config, corpus)
    steps = steps * standard.batch // config.batch  # the same number of glyphs, whatever the batch
    return Recipe(preset, {"model": asdict(config), "data": data}, make_objective, batches, steps, _sheet)


def _objective_and_batches(config: GlyphConfig, corpus: GlyphCorpus) -> tuple[Callable[[], Objective], Batches]:
    if isinstance(config, PaperConfig):
        return partial(PaperObjective, config), PaperBatches(corpus, config)
    if isinstance(config, UnpairedConfig):
        return partial(UnpairedObjective, config, len(corpus.faces)), SameFaceBatches(corpus, config)
    batches = FewShotBatches(corpus, config.batch, config.targets, config.references, config.style_size)
    return partial(FewShotObjective, config, len(corpus.faces), len(corpus.characters)), batches


def _sheet(generator: GlyphGenerator) -> Image.Image:
    """A row for each of some styles: a reference, then Kai, output and truth for unseen characters."""
    test = fifty_test()
    content, rows = test.content[_SHEET_CHARACTERS][:4], []
    for references, truth in zip(test.references[_SHEET_STYLES], test.truth[_SHEET_STYLES], strict=True):
        triples = zip(
            content, painter_of(generator).transfer(content, references), truth[_SHEET_CHARACTERS], strict=False
        )
        rows.append([references[0], *(glyph for triple in triples for glyph in triple)])
    return tile(rows)

"""A glyph preset and a corpus, put together for the training loop."""

from dataclasses import asdict
from functools import partial

from PIL import Image

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.glyphs.fewshot.batches import FewShotBatches
from fontgan_tf.glyphs.fewshot.config import FewShotConfig
from fontgan_tf.glyphs.fewshot.objective import FewShotObjective
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.painter import painter_of
from fontgan_tf.glyphs.paper.batches import UnpairedBatches
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.paper.objective import PaperObjective
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.ink.sheets import tile
from fontgan_tf.training.loop import Recipe

_SHEET_STYLES, _SHEET_CHARACTERS = slice(1, None, 7), slice(2, None, 5)


def glyph_recipe(preset: str, corpus: GlyphCorpus, config: PaperConfig | FewShotConfig | None = None) -> Recipe:
    """The recipe of `preset`, with `config` in place of its settings if that is given."""
    standard, steps = PRESETS[preset].config, PRESETS[preset].steps
    config = config or standard
    data = {
        "faces": len(corpus.faces),
        "glyphs": len(corpus.pixels),
        "test_styles_seen": sum(face.fifty for face in corpus.faces),
        "fingerprint": corpus.fingerprint,
    }
    recipe = partial(Recipe, preset, {"model": asdict(config), "data": data}, sheet=_sheet)
    steps = steps * standard.batch // config.batch  # the same number of glyphs, whatever the batch
    if isinstance(config, PaperConfig):
        return recipe(partial(PaperObjective, config), UnpairedBatches(corpus, config), steps)
    return recipe(
        partial(FewShotObjective, config, len(corpus.faces), len(corpus.characters)),
        FewShotBatches(corpus, config.batch, config.targets, config.references, config.style_size),
        steps,
    )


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

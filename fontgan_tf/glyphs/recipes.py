"""A glyph preset and a corpus, put together for the training loop."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.glyphs import exact
from fontgan_tf.glyphs.added_loss import AddedLoss
from fontgan_tf.glyphs.fewshot.batches import FewShotBatches
from fontgan_tf.glyphs.fewshot.config import FewShotConfig
from fontgan_tf.glyphs.fewshot.generator import FewShotGenerator
from fontgan_tf.glyphs.fewshot.objective import FewShotObjective
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.paper.batches import PaperBatches
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator
from fontgan_tf.glyphs.paper.objective import PaperObjective
from fontgan_tf.glyphs.presets import PRESETS, GlyphConfig, sized_for, starting_weights
from fontgan_tf.glyphs.shipped import load_glyph_generator
from fontgan_tf.glyphs.unpaired.batches import SameFaceBatches
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.glyphs.unpaired.objective import UnpairedObjective
from fontgan_tf.ink.sheets import tile
from fontgan_tf.storage.structure import built, named_weights
from fontgan_tf.training.loop import Recipe
from fontgan_tf.training.objective import Batches, Objective

_SHEET_STYLES, _SHEET_CHARACTERS = slice(1, None, 7), slice(2, None, 5)


def glyph_recipe(
    preset: str,
    corpus: GlyphCorpus,
    config: GlyphConfig | None = None,
    *,
    generator_class: type[GlyphGenerator] | None = None,
    added_loss: AddedLoss | None = None,
    start_from: PathLike | None = None,
) -> Recipe:
    """What `fontgan_tf.training.loop.train` needs to train `preset` on `corpus`.

    Args:
        preset: "paper", "quick", "unpaired" or "fewshot".
        corpus: From `load_corpus`.
        config: In place of the preset's settings.
        generator_class: A subclass of the preset's generator, whose constructor takes the same arguments.
        added_loss: A function of a step's `Drawing`, added to the generator's loss.
        start_from: "shipped", or a run, whose weights the generator starts from. Without a `config` it takes their
            sizes too. Its further weights, and the other networks, start afresh.

    >>> from fontgan_tf.datasets.bundled import quick_corpus
    >>> glyph_recipe("quick", quick_corpus(), start_from="shipped").steps
    1200
    """
    standard = PRESETS[preset].config
    config = config or (sized_for(standard, start_from) if start_from else standard)
    data = {
        "faces": len(corpus.faces),
        "glyphs": len(corpus.pixels),
        "test_styles_seen": sum(face.fifty for face in corpus.faces),
        "fingerprint": corpus.fingerprint,
    }
    settings: dict[str, Any] = {"model": asdict(config), "data": data}
    usual = FewShotGenerator if isinstance(config, FewShotConfig) else PaperGlyphGenerator
    if generator_class not in (None, usual):
        settings["generator_class"] = _own_class_name(generator_class, usual)
    if added_loss:
        settings["added_loss"] = getattr(added_loss, "__name__", type(added_loss).__name__)
    start = starting_weights(start_from, config) if start_from else None
    if start:
        settings["started_from"] = hashlib.sha256(start.read_bytes()).hexdigest()[:16]
    objective_class, batches = _objective_and_batches(config, corpus)

    def make_objective() -> Objective:
        objective = objective_class(generator_class=generator_class or usual, added_loss=added_loss)
        if start:
            _take_weights(objective.generator, start)
        return objective

    return Recipe(preset, settings, make_objective, batches, PRESETS[preset].steps_of(config), _sheet, style_spread)


def _own_class_name(own: Any, usual: type[GlyphGenerator]) -> str:
    if not issubclass(own, usual) or own.__name__ in (FewShotGenerator.__name__, PaperGlyphGenerator.__name__):
        raise FontganError(
            f"generator_class must be a subclass of {usual.__name__}, with a name of its own; received {own.__name__}"
        )
    return own.__name__


def _take_weights(generator: GlyphGenerator, source: Path) -> None:
    own = named_weights(built(generator))
    for name, weight in named_weights(load_glyph_generator(source)[0]).items():
        if name not in own or own[name].shape != weight.shape:
            raise FontganError(f"{source}: its weights are of another kind or size than this generator's, at {name}")
        own[name].assign(weight.numpy())


def _objective_and_batches(config: GlyphConfig, corpus: GlyphCorpus) -> tuple[Callable[..., Objective], Batches]:
    if isinstance(config, PaperConfig):
        pairs = PaperBatches(corpus, config)
        return partial(PaperObjective, config, pairs.face_count), pairs
    if isinstance(config, UnpairedConfig):
        return partial(UnpairedObjective, config, len(corpus.faces)), SameFaceBatches(corpus, config)
    batches = FewShotBatches(corpus, config.batch, config.targets, config.references, config.style_size)
    return partial(FewShotObjective, config, len(corpus.faces), len(corpus.characters)), batches


@cache
def _watched() -> GlyphTest:
    """The few styles and characters on which a run is tried as it goes."""
    return fifty_test().part(_SHEET_STYLES, _SHEET_CHARACTERS)


def style_spread(generator: GlyphGenerator) -> float:
    """How far a character's outputs lie from their mean over some styles, as a share of how far the true glyphs do."""
    test = _watched()
    drawn = np.array([exact.transfer(generator, test.content, each) for each in test.references])
    return float(np.abs(drawn - drawn.mean(0)).mean() / np.abs(test.truth - test.truth.mean(0)).mean())


def _sheet(generator: GlyphGenerator) -> Image.Image:
    """A row for each of some styles: a reference, then Kai, output and truth for unseen characters."""
    test = _watched()
    content, rows = test.content[:4], []
    for references, truth in zip(test.references, test.truth, strict=True):
        triples = zip(content, exact.transfer(generator, content, references), truth, strict=False)
        rows.append([references[0], *(glyph for triple in triples for glyph in triple)])
    return tile(rows)

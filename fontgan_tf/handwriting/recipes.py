"""Each handwriting preset as a recipe for the training loop."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from PIL import Image

from fontgan_tf.datasets.words.word_corpus import WordCorpus
from fontgan_tf.handwriting.alphabet import LATIN, Alphabet
from fontgan_tf.handwriting.fewshot.batches import LineBatches
from fontgan_tf.handwriting.fewshot.objective import LineObjective
from fontgan_tf.handwriting.fewshot.presets import LineConfig
from fontgan_tf.handwriting.imitators import comparison_sheet, imitator_of
from fontgan_tf.handwriting.paper.batches import PaperWordBatches
from fontgan_tf.handwriting.paper.objective import PaperWordObjective
from fontgan_tf.handwriting.paper.presets import PaperWordConfig
from fontgan_tf.handwriting.word_trial import one_line_each, trial_lines
from fontgan_tf.training.loop import Recipe

_SHEET_LINES = 8


def make_recipe(
    preset: str, config: PaperWordConfig | LineConfig, corpus: WordCorpus, origin: Mapping[str, Any]
) -> Recipe:
    """The run's notes list its training writers, so that they are never scored as unseen."""
    batches: PaperWordBatches | LineBatches
    if isinstance(config, PaperWordConfig):
        batches = PaperWordBatches(corpus, config)
        make_objective: Callable[[], Any] = partial(PaperWordObjective, config, batches.writer_count)
    else:
        batches = LineBatches(corpus, config, Alphabet(config.generator.get("characters", LATIN)))
        make_objective = partial(LineObjective, config, batches.writer_count)
    trained = batches.corpus
    checksum = zlib.crc32(trained.texts.tobytes(), zlib.crc32(batches.tables["columns"].tobytes()))
    settings = {
        "config": asdict(config),
        "data": {**origin, "words": len(trained), "checksum": checksum},
        "writers": sorted(set(trained.writers.tolist())),
    }
    return Recipe(preset, settings, make_objective, batches, config.steps, _sheet_of(trained))


def _sheet_of(corpus: WordCorpus) -> Callable[[Any], Image.Image] | None:
    """Of training writers: a person who picks a run by its sheets has then not looked at the test."""
    chosen = one_line_each(corpus, trial_lines(corpus, set(corpus.writers.tolist())), _SHEET_LINES)
    compiled_once = cache(imitator_of)
    return (lambda generator: comparison_sheet(compiled_once(generator), corpus, chosen)) if chosen else None

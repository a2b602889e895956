"""Trained glyph generators: those whose weights are in the package, and those of runs."""

from typing import Any

from fontgan_tf.files import PathLike
from fontgan_tf.glyphs.classes import generator_classes
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.network import SHIPPED_WEIGHTS
from fontgan_tf.storage.weights import load_model
from fontgan_tf.training.run_folder import generator_of


def load_glyph_generator(run: PathLike | None = None) -> tuple[GlyphGenerator, dict[str, Any]]:
    """The generator of a run folder or weights file, or a copy of the shipped one, with notes on its training.

    If it is of a class of your own, define or import that class first.

    >>> load_glyph_generator()[1]["preset"]
    'fewshot'
    """
    return load_model(SHIPPED_WEIGHTS if run is None else generator_of(run), *generator_classes())

"""The warm cases of the SavedModels."""

from functools import cache, partial
from typing import Any

import numpy as np
import tensorflow as tf

from benchmark.inputs import hanzi, lines, made
from benchmark.probe import timed
from benchmark.running import Result
from fontgan_tf import Hand, read_samples
from fontgan_tf.fonts.face import kai

_LINE = 10


@cache
def _model(product: str) -> Any:
    return tf.saved_model.load(str(made(f"{product}-model")))


def _transferred(count: int, references: int) -> Result:
    pictures = kai().render(hanzi(count))[1], read_samples(made(f"samples-{references}")).images
    return timed(partial(_model("font").transfer, *(np.float32(x[..., None] / 255) for x in pictures)), count)


def _written(count: int) -> Result:
    return timed(partial(_model("handwriting").write, lines(count, _LINE), Hand.built_in().references[0]), count)


served_glyph, served_glyphs = partial(_transferred, 1, 1), partial(_transferred, 32, 8)
served_word, served_words = partial(_written, 1), partial(_written, 250)

"""Drawing with a Keras generator itself, in float32, as experiments and a run's sample sheets do.

Pictures are uint8 (N, 128, 128), ink 255 on paper 0.
"""

from functools import lru_cache

import numpy as np

from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.network import as_images
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.runtime.inference import in_batches
from fontgan_tf.runtime.runner import Runner

_BATCH = 16  # Each batch of `transfer` encodes the references again.


def transfer(generator: GlyphGenerator, content: np.ndarray, references: np.ndarray) -> np.ndarray:
    """The content glyphs in the style of the references."""
    return _draw(generator, "transfer", content, as_images(references))


def sample(generator: GlyphGenerator, content: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """The content glyphs in the style of a vector."""
    return _draw(generator, "sample", content, vector)


def _draw(generator: GlyphGenerator, method: str, content: np.ndarray, style: np.ndarray) -> np.ndarray:
    run = _runner(generator)
    return in_batches(lambda batch: to_uint8(run(method, as_images(batch), style)[..., 0]), content, _BATCH)


@lru_cache(maxsize=1)
def _runner(generator: GlyphGenerator) -> Runner:
    return Runner(lambda: generator)

"""Unpaired batches: Kai glyphs, and glyphs of unrelated characters from the other faces pooled."""

import numpy as np

from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.errors import FontganError
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.training.noise_bank import noise_offsets, noise_table


class PaperBatches:
    """Each face is drawn equally often, however many glyphs it has."""

    def __init__(self, corpus: GlyphCorpus, config: PaperConfig) -> None:
        self._config = config
        self._kai, *self._styles = (rows[rows >= 0] for rows in corpus.rows)
        self._styles = [rows for rows in self._styles if len(rows)]
        if not self._styles:
            raise FontganError("the training data has no face but Kai")
        self.tables = {"pixels": corpus.pixels, **noise_table()}

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        count = self._config.batch
        faces = rng.integers(len(self._styles), size=count)
        return {
            "kai": rng.choice(self._kai, count),
            "styled": np.array([rng.choice(self._styles[face]) for face in faces]),
            # For the two inputs, then the two translations.
            "style_noise": rng.standard_normal((count, 4, self._config.style_size), np.float32),
            "prior": rng.standard_normal((count, self._config.style_size), np.float32),
            **noise_offsets(rng, count),
        }

"""Batches with no pairs: glyphs, each with some others of its face."""

import numpy as np

from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.glyphs.unpaired.disguise import draw_disguises
from fontgan_tf.glyphs.unpaired.proportions import flows_to_kai


class SameFaceBatches:
    """They know which face a glyph is from, and never which character it is."""

    def __init__(self, corpus: GlyphCorpus, config: UnpairedConfig) -> None:
        self.config, faces = config, [rows[rows >= 0] for rows in corpus.rows]
        self._rows, self._counts = np.concatenate(faces), np.array([len(rows) for rows in faces])
        self._starts = np.cumsum(self._counts) - self._counts
        self.tables = {"pixels": corpus.pixels, "to_kai": flows_to_kai(corpus.pixels, faces, config.size)}

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        count = self.config.batch
        faces = rng.integers(len(self._counts), size=count, dtype=np.int32)
        glyphs = self._of(faces, rng.random((count, 1 + self.config.references)))
        return {
            "faces": faces,
            "styled": glyphs[:, 0],
            "references": glyphs[:, 1:],
            "kai": self._of(np.zeros_like(faces), rng.random((count, 1))),
            "cycled": rng.random((count, 1, 1, 1), np.float32),
            "style_noise": rng.standard_normal((count, self.config.style_size), np.float32),
            **draw_disguises(rng, self.config),
        }

    def _of(self, faces: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Each face's glyphs at a row of `places`, which run from 0 to 1."""
        return self._rows[self._starts[faces, None] + (places * self._counts[faces, None]).astype(int)]

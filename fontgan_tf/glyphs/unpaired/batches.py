"""Batches with no pairs: glyphs, each with some others of its face."""

import numpy as np

from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.glyphs.unpaired.build import flows_to_kai
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.glyphs.unpaired.disguise import draw_disguises


class SameFaceBatches:
    """They know which face a glyph is from, and never which character it is."""

    def __init__(self, corpus: GlyphCorpus, config: UnpairedConfig) -> None:
        self._config, self._faces = config, [rows[rows >= 0] for rows in corpus.rows]
        self.tables = {
            "pixels": corpus.pixels,
            "to_kai": flows_to_kai(corpus.pixels, self._faces, config.size) * np.float32(config.build),
        }

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        count = self._config.batch
        faces = rng.integers(len(self._faces), size=count, dtype=np.int32)
        glyphs = np.array([rng.choice(self._faces[face], 1 + self._config.references) for face in faces])
        return {
            "faces": faces,
            "styled": glyphs[:, 0],
            "references": glyphs[:, 1:],
            "style_noise": rng.standard_normal((count, self._config.style_size), np.float32),
            **draw_disguises(rng, self._config),
        }

"""Unpaired batches: Kai glyphs, and glyphs of unrelated characters from the other faces pooled."""

import numpy as np

from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.errors import FontganError
from fontgan_tf.glyphs.paper.config import PaperConfig

_NOISE_ROWS = 2**14


class PaperBatches:
    """Each face is drawn equally often, however many glyphs it has.

    Noise for the content codes would be most of a batch's bytes. So each cell of a code names a row of a table of
    N(0, 1) noise that stays on the device.
    """

    def __init__(self, corpus: GlyphCorpus, config: PaperConfig) -> None:
        self._config = config
        self._kai, *self._styles = (rows[rows >= 0] for rows in corpus.rows)
        self._styles = [rows for rows in self._styles if len(rows)]
        if not self._styles:
            raise FontganError("the training data has no face but Kai")
        noise = np.random.default_rng(0).standard_normal((_NOISE_ROWS, 4 * config.width), np.float32)
        self.tables = {"pixels": corpus.pixels, "noise_table": noise}

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        count, cells = self._config.batch, self._config.size // 4
        faces = rng.integers(len(self._styles), size=count)
        return {
            "kai": rng.choice(self._kai, count),
            "styled": np.array([rng.choice(self._styles[face]) for face in faces]),
            # For the two inputs, then the two translations.
            "code_noise": rng.integers(_NOISE_ROWS, size=(count, 4, cells, cells), dtype=np.int32),
            "style_noise": rng.standard_normal((count, 4, self._config.style_size), np.float32),
            "prior": rng.standard_normal((count, self._config.style_size), np.float32),
        }

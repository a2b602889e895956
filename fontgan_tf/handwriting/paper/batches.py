"""Batches for the paper's model: for each writer, reference words, a real word, and another word to write."""

from collections.abc import Mapping

import numpy as np

from fontgan_tf.datasets.words.word_corpus import STRETCHED_CHARACTER_WIDTH, WordCorpus, groups
from fontgan_tf.errors import FontganError
from fontgan_tf.handwriting.alphabet import PRINTABLE_ASCII, Alphabet
from fontgan_tf.handwriting.paper.presets import PaperWordConfig
from fontgan_tf.handwriting.word_trial import lettered
from fontgan_tf.training.noise_bank import noise_offsets, noise_table


class PaperWordBatches:
    """Draws writers evenly, since one of IAM's has 40 times the median's words.

    Attributes:
        corpus: The words that are trained on.
    """

    def __init__(self, corpus: WordCorpus, config: PaperWordConfig) -> None:
        self.config = config
        self.corpus = corpus.select((corpus.splits == "train") & lettered(corpus, config.longest))
        self._words = list(groups(self.corpus.writers).values())
        self.writer_count = len(self._words)
        if self.writer_count < 2:
            raise FontganError(f"training needs words by at least 2 training writers; found {self.writer_count}")
        alphabet = Alphabet(PRINTABLE_ASCII)
        self._ids = alphabet.encode(self.corpus.texts.tolist(), config.longest)
        vocabulary = np.unique(self._ids, axis=0)
        lengths = np.count_nonzero(vocabulary, axis=1)
        self._texts_of_length = {length: vocabulary[lengths == length] for length in set(lengths.tolist())}
        self.tables: Mapping[str, np.ndarray] = {
            "columns": np.pad(self.corpus.columns, ((0, 1), (0, 0))),
            **noise_table(),
        }

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        config = self.config
        writers = rng.choice(self.writer_count, config.batch, replace=self.writer_count < config.batch)
        words = np.array([rng.choice(self._words[writer], 1 + config.references) for writer in writers])
        real_ids = self._ids[words[:, 0]]
        # A word to write is as long as the real one, or the discriminator would tell them apart by their lengths.
        fake_ids = [rng.choice(self._texts_of_length[length]) for length in np.count_nonzero(real_ids, axis=1)]
        across = np.arange(config.longest * STRETCHED_CHARACTER_WIDTH)
        blank = len(self.corpus.columns)
        places = np.where(across < self.corpus.widths[words, None], self.corpus.starts[words, None] + across, blank)
        batch = {"places": places, "real_ids": real_ids, "fake_ids": fake_ids, "writers": writers}
        return {name: np.asarray(values, np.int32) for name, values in batch.items()} | noise_offsets(rng, config.batch)

"""The word bundle: a corpus of either frame in one file. Reading one needs only NumPy."""

import zipfile
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

import numpy as np

from fontgan_tf.datasets.words.word_corpus import HEIGHTS, WordCorpus, groups
from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike, atomic_file
from fontgan_tf.storage.archive import Format

FORMAT = Format("word bundle", 1, zipfile.ZIP_DEFLATED)
BUILT_IN_WORDS = ASSETS / "data" / "font-words.bundle"
"""Words drawn with open fonts that the shipped model never saw, for runs without IAM."""

# The frame `paper` keeps the grain of the background, which 16 levels would turn into specks.
_GREY_STEPS = {"paper": 5, "lines": 17}
_RULE = "each writer's pages in a seeded random order, each from its first word, up to words_per_writer"
_HEADROOM = 0.97


def write_bundle(
    path: PathLike, corpus: WordCorpus, origin: Mapping[str, Any], max_mb: float = np.inf, seed: int = 0
) -> int:
    """Stores as many words of each writer as fit in `max_mb`, and returns how many that is in all."""
    ranks, step = _ranks(corpus, seed), _GREY_STEPS[corpus.frame]
    rounded = (np.rint(np.arange(256) / step) * step).astype(np.uint8)
    columns_up_to_rank = np.cumsum(np.bincount(ranks, corpus.widths)).tolist()
    limit = len(columns_up_to_rank)
    with atomic_file(path) as partial:
        while limit:
            kept = corpus.select(ranks < limit)
            sampling = {"rule": _RULE, "seed": seed, "words_per_writer": limit}
            FORMAT.write(partial, {**origin, "sampling": sampling}, kept.arrays() | {"columns": rounded[kept.columns]})
            megabytes = partial.stat().st_size / 1e6
            if megabytes <= max_mb:
                return len(kept)
            limit = bisect_right(columns_up_to_rank, len(kept.columns) * max_mb / megabytes * _HEADROOM)
        raise FontganError(f"{path}: {max_mb:g} MB cannot hold even one word by each writer")


def read_bundle(path: PathLike) -> tuple[WordCorpus, dict[str, Any]]:
    """The words, and the record of where they came from."""
    header, arrays = FORMAT.read(path)
    kinds = {"widths": "i", "gaps": "i", "texts": "U", "writers": "U", "pages": "U", "splits": "U"}
    if arrays.keys() == {"columns", *kinds}:
        corpus = WordCorpus(**arrays)
        if (
            all(arrays[name].dtype.kind == kind for name, kind in kinds.items())
            and {arrays[name].shape for name in kinds} == {(corpus.widths.size,)}
            and corpus.columns.dtype == np.uint8
            and corpus.columns.shape in [(corpus.widths.sum(), height) for height in HEIGHTS.values()]
            and len(corpus)
            and corpus.widths.min() > 0
            and all(corpus.texts)
        ):
            return corpus, {key: value for key, value in header.items() if key not in ("format", "version")}
    raise FontganError(f"{path}: a damaged {FORMAT.name}: its tables disagree")


def _ranks(corpus: WordCorpus, seed: int) -> np.ndarray:
    """Each word's place in its writer's queue. Pages stay whole, since references are taken from one page."""
    pages = np.unique(corpus.pages, return_inverse=True)[1]
    order = np.random.default_rng(seed).permutation(pages.max() + 1)[pages]
    ranks = np.empty(len(corpus), np.int64)
    for words in groups(corpus.writers).values():
        ranks[words[np.argsort(order[words], kind="stable")]] = np.arange(len(words))
    return ranks

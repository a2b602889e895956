"""Which real words a model is shown and which it is asked to write, by a seeded rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from fontgan_tf.datasets.words.word_corpus import NO_GAP, WordCorpus, groups
from fontgan_tf.handwriting.alphabet import PRINTABLE_ASCII
from fontgan_tf.ink.line_frame import DEFAULT_GAP, GAP_RANGE

REFERENCE_WORDS = 15
LINE_WORDS = 5
LONGEST_WORD = 24


@dataclass(frozen=True, eq=False)
class TrialLine:
    """Consecutive real `words` of a page, and its `references`, which never include them. Both index a corpus."""

    words: np.ndarray
    references: np.ndarray


def lettered(corpus: WordCorpus, longest: int = LONGEST_WORD) -> np.ndarray:
    """Whether each word is short ASCII with a letter or digit. Punctuation alone, once stretched, is only a blot."""
    has_letter = np.array([any(map(str.isalnum, text)) for text in corpus.texts.tolist()], bool)
    return has_letter & corpus.spelt_with(PRINTABLE_ASCII, longest)


def trial_lines(corpus: WordCorpus, writers: Collection[str], seed: int = 0) -> list[TrialLine]:
    """All the lines of these writers, shuffled. A page's first 15 words, or the first half, are its references."""
    chosen = np.flatnonzero(lettered(corpus) & np.isin(corpus.writers, list(writers)))
    lines = []
    for page in groups(corpus.pages[chosen]).values():
        references, rest = np.split(chosen[page], [min(REFERENCE_WORDS, len(page) // 2)])
        starts = range(0, len(rest) - LINE_WORDS + 1, LINE_WORDS)
        lines += [TrialLine(rest[start : start + LINE_WORDS], references) for start in starts]
    return [lines[index] for index in np.random.default_rng(seed).permutation(len(lines))]


def one_line_each(corpus: WordCorpus, lines: Sequence[TrialLine], writers: int) -> list[TrialLine]:
    """A line by each of the first few writers."""
    return list({corpus.writers[line.words[0]]: line for line in lines}.values())[:writers]


def one_page_each(corpus: WordCorpus, lines: Sequence[TrialLine], words: int) -> list[TrialLine]:
    """For each writer, some lines of one page joined into one: an equal share of `words`, and at least a line."""
    by_writer: dict[str, list[TrialLine]] = {}
    for line in lines:
        own = by_writer.setdefault(corpus.writers[line.words[0]], [])
        if not own or corpus.pages[own[0].words[0]] == corpus.pages[line.words[0]]:
            own.append(line)
    count = max(words // (LINE_WORDS * len(by_writer)), 1) if by_writer else 0
    return [TrialLine(np.hstack([line.words for line in own[:count]]), own[0].references) for own in by_writer.values()]


def join_words(words: Sequence[np.ndarray], gaps: Sequence[int] | np.ndarray | None = None) -> np.ndarray:
    """Words as one line with a margin at each end. `gaps` has the gap before each word."""
    own = np.full(len(words), NO_GAP) if gaps is None else np.asarray(gaps)
    before = np.where(own == NO_GAP, DEFAULT_GAP, np.clip(own, *GAP_RANGE))
    before[0] = DEFAULT_GAP
    line = np.hstack([np.pad(word, ((0, 0), (gap, 0))) for word, gap in zip(words, before, strict=True)])
    return np.pad(line, ((0, 0), (0, DEFAULT_GAP)))


def real_line(corpus: WordCorpus, words: np.ndarray) -> np.ndarray:
    return join_words([corpus.ink(word) for word in words], corpus.gaps[words])

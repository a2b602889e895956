"""Batches for the preset `fewshot`: strips packed with one page's words, as places in the corpus's columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

import numpy as np

from fontgan_tf.datasets.words.word_corpus import NO_GAP, WordCorpus, groups
from fontgan_tf.datasets.words.word_invention import WordInventor
from fontgan_tf.errors import FontganError
from fontgan_tf.handwriting.alphabet import PAD, Alphabet
from fontgan_tf.handwriting.fewshot.augmentation import draw_restyling
from fontgan_tf.handwriting.fewshot.presets import LineConfig
from fontgan_tf.ink.contours import spread
from fontgan_tf.ink.line_frame import DEFAULT_GAP, GAP_RANGE, MAX_WORD_WIDTH
from fontgan_tf.training.noise_bank import noise_offsets, noise_table

CANVAS = 320
"""The width that strips are packed in. Augmentation stretches or squeezes them into the model's 256."""

_RIGHT_EDGE = 246
_LEFT_EDGES = (5, 10)
_CANDIDATES = 16  # words offered to each strip
_PATIENCE = 3  # A strip is full once this many words have not fitted.
_PAGE_WORDS = 18  # With fewer, a strip to redraw would mostly repeat its references.
_FREE_WORDS = 40_000
_INVENTED_SHARE, _VOCABULARY_SHARE = 0.35, 0.2  # of free text; the rest is words at their frequency in prose


@dataclass(frozen=True)
class Packing:
    """Which of the words offered to each strip were taken, and the pixel and character at which each starts."""

    taken: np.ndarray
    lefts: np.ndarray
    firsts: np.ndarray


def pack(
    widths: np.ndarray, lengths: np.ndarray, gaps: np.ndarray, left: np.ndarray, right: np.ndarray, longest: int
) -> Packing:
    """Fills all strips at once from left to right, with the (strips, candidates) words that fit."""
    packing = Packing(np.zeros(widths.shape, bool), np.zeros_like(widths), np.zeros_like(widths))
    x, count, misses = left, np.zeros_like(left), np.zeros_like(left)
    for offer in range(widths.shape[1]):
        started = count > 0
        packing.lefts[:, offer], packing.firsts[:, offer] = x + gaps[:, offer] * started, count + started
        end, total = packing.lefts[:, offer] + widths[:, offer], packing.firsts[:, offer] + lengths[:, offer]
        fits = packing.taken[:, offer] = (end <= right) & (total <= longest) & ((misses < _PATIENCE) | ~started)
        x, count, misses = np.where(fits, end, x), np.where(fits, total, count), misses + ~fits
    return packing


class LineBatches:
    """A style is a page. Pages are drawn so that neither a prolific writer nor a short page dominates.

    Attributes:
        corpus: The words that are trained on.
    """

    def __init__(self, corpus: WordCorpus, config: LineConfig, alphabet: Alphabet) -> None:
        self.config, self._space = config, alphabet.ids[" "]
        usable = corpus.spelt_with(alphabet.characters, config.longest) & (corpus.widths <= MAX_WORD_WIDTH)
        usable &= corpus.splits != "test"
        full_pages = [page for page, words in groups(corpus.pages[usable]).items() if len(words) >= _PAGE_WORDS]
        self.corpus = corpus = corpus.select(usable & np.isin(corpus.pages, full_pages))
        self._pages = list(groups(corpus.pages).values())
        firsts = np.array([words[0] for words in self._pages], int)
        names, self._writers = np.unique(corpus.writers[firsts], return_inverse=True)
        self.writer_count, self._is_font = len(names), corpus.splits[firsts] == "font"
        if self.writer_count < 2 or self._is_font.all():
            raise FontganError(f"training needs at least 2 training writers with {_PAGE_WORDS} words on a page")
        self._ids = alphabet.encode(corpus.texts.tolist(), config.longest)
        self._free_ids = alphabet.encode(self._free_words(alphabet), config.longest)
        self._gaps = [self._gaps_of(words) for words in self._pages]
        self._pitches = np.array([corpus.widths[w].sum() / np.count_nonzero(self._ids[w]) for w in self._pages])
        self._chances = self._page_chances()
        self.tables: Mapping[str, np.ndarray] = {"columns": np.pad(corpus.columns, ((0, 1), (0, 0))), **noise_table()}

    def _free_words(self, alphabet: Alphabet) -> list[str]:
        prose = self.corpus.texts[self.corpus.splits == "train"].tolist()
        rng, inventor = Random(0), WordInventor(prose, alphabet.characters)
        words = [inventor.invent(rng) for _ in range(int(_FREE_WORDS * _INVENTED_SHARE))]
        words += rng.choices(sorted(set(prose)), k=int(_FREE_WORDS * _VOCABULARY_SHARE))
        words += rng.choices(prose, k=_FREE_WORDS - len(words))
        return [word for word in words if alphabet.covers(word) and len(word) <= self.config.longest]

    def _gaps_of(self, words: np.ndarray) -> np.ndarray:
        gaps = self.corpus.gaps[words]
        return np.clip(gaps[gaps != NO_GAP], *GAP_RANGE) if (gaps != NO_GAP).any() else np.array([DEFAULT_GAP])

    def _page_chances(self) -> np.ndarray:
        sizes, pages_by_writer = np.array([len(words) for words in self._pages]), np.bincount(self._writers)
        people = np.where(self._is_font, 0, sizes**0.5 / pages_by_writer[self._writers] ** 0.6)
        fonts = self._is_font / max(self._is_font.sum(), 1)
        chances = people / people.sum() * (1 - self.config.font_share) + fonts * self.config.font_share
        return chances / chances.sum()

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """For each style, strip 0 is to be redrawn and the others are its references."""
        styles, strips = self.config.batch, 1 + self.config.references
        pages = rng.choice(len(self._pages), styles, p=self._chances)
        restyling = draw_restyling(rng, self._is_font[pages])
        stretch = restyling["stretch"]
        right = np.minimum(_RIGHT_EDGE / stretch, CANVAS)

        def offer(pools: list[np.ndarray], count: int) -> np.ndarray:
            return np.concatenate([rng.choice(pools[page], (count, _CANDIDATES)) for page in pages])

        words, gaps = offer(self._pages, strips), offer(self._gaps, strips)
        left = rng.integers(*_LEFT_EDGES, styles * strips, endpoint=True)
        widths, ids = self.corpus.widths[words], self._ids[words]
        packing = pack(widths, np.count_nonzero(ids, -1), gaps, left, right.repeat(strips), self.config.longest)
        spelt, spans, span_widths = (a.reshape(styles, strips, -1) for a in self._spell(ids, widths, gaps, packing))

        free = self._free_ids[rng.integers(len(self._free_ids), size=(styles, _CANDIDATES))]
        lengths, free_gaps = np.count_nonzero(free, -1), offer(self._gaps, 1)
        free_widths = np.rint(lengths * self._pitches[pages, None]).astype(int)
        free_packing = pack(free_widths, lengths, free_gaps, left[::strips], right, self.config.longest)
        return {
            "places": self._places(words, packing).reshape(styles, strips, CANVAS),
            "ids": spelt,
            "spans": spans[:, 0],
            "span_widths": (span_widths[:, 0] * stretch[:, None]).astype(np.float32),
            "left": (left[::strips] * stretch).astype(np.float32),
            "free_ids": self._spell(free, free_widths, free_gaps, free_packing)[0],
            "writers": self._writers[pages].astype(np.int32),
            **restyling,
            **noise_offsets(rng, styles),
        }

    def _places(self, words: np.ndarray, packing: Packing) -> np.ndarray:
        """For each pixel column of each strip, its row in the table `columns`, whose last row is paper."""
        places = np.full((len(words), CANVAS), len(self.corpus.columns), np.int32)
        strip, taken = np.nonzero(packing.taken)[0], words[packing.taken]
        word, across = spread(self.corpus.widths[taken])
        places[strip[word], packing.lefts[packing.taken][word] + across] = self.corpus.starts[taken][word] + across
        return places

    def _spell(self, ids: np.ndarray, widths: np.ndarray, gaps: np.ndarray, packing: Packing) -> np.ndarray:
        """Three (strips, longest) arrays: the text, and the span that each character is in with that span's width.

        A span is a word or a space, named by the place of its first character. Only spans have a known width.
        """
        result = np.zeros((3, len(ids), self.config.longest), np.int32)
        result[0], result[1] = PAD, -1
        strip, firsts, letters = np.nonzero(packing.taken)[0], packing.firsts[packing.taken], ids[packing.taken]
        word, at = np.nonzero(letters != PAD)
        result[:, strip[word], firsts[word] + at] = letters[word, at], firsts[word], widths[packing.taken][word]
        later = firsts > 0
        spaces = firsts[later] - 1
        result[:, strip[later], spaces] = np.full_like(spaces, self._space), spaces, gaps[packing.taken][later]
        return result

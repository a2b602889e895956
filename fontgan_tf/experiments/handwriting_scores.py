"""Scores a handwriting model against real writing: on unseen writers, and in HWT's four settings."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fontgan_tf.datasets.iam_split import SHIPPED_WRITERS
from fontgan_tf.datasets.words.word_corpus import WordCorpus
from fontgan_tf.handwriting.imitators import Imitator
from fontgan_tf.handwriting.word_trial import LINE_WORDS, TrialLine, one_page_each, real_line, trial_lines
from fontgan_tf.metrics import inception, ocr
from fontgan_tf.metrics.style_following import FEWEST_WRITERS, Traits, measure_traits, style_following
from fontgan_tf.progress import Progress, silent

SIDE_SHARE = 5
"""The four settings and the whole-word variant each take one in this many of the headline's words."""

Scores = dict[str, float]
Texts = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Cohort:
    """Two sets of real lines of equal size, which share no word: those that the model redraws, and the yardstick."""

    redrawn: Sequence[TrialLine]
    yardstick: Sequence[TrialLine]

    @classmethod
    def of(cls, lines: Sequence[TrialLine], words: int) -> "Cohort | None":
        count = min(max(words // LINE_WORDS, 1), len(lines) // 2)
        return cls(lines[:count], lines[-count:]) if count else None


def divide_writers(corpus: WordCorpus, trained: Collection[str]) -> tuple[set[str], set[str]]:
    """The seen and unseen writers. Those of the shipped weights are never unseen, so all models share a test."""
    seen = set(corpus.writers[corpus.splits != "font"].tolist()) & set(trained)
    return seen, set(corpus.writers[corpus.splits == "test"].tolist()) - seen - SHIPPED_WRITERS


def vocabularies(corpus: WordCorpus, seen: Collection[str], longest: int) -> dict[str, list[str]]:
    """`IV`: words that seen writers wrote. `OOV`: words that only the others did. Both are letters alone."""
    by_seen = np.isin(corpus.writers, list(seen))

    def words(chosen: np.ndarray) -> set[str]:
        runs = (text.strip("\"'(),.:;!?") for text in set(corpus.texts[chosen].tolist()))
        return {text for text in runs if text.isascii() and text.isalpha() and len(text) <= longest}

    known = words(by_seen)
    return {"IV": sorted(known), "OOV": sorted(words(~by_seen & (corpus.splits != "font")) - known)}


class Scorer:
    """Measures style-following and character error, and with a `network` FID, KID and Inception Score."""

    def __init__(
        self, imitator: Imitator, corpus: WordCorpus, network: inception.Inception | None, progress: Progress = silent
    ) -> None:
        self._imitator, self._corpus, self._network, self._progress = imitator, corpus, network, progress
        self._real_activations: dict[tuple[TrialLine, inception.Crop], inception.Activations] = {}

    def score(self, trained: Collection[str], longest: int, words: int, seed: int) -> dict[str, Any]:
        """The content of metrics.json.

        Args:
            trained: The writers that the model was trained on.
            longest: The most characters of a word that it was trained on.
            words: The most words a side of the headline figures.
        """
        seen, unseen = divide_writers(self._corpus, trained)
        lines = {"S": trial_lines(self._corpus, seen, seed), "U": trial_lines(self._corpus, unseen, seed)}
        metrics: dict[str, Any] = {"model": {}, "real": {}}
        if cohort := Cohort.of(lines["U"], words):
            metrics |= self._headline(cohort)
        if len(pages := one_page_each(self._corpus, lines["U"], words)) >= FEWEST_WRITERS:
            metrics["style_following"] = self.style_following(pages)
        cohorts = {key: side for key, own in lines.items() if (side := Cohort.of(own, words // SIDE_SHARE))}
        if self._network and "U" in cohorts:
            metrics["whole_word"] = self._against_yardstick("Whole words", cohorts["U"], None, "whole", read=False)
        if seen:
            metrics["settings"] = self._settings(cohorts, vocabularies(self._corpus, seen, longest), seed)
        return metrics

    def style_following(self, pages: Sequence[TrialLine]) -> dict[str, Any]:
        """How the model's words go with their references, given a page of each writer, and how the real words do."""
        corpus, texts = self._corpus, self._texts(pages)

        def traits(words: np.ndarray) -> Traits:
            return measure_traits([corpus.ink(word) for word in words], corpus.texts[words].tolist())

        written = self._each("Style: writing words", self._imitator.words, pages, texts)
        references = [traits(page.references) for page in pages]
        return {
            "model": _rounded(style_following(list(map(measure_traits, written, texts)), references)),
            "real": _rounded(style_following([traits(page.words) for page in pages], references)),
            "words": sum(map(len, texts)),
            "writers": len(pages),
        }

    def _headline(self, cohort: Cohort) -> dict[str, Any]:
        texts = self._texts(cohort.redrawn)
        if not self._network:
            return self._against_yardstick("Unseen writers", cohort, texts)
        fake = self._fake_activations("Unseen writers", cohort.redrawn, texts, "square")
        same_words = {"model": _rounded(inception.scores(fake, self._real(cohort.redrawn, "square")))}
        return self._against_yardstick("Unseen writers", cohort, texts, fake=fake) | {"same_words": same_words}

    def _settings(self, cohorts: dict[str, Cohort], vocabulary: dict[str, list[str]], seed: int) -> dict[str, Any]:
        settings = {}
        for kind, known in vocabulary.items():
            for writers, cohort in cohorts.items() if known else ():
                order = np.random.default_rng(seed).permutation(known)
                texts = np.resize(order, (len(cohort.redrawn), LINE_WORDS)).tolist()
                name = f"{kind}-{writers}"
                settings[name] = self._against_yardstick(name, cohort, texts) | {"vocabulary": len(known)}
        return settings

    def _against_yardstick(
        self,
        stage: str,
        cohort: Cohort,
        texts: Texts | None,
        crop: inception.Crop = "square",
        read: bool = True,
        fake: inception.Activations | None = None,
    ) -> dict[str, Any]:
        """The scores of the model writing `texts` in the redrawn lines' hands, and those of the lines themselves."""
        corpus, lines = self._corpus, cohort.redrawn
        texts = texts or self._texts(lines)
        model: Scores = {}
        real: Scores = {}
        protocol = {}
        if self._network:
            fake = fake or self._fake_activations(stage, lines, texts, crop)
            yardstick = self._real(cohort.yardstick, crop)
            model, real = (inception.scores(own, yardstick) for own in (fake, self._real(lines, crop)))
            protocol["inception"] = self._network.protocol(crop, len(fake), len(yardstick))
        if read:
            written = self._each(f"{stage}: writing lines", self._imitator.line, lines, texts)
            model["cer"] = _error(written, texts)
            real["cer"] = _error([real_line(corpus, line.words) for line in lines], self._texts(lines))
            protocol["cer"] = f"{len(lines):,} lines of {LINE_WORDS} words, read by RapidOCR's {ocr.recogniser_name()}"
        size = {"words": len(lines) * LINE_WORDS, "writers": len({corpus.writers[line.words[0]] for line in lines})}
        return {"model": _rounded(model), "real": _rounded(real), **size, "protocol": protocol}

    def _texts(self, lines: Sequence[TrialLine]) -> Texts:
        return [self._corpus.texts[line.words].tolist() for line in lines]

    def _each(self, stage: str, write: Callable[..., Any], lines: Sequence[TrialLine], texts: Texts) -> list:
        results = []
        for line, own in zip(lines, texts, strict=True):
            results.append(write(own, self._corpus, line.references))
            self._progress(stage, len(results), len(lines))
        return results

    def _fake_activations(
        self, stage: str, lines: Sequence[TrialLine], texts: Texts, crop: inception.Crop
    ) -> inception.Activations:
        written = self._each(f"{stage}: writing words", self._imitator.words, lines, texts)
        return self._activations(f"{stage}: InceptionV3", [word for line in written for word in line], crop)

    def _real(self, lines: Sequence[TrialLine], crop: inception.Crop) -> inception.Activations:
        """Each real line goes through the network once, however many figures it is in."""
        known = self._real_activations
        if new := [line for line in lines if (line, crop) not in known]:
            words = [self._corpus.ink(word) for line in new for word in line.words]
            found = self._activations("Real words: InceptionV3", words, crop)
            known |= {(line, crop): found[n * LINE_WORDS : (n + 1) * LINE_WORDS] for n, line in enumerate(new)}
        parts = [known[line, crop] for line in lines]
        return inception.Activations(np.vstack([p.features for p in parts]), np.vstack([p.logits for p in parts]))

    def _activations(self, stage: str, words: list[np.ndarray], crop: inception.Crop) -> inception.Activations:
        assert self._network
        return self._network.activations(words, crop, lambda _, done, total: self._progress(stage, done, total))


def _error(lines: Sequence[np.ndarray], texts: Texts) -> float:
    return ocr.character_error_rate(ocr.read_lines(lines), [" ".join(words) for words in texts])


def _rounded(scores: Scores) -> Scores:
    return {key: round(value, 5) for key, value in scores.items()}

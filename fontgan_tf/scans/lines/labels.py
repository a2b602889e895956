"""What each Latin word says: by a transcription that the ink bears out, or else by the recogniser if it is sure."""

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.scans.lines.passage import PASSAGE
from fontgan_tf.scans.recogniser import BLANK, Recognition, recognise

MAX_READ_WORDS = 600
"""Only the first so many words of a sample are read."""
MAX_TEXT_LENGTH = 50_000

_CHARACTERS = "".join(map(chr, range(32, 127)))
# Words are read in lines, which the recogniser knows better than single words, and without the frame's outer rows.
_LINE_WORDS, _SIDE_ROOM, _ROWS = 9, 12, slice(7, 59)
_SURE, _PLAUSIBLE = 0.95, 0.65
# A plain word in one case, or a number. It starts with no capital that differs from its small letter only in size.
_PLAIN = re.compile(r"(?:[ABD-HLNQRTY]?[a-z][a-z'-]*[a-z]|(?=.*[ABD-HLNQRT])[A-Z]{3,}|[0-9]{2,})[.,;:!?]?")
_WORD = re.compile(r"[^\W_]{2}")
_HANZI_AND_BEYOND = 0x2E80

# In nats: how much less likely than the recogniser's own reading a word of the transcription may be. Nine in ten of
# IAM's true words are within the first, and fewer than one in ten with a wrong letter. The second is for words that
# the recogniser is unsure of, which have the writer's most unusual letters. One other word in a hundred is within it.
_FURTHEST, _FURTHEST_IF_UNSURE = 7.0, 12.0
# A word's evidence is its number of letters, less as it is further. It and its neighbours must have so much together.
_MOST_EVIDENCE, _ENOUGH_EVIDENCE = 6, 12
_NEIGHBOURS, _SLIPS = 4, 2  # words each way, and how many may be missed or added among them
_SUPPORT_WEIGHT = 0.1
_RUN = 4  # A text is ignored unless somewhere so many words in a row follow it exactly.


@dataclass(frozen=True, eq=False)
class WordReading:
    """What the recogniser makes of one word.

    Attributes:
        confidences: The probability of each character of `text` but its spaces.
        costs: (frames, 95): by how many nats each printable ASCII character is less likely than the likeliest class.
            The first, which is the space's, is that of no character.
    """

    text: str
    confidences: np.ndarray
    costs: np.ndarray

    @property
    def is_sure(self) -> bool:
        return bool(_PLAIN.fullmatch(self.text)) and self.confidences.min() > _SURE

    @property
    def is_word(self) -> bool:
        """Whether it has letters in a row, unlike a single letter, a stretch of the alphabet, a drawing or hanzi."""
        if not _WORD.search(self.text) or ord(max(self.text)) >= _HANZI_AND_BEYOND:
            return False
        in_order = self.text.lower().replace(" ", "") in string.ascii_lowercase
        return not in_order and self.confidences.mean() > _PLAUSIBLE


def read_words(words: Sequence[np.ndarray]) -> Iterator[WordReading]:
    """The reading of each (64, W) uint8 word. They should be in the order in which they were written."""
    for first in range(0, len(words), _LINE_WORDS):
        spaced = [np.pad(word[_ROWS], ((0, 0), (_SIDE_ROOM,) * 2)) for word in words[first : first + _LINE_WORDS]]
        line = next(recognise([np.hstack(spaced)]))
        ends = np.cumsum([word.shape[1] for word in spaced]) / line.width * len(line.probabilities)
        for frames, word in zip(np.split(line.probabilities, np.rint(ends[:-1]).astype(int)), spaced, strict=True):
            found = Recognition(frames, word.shape[1])
            known = found.of(_CHARACTERS)
            known[:, 0] += frames[:, BLANK]
            costs = np.log(frames.max(axis=1, keepdims=True) / np.maximum(known, 1e-12)).clip(0)
            inked = np.array([character != " " for character in found.text], bool)
            yield WordReading(unicodedata.normalize("NFKC", found.text).strip(), found.confidences[inked], costs)


def label_words(readings: Sequence[WordReading], text: str = "") -> list[str | None]:
    """The label of each word, in ASCII, or None. A copy of `PASSAGE` needs no `text`.

    A word of the text is taken only if the ink could be read so, and the words around it follow the text too. So
    slips, missed words and pages out of order cost only the words concerned, and a wrong text labels nothing.

    Args:
        readings: From `read_words`.
        text: What the words are said to be.

    >>> from fontgan_tf import Hand
    >>> readings = list(read_words(Hand.built_in().words[:4]))
    >>> label_words(readings, "something else altogether") == label_words(readings)
    True
    """
    check_text(text)
    typed = text.split() + PASSAGE.split()
    # The picture of a word may have lost its punctuation, or hold the next word too.
    forms = [
        (word, word.strip(string.punctuation), f"{word} {following}".strip())
        for word, following in zip(typed, [*typed[1:], ""], strict=True)
    ]
    candidates, which = np.unique(forms, return_inverse=True)
    codes = _codes(candidates.tolist())
    evidence, chosen = np.zeros((2, len(readings), len(typed)), np.float32)
    for row, reading in enumerate(readings):
        own = _evidence(reading, codes)[which.reshape(-1, 3)]
        evidence[row], chosen[row] = own.max(axis=1), own.argmax(axis=1)
    for of_one_text in np.hsplit(evidence, [len(text.split())]):
        of_one_text *= _has_run(of_one_text)
    support = _support(evidence)
    scores = (evidence + _SUPPORT_WEIGHT * support) * (evidence > 0) * (evidence + support >= _ENOUGH_EVIDENCE)
    return [
        forms[place][int(chosen[row, place])] if scores[row, place] else reading.text if reading.is_sure else None
        for row, (reading, place) in enumerate(zip(readings, scores.argmax(axis=1), strict=True))
    ]


def check_text(text: str) -> None:
    """Refuses a transcription that is over the limit."""
    if len(text) > MAX_TEXT_LENGTH:
        raise FontganError("the sample's text is over the limit of {limit:,} characters", limit=MAX_TEXT_LENGTH)


def _codes(candidates: Sequence[str]) -> np.ndarray:
    """(candidates, longest): their columns in a reading's costs, then 0. One that is not short ASCII is all 0."""
    codes = np.zeros((len(candidates), 40), int)
    for row, candidate in zip(codes, candidates, strict=True):
        own = [_CHARACTERS.find(character) for character in candidate.replace(" ", "")]
        if len(own) <= len(row) and -1 not in own:
            row[: len(own)] = own
    return codes


def _evidence(reading: WordReading, codes: np.ndarray) -> np.ndarray:
    """How far the ink bears out each candidate, by the cheapest way to spell it over the frames, as in CTC."""
    furthest = _FURTHEST if reading.confidences.min(initial=1) > _SURE else _FURTHEST_IF_UNSURE
    lengths, evidence = np.count_nonzero(codes, axis=1), np.zeros(len(codes))
    cheapest = np.append(0, reading.costs[:, 1:].min(axis=0, initial=np.inf))
    possible = np.flatnonzero((cheapest[codes].max(axis=1) < furthest) & (lengths > 0))
    lengths = lengths[possible]
    # A gap comes before each letter and after the last. It may be passed over, even between two of one letter, since
    # the recogniser often reads a double letter once.
    states = np.zeros((len(possible), 2 * lengths.max(initial=0) + 1), int)
    states[:, 1::2] = codes[possible, : lengths.max(initial=0)]
    totals = np.full((len(possible), states.shape[1] + 2), np.inf)
    totals[:, 2] = 0
    for frame in reading.costs:
        passing = np.where(states > 0, totals[:, :-2], np.inf)
        totals[:, 2:] = np.minimum(np.minimum(totals[:, 2:], totals[:, 1:-1]), passing) + frame[states]
    costs = np.take_along_axis(totals, 2 * lengths[:, None] + [1, 2], axis=1).min(axis=1)
    evidence[possible] = (1 - costs / furthest).clip(0) * lengths.clip(max=_MOST_EVIDENCE)
    return evidence


def _has_run(evidence: np.ndarray) -> bool:
    matched = evidence > 0
    for _ in range(_RUN - 1):
        matched = matched[:-1, :-1] & matched[1:, 1:]
    return bool(matched.any())


def _support(evidence: np.ndarray) -> np.ndarray:
    """For each written word and each typed one, the evidence that the neighbours of one are those of the other."""
    rows, columns = evidence.shape
    support = np.zeros_like(evidence)
    for step in range(1, _NEIGHBOURS + 1):
        nearest = max(1, step - _SLIPS)
        for way in (1, -1):
            padded = np.pad(evidence[::way, ::way], ((0, step), (0, nearest)))
            ahead = cv2.dilate(padded, np.ones((1, step + _SLIPS - nearest + 1), np.uint8), anchor=(0, 0))
            support[::way, ::way] += ahead[step : step + rows, nearest : nearest + columns]
    return support

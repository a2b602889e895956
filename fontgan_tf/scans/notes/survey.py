"""A first look at a page: where its lines are, which script they are in, and which way is up."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontgan_tf.fonts.face import HANZI
from fontgan_tf.scans.characters.resemblance import resemblance
from fontgan_tf.scans.cleaning.paper import Paper
from fontgan_tf.scans.cleaning.straighten import straightening, warp
from fontgan_tf.scans.notes.lines import UNIT, Line, find_cores, find_lines, usual_size
from fontgan_tf.scans.recogniser import Recognition, recognise

READ_ROWS = slice(round(0.35 * UNIT), round(1.65 * UNIT))
"""The part of a strip that the recogniser is shown."""

_SURVEYED_LINES, _SURVEYED_LENGTH = 16, 10 * UNIT
_ENOUGH_HANZI = 20
_SURE = 0.8
_LEGIBLE = 0.4  # With a smaller share read surely, the rest are guesses at a script that it does not know.
# A hanzi says as much as several letters, and a Chinese page often has printed Latin on it.
_LETTERS_TO_A_HANZI, _FEWEST_LETTERS = 6, 3
_SHAPES = "一二十口丨"  # Ruling and boxes read as these.
_LARGEST_CHARACTER = UNIT
# In standard deviations of resemblance, summed over the characters: what it takes to turn a page.
_TO_TURN = 2.0


@dataclass(frozen=True)
class Survey:
    """A page seen from straight above, and upright if it has hanzi to tell by.

    Attributes:
        darkness: (H, W, 4) uint8: in grey, red, green and blue.
        hanzi, letters: how many of each were read surely in a few of its longest lines.
        turns: the quarter turns anticlockwise that it was given.
    """

    darkness: np.ndarray
    lines: list[Line]
    hanzi: int
    letters: int
    turns: int = 0

    @property
    def is_latin(self) -> bool:
        return self.letters >= max(_LETTERS_TO_A_HANZI * self.hanzi, _FEWEST_LETTERS)


def survey(paper: Paper, darkness: np.ndarray) -> Survey:
    """Looks over a page, of which `darkness` is the grey."""
    page, inside = cv2.merge([darkness, *(paper.colours or [darkness] * 3)]), paper.mask()
    if view := straightening(darkness * inside, paper.outline):
        page, inside = warp(page, *view), warp(inside.astype(np.uint8), *view) > 0
    cores = find_cores(page[..., 0].copy(), inside)
    lines = find_lines(cores, page.shape)
    if not lines:
        return Survey(page, [], 0, 0)
    if (zoom := _LARGEST_CHARACTER / usual_size(lines)) < 0.9:
        page = cv2.resize(page, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        lines = find_lines(cores, page.shape)
    turns, hanzi, letters = _read_some(page[..., 0].copy(), lines)
    if turns:
        page = np.ascontiguousarray(np.rot90(page, turns))
        lines = find_lines(np.rot90(cores, turns), page.shape)
    return Survey(page, lines, hanzi, letters, turns)


def levelled(strip: np.ndarray) -> np.ndarray:
    """A strip's darkness with the pen at full strength and the paper's grain at 0."""
    pen = max(np.quantile(strip[READ_ROWS][::2, ::2].max(axis=0), 0.8), 16)
    return cv2.LUT(strip, np.interp(np.arange(256) / pen, (0.12, 1), (0, 255)).astype(np.uint8))


def _read_some(darkness: np.ndarray, lines: list[Line]) -> tuple[int, int, int]:
    """The quarter turns anticlockwise that set the page upright, and the hanzi and the letters that were read.

    The recogniser reads characters on their side as well as upright ones, since that is how it is shown columns.
    So it says which characters they are, and their resemblance to Kai says which way up.
    """
    votes, hanzi, letters, seen = np.array([_TO_TURN, 0, 0, 0]), 0, 0, 0
    for line in sorted(lines, key=lambda line: line.start - line.end - line.size)[:_SURVEYED_LINES]:
        strip = levelled(cv2.remap(darkness, line.grid()[:, :_SURVEYED_LENGTH], None, cv2.INTER_LINEAR))
        turns, found = int(line.is_column), next(recognise([strip[READ_ROWS]]))
        if not found.text or found.confidences.mean() < 0.95:
            other = next(recognise([np.rot90(strip, 2)[READ_ROWS].copy()]))
            if _evidence(other) > _evidence(found):
                turns, found, strip = turns + 2, other, np.rot90(strip, 2)
        sure = [(c, x) for c, x, p in zip(found.text, found.centres, found.confidences, strict=True) if p > _SURE]
        letters += sum(character.isascii() and character.isalpha() for character, _ in sure)
        if sure := [
            (character, round(x)) for character, x in sure if HANZI.match(character) and character not in _SHAPES
        ]:
            crops = [strip[UNIT // 2 - 4 : -UNIT // 2 + 4, max(x - UNIT // 2, 0) : x + UNIT // 2] for _, x in sure]
            for more in range(4):
                scores = resemblance([np.rot90(crop, more) for crop in crops], [character for character, _ in sure])
                votes[(turns + more) % 4] += np.nansum(scores)
        hanzi, seen = hanzi + len(sure), seen + len(found.text)
        if hanzi >= _ENOUGH_HANZI or letters >= 3 * _ENOUGH_HANZI + _LETTERS_TO_A_HANZI * hanzi:
            break
    return int(votes.argmax()) * (hanzi > _LEGIBLE * seen), hanzi, letters


def _evidence(found: Recognition) -> float:
    return float((found.confidences - 0.5).sum())

"""What the recogniser takes one character for, as the probability of each candidate."""

from collections.abc import Iterable

import cv2
import numpy as np

from fontgan_tf.fonts.face import HANZI, kai
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.recogniser import BLANK, FRAME, HEIGHT, Recognition, alphabet, recognise

Guesses = dict[str, float]

_UNLIKELY, _SURE = 1e-5, 0.9
_FLANK = "的"
_WIDTH, _WIDEST, _TALLEST = 40, 35, 43  # of the picture, and of the ink in it
# 一 is as good a dash as a hanzi, and 口 a box, so those readings are set aside. This much doubt always stays.
_LEAST_LEFT = 0.05


def guesses_alone(inks: Iterable[np.ndarray]) -> list[Guesses]:
    """For each uint8 ink, the probability that it is each character and nothing more.

    One that is in doubt is read again between two printed hanzi, which show its size and which way is up.
    """
    pictures = [_shown(ink) for ink in inks]
    guesses = [_as_one_character(found.probabilities) for found in recognise(pictures)]
    if unsure := [index for index, each in enumerate(guesses) if best(each)[1] < _SURE]:
        flank, frames = _shown(kai().render(_FLANK)[1][0]), _WIDTH // FRAME
        again = recognise(np.hstack([flank, pictures[index], flank]) for index in unsure)
        for index, found in zip(unsure, again, strict=True):
            second = _as_one_character(found.probabilities[frames:-frames])
            guesses[index] = max(guesses[index], second, key=lambda each: best(each)[1])
    return guesses


def guesses_in_line(found: Recognition) -> list[Guesses]:
    """The candidates for each character of a line's reading, which its neighbours have a say in."""
    all_guesses = []
    for frame in found.probabilities[found.frames]:
        classes = np.flatnonzero(frame > _UNLIKELY)
        all_guesses.append(_named(classes, frame[classes] / (1 - frame[BLANK])))
    return all_guesses


def among_hanzi(guesses: Guesses) -> Guesses:
    """The guesses for ink that is known to be a hanzi."""
    hanzi = {character: chance for character, chance in guesses.items() if HANZI.match(character)}
    left = max(1 - sum(guesses.values()) + sum(hanzi.values()), _LEAST_LEFT)
    return {character: chance / left for character, chance in hanzi.items()}


def best(guesses: Guesses) -> tuple[str, float]:
    """The likeliest character and its probability, or "" and 0."""
    return max(guesses.items(), key=lambda guess: guess[1], default=("", 0.0))


def _as_one_character(frames: np.ndarray) -> Guesses:
    """Sums over every run of frames in which the one character may show, as CTC does. A space counts as nothing."""
    classes = np.flatnonzero(frames.max(axis=0) > _UNLIKELY)
    before, during, after = 1.0, np.zeros(len(classes)), np.zeros(len(classes))
    for shown, blank in zip(frames[:, classes], frames[:, BLANK] + frames[:, -1], strict=True):
        before, during, after = before * blank, (before + during) * shown, (during + after) * blank
    return _named(classes, during + after)


def _named(classes: np.ndarray, chances: np.ndarray) -> Guesses:
    names = (alphabet()[index] for index in classes)
    return {
        name: chance
        for name, chance in zip(names, chances.tolist(), strict=True)
        if name.strip() and chance > _UNLIKELY
    }


def _shown(ink: np.ndarray) -> np.ndarray:
    """The character as the recogniser is shown it: narrowed if it is wide, or 明 would often be read as 日月."""
    left, top, right, bottom = map(int, ink_box(ink) or (0, 0, 1, 1))
    scale = _TALLEST / max(right - left, bottom - top)
    width, height = (max(round(side * scale), 1) for side in (right - left, bottom - top))
    small = cv2.resize(ink[top:bottom, left:right], (min(width, _WIDEST), height), interpolation=cv2.INTER_AREA)
    room = np.subtract((HEIGHT, _WIDTH), small.shape)
    return np.pad(small, np.stack([room // 2, room - room // 2], axis=1))

"""Written letters as outlines: measured, brought to one size and pen, and stood on the baseline.

Where a letter lay in its cell or file is not used, since people stray from guides and crop their files. It is placed
as the same letter is in a plain face whose zones (descender, x-height, capital, ascender) are stretched to the hand's.
"""

import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fontgan_tf.fonts.drawing import Bitmap, traced
from fontgan_tf.fonts.latin.accents import LetterPen
from fontgan_tf.fonts.latin.composing import assembly
from fontgan_tf.fonts.latin.faces import LatinFace, plain_face
from fontgan_tf.fonts.latin.spacing import CAP_HEIGHT, SHORT_LETTERS
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.outline import Outline

MIN_WEIGHT = 48
"""A fine pen in a large cell would make a font too faint to read at the size of text."""
_ASCENDING, _DESCENDING, _MAY_DESCEND = "bdhkl", "gpqy", "fzßGJQYZ"
_SHORT, _CAPITALS = (
    "".join(each for each in letters if each not in _MAY_DESCEND) for letters in (SHORT_LETTERS, string.ascii_uppercase)
)
_STEMMED = "bdhklmnpqruBDEFHIKLNPRTU14"
_SLANTS = np.linspace(-0.4, 0.8, 31)
# Tall letters are at least this much taller than short ones, unless each picture was cropped and resized by itself.
_LEAST_CONTRAST = 1.12
# How far a size may be from the hand's usual one, as a factor: for a letter that just fills a zone, and for the rest.
_REGULAR_SLACK, _OTHER_SLACK = 1.08, 1.7
_WEIGHT_SLACK = 0.1
_ON_BASELINE, _CLEAR_DESCENT, _MAX_WIDTH = 40, 110, 1600  # in font units


@dataclass(frozen=True)
class Zones:
    """How far a hand's letters reach from the baseline, in font units. Its capitals are `CAP_HEIGHT` high."""

    descender: float
    x_height: float
    ascender: float

    @classmethod
    def of_face(cls, face: LatinFace) -> "Zones":
        return cls(face.box("p")[1, 1], -face.box("x")[0, 1], max(-face.box("h")[0, 1], CAP_HEIGHT + 1))

    def from_face(self, face: LatinFace, y: np.ndarray) -> np.ndarray:
        """Where a face's y, which points down, falls in these zones."""
        theirs, ours = (
            [-2000, -zones.ascender, -CAP_HEIGHT, -zones.x_height, 0, zones.descender, 2000]
            for zones in (Zones.of_face(face), self)
        )
        return np.interp(y, theirs, ours)


def written_letters(labels: Sequence[str], images: np.ndarray) -> tuple[list[Outline], LetterPen, Zones]:
    """The outline of each uint8 ink image, none of them blank, and the hand's pen and zones."""
    sizes = np.array([np.subtract(box[2:], box[:2]) for box in map(ink_box, images) if box], float)
    scale, zones = _measure(labels, sizes[:, 1])
    rooms = [_room(label, zones) for label in labels]
    scales = map(_scale, labels, sizes, rooms, [scale] * len(labels))
    bitmaps = list(map(Bitmap.of_picture, images, scales))
    weight = max(float(np.median([bitmap.weight for bitmap in bitmaps])), MIN_WEIGHT)
    outlines = traced([bitmap.at_weight(weight, _WEIGHT_SLACK) for bitmap in bitmaps])
    placed = [_placed(*each) if each[1] else each[1] for each in zip(labels, outlines, rooms, strict=True)]
    stemmed = [bitmap.ink for label, bitmap in zip(labels, bitmaps, strict=True) if label in _STEMMED]
    return placed, LetterPen(weight, _slant(stemmed), zones.x_height), zones


def _measure(labels: Sequence[str], heights: np.ndarray) -> tuple[float | None, Zones]:
    """The font units in a pixel, or None if the pictures have no scale in common, and the hand's zones."""

    def usual(letters: str) -> float:
        found = [height for label, height in zip(labels, heights, strict=True) if label in letters]
        return float(np.median(found)) if found else 0.0

    plain, short, ascending = Zones.of_face(plain_face()), usual(_SHORT), usual(_ASCENDING)
    capital = usual(_CAPITALS) or ascending * CAP_HEIGHT / plain.ascender or short * CAP_HEIGHT / plain.x_height
    if not capital or max(capital, ascending) < _LEAST_CONTRAST * short:
        return None, plain
    scale = CAP_HEIGHT / capital
    x_height = min(short * scale or plain.x_height, CAP_HEIGHT - 1)
    descender = max(usual(_DESCENDING) * scale - x_height, 0) if usual(_DESCENDING) else plain.descender
    return scale, Zones(descender, x_height, ascending * scale or plain.ascender)


def _room(label: str, zones: Zones) -> np.ndarray:
    """The box that the character would fill in these zones. One that the plain face lacks is sized like a letter."""
    face, made = plain_face(), assembly(label)
    if not face.has(label):
        marks = unicodedata.normalize("NFD", label)[1:]
        above = any(unicodedata.combining(mark) == unicodedata.combining("\u0301") for mark in marks)
        letter = made.parts[:1] if made else ""
        if above or not face.has(letter):
            letter = ("É" if label.isupper() else "é") if above else ("H" if label.isupper() else "x")
        label = letter
    room = face.box(label)
    room[:, 1] = zones.from_face(face, room[:, 1])
    return room


def _scale(label: str, size: np.ndarray, room: np.ndarray, common: float | None) -> float:
    """The font units in a pixel of one picture: the common scale, unless that makes it stand out."""
    wanted = room[1] - room[0]
    fitting = wanted[1] / size[1] if label.isalnum() else wanted.max() / size.max()
    slack = _REGULAR_SLACK if label in _SHORT + _ASCENDING + _CAPITALS else _OTHER_SLACK
    return min(float(np.clip(common or fitting, fitting / slack, fitting * slack)), _MAX_WIDTH / size[0])


def _placed(label: str, outline: Outline, room: np.ndarray) -> Outline:
    y = np.concatenate(outline.polygons(1))[:, 1]
    top, bottom = y.min(), y.max()
    by_top, by_bottom = room[0, 1] - top, room[1, 1] - bottom
    if label in _MAY_DESCEND and bottom + by_top > _CLEAR_DESCENT:
        down = by_top
    elif abs(room[1, 1]) < _ON_BASELINE:
        down = -bottom
    elif label in "jQ":
        down = by_bottom
    elif label.isalpha() or label in ",'\"‘’“”":
        down = by_top
    else:
        down = (by_top + by_bottom) / 2
    return outline.placed(offset=(0, round(down)))


def _slant(inks: Sequence[np.ndarray]) -> float:
    """The lean that, when taken away, gathers the ink of these letters into the fewest columns."""
    gathering = np.zeros(len(_SLANTS))
    for ink in inks:
        y, x = np.nonzero(ink[::2] > 127)
        # The jitter keeps whole-numbered slants from scoring by their rounding.
        upright = x + 2 * y * _SLANTS[:, None] + (y * 0.618 % 1)
        columns = (upright - upright.min(initial=0)).astype(np.intp)
        gathering += [np.square(np.bincount(row)).sum() for row in columns]
    return float(_SLANTS[gathering.argmax()]) if gathering.any() else 0.0

"""Characters that are made from others in the same hand: é from e, æ from a and e, ¿ from ?, and so on."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fontgan_tf.fonts.drawing import Bitmap, bounding_box, traced
from fontgan_tf.fonts.latin import accents
from fontgan_tf.fonts.latin.accents import LetterPen, dotless
from fontgan_tf.fonts.latin.mark_shapes import ABOVE, SHORT_SLASH, THROUGH
from fontgan_tf.fonts.latin.spacing import CAP_HEIGHT, Sides
from fontgan_tf.ink.outline import Outline

_RAISED_SIZE = 0.6


class Assembly(NamedTuple):
    """How a character is made: `make(pen, *outlines)`, given the outline of each of its `parts`."""

    parts: str
    make: Callable[..., Outline]
    overlaps: bool = False
    thickening: float = 0
    """In pens, for a part that was shrunk."""


def _copy(pen: LetterPen, outline: Outline) -> Outline:
    return outline


def _in_a_row(pen: LetterPen, *outlines: Outline, gap: float) -> Outline:
    """Side by side, `gap` pens apart where they come nearest."""
    sides = Sides.of(outlines).as_seen()
    places = np.cumsum([0, *(sides.right[:-1] + sides.left[1:]).max(axis=1) + gap * pen.width]).round()
    return Outline.combine([outline.placed(offset=(x, 0)) for outline, x in zip(outlines, places, strict=True)])


def _turned(pen: LetterPen, outline: Outline) -> Outline:
    return outline.placed(-1, tuple(bounding_box(outline).sum(axis=0)))


def _hung(outline: Outline, top: float) -> Outline:
    """With its top so high above the baseline."""
    return outline.placed(offset=(0, round(-top - outline.points[:, 1].min())))


def _midway(pen: LetterPen, outline: Outline) -> Outline:
    return _hung(outline, pen.x_height * 0.6 + np.ptp(outline.points[:, 1]) / 2)


def _drawn(path: list[tuple[float, float]], width: float = 1) -> Assembly:
    """A stroke whose points are in x-heights."""
    return Assembly("", lambda pen: pen.strokes([path], pen.x_height, width), overlaps=True)


def _barred(letter: str, shape: list, height: float, stem: int) -> Assembly:
    return Assembly(letter, partial(LetterPen.barred, shape=shape, height=height, stem=stem), overlaps=True)


def _accented(letter: str, marks: str) -> Assembly:
    replaces_dot = letter in "ij" and marks[0] in ABOVE
    return Assembly(
        letter,
        lambda pen, outline: pen.accented(dotless(outline) if replaces_dot else outline, marks),
        overlaps=not accents.ATTACHED.isdisjoint(marks),
    )


def _pairs(text: str) -> list[tuple[str, str]]:
    """Each word's first character, and the rest of it."""
    return [(word[0], word[1:]) for word in text.split()]


_BAR, _SLASH = ABOVE[accents.MACRON], THROUGH[SHORT_SLASH]
_ASSEMBLIES = {
    **{each: Assembly(part, _copy) for each, part in _pairs("ɑa ɡg ẞß ‐- ‑- ‘' ’' “\" ”\" ‚,")},
    **{each: Assembly(parts, partial(_in_a_row, gap=-1), overlaps=True) for each, parts in _pairs("æae ÆAE œoe ŒOE")},
    **{each: Assembly(parts, partial(_in_a_row, gap=1.3)) for each, parts in _pairs("ĳij ĲIJ „,,")},
    "…": Assembly("...", partial(_in_a_row, gap=3)),
    **{
        each: Assembly(part, lambda pen, outline: _hung(_turned(pen, outline), pen.x_height))
        for each, part in _pairs("¿? ¡!")
    },
    "ə": Assembly("e", _turned),
    "Ə": Assembly("e", lambda pen, e: _turned(pen, e).placed(CAP_HEIGHT / pen.x_height), True, -0.3),
    **{
        each: Assembly(part, lambda pen, outline: _hung(outline.placed(_RAISED_SIZE), CAP_HEIGHT), True, 0.25)
        for each, part in _pairs("ªa ºo ¹1 ²2 ³3")
    },
    "·": Assembly(".", _midway),
    **{
        each: Assembly(f"{part}.", lambda pen, stem, dot: _in_a_row(pen, stem, _midway(pen, dot), gap=1.3))
        for each, part in _pairs("ŀl ĿL")
    },
    "ı": Assembly("i", lambda pen, i: dotless(i)),
    "ł": _barred("l", _SLASH, 0.55, -1),
    "Ł": _barred("L", _SLASH, 0.45, -1),
    "đ": _barred("d", _BAR, 0.82, 1),
    "ħ": _barred("h", _BAR, 0.82, -1),
    "ŧ": _barred("t", _BAR, 0.38, -1),
    "Ŧ": _barred("T", _BAR, 0.45, -1),
    **dict.fromkeys("ĐÐ", _barred("D", _BAR, 0.5, -1)),
    "Ħ": Assembly("H", partial(LetterPen.struck, start=0.78, end=0.8), overlaps=True),
    **{each: Assembly(part, partial(LetterPen.struck, start=-0.05, end=1.05), True) for each, part in _pairs("øo ØO")},
    **{each: _accented(part, accents.HOOK) for each, part in _pairs("ŋn ŊN")},
    # Unicode calls these carons and cedillas, but they are written as commas.
    **{each: _accented(part, accents.COMMA_BESIDE) for each, part in _pairs("ďd ťt ľl ĽL")},
    **{each: _accented(part, accents.COMMA_BELOW) for each, part in _pairs("ĢG ķk ĶK ļl ĻL ņn ŅN ŗr ŖR")},
    "ģ": _accented("g", accents.COMMA_ABOVE),
    "–": _drawn([(0, -0.55), (0.95, -0.58)]),
    "—": _drawn([(0, -0.54), (1.8, -0.59)]),
    "−": _drawn([(0, -0.7), (0.85, -0.72)]),
    "•": _drawn([(0, -0.65), (0.03, -0.68)], width=2.6),
    "‹": _drawn([(0.3, -0.85), (0, -0.55), (0.3, -0.25)]),
    "›": _drawn([(0, -0.85), (0.3, -0.55), (0, -0.25)]),
}


def assembly(character: str) -> Assembly | None:
    """How to make the character, if it can be made from others.

    >>> assembly("ǘ").parts, assembly("œ").parts, assembly("x")
    ('u', 'oe', None)
    """
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if (
        character not in _ASSEMBLIES
        and marks
        and letter.isascii()
        and letter.isalpha()
        and set(marks) <= accents.ACCENTS
    ):
        return _accented(letter, "".join(marks))
    return _ASSEMBLIES.get(character)


def compose(orders: Sequence[tuple[Assembly, Sequence[Outline]]], pen: LetterPen) -> list[Outline]:
    """What each assembly makes of the outlines of its parts. These stand on the baseline, and so do the results."""
    made = [each.make(pen, *parts) for each, parts in orders]
    redrawn = {
        index: Bitmap.of_outline(made[index]).thickened(each.thickening * pen.width)
        for index, (each, _) in enumerate(orders)
        if each.overlaps
    }
    for index, outline in zip(redrawn, traced(list(redrawn.values())), strict=True):
        made[index] = outline
    return made

"""Invented writers, who draw hanzi with a pen from their stroke medians and stand in a corpus as faces do."""

from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np

from fontgan_tf.datasets.characters import common3000, gb2312
from fontgan_tf.datasets.pens.habits import invent_habits
from fontgan_tf.datasets.pens.paths import pen_path
from fontgan_tf.datasets.pens.skeletons import Skeleton
from fontgan_tf.ink.glyph_frame import SIZE, Box, Frame
from fontgan_tf.strokes.kai import has_strokes, kai_strokes
from fontgan_tf.strokes.lines import to_pairs
from fontgan_tf.strokes.pen import stamp

REPERTOIRE = 600
"""How many characters each writer adds to a corpus. More styles help a model more than more characters do."""

_COMMON_WEIGHT = 3
# A face is fitted on its 400 commonest hanzi; every fifth of those gives nearly the same medians.
_FITTING_SAMPLE = slice(0, 400, 5)
_MARGIN = 1  # pixels
_LEAST_LIFT = 2.5  # pixels between dots of ink, which are about one apart while the pen is down
_THINNEST = 0.7  # radius in pixels: a thinner line would break up when traced


class PenWriter:
    """The writer numbered `seed`. A character always comes out the same, whatever is drawn with it.

    A `careful` one, as pages have, never lets a stroke run through another that it should only touch.
    """

    notice = (
        "Drawn from the stroke medians of Make Me a Hanzi (hanzi-writer-data), which derive from fonts that are "
        "Copyright (C) 1999 Arphic Technology Co., Ltd., under the Arphic Public License."
    )

    def __init__(self, seed: int, careful: bool = False) -> None:
        self.seed, self.habits, self.careful = seed, invent_habits(seed), careful

    @cached_property
    def repertoire(self) -> frozenset[str]:
        """The writer's own sample of GB2312, in which the common characters are likelier."""
        known = np.array(_known())
        weights = np.where(np.isin(known, list(common3000())), _COMMON_WEIGHT, 1)
        arrival = np.random.default_rng([self.seed, 1]).exponential(size=len(known)) / weights
        return frozenset(known[arrival.argsort()[:REPERTOIRE]].tolist())

    @cached_property
    def frame(self) -> Frame:
        """Takes ems to the glyph's box."""
        return Frame.fit([_box(*self._path(character)) for character in _known()[_FITTING_SAMPLE]])

    def drawn(self, characters: Iterable[str]) -> str:
        """Those of the characters that are in the repertoire."""
        return "".join(character for character in characters if character in self.repertoire)

    def render(self, characters: Iterable[str], size: int = SIZE) -> tuple[str, np.ndarray]:
        """The characters of the repertoire, in the order given, and their (N, size, size) uint8 ink."""
        drawn = self.drawn(characters)
        return drawn, np.array([self.write(character, size) for character in drawn], np.uint8).reshape(-1, size, size)

    def write(self, character: str, size: int = SIZE, variant: int = 0) -> np.ndarray:
        """Any character that `has_strokes`, as (size, size) uint8 ink. Each `variant` strays from the habits anew."""
        centres, radii = self._framed_path(character, variant)
        return stamp(centres * (size / SIZE), radii * (size / SIZE), size)

    def centre_lines(self, character: str, variant: int = 0) -> list[np.ndarray]:
        """The same writing as (points, 2) lines in the glyph frame, one for each time that the pen is put down."""
        centres, _ = self._framed_path(character, variant)
        return np.split(to_pairs(centres), np.flatnonzero(np.abs(np.diff(centres)) > _LEAST_LIFT) + 1)

    def _framed_path(self, character: str, variant: int) -> tuple[np.ndarray, np.ndarray]:
        centres, radii = self._path(character, variant)
        middle = SIZE / 2 * (1 + 1j)
        offsets = centres * self.frame.scale + complex(self.frame.offset_x, self.frame.offset_y) - middle
        radii = np.maximum(radii * self.frame.scale, _THINNEST)
        # A glyph that would leave its box is written smaller.
        reach = np.maximum(np.abs(offsets.real), np.abs(offsets.imag)).max()
        offsets /= max(1, reach / (SIZE / 2 - _MARGIN - radii.max()))
        return offsets + middle, radii

    def _path(self, character: str, variant: int = 0) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng([self.seed, ord(character), variant])
        return pen_path(_skeleton(character), self.habits, rng, self.careful)


@cache
def _known() -> list[str]:
    return list(filter(has_strokes, gb2312()))


@cache
def _skeleton(character: str) -> Skeleton:
    """Writers share the skeletons, which cost more to make than a glyph does."""
    return Skeleton.of(kai_strokes(character))


def _box(centres: np.ndarray, radii: np.ndarray) -> Box:
    x, y = centres.real, centres.imag
    return (x - radii).min(), (y - radii).min(), (x + radii).max(), (y + radii).max()

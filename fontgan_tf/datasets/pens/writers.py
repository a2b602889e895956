"""Invented writers, who draw hanzi with a pen from their stroke medians and stand in a corpus as faces do."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from fontgan_tf.datasets.characters import common3000, gb2312
from fontgan_tf.datasets.pens.habits import invent_habits
from fontgan_tf.datasets.pens.paths import pen_path
from fontgan_tf.datasets.pens.stroke_medians import StrokeMedians
from fontgan_tf.files import naming_os_errors
from fontgan_tf.ink.glyph_frame import SIZE, Box, Frame
from fontgan_tf.ink.sheets import to_uint8

REPERTOIRE = 600
"""How many characters each writer adds to a corpus. More styles help a model more than more characters do."""

_COMMON_WEIGHT = 3
# A face is fitted on its 400 commonest hanzi; every fifth of those gives nearly the same medians.
_FITTING_SAMPLE = slice(0, 400, 5)
_MARGIN = 1  # pixels
_THINNEST = 0.7  # radius in pixels: a thinner line would break up when traced


class PenWriter:
    """The writer numbered `seed`. A character always comes out the same, whatever is drawn with it."""

    notice = (
        "Drawn from the stroke medians of Make Me a Hanzi (hanzi-writer-data), which derive from fonts that are "
        "Copyright (C) 1999 Arphic Technology Co., Ltd., under the Arphic Public License."
    )

    def __init__(self, medians: Path, seed: int) -> None:
        self.seed, self.habits = seed, invent_habits(seed)
        with naming_os_errors(medians, "read"):
            self._medians = _opened(medians, medians.stat().st_mtime_ns)

    @cached_property
    def repertoire(self) -> frozenset[str]:
        """The writer's own sample of GB2312, in which the common characters are likelier."""
        known = np.array([character for character in gb2312() if character in self._medians])
        weights = np.where(np.isin(known, list(common3000())), _COMMON_WEIGHT, 1)
        arrival = np.random.default_rng([self.seed, 1]).exponential(size=len(known)) / weights
        return frozenset(known[arrival.argsort()[:REPERTOIRE]].tolist())

    @cached_property
    def frame(self) -> Frame:
        """Takes ems to the glyph's box."""
        sample = [character for character in gb2312() if character in self._medians][_FITTING_SAMPLE]
        return Frame.fit([_box(*self._path(character)) for character in sample])

    def drawn(self, characters: Iterable[str]) -> str:
        """Those of the characters that are in the repertoire."""
        return "".join(character for character in characters if character in self.repertoire)

    def render(self, characters: Iterable[str], size: int = SIZE) -> tuple[str, np.ndarray]:
        """The characters of the repertoire, in the order given, and their (N, size, size) uint8 ink."""
        drawn = self.drawn(characters)
        return drawn, np.array([self.write(character, size) for character in drawn], np.uint8).reshape(-1, size, size)

    def write(self, character: str, size: int = SIZE) -> np.ndarray:
        """Any character that has medians, in the repertoire or not, as (size, size) uint8 ink."""
        centres, radii = self._path(character)
        middle = SIZE / 2 * (1 + 1j)
        offsets = centres * self.frame.scale + complex(self.frame.offset_x, self.frame.offset_y) - middle
        radii = np.maximum(radii * self.frame.scale, _THINNEST)
        # A glyph that would leave its box is written smaller.
        reach = np.maximum(np.abs(offsets.real), np.abs(offsets.imag)).max()
        offsets /= max(1, reach / (SIZE / 2 - _MARGIN - radii.max()))
        return _stamp((offsets + middle) * (size / SIZE), radii * (size / SIZE), size)

    def _path(self, character: str) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng([self.seed, ord(character)])
        return pen_path(self._medians.skeleton(character), self.habits, rng)


@lru_cache(maxsize=1)
def _opened(path: Path, _modified: int) -> StrokeMedians:
    """Writers share the skeletons, which cost more to make than a glyph does."""
    return StrokeMedians(path)


def _box(centres: np.ndarray, radii: np.ndarray) -> Box:
    x, y = centres.real, centres.imag
    return (x - radii).min(), (y - radii).min(), (x + radii).max(), (y + radii).max()


def _stamp(centres: np.ndarray, radii: np.ndarray, size: int) -> np.ndarray:
    """The union of anti-aliased discs, each worked out only in the square round it."""
    reach = int(radii.max() + 1)
    window, stride = np.arange(-reach, reach + 1), size + 2 * reach
    columns, rows = (part.astype(np.intp)[:, None] + window for part in (centres.real, centres.imag))
    across = np.square(columns + 0.5 - centres.real[:, None], dtype=np.float32)
    down = np.square(rows + 0.5 - centres.imag[:, None], dtype=np.float32)
    cover = (radii + 0.5).astype(np.float32)[:, None, None] - np.sqrt(down[:, :, None] + across[:, None])
    cells = ((rows + reach) * stride)[:, :, None] + (columns + reach)[:, None]
    canvas = np.zeros(stride * stride, np.float32)
    np.maximum.at(canvas, cells.ravel(), cover.ravel())
    return to_uint8(canvas.reshape(stride, stride)[reach:-reach, reach:-reach])

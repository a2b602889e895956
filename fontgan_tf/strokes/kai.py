"""Kai's strokes as centre lines in writing order, for 9,574 characters.

They are the medians of Make Me a Hanzi as a pen would trace them, without the brush's entries and shoulders.
"""

import zipfile
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS
from fontgan_tf.storage.archive import Format
from fontgan_tf.strokes.lines import CORNER, to_complex, to_pairs, turns

EM = 118
"""The side of Kai's square in the glyph frame, in pixels."""
POINTS = 17
"""The number of points on each stroke of a shape."""

MEDIANS_FILE = ASSETS / "strokes" / "kai.medians"
MEDIANS_FORMAT = Format("stroke medians", 1, zipfile.ZIP_DEFLATED)
UNITS_PER_PIXEL = 4
LAST_PLACE = 8 * (POINTS - 1)
"""The file gives each vertex a place along its stroke, from 0 to this."""

_EASINGS = (0.3, 0.25, -0.5)  # Taubin's smoothing: the last step gives back what the others took off a curve.
_PLACES = np.linspace(0, LAST_PLACE, POINTS)


def has_strokes(character: str) -> bool:
    """Whether Kai's strokes are known for `character`.

    >>> has_strokes("永"), has_strokes("A")
    (True, False)
    """
    return character in _table().numbers


def kai_strokes(character: str) -> list[np.ndarray]:
    """The strokes of `character` in writing order, each as (vertices, 2) x and y in the glyph frame.

    >>> len(kai_strokes("永"))
    5
    """
    table = _table()
    bounds = table.bounds(character)
    vertices = to_pairs(table.vertices[bounds[0] : bounds[-1]])
    return [vertices[start:end] for start, end in pairwise((bounds - bounds[0]).tolist())]


def kai_shape(character: str) -> np.ndarray:
    """The strokes of `character` as (strokes, POINTS) complex points. Like strokes have corners at the same points.

    >>> kai_shape("永").shape
    (5, 17)
    """
    table = _table()
    bounds = table.bounds(character)
    own, starts = slice(bounds[0], bounds[-1]), 2 * LAST_PLACE * np.arange(len(bounds) - 1)
    places = table.places[own] + np.repeat(starts, bounds[1:] - bounds[:-1])
    shape = np.interp(starts[:, None] + _PLACES, places, table.vertices[own])
    curved = turns(shape) < CORNER
    for easing in _EASINGS:
        shape[:, 1:-1] += easing * curved * (shape[:, 2:] + shape[:, :-2] - 2 * shape[:, 1:-1])
    return shape


@dataclass(frozen=True)
class _Table:
    """Every vertex, end to end, with where each character's strokes and each stroke's vertices start."""

    numbers: dict[str, int]
    stroke_bounds: np.ndarray
    vertex_bounds: np.ndarray
    vertices: np.ndarray
    places: np.ndarray

    def bounds(self, character: str) -> np.ndarray:
        if (number := self.numbers.get(character)) is None:
            raise FontganError("the strokes of {character} are not known", character=character)
        return self.vertex_bounds[self.stroke_bounds[number] : self.stroke_bounds[number + 1] + 1]


@cache
def _table() -> _Table:
    header, arrays = MEDIANS_FORMAT.read(MEDIANS_FILE)
    units = (arrays["high_bytes"].astype(np.int16) * 256 + arrays["low_bytes"]).cumsum(axis=1, dtype=np.float32)
    numbers = {character: number for number, character in enumerate(header["characters"])}
    strokes, vertices = (np.append(0, arrays[name].cumsum(dtype=np.int32)) for name in ("strokes", "points"))
    return _Table(numbers, strokes, vertices, to_complex(units.T / UNITS_PER_PIXEL), arrays["places"])

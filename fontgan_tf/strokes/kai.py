"""Kai's strokes as centre lines in writing order, for 9,574 characters: the medians of Make Me a Hanzi."""

import zipfile
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.storage.archive import Format

MEDIANS_FILE = ASSETS / "strokes" / "kai.medians"
MEDIANS_FORMAT = Format("stroke medians", 1, zipfile.ZIP_DEFLATED)

# From the medians' own units, 1,024 to the em with y growing upwards, to the glyph frame.
_MIDDLE, _PIXELS_PER_UNIT = np.array([515, 408]), np.array([0.115, -0.115])


def has_strokes(character: str) -> bool:
    """Whether Kai's strokes are known for `character`.

    >>> has_strokes("永"), has_strokes("A")
    (True, False)
    """
    return character in _table().numbers


def kai_strokes(character: str) -> list[np.ndarray]:
    """The strokes of `character` in writing order, each as (points, 2) x and y in the glyph frame.

    >>> len(kai_strokes("永"))
    5
    """
    return [(median - _MIDDLE) * _PIXELS_PER_UNIT + SIZE / 2 for median in medians(character)]


def medians(character: str) -> list[np.ndarray]:
    """The strokes of `character` as Make Me a Hanzi gives them: 1,024 units to the em, y growing upwards.

    >>> medians("一")[0][0].tolist()
    [121, 393]
    """
    table = _table()
    if character not in table.numbers:
        raise FontganError(f"the strokes of {character} are not known")
    number = table.numbers[character]
    bounds = table.point_bounds[table.stroke_bounds[number] : table.stroke_bounds[number + 1] + 1].tolist()
    return [table.points[start:end] for start, end in pairwise(bounds)]


@dataclass(frozen=True)
class _Table:
    """Every point, end to end, with where each character's strokes and each stroke's points start."""

    numbers: dict[str, int]
    stroke_bounds: np.ndarray
    point_bounds: np.ndarray
    points: np.ndarray


@cache
def _table() -> _Table:
    header, arrays = MEDIANS_FORMAT.read(MEDIANS_FILE)
    points = (arrays["high_bytes"].astype(np.int16) * 256 + arrays["low_bytes"]).cumsum(axis=1, dtype=np.int16).T
    points.flags.writeable = False
    numbers = {character: number for number, character in enumerate(header["characters"])}
    strokes, lengths = (np.append(0, arrays[name].cumsum(dtype=np.int32)) for name in ("strokes", "points"))
    return _Table(numbers, strokes, lengths, points)

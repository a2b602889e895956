"""Writing a text of any length in overlapping windows, so that time and memory grow only as fast as the text.

The plans are made by NumPy when drawing and by `keras.ops` inside a SavedModel, so each function takes that array
library as `xp`. Windows come in pairs, because TensorFlow convolves a batch of one very slowly on some CPUs.
"""

from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from fontgan_tf.handwriting.alphabet import PAD

Array = Any

COLUMN = 4
"""The width in pixels of a column of the painter's features."""
NOISE = 32
"""The number of standard normal values that each character takes."""
PAIR = 2
MARGIN = 16
"""The pixels on each side of a text, for the strokes that reach past its first and last letters."""
CONTEXT = 6
"""The characters that the speller sees past each end of a window."""
HALO = 10
"""The columns that are painted past each end of a window: the reach of the painter's convolutions."""

_SPELLED = 32  # characters a window
_PAINTED = 256  # columns a window, at most
_EDGE_REACH = 12.0  # pixels past which a character has no share in a column
_SIZE_STEP, _FIXED_CHARACTERS = 16, 128


class Windows(NamedTuple):
    """The stretches of a line that are painted separately. There is an even number, n, of them."""

    characters: Array
    """(n, m): the positions in the text of the characters that reach into each."""
    widths: Array
    """(n, m): their widths, and 0 where a window has fewer."""
    lefts: Array
    """(n,): the x in each window at which its first character starts."""
    canvas: Array
    """(n, columns): zeros. Only its shape matters, which a compiled function can read on any back end."""


def _round_up(count: Array, step: int) -> Array:
    return (count + step - 1) // step * step


def spelling_windows(ids: Array, memories: Array, noise: Array, xp: ModuleType = np) -> tuple[Array, Array, Array]:
    """The arguments of `LineGenerator.spell`, for `ids` (L,) and `noise` (L, NOISE).

    The windows take `memories` (V, M, width) in turn.
    """
    length = xp.shape(ids)[0]
    starts = xp.arange(0, _round_up(length, PAIR * _SPELLED), _SPELLED, dtype="int32")
    wanted = starts[:, None] + xp.arange(-CONTEXT, _SPELLED + CONTEXT, dtype="int32")
    at = xp.clip(wanted, 0, length - 1)
    return (
        xp.where(xp.equal(at, wanted), xp.take(ids, at, axis=0), PAD),
        xp.take(memories, starts // _SPELLED % xp.shape(memories)[0], axis=0),
        xp.take(noise, at, axis=0),
    )


def painting_windows(widths: Array, xp: ModuleType = np, fixed: bool = False) -> Windows:
    """Equal windows that cover a line whose characters have the float32 `widths` (L,).

    They leave next to nothing over, unless they are `fixed`: then nearly every line has windows of the same shape.
    """
    total = _round_up(xp.array(xp.ceil(xp.sum(widths)), "int32") + 2 * MARGIN, COLUMN) // COLUMN
    count = _round_up(total, PAIR * _PAINTED) // _PAINTED
    columns = _round_up((total + count - 1) // count, _PAINTED if fixed else _SIZE_STEP)
    origins = xp.array((xp.arange(count, dtype="int32") * columns - HALO) * COLUMN, "float32")
    extent = xp.array((columns + 2 * HALO) * COLUMN, "float32")

    ends = MARGIN + xp.cumsum(widths)
    last = xp.shape(widths)[0] - 1
    firsts = xp.minimum(xp.array(xp.searchsorted(ends, origins - _EDGE_REACH), "int32"), last)
    lasts = xp.minimum(xp.array(xp.searchsorted(ends, origins + extent + _EDGE_REACH), "int32"), last)
    most = _round_up(xp.max(lasts - firsts) + 1, _FIXED_CHARACTERS if fixed else _SIZE_STEP)
    wanted = firsts[:, None] + xp.arange(most, dtype="int32")
    at = xp.minimum(wanted, last)
    return Windows(
        characters=at,
        widths=xp.where(xp.equal(at, wanted), xp.take(widths, at, axis=0), 0.0),
        lefts=xp.take(ends - widths, firsts, axis=0) - origins,
        canvas=xp.zeros((count, columns + 2 * HALO), "float32"),
    )

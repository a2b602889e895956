"""Writing a text of any length in overlapping windows, so that time and memory grow only as fast as the text.

Windows come in pairs, because some CPUs convolve a batch of one very slowly, and in few sizes, because oneDNN keeps a
plan for each size it meets.
"""

from typing import NamedTuple

from keras import ops

from fontgan_tf.handwriting.alphabet import PAD
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.fewshot.widths import COLUMN, spread
from fontgan_tf.ink.line_frame import HEIGHT
from fontgan_tf.ops.tensor import Tensor

PAIR = 2
MARGIN = 16
"""The pixels on each side of a text, for the strokes that reach past its first and last letters."""

_SPELLED = 32  # characters a window
_CONTEXT = 6  # characters that a window sees past each of its ends
_PAINTED = 448  # columns a window, at most
_HALO = 10  # columns: the reach of the painter's convolutions
_EDGE_REACH = 12.0  # pixels past which a character has no share in a column
_SIZE_STEP = 16


class Windows(NamedTuple):
    """The stretches of a line that are painted separately. There is an even number, n, of them."""

    characters: Tensor
    """(n, m): the positions in the text of the characters that reach into each."""
    widths: Tensor
    """(n, m): their widths, and 0 where a window has fewer."""
    lefts: Tensor
    """(n,): the x in each window at which its first character starts."""
    canvas: Tensor
    """(n, columns): zeros. Only its shape matters, which a compiled function can read on any back end."""


def _round_up(count: Tensor, step: int) -> Tensor:
    return (count + step - 1) // step * step


def spell(generator: LineGenerator, ids: Tensor, memories: Tensor, noise: Tensor) -> Tensor:
    """(L, width) letters for `ids` (L,) and `noise` (L, NOISE). The windows take `memories` (V, M, width) in turn."""
    length = ops.shape(ids)[0]
    starts = ops.arange(0, _round_up(length, PAIR * _SPELLED), _SPELLED, dtype="int32")
    wanted = starts[:, None] + ops.arange(-_CONTEXT, _SPELLED + _CONTEXT, dtype="int32")
    at = ops.clip(wanted, 0, length - 1)
    letters = generator.speller(
        ops.where(ops.equal(at, wanted), ops.take(ids, at, axis=0), PAD),
        ops.take(memories, starts // _SPELLED % ops.shape(memories)[0], axis=0),
        ops.take(noise, at, axis=0),
    )
    return ops.reshape(letters[:, _CONTEXT:-_CONTEXT], (-1, generator.width))[:length]


def line_width(widths: Tensor) -> Tensor:
    """The pixels that characters of these widths take, with both margins."""
    return ops.cast(ops.ceil(ops.sum(widths)), "int32") + 2 * MARGIN


def plan_windows(widths: Tensor) -> Windows:
    """Equal windows that cover a line whose characters have `widths` (L,), with next to nothing left over."""
    total = _round_up(line_width(widths), COLUMN) // COLUMN
    count = _round_up(total, PAIR * _PAINTED) // _PAINTED
    columns = _round_up((total + count - 1) // count, _SIZE_STEP)
    origins = ops.cast((ops.arange(count, dtype="int32") * columns - _HALO) * COLUMN, "float32")
    extent = ops.cast((columns + 2 * _HALO) * COLUMN, "float32")

    ends = MARGIN + ops.cumsum(widths)
    last = ops.shape(widths)[0] - 1
    firsts = ops.minimum(ops.cast(ops.searchsorted(ends, origins - _EDGE_REACH), "int32"), last)
    lasts = ops.minimum(ops.cast(ops.searchsorted(ends, origins + extent + _EDGE_REACH), "int32"), last)
    wanted = firsts[:, None] + ops.arange(_round_up(ops.max(lasts - firsts) + 1, _SIZE_STEP), dtype="int32")
    at = ops.minimum(wanted, last)
    return Windows(
        characters=at,
        widths=ops.where(ops.equal(at, wanted), ops.take(widths, at, axis=0), 0.0),
        lefts=ops.take(ends - widths, firsts, axis=0) - origins,
        canvas=ops.zeros((count, columns + 2 * _HALO)),
    )


def paint(
    generator: LineGenerator, letters: Tensor, widths: Tensor, lefts: Tensor, canvas: Tensor, style: Tensor
) -> Tensor:
    """(x, 64) uint8 ink of consecutive windows, given their characters' `letters` (n, m, width) and `style` (width,).

    It is transposed, so that the results of several calls join along the first axis.
    """
    logits = generator.painter(letters, spread(widths, lefts, ops.shape(canvas)[1]), style[None])
    ink = ops.sigmoid(logits[:, :, _HALO * COLUMN : -_HALO * COLUMN, 0])
    return ops.reshape(ops.swapaxes(ops.cast(ink * 255 + 0.5, "uint8"), 1, 2), (-1, HEIGHT))

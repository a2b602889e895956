"""Glyphs as TrueType and CFF store them.

A glyph's points are coded all at once. fontTools takes them one by one, which costs about as much as tracing them.
"""

import struct

import numpy as np
from fontTools.misc.psCharStrings import T2CharString, encodeIntT2
from fontTools.ttLib.tables import _g_l_y_f

from fontgan_tf.fonts.glyph import Glyph
from fontgan_tf.ink.contours import spread
from fontgan_tf.ink.outline import Outline

_MAX_OPERANDS = 48  # of a CFF operator
_MOVE, _LINES, _CURVES, _END = (
    T2CharString.opcodes[name][0] for name in ("rmoveto", "rlineto", "rrcurveto", "endchar")
)
_SHORT, _SAME_OR_POSITIVE = (_g_l_y_f.flagXShort, _g_l_y_f.flagYShort), (_g_l_y_f.flagXsame, _g_l_y_f.flagYsame)
_LONGEST_RUN = 256  # of points that share one flag


class TrueTypeGlyph(_g_l_y_f.Glyph):
    """A glyph as the glyf table holds it, quadratic and with outer contours clockwise, and the `source` of it."""

    def __init__(self, source: Glyph) -> None:
        super().__init__(_pack(source) if source.outline else b"")
        self.source = source


def _pack(glyph: Glyph) -> bytes:
    outline, steps = glyph.outline, np.diff(glyph.font_points(), axis=0, prepend=0)
    sizes = (steps != 0).astype(int) + (np.abs(steps) > 0xFF)  # in bytes; one byte leaves its sign to the flags
    flags = outline.on_curve + (sizes == 1) @ _SHORT + ((sizes < 2) & (steps >= 0)) @ _SAME_OR_POSITIVE
    starts = np.flatnonzero((np.diff(flags, prepend=-1) != 0) | (np.arange(len(flags)) % _LONGEST_RUN == 0))
    flags, repeats = flags[starts], np.diff(starts, append=len(flags)) - 1
    runs = last_bytes(np.where(repeats, (flags | _g_l_y_f.flagRepeat) << 8 | repeats, flags), 1 + (repeats > 0))
    head = struct.pack(f">5h{len(outline.sizes)}H2x", len(outline.sizes), *bounds(glyph), *np.cumsum(outline.sizes) - 1)
    return head + runs + last_bytes(np.where(sizes == 1, np.abs(steps), steps).T, sizes.T)


def last_bytes(numbers: np.ndarray, counts: np.ndarray) -> bytes:
    """So many of each number's four bytes, with the most significant first."""
    all_bytes = numbers.astype(">u4", order="C")[..., None].view(np.uint8)
    return all_bytes[np.arange(4, 0, -1) <= counts[..., None]].tobytes()


def charstring(glyph: Glyph, nominal_width: int = 0) -> T2CharString:
    """Cubic, with outer contours anticlockwise."""
    width = encodeIntT2(glyph.advance - nominal_width)
    return T2CharString(width + (_reversed_cubics(glyph.outline) if glyph.outline else b"") + bytes([_END]))


def _reversed_cubics(outline: Outline) -> bytes:
    """A row for each segment holds a move, its own steps and their operator. What is not needed gets no bytes."""
    *points, contour = outline.segments()
    end, control, start = (array[::-1] * np.array([1, -1]) for array in points)
    cubic = np.rint([start, (start + 2 * control) / 3, (end + 2 * control) / 3, end]).astype(int)
    straight, opens = (start + end == 2 * control).all(axis=1), np.diff(contour[::-1], prepend=-1) != 0
    cubic[1, straight] = cubic[3, straight]
    moves = cubic[0] - np.vstack([(0, 0), cubic[3, :-1]])
    codes, sizes = _cff_numbers(np.hstack([moves, *np.diff(cubic, axis=0)]))
    sizes[~opens, :2] = sizes[straight, 4:] = 0

    # Segments of one kind share an operator, which follows the last of them.
    starts = np.flatnonzero(opens | np.diff(straight, prepend=False))
    rank = spread(np.diff(starts, append=len(opens)))[1] % np.where(straight, _MAX_OPERANDS // 2, _MAX_OPERANDS // 6)
    codes = np.column_stack(
        [codes[:, :2], np.full(len(opens), _MOVE), codes[:, 2:], np.where(straight, _LINES, _CURVES)]
    )
    return last_bytes(codes, np.column_stack([sizes[:, :2], opens, sizes[:, 2:], np.roll(rank, -1) == 0]))


def _cff_numbers(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each 16-bit value's code in a Type 2 charstring, and how many bytes that has."""
    size = np.abs(values)
    form = (size > 107).astype(int) + (size > 1131)
    codes = values + 139, np.where(values > 0, 0xF700, 0xFB00) + size - 108, 0x1C0000 | values & 0xFFFF
    return form.choose(codes), form + 1


def bounds(glyph: Glyph, *, of_curves: bool = False) -> tuple[int, int, int, int]:
    """xMin, yMin, xMax and yMax: of all the points, as TrueType has it, or of the curves themselves, as CFF does."""
    if not glyph.outline:
        return 0, 0, 0, 0
    points = np.concatenate(glyph.outline.polygons(0.25)) * (1, -1) if of_curves else glyph.font_points()
    left, bottom, right, top = np.rint([*points.min(axis=0), *points.max(axis=0)]).astype(int).tolist()
    return left, bottom, right, top

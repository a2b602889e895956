"""Glyphs as TrueType and CFF store them."""

from weakref import WeakKeyDictionary

import numpy as np
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib.tables import _g_l_y_f, ttProgram

from fontgan_tf.fonts.glyph import Glyph

# A CFF operator takes at most 48 numbers, and the first also takes the width.
_MAX_OPERANDS = 48
# A packed glyph takes a fifth of the memory. It is kept because a font is built again for its specimen.
_packed: WeakKeyDictionary[Glyph, bytes] = WeakKeyDictionary()


def truetype_glyph(glyph: Glyph) -> _g_l_y_f.Glyph:
    """Quadratic, with outer contours clockwise."""
    if glyph not in _packed:
        _packed[glyph] = _pack(glyph) if glyph.outline else b""
    return _g_l_y_f.Glyph(_packed[glyph])


def _pack(glyph: Glyph) -> bytes:
    stored = _g_l_y_f.Glyph()
    stored.numberOfContours = len(glyph.outline.sizes)
    stored.endPtsOfContours = (np.cumsum(glyph.outline.sizes) - 1).tolist()
    stored.flags = bytearray(glyph.outline.on_curve.tobytes())
    stored.coordinates = _g_l_y_f.GlyphCoordinates()
    stored.coordinates.array.frombytes(glyph.font_points().astype(np.float64).tobytes())
    stored.xMin, stored.yMin, stored.xMax, stored.yMax = bounds(glyph)
    stored.program = ttProgram.Program()
    stored.program.fromBytecode(b"")
    return stored.compile(None, recalcBBoxes=False)


def charstring(glyph: Glyph, nominal_width: int = 0) -> T2CharString:
    """Cubic, with outer contours anticlockwise."""
    program: list[int | str] = [glyph.advance - nominal_width]
    pen, last_contour, operands = [0, 0], None, 0
    for contour, straight, start, end, steps in _reversed_cubics(glyph):
        if contour != last_contour:
            program += [start[0] - pen[0], start[1] - pen[1], "rmoveto"]
        operator, numbers = ("rlineto", [end[0] - start[0], end[1] - start[1]]) if straight else ("rrcurveto", steps)
        if program[-1] == operator and operands + len(numbers) <= _MAX_OPERANDS:
            program.pop()
        else:
            operands = 0
        program += [*numbers, operator]
        pen, last_contour, operands = end, contour, operands + len(numbers)
    stored = T2CharString(program=[*program, "endchar"])
    stored.compile()
    return stored


def _reversed_cubics(glyph: Glyph) -> list[tuple[int, bool, list[int], list[int], list[int]]]:
    if not glyph.outline:
        return []
    *points, contour = glyph.outline.segments()
    end, control, start = (array[::-1] * np.array([1, -1]) for array in points)
    cubic = np.rint([start, (start + 2 * control) / 3, (end + 2 * control) / 3, end]).astype(int)
    steps = np.diff(cubic, axis=0).transpose(1, 0, 2).reshape(-1, 6)
    straight = (start + end == 2 * control).all(axis=1)
    return list(zip(*(array.tolist() for array in (contour[::-1], straight, cubic[0], cubic[3], steps)), strict=True))


def bounds(glyph: Glyph, *, of_curves: bool = False) -> tuple[int, int, int, int]:
    """xMin, yMin, xMax and yMax: of all the points, as TrueType has it, or of the curves themselves, as CFF does."""
    if not glyph.outline:
        return 0, 0, 0, 0
    points = np.concatenate(glyph.outline.polygons(0.25)) * (1, -1) if of_curves else glyph.font_points()
    left, bottom, right, top = np.rint([*points.min(axis=0), *points.max(axis=0)]).astype(int).tolist()
    return left, bottom, right, top

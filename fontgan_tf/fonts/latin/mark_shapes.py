"""The pen strokes of accents, and of the signs that the generator saw too seldom to draw well in every hand.

A unit is about a quarter of the x-height, and y points down. Accents lie about their own centre or hang from the
baseline; the others have the baseline at y = 2.
"""

import numpy as np

Stroke = list[tuple[float, float]]


def _arc(radius: float, start: float, stop: float) -> Stroke:
    angles = np.radians(np.linspace(start, stop, 9))
    return list(zip(radius * np.cos(angles), radius * np.sin(angles), strict=True))


def _dot(x: float) -> Stroke:
    return [(x - 0.05, 0.1), (x + 0.05, -0.1)]


ABOVE: dict[str, list[Stroke]] = {
    "\u0300": [[(-0.7, -0.6), (0.4, 0.6)]],  # grave
    "\u0301": [[(-0.3, 0.6), (0.6, -0.6)]],  # acute
    "\u0302": [[(-1, 0.6), (0, -0.6), (1, 0.6)]],  # circumflex
    "\u0303": [[(x, 0.4 * np.sin(x * 3)) for x in np.linspace(-1.25, 1.25, 11)]],  # tilde
    "\u0304": [[(-1.1, 0.05), (1.1, -0.05)]],  # macron
    "\u0306": [_arc(0.9, 10, 170)],  # breve
    "\u0307": [_dot(0)],
    "\u0308": [_dot(-0.8), _dot(0.8)],
    "\u030a": [_arc(0.75, 0, 360)],  # ring
    "\u030b": [[(-1, 0.6), (-0.4, -0.6)], [(0.5, 0.6), (1.1, -0.6)]],  # double acute
    "\u030c": [[(-1, -0.6), (0, 0.6), (1, -0.6)]],  # caron
}
BELOW: dict[str, list[Stroke]] = {
    "\u0323": [[(0, 1.1), (0, 1.3)]],  # dot
    "\u0326": [[(0.2, 1), (0.1, 1.6), (-0.3, 2.2)]],  # comma
    "\u0327": [[(0.1, 0), (-0.1, 0.7), (0.7, 1.1), (0.6, 1.8), (-0.5, 2.1)]],  # cedilla
    "\u0328": [[(1.2, 0), (0.4, 0.8), (0.3, 1.5), (0.8, 1.8), (1.5, 1.6)]],  # ogonek
}
SLASH, LONG_SLASH, SHORT_SLASH = "\u0337", "\u0338", "\u0335"
THROUGH: dict[str, list[Stroke]] = {
    SLASH: [[(-1.3, 2.9), (1.5, -2.5)]],
    LONG_SLASH: [[(-2, 2.8), (2, -5)]],
    SHORT_SLASH: [[(-1.4, -0.6), (1, -2.2)]],
}
BOX = "□"
_AT_RING = [(x * 1.05, y * 1.15 - 0.6) for x, y in _arc(2.4, 0, -150) + _arc(2.4, -165, -305)]
SIGNS: dict[str, list[Stroke]] = {
    BOX: [[(-1.4, 1.9), (-1.4, -2.6), (1.4, -2.7), (1.4, 1.9), (-1.4, 1.9)]],
    "•": [_arc(0.3, 0, 360)],
    '"': [[(-0.55, -5.2), (-0.65, -3.5)], [(0.65, -5.3), (0.55, -3.6)]],
    "*": [[(0, -3.4), (0, -0.6)], [(-1.2, -2.7), (1.2, -1.3)], [(-1.2, -1.3), (1.2, -2.7)]],
    "#": [[(-0.6, -3.4), (-1.1, 2)], [(1.1, -3.5), (0.6, 1.9)], [(-1.8, -1.5), (2, -1.7)], [(-2, 0.3), (1.8, 0.1)]],
    "+": [[(0, -1.8), (0, 1.2)], [(-1.4, -0.2), (1.4, -0.4)]],
    "=": [[(-1.4, -1), (1.4, -1.1)], [(-1.4, 0.7), (1.4, 0.6)]],
    "<": [[(1.2, -1.8), (-1.3, -0.2), (1.2, 1.2)]],
    ">": [[(-1.2, -1.8), (1.3, -0.4), (-1.2, 1.2)]],
    "^": [[(-1.1, -2.2), (0, -4.2), (1.1, -2.2)]],
    "`": [[(-0.6, -4.4), (0.5, -3.1)]],
    "~": [[(x, 0.5 * np.sin(x * 2.2) - 0.3) for x in np.linspace(-1.6, 1.6, 13)]],
    "@": [
        [(x - 0.15, y * 1.15 - 0.5) for x, y in _arc(0.95, 0, 360)],
        [(0.95, -1.7), (0.85, 0.1), (1.3, 0.7), (2.1, 0.4), *_AT_RING],
    ],
}
PEN_LIFT = "\u200a"
"""A sign with no strokes: a space so narrow that it does not end the word."""

SHAPES = {**ABOVE, **BELOW, **THROUGH, **SIGNS, PEN_LIFT: []}

DOTLESS = "ı"
"""Not a shape: it takes the dot off an i."""

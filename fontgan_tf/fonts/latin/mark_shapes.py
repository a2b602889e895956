"""The pen strokes of accents, and of the bars and slashes through letters.

A unit is about a quarter of the x-height, and y points down. Accents lie about their own centre or hang from the
baseline; the others have the baseline at y = 2.
"""

import numpy as np

Stroke = list[tuple[float, float]]


def arc(radius: float, start: float, stop: float) -> Stroke:
    """Part of a circle about the origin, between two angles in degrees."""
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
    "\u0306": [arc(0.9, 10, 170)],  # breve
    "\u0307": [_dot(0)],
    "\u0308": [_dot(-0.8), _dot(0.8)],
    "\u0309": [[(-0.6, -0.6), (0, -0.9), (0.6, -0.5), (0.1, 0.1), (0, 0.7)]],  # hook
    "\u030a": [arc(0.75, 0, 360)],  # ring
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
STEM_BAR, ASCENDER_BAR, HORN = "\u0336", "\u0334", "\u031b"
THROUGH: dict[str, list[Stroke]] = {
    SLASH: [[(-1.3, 2.9), (1.5, -2.5)]],
    LONG_SLASH: [[(-2, 2.8), (2, -5)]],
    SHORT_SLASH: [[(-1.4, -0.6), (1, -2.2)]],
    STEM_BAR: [[(-1.4, -1.4), (1.4, -1.5)]],
    ASCENDER_BAR: [[(-1.4, -3.4), (1.4, -3.5)]],
    HORN: [[(-0.4, 0.5), (0.5, 0.2), (0.9, -0.4), (0.7, -1.1)]],  # from the top of its letter
}

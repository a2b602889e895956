"""The Chinese punctuation, and the zero, that no Latin face has, drawn with a pen of any width."""

from collections.abc import Sequence

import numpy as np

from fontgan_tf.fonts.drawing import merged, pen_strokes
from fontgan_tf.fonts.glyph import EM_MIDDLE, UNITS_PER_EM
from fontgan_tf.ink.outline import Outline

PenPath = list[tuple[float, float]]

# Paths in font units, with y pointing up. Closing marks are the opening ones turned half round.
_CLOSING = {"》": "《", "〉": "〈", "」": "「", "』": "『", "】": "【", "〕": "〔", "〗": "〖"}
_LENS: PenPath = [(930 - 170 * (1 - up**2), 380 + 420 * up) for up in np.linspace(1, -1, 16)]
_LENTICULAR: PenPath = [(630, 800), *_LENS, (630, -40), (630, 800)]
_STROKES: dict[str, list[PenPath]] = {
    "《": [[(700, 790), (470, 380), (700, -30)], [(910, 790), (680, 380), (910, -30)]],
    "〈": [[(880, 790), (620, 380), (880, -30)]],
    "「": [[(920, 800), (650, 800), (650, 220)]],
    "『": [[(930, 810), (590, 810), (590, 200), (730, 200), (730, 680), (930, 680), (930, 810)]],
    "〔": [[(900, 810), (700, 690), (700, 70), (900, -50)]],
    "〖": [_LENTICULAR],
    "【": [_LENTICULAR],
    "〇": [[(500 + 300 * np.cos(angle), 380 + 315 * np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 49)]],
    "～": [[(x, 380 + 70 * np.sin((x - 130) / 740 * 2 * np.pi)) for x in np.linspace(130, 870, 25)]],
}
# Marks made of two lines close together cannot take a heavy pen.
_MAX_PEN = {"《": 105, "『": 62, "〖": 50, "【": 30, "。": 78}
_DOWN = np.array([1, -1])
MARKS = "。、—" + "".join(_STROKES) + "".join(_CLOSING)


def draw_marks(marks: Sequence[str], pen: float) -> dict[str, Outline]:
    """The outline of each of these `MARKS`, in its place in the em."""
    opening = list(dict.fromkeys(_CLOSING.get(mark, mark) for mark in marks))
    drawn = dict(
        zip(opening, merged(_strokes(mark, min(pen, _MAX_PEN.get(mark, pen))) for mark in opening), strict=True)
    )
    turned = (UNITS_PER_EM, -2 * EM_MIDDLE)
    return {mark: drawn[_CLOSING[mark]].placed(-1, turned) if mark in _CLOSING else drawn[mark] for mark in marks}


def _strokes(mark: str, pen: float) -> Outline:
    if mark == "。":
        angles = np.linspace(0, 2 * np.pi, 25)
        return pen_strokes([np.stack([np.cos(angles), np.sin(angles)], axis=1) * (85 + pen / 4) + (230, -90)], pen)
    if mark == "、":
        return pen_strokes([np.array([(120, 200), (290, 20)]) * _DOWN], pen * 0.6, pen + 36)
    if mark == "—":  # Its ends are square, so that two make one line.
        top, bottom = EM_MIDDLE + pen / 2, EM_MIDDLE - pen / 2
        return _filled([(0, top), (UNITS_PER_EM, top), (UNITS_PER_EM, bottom), (0, bottom)])
    strokes = pen_strokes([np.array(path) * _DOWN for path in _STROKES[mark]], pen)
    return Outline.combine([strokes, _filled(_LENTICULAR)]) if mark == "【" else strokes


def _filled(clockwise: PenPath) -> Outline:
    return Outline(np.array(clockwise) * _DOWN, np.ones(len(clockwise), bool), np.array([len(clockwise)]))

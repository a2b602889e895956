"""The Chinese punctuation that no Latin face has, drawn with a pen of any width."""

from itertools import pairwise

import numpy as np

from fontgan_tf.fonts.glyph import UNITS_PER_EM
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.ink.sheets import to_uint8

Path = list[tuple[float, float]]

# Paths in font units, with y pointing up. Closing marks are the opening ones turned half round.
_CLOSING = {"》": "《", "〉": "〈", "」": "「", "』": "『", "】": "【", "〕": "〔", "〗": "〖"}
_LENS: Path = [(930 - 170 * (1 - up**2), 380 + 420 * up) for up in np.linspace(1, -1, 16)]
_LENTICULAR: Path = [(630, 800), *_LENS, (630, -40), (630, 800)]
_STROKES: dict[str, list[Path]] = {
    "《": [[(700, 790), (470, 380), (700, -30)], [(910, 790), (680, 380), (910, -30)]],
    "〈": [[(880, 790), (620, 380), (880, -30)]],
    "「": [[(920, 800), (650, 800), (650, 220)]],
    "『": [[(930, 810), (590, 810), (590, 200), (730, 200), (730, 680), (930, 680), (930, 810)]],
    "〔": [[(900, 810), (700, 690), (700, 70), (900, -50)]],
    "〖": [_LENTICULAR],
    "【": [_LENTICULAR],
    "—": [[(-100, 380), (1100, 380)]],
    "～": [[(x, 380 + 70 * np.sin((x - 130) / 740 * 2 * np.pi)) for x in np.linspace(130, 870, 25)]],
}
# Marks made of two lines close together cannot take a heavy pen.
_MAX_PEN = {"《": 105, "『": 62, "〖": 50, "【": 30, "。": 78}
MARKS = "。、" + "".join(_STROKES) + "".join(_CLOSING)


def draw_mark(mark: str, pen: float, units_per_pixel: float, top: float) -> np.ndarray:
    """A uint8 ink image of one em, whose upper edge is `top` units above the baseline."""
    if mark in _CLOSING:
        return draw_mark(_CLOSING[mark], pen, units_per_pixel, top)[::-1, ::-1]
    pen = min(pen, _MAX_PEN.get(mark, pen))
    steps = (np.arange(round(UNITS_PER_EM / units_per_pixel), dtype=np.float32) + 0.5) * units_per_pixel
    places = steps + 1j * (top - steps[:, None])
    if mark == "。":
        inside = pen / 2 - np.abs(np.abs(places - (230 + 90j)) - (85 + pen / 4))
    elif mark == "、":
        distance, along = _from_line(places, 120 + 200j, 290 + 20j)
        inside = pen * 0.3 + along * (pen * 0.2 + 18) - distance
    else:
        paths = [[complex(*point) for point in path] for path in _STROKES[mark]]
        lines = [line for path in paths for line in pairwise(path)]
        inside = pen / 2 - np.min([_from_line(places, *line)[0] for line in lines], axis=0)
    ink = to_uint8(inside / units_per_pixel + 0.5)
    if mark == "【":
        corners = np.array(_LENTICULAR) * (1, -1) + (0, top)
        return np.maximum(ink, rasterise([corners], ink.shape, 1 / units_per_pixel))
    return ink


def _from_line(places: np.ndarray, start: complex, end: complex) -> tuple[np.ndarray, np.ndarray]:
    """Each place's distance from the line, and how far along the line its nearest point is."""
    along = np.clip(((places - start) / (end - start)).real, 0, 1)
    return np.abs(places - start - along * (end - start)), along

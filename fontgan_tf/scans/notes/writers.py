"""Telling the page's writer from print, watermarks and other people's ink."""

from collections.abc import Sequence

import cv2
import numpy as np

from fontgan_tf.scans.characters.resemblance import resemblance
from fontgan_tf.scans.notes.written import Written

PRINT, OTHER_SIZE, OTHER_PEN = "printed", "much larger or smaller than the writing", "in another pen"

# The share of a character's level edges that are exactly level: under 0.2 for a hand, and over 0.4 for Song or Hei.
_SQUARE = 0.3
_EXACTLY_LEVEL, _ROUGHLY_LEVEL = 0.04, 0.45
# Printed Kai slopes like a hand, but is this much more like Kai, in standard deviations.
_LIKE_KAI, _MORE_LIKE_KAI = 4.0, 0.9
_JUDGED, _FEWEST_JUDGED, _FEWEST_WRITTEN = 6, 3, 4
_SIZES = (0.58, 1.7)
_PALEST = 0.5
# Tints differ by about 1 between black, blue and red pens.
_SAME_TINT = 0.35
_OWN_SHARE = 0.12


def sort_out(lines: Sequence[list[Written]]) -> dict[Written, str]:
    """The characters that are not the writer's, each with the reason. Every line must have a hanzi.

    A page that is all print is taken as it is, since a typeface is a sample too.
    """
    hanzi = [[each for each in line if each.is_hanzi] for line in lines]
    counts = np.array([len(line) for line in hanzi])
    faults = np.where(_printed(hanzi, counts), PRINT, "").astype(object)
    sizes = np.array([np.quantile([each.size for each in line], 0.6) for line in hanzi])
    pens = np.array([np.median([each.pen[1:].max() for each in line]) for line in hanzi])
    usual_size, usual_pen = (np.median(np.repeat(values, counts * (faults == ""))) for values in (sizes, pens))
    faults[(faults == "") & (pens < _PALEST * usual_pen)] = OTHER_PEN
    faults[(faults == "") & ((sizes < _SIZES[0] * usual_size) | (sizes > _SIZES[1] * usual_size))] = OTHER_SIZE
    others = {each: fault for line, fault in zip(lines, faults, strict=True) if fault for each in line}
    rest = [each for line in lines for each in line if each not in others]
    return others | dict.fromkeys(_in_rare_colours(rest), OTHER_PEN)


def _printed(lines: Sequence[list[Written]], counts: np.ndarray) -> np.ndarray:
    judged = [line[:: len(line) // _JUDGED + 1] for line in lines]
    printed = np.array([np.median([_squareness(each.ink) for each in line]) > _SQUARE for line in judged])
    printed &= counts > 1
    scores = [resemblance([each.ink for each in line], [each.character for each in line]) for line in judged]
    likeness = np.array([np.median(np.nan_to_num(line)) for line in scores])
    written = ~printed & (counts >= _FEWEST_JUDGED) & (likeness < _LIKE_KAI - _MORE_LIKE_KAI / 2)
    if counts[written].sum() >= max(_FEWEST_WRITTEN, _OWN_SHARE * counts.sum()):
        limit = max(_LIKE_KAI, np.median(likeness[written]) + _MORE_LIKE_KAI)
        printed |= (counts >= _FEWEST_JUDGED) & (likeness > limit)
    return printed & (counts[~printed & (counts > 1)].sum() >= _FEWEST_WRITTEN)


def _squareness(ink: np.ndarray) -> float:
    soft = cv2.GaussianBlur(np.float32(ink), (0, 0), 1.5)
    across, down = np.abs(cv2.Sobel(soft, -1, 1, 0)), np.abs(cv2.Sobel(soft, -1, 0, 1))
    exactly, roughly = (np.square(down[across < slope * down]).sum() for slope in (_EXACTLY_LEVEL, _ROUGHLY_LEVEL))
    return float(exactly / (roughly + 1))


def _in_rare_colours(characters: list[Written]) -> list[Written]:
    """A colour that has a good share of the page is the writer's second pen. A rare one is taken for a teacher's."""
    if not characters:
        return []
    grey, red, green, blue = np.array([each.pen for each in characters]).T
    tints = ((red - blue) + 1j * (green - (red + blue) / 2)) / (grey + 1)
    shares = (np.abs(tints[:, None] - tints[:: len(tints) // 200 + 1]) < _SAME_TINT).mean(axis=1)
    return [each for each, share in zip(characters, shares, strict=True) if share < _OWN_SHARE * shares.max()]

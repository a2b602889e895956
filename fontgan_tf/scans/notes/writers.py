"""Telling the page's writer from print, watermarks and other people's ink."""

from collections.abc import Sequence

import cv2
import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.scans.characters.resemblance import overlap
from fontgan_tf.scans.notes.lines import UNIT
from fontgan_tf.scans.notes.written import Written

_PRINT = Message("printed")
_OTHER_SIZE = Message("much larger or smaller than the writing")
_OTHER_PEN = Message("in another pen")

# The share of a character's level edges that are exactly level: under 0.2 for a hand, and over 0.4 for Song or Hei.
_SQUARE, _SQUARER = 0.3, 1.8
_EXACTLY_LEVEL, _ROUGHLY_LEVEL = 0.04, 0.45
# Printed Kai slopes like a hand, but overlaps our Kai as no hand does.
_PRINTED_OVERLAP, _MORE_OVERLAP = 0.74, 0.25
_JUDGED, _FEWEST_JUDGED, _FEWEST_WRITTEN = 8, 3, 4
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
    printed = _printed(hanzi, counts)
    sizes = np.array([np.quantile([each.size for each in line], 0.6) for line in hanzi])
    pens = np.array([np.median([each.pen[1:].max() for each in line]) for line in hanzi])
    sizes, pens = (values / np.median(np.repeat(values, counts * ~printed)) for values in (sizes, pens))
    faults = {_OTHER_SIZE: (sizes < _SIZES[0]) | (sizes > _SIZES[1]), _OTHER_PEN: pens < _PALEST, _PRINT: printed}
    others: dict[Written, str] = {
        each: fault
        for fault, found in faults.items()
        for index in np.flatnonzero(found).tolist()
        for each in lines[index]
    }
    rest = [each for line in lines for each in line if each not in others]
    return others | dict.fromkeys(_in_rare_colours(rest), _OTHER_PEN)


def _printed(lines: Sequence[list[Written]], counts: np.ndarray) -> np.ndarray:
    judged = [line[:: len(line) // _JUDGED + 1] for line in lines]
    squareness = np.array([np.quantile([_squareness(each) for each in line], 0.3) for line in judged])
    least = np.quantile(np.repeat(squareness, counts), _OWN_SHARE)
    printed = (squareness > max(_SQUARE, _SQUARER * least)) & (counts > 1)
    overlaps = [np.median(np.nan_to_num([overlap(each.ink, each.character) for each in line])) for line in judged]
    written = np.repeat(overlaps, counts * ~printed * np.less(overlaps, _PRINTED_OVERLAP))
    if len(written) > counts.sum() / 3:
        printed |= np.greater(overlaps, max(_PRINTED_OVERLAP, np.median(written) + _MORE_OVERLAP)) & (
            counts >= _FEWEST_JUDGED
        )
    return printed & (counts[~printed & (counts > 1)].sum() >= _FEWEST_WRITTEN)


def _squareness(each: Written) -> float:
    # A black-and-white scan makes level steps of every slope, which must be blurred away.
    soft = cv2.GaussianBlur(each.ink.astype(np.float32), (0, 0), np.clip(1.5 * UNIT / each.line.size, 1.5, 3))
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

"""Whether the writing is dark on light, or light on dark like a rubbing, a blackboard or a negative."""

import numpy as np

from fontgan_tf.ink.morphology import border, closing, erode, tiles
from fontgan_tf.scans.cleaning.blobs import Blobs

_MIN_CONTRAST = 24
# As shares of the longer side: fine writing, a sheet's margin, and a square that fits into no stroke.
_FINE, _MARGIN, _BROAD = 1 / 80, 0.1, 0.27
# A written sheet is this solid, and has at least this many marks on it.
_SOLID_SHEET, _LEAST_MARKS = 0.8, 6
_MARKED_CARD = 0.25
# A character's outline is shorter than this many sides, and it covers less than this share of its picture.
_LONGEST_OUTLINE, _FULLEST = 25, 0.65
# How much a flat colour varies, and a plain ground as a share of the contrast.
_FLAT, _PLAIN = 6, 0.2
_MAJORITY, _GREAT_MAJORITY = 0.15, 0.4
_SMALLEST_PAGE = 250


def ink_is_light(grey: np.ndarray) -> bool:
    """Ink is what the picture's border lacks, unless that is a sheet on a desk. Then it is the local minority."""
    darkest, lightest = int(grey.min()), int(grey.max())
    low, high = np.quantile(border(grey), (0.02, 0.98))
    darker, lighter = low - darkest, lightest - high
    is_light = bool(lighter > darker)
    shape = grey > high + lighter / 2 if is_light else grey < low - darker / 2
    is_simple = max(darker, lighter) > max(2 * min(darker, lighter), _MIN_CONTRAST) and _is_simple(shape)
    # However heavy, a simple shape in one flat colour on another is a character. No photographed sheet is flat.
    if is_simple and high - low <= _FLAT and _is_flat(grey[erode(shape, 5)]):
        return is_light != _is_card(shape)
    if min(grey.shape) > _SMALLEST_PAGE and abs(fine := _vote(grey, (24,))) > _GREAT_MAJORITY:
        return bool(fine > 0)
    plain = high - low < _PLAIN * lighter and not erode(shape, round(_MARGIN * max(grey.shape))).any()
    if is_simple and (not is_light or plain) and not _has_sheet(shape):
        return is_light
    dark = grey < (darkest + lightest) / 2
    # Large tiles would take a whole sheet for ink.
    counts = (24, 8) if _has_sheet(~dark) else (24, 8, 3, 1)
    return bool(_vote(grey, counts) > _MAJORITY and (border(dark).mean() > 0.5 or _has_sheet(dark)))


def _is_simple(shape: np.ndarray) -> bool:
    outline = np.count_nonzero(np.diff(shape, axis=0)) + np.count_nonzero(np.diff(shape, axis=1))
    return bool(outline < _LONGEST_OUTLINE * max(shape.shape) and shape.mean() < _FULLEST)


def _is_flat(values: np.ndarray) -> bool:
    return bool(values.size and np.ptp(np.quantile(values, (0.25, 0.75))) <= _FLAT)


def _cropped(mask: np.ndarray) -> np.ndarray:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _is_card(shape: np.ndarray) -> bool:
    """Whether the shape is an exact rectangle with a few marks in it that, unlike the gaps of 国, line no frame."""
    marks = ~_cropped(shape)[1:-1, 1:-1]
    if border(marks).any() or not 0 < marks.mean() < _MARKED_CARD:
        return False
    return bool(border(_cropped(marks)).mean() < _MARKED_CARD)


def _has_sheet(mask: np.ndarray) -> bool:
    """Whether the mask has a patch too broad to be a stroke, or a solid one with many marks in it."""
    side = max(mask.shape)
    if erode(np.pad(closing(mask, int(_FINE * side)), 1), round(min(_BROAD * side, 0.8 * min(mask.shape)))).any():
        return True
    blobs = Blobs(mask)
    if not blobs.count:
        return False
    largest = blobs.areas.argmax()
    solid = blobs.areas[largest] > _SOLID_SHEET * blobs.spreads[largest]
    return bool(solid and Blobs(blobs.labels != largest + 1).count > _LEAST_MARKS)


def _vote(grey: np.ndarray, counts: tuple[int, ...]) -> float:
    """From -1 to 1, how far the light pixels are the fewer in tiles with contrast. A sheet's edge votes both ways."""
    votes, total = 0.0, 1.0
    for count in counts:
        pixels = tiles(grey, max(max(grey.shape) // count, 4))
        low, high = pixels.min(axis=2).astype(float), pixels.max(axis=2).astype(float)
        weights = (high - low) ** 2 / count
        votes += (weights * np.sign(low + high - 2 * pixels.mean(axis=2))).sum()
        total += weights.sum()
    return votes / total

"""Whether the writing is dark on light, or light on dark like a rubbing, a blackboard or a negative."""

import numpy as np

from fontgan_tf.scans.blobs import Blobs
from fontgan_tf.scans.morphology import border, closing, erode, tiles

_MIN_CONTRAST = 24
# As shares of the longer side: fine writing, and a square that fits into no stroke.
_FINE, _BROAD = 1 / 80, 0.27
# A written sheet is this solid, and has at least this many marks on it.
_SOLID_SHEET, _LEAST_MARKS = 0.8, 6
_PLAIN, _LONGEST_OUTLINE = 0.2, 25
_MAJORITY = 0.15


def ink_is_light(grey: np.ndarray) -> bool:
    """Ink is what the picture's border lacks, unless that is a sheet on a desk. Then it is the local minority."""
    darkest, lightest = int(grey.min()), int(grey.max())
    low, high = np.quantile(border(grey), (0.02, 0.98))
    darker, lighter = low - darkest, lightest - high
    if darker > max(2 * lighter, _MIN_CONTRAST) and not _has_sheet(grey < darkest + darker / 2):
        return False
    if lighter > max(2 * darker, _MIN_CONTRAST):
        light = grey > high + lighter / 2
        # A shape on a plain ground is a character if it is simple. Otherwise it may be a ruled or shadowed sheet.
        outline = np.count_nonzero(np.diff(light, axis=0)) + np.count_nonzero(np.diff(light, axis=1))
        simple = high - low < _PLAIN * lighter and outline < _LONGEST_OUTLINE * max(grey.shape)
        if simple and light.mean() < 0.55 and not _has_sheet(light):
            return True
    dark = grey < (darkest + lightest) / 2
    # Large tiles would take a whole sheet for ink.
    counts = (24, 8) if _has_sheet(~dark) else (24, 8, 3, 1)
    return _vote(grey, counts) > _MAJORITY and (border(dark).mean() > 0.5 or _has_sheet(dark))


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

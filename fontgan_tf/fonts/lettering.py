"""Reads from a few hanzi what the letters and punctuation beside them should look like."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontgan_tf.ink.strokes import stroke_width

# In a printed face this share of the edges, or more, is dead level. A hand's horizontals rise, and by varying amounts.
PRINTED_LEVEL_SHARE = 0.17
LEVEL_DEGREES = 2.5
# Song and Ming faces have uprights this much heavier than their horizontals, which stay thin (in pixels) at any weight.
SERIF_CONTRAST, SERIF_HORIZONTAL = 1.4, 7
MIN_SLANT_DEGREES, MAX_SLANT_DEGREES = 2.5, 20


@dataclass(frozen=True)
class Lettering:
    """A family ("sans", "serif" or "hand"), a stroke width in thousandths of an em, and a lean per unit of height."""

    family: str
    weight: float
    slant: float = 0.0

    @classmethod
    def beside(cls, hanzi: np.ndarray, units_per_pixel: float) -> "Lettering":
        """The lettering that suits these (N, H, W) uint8 ink images."""
        blur = cv2.getGaussianKernel(11, 1.2).ravel()
        slope = blur * np.arange(-5, 6)
        down, across = (
            np.array([cv2.sepFilter2D(image, cv2.CV_32F, x, y, borderType=cv2.BORDER_REFLECT) for image in hanzi])
            for x, y in ((blur, slope), (slope, blur))
        )
        strength = np.hypot(down, across)
        edges = strength > 0.1 * strength.max()
        # 0 for an upright edge, positive if it leans right; 90 or -90 for a level one.
        lean = (np.degrees(np.arctan2(down[edges], across[edges])) + 90) % 180 - 90
        level_share = np.average(np.abs(lean) > 90 - LEVEL_DEGREES, weights=strength[edges])
        upright, horizontal = _median_run(hanzi), _median_run(hanzi.swapaxes(1, 2))
        if level_share < PRINTED_LEVEL_SHARE:
            family = "hand"
        else:
            family = "serif" if horizontal < min(upright / SERIF_CONTRAST, SERIF_HORIZONTAL) else "sans"

        degrees = np.arange(-MAX_SLANT_DEGREES, MAX_SLANT_DEGREES + 0.5)
        counts = np.histogram(lean, np.append(degrees, degrees[-1] + 1) - 0.5, weights=strength[edges])[0]
        commonest = degrees[cv2.GaussianBlur(counts[None], (17, 1), 2, borderType=cv2.BORDER_REFLECT).argmax()]
        slant = float(np.tan(np.radians(commonest))) if abs(commonest) >= MIN_SLANT_DEGREES else 0.0
        return cls(family, stroke_width(hanzi) * units_per_pixel, slant)


def _median_run(images: np.ndarray) -> float:
    """The median length of the runs of ink along the rows, which is the width of the upright strokes."""
    ink = np.pad(images, ((0, 0), (0, 0), (1, 1))).ravel()
    starts = np.flatnonzero(np.diff((ink > 32).astype(np.int8)) > 0)
    return float(np.median(np.add.reduceat(ink, starts, dtype=np.int64))) / 255

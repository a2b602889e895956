"""The space beside Latin letters, found from their shapes. Lengths are thousandths of an em.

The eye judges the gap between two letters mostly by where they come nearest, and a little by the rest. So a gap is
measured along each row, and the rows are joined by a soft minimum. Side bearings give each letter the same such gap to
a plain stem, and `kerning` then evens out the pairs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fontgan_tf.fonts.glyph import Glyph
from fontgan_tf.ink.contours import join, spread
from fontgan_tf.ink.outline import Outline

CAP_HEIGHT, USUAL_X_HEIGHT = 700, 500
SHORT_LETTERS = "acemnorsuvwxz"
ROW = 16
HEIGHTS = np.arange(-560, 1280, ROW) + ROW / 2
"""The middle of each row, above the baseline."""
SOFTNESS = 70
"""A row whose gap is wider by this much counts for 1/e as much."""
FAR = 4000
_RECEDING = 2  # how fast, at most, a side seems to fall back from one row to the next, in rows
# As shares of a letter's size, which is midway between the x-height and the capitals'.
_GAP, _WORD_SPACE, _MAX_OVERHANG = 0.225, 0.64, 0.15


@dataclass(frozen=True)
class Sides:
    """How far ink reaches in each of the `HEIGHTS`, as (glyphs, rows) arrays: to the right, and, negated, to the left.

    A row with no ink has -FAR in both.
    """

    left: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, outlines: Sequence[Outline]) -> "Sides":
        """The sides of outlines in font units, none of them empty."""
        points, starts, following = join(Outline.combine(outlines).polygons(tolerance=1))
        contour_owners = spread(np.array([len(outline.sizes) for outline in outlines]))[0]
        owners = np.repeat(contour_owners, np.diff(starts, append=len(points)))
        steps = points[following] - points
        counts = (np.abs(steps).max(axis=1) * 2 // ROW).astype(np.intp) + 1
        edge, rank = spread(counts)
        x, y = (points[edge] + steps[edge] * (rank / counts[edge])[:, None]).T.astype(np.float32)
        rows = np.rint((-y - HEIGHTS[0]) / ROW).astype(np.intp).clip(0, len(HEIGHTS) - 1)
        left, right = np.full((2, len(outlines) * len(HEIGHTS)), -FAR, np.float32)
        np.maximum.at(left, owners[edge] * len(HEIGHTS) + rows, -x)
        np.maximum.at(right, owners[edge] * len(HEIGHTS) + rows, x)
        return cls(left.reshape(len(outlines), -1), right.reshape(len(outlines), -1))

    @property
    def inked(self) -> np.ndarray:
        return self.right > -FAR

    def as_seen(self) -> "Sides":
        """With notches and corners partly filled in, since the eye does not follow a gap far into them."""
        ramp = np.arange(len(HEIGHTS), dtype=np.float32) * ROW * _RECEDING
        sides = np.array([self.left, self.right])
        upwards = np.maximum.accumulate(sides + ramp, axis=2) - ramp
        downwards = np.maximum.accumulate((sides - ramp)[..., ::-1], axis=2)[..., ::-1] + ramp
        return Sides(*np.maximum(upwards, downwards))


def x_height(glyphs: Mapping[str, Glyph]) -> float:
    """The usual height of the short letters among the glyphs."""
    tops = [-glyphs[each].outline.points[:, 1].min() for each in SHORT_LETTERS if each in glyphs]
    return float(np.median(tops)) if tops else USUAL_X_HEIGHT


def word_space(x_height: float) -> int:
    """The advance of the space between words."""
    return round(_WORD_SPACE * (x_height + CAP_HEIGHT) / 2)


def spaced(characters: Sequence[str], outlines: Sequence[Outline], x_height: float, slant: float) -> list[Glyph]:
    """The characters' outlines, which may lie anywhere along the baseline, as glyphs with even side bearings.

    `slant` is how far the hand leans to the right for each unit of height.
    """
    if not outlines:
        return []
    size, sides = (x_height + CAP_HEIGHT) / 2, Sides.of(outlines)
    lean = slant * (HEIGHTS - x_height / 2)
    upright = Sides(sides.left + lean, sides.right - lean)
    # A small letter is spaced by its body, so that the hook of f and the tail of j may hang over their neighbours.
    body = sides.inked & (np.abs(HEIGHTS - x_height / 2) < x_height / 2)
    by_body = np.array([each.islower() for each in characters]) & body.any(axis=1)
    rows, seen = np.where(by_body[:, None], body, sides.inked), upright.as_seen()
    overhang = _MAX_OVERHANG * size * by_body
    before, after = (
        np.maximum(_soft_reach(soft, rows) + _GAP * size / 2, hard.max(axis=1) - overhang)
        for soft, hard in ((seen.left, upright.left), (seen.right, upright.right))
    )
    return [
        Glyph.rounded(outline.placed(offset=(round(left), 0)), left + right)
        for outline, left, right in zip(outlines, before, after, strict=True)
    ]


def _soft_reach(side: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The soft maximum of each glyph's side over the chosen rows."""
    return SOFTNESS * np.log(np.mean(np.exp(side.astype(float) / SOFTNESS), axis=1, where=rows))

"""From darkness to ink: strokes of any pen solid, and paper, specks, faint guides and show-through exactly 0."""

import numpy as np
from PIL import Image, ImageFilter

from fontgan_tf.errors import Message
from fontgan_tf.ink.morphology import border, closing, dilate, erode, minus, opening, subsample
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, split_level
from fontgan_tf.scans.pictures import UnusableError

BLANK = Message("blank, or too faint to read")
FAINTEST_INK = 32
LEAST_STROKES = 12
"""The strokes of a word or a character, laid end to end, are at least this many pen widths long."""

_DEEPEST_SHADOW = 130
# As shares of the darkness of the strokes nearby: where ink starts, and where it is solid.
_RAMP = (0.2, 0.8)
# A blob is kept if its darkest point reaches these shares of the strokes around it, and of the page's.
_NEARBY_SHARE = 0.55
_PAGE_SHARE = 0.45
# In stroke widths.
_NEAR, _STAIN, _AROUND = 3, 5, 16
# In pixels. Wider strokes lose nothing, and their edges lose the paper's grain.
_ROOM_TO_SMOOTH = 3.5
_EDGE_WIDTH = 5
# In squared stroke widths. A written dot has at least one.
_SPECK_AREA = 0.5


def strong(darkness: np.ndarray) -> np.ndarray:
    """A rough mask of the strokes."""
    return darkness > max(split_level(subsample(darkness, 1000)), FAINTEST_INK)


def run_lengths(mask: np.ndarray) -> np.ndarray:
    """The lengths of the mask's horizontal runs."""
    changes = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return changes[1::2] - changes[::2]


def pen_width(mask: np.ndarray) -> float:
    """The typical stroke width. Most runs cross a stroke, so blots and shadows count for little."""
    step = max(1, max(mask.shape) // 700)
    runs = np.concatenate([run_lengths(mask[::step]), run_lengths(mask.T[::step])])
    return float(runs[runs <= np.quantile(runs, 0.75)].mean()) if runs.size else 1.0


def without_stains(darkness: np.ndarray) -> np.ndarray:
    """The darkness without what is far broader than a stroke: highlighter, smudges and narrow shadows."""
    stains = opening(darkness, round(_STAIN * pen_width(strong(darkness))))
    # A blot of the pen's own ink is part of the writing.
    return minus(darkness, stains * (stains < _NEARBY_SHARE * darkness.max()))


def to_ink(darkness: np.ndarray) -> np.ndarray:
    """Ink 255 on paper 0. Each stroke is judged against its neighbours, so a pen may fade or change across a page."""
    mask = strong(darkness)
    if not mask.any() or _is_grain(darkness, mask) or _is_shadow(darkness, mask):
        raise UnusableError(BLANK)
    pen = pen_width(mask)
    if pen > _ROOM_TO_SMOOTH:
        darkness = np.asarray(Image.fromarray(darkness).filter(ImageFilter.SMOOTH))
    page = float(np.quantile(dilate(darkness, round(pen) + 1)[mask], 0.6))
    near = Image.fromarray(np.maximum(dilate(darkness, round(_NEAR * pen)), round(_NEARBY_SHARE * page)))
    near = near.reduce(max(1, round(2 * pen))).resize(near.size, Image.Resampling.BILINEAR)
    marked = darkness > _RAMP[0] * _NEARBY_SHARE * page
    values = darkness[marked]
    ink = np.zeros_like(darkness)
    ink[marked] = np.interp(values / np.maximum(np.asarray(near)[marked], values), _RAMP, (0, 255))

    blobs = Blobs(ink > SOLID)
    peaks = blobs.maximum(darkness[blobs.ys, blobs.xs])
    around = blobs.mean(dilate(darkness, round(_AROUND * pen))[blobs.ys, blobs.xs])
    dark_enough = peaks >= np.maximum(_NEARBY_SHARE * around, max(_PAGE_SHARE * page, FAINTEST_INK))
    return blobs.keep(ink, dark_enough & (blobs.areas >= max(_SPECK_AREA * pen**2, 3)))


def _is_grain(darkness: np.ndarray, mask: np.ndarray) -> bool:
    """Whether the darkest parts are too faint and soft for ink: a shadow's edge, or the top of the noise."""
    blurred = np.asarray(Image.fromarray(darkness).filter(ImageFilter.BoxBlur(1)))
    contrast = blurred - erode(blurred, _EDGE_WIDTH + max(darkness.shape) // 200)
    return bool(np.quantile(contrast[mask], 0.99) < FAINTEST_INK)


def _is_shadow(darkness: np.ndarray, mask: np.ndarray) -> bool:
    """Whether all there is is one pale, stubby shape that reaches in from the picture's edge."""
    if not border(mask).any() or np.median(darkness[mask]) > _DEEPEST_SHADOW:
        return False
    return bool(mask.sum() < LEAST_STROKES * stroke_width(closing(mask, 3) * np.uint8(255)) ** 2)


def stretch(darkness: np.ndarray) -> np.ndarray:
    """A computer-made image's ink, with its soft edges as they are, less any stray pixels."""
    ink = (darkness * np.uint16(255) // darkness.max()).astype(np.uint8)
    blobs = Blobs(ink > 0)
    specks = blobs.areas < min(_SPECK_AREA * pen_width(ink > SOLID) ** 2, 0.002 * blobs.areas.sum())
    return blobs.keep(ink, ~specks) if specks.any() else ink

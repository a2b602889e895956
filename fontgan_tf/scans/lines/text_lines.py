"""Finding the lines of a handwritten page, following their curves, and dividing them into words."""

from dataclasses import dataclass

import numpy as np
import scipy
from PIL import Image

from fontgan_tf.ink.line_frame import PlacedInk
from fontgan_tf.ink.morphology import dilate
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, split_level, weighted_quantile
from fontgan_tf.scans.cleaning.levels import pen_width

_HEIGHT_TO_PITCH, _STRIPS, _CLEAR_REPEAT = 0.6, 6, 0.3
_LEAST_PENS = 5
# In letter heights.
_CELLS_PER_HEIGHT = 6
_BLUR = (0.35, 1.8)
_LEAST_LINE_PITCH = 0.8
_TALLEST = 5
_DASH = 0.5
_FURTHEST = 1.3
_LENGTH_PER_BEND = 5
# A piece with this share of its ink nearer to another line is two words that touch.
_SHARED = 0.3
# In standard deviations of the ink about its line: the letters' bodies, and the limits of the gap that parts words.
_BODY = 1.3
_WORD_GAP = (1.0, 2.4)


@dataclass(frozen=True)
class FoundWord:
    """A word on a straightened line, and whether it is whole: not cut by an edge, nor tangled with another line."""

    placed: PlacedInk
    whole: bool


def letter_height(blobs: Blobs) -> float:
    """The height of a typical piece of ink: between the x-height and the full height of a line."""
    height = weighted_quantile(blobs.boxes[:, 3] - blobs.boxes[:, 1], np.sqrt(blobs.areas), 0.6)
    by_pitch = _HEIGHT_TO_PITCH * _line_pitch(blobs)
    # What repeats within a few pen widths is the bars of letters.
    return by_pitch if _LEAST_PENS * pen_width(blobs.labels > 0) < by_pitch < height else height


def _line_pitch(blobs: Blobs) -> float:
    """The distance at which the ink repeats down the page, even where lines touch. Infinite under three lines."""
    ys, strips = blobs.ys - blobs.ys.min(), blobs.xs * _STRIPS // blobs.labels.shape[1]
    length = int(ys.max()) + 1
    profiles = np.bincount(strips * length + ys, minlength=_STRIPS * length).reshape(_STRIPS, -1).astype(float)
    profiles = scipy.ndimage.gaussian_filter1d(profiles, 2) - scipy.ndimage.uniform_filter1d(profiles, length // 3 + 1)
    repeats = np.fft.irfft((np.abs(np.fft.rfft(profiles, 2 * length)) ** 2).sum(axis=0))[: int(length / 2.7) + 1]
    repeats = repeats / (repeats[0] + 1e-9)
    after_dip = repeats * (np.minimum.accumulate(repeats) < 0)
    return float(after_dip.argmax()) if after_dip.max() > _CLEAR_REPEAT else np.inf


def find_lines(ink: np.ndarray, edge: np.ndarray) -> list[list[FoundWord]]:
    """The words of each line, from the top and from the left. `edge` marks where the picture or the paper ends."""
    blobs = Blobs(ink > SOLID)
    if not blobs.count:
        return []
    height = letter_height(blobs)
    widths, heights = (blobs.boxes[:, 2:] - blobs.boxes[:, :2]).T
    dashes = (widths > _DASH * height) & (widths > 2.5 * heights) & (heights < _DASH * height)
    fits = (heights < _TALLEST * height) & ~dashes
    if not fits.any():
        return []
    line, offset = _nearest_ridges(blobs.keep(ink, fits), blobs, height)
    line, tangled = _settle(blobs, line)
    near = blobs.maximum(-np.abs(offset)) > -_FURTHEST * height
    used = np.flatnonzero((fits & near)[blobs.owners])
    if not used.size:
        return []
    used = used[np.argsort(line[used], kind="stable")]
    lines = np.split(used, np.flatnonzero(np.diff(line[used])) + 1)
    curves = [_curve(blobs.xs[pixels], blobs.ys[pixels] - offset[pixels], height) for pixels in lines]
    rises = [blobs.ys[pixels] - curve(blobs.xs[pixels]) for pixels, curve in zip(lines, curves, strict=True)]
    spread = max(float(np.concatenate(rises).std()), 0.5)
    spans = [
        _spans(blobs, pixels, np.abs(rise) < _BODY * spread, spread) for pixels, rise in zip(lines, rises, strict=True)
    ]
    least_gap = _word_gap(np.concatenate([gaps for _, gaps, _ in spans]) / spread) * spread
    damaged = tangled | blobs.touching(edge)
    found = []
    for pixels, curve, (starts, gaps, middles) in zip(lines, curves, spans, strict=True):
        numbers = np.searchsorted((starts - gaps / 2)[gaps > least_gap], middles)
        # A mark with no letter near it is a speck, or belongs to another line.
        numbers[np.isnan(middles)] = -1
        words = (pixels[numbers == number] for number in np.unique(numbers[numbers >= 0]))
        found.append([FoundWord(_lift(ink, blobs, w, curve), not damaged[blobs.owners[w]].any()) for w in words])
    return found


def _nearest_ridges(ink: np.ndarray, blobs: Blobs, height: float) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel of the blobs, the nearest ridge of the ink blurred along the lines, and how far below it it is."""
    cell = max(1, round(height / _CELLS_PER_HEIGHT))
    coarse = np.asarray(Image.fromarray(ink).reduce((2 * cell, cell)), np.float32)
    blurred = scipy.ndimage.gaussian_filter(coarse, np.multiply(_BLUR, (1, 0.5)) * height / cell, mode="constant")
    crest = (blurred == dilate(blurred, round(2 * _LEAST_LINE_PITCH * height / cell), 1)) & (blurred > 0)
    crest &= blurred >= 0.12 * np.quantile(blurred[crest], 0.8)
    ridges = scipy.ndimage.label(dilate(crest, 3, 1), np.ones((3, 3)))[0]
    rows, columns = scipy.ndimage.distance_transform_edt(~crest, (1, 2), return_distances=False, return_indices=True)
    at = blobs.ys // cell, blobs.xs // (2 * cell)
    return ridges[rows[at], columns[at]], blobs.ys - (rows[at] + 0.5) * cell


def _settle(blobs: Blobs, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gives each blob whole to the line that has most of it, unless it is shared. Also says which blobs are."""
    pairs, counts = np.unique(blobs.owners.astype(np.int64) * (line.max() + 1) + line, return_counts=True)
    owners, lines = np.divmod(pairs[np.argsort(counts, kind="stable")], line.max() + 1)
    main = np.zeros(blobs.count, int)
    main[owners] = lines
    tangled = blobs.mean(line != main[blobs.owners]) > _SHARED
    return np.where(tangled[blobs.owners], line, main[blobs.owners]), tangled


def _curve(xs: np.ndarray, ridge: np.ndarray, height: float) -> np.polynomial.Polynomial:
    """A smooth curve through a line's ridge, with as many bends as its length can show."""
    degree = min(3, int(np.ptp(xs) / (_LENGTH_PER_BEND * height)), len(np.unique(xs)) - 1)
    curve = np.polynomial.Polynomial.fit(xs, ridge, degree, (xs.min(), xs.max() + 1))
    # Descenders that reach the next line report its ridge.
    close = np.abs(ridge - curve(xs)) < height / 2
    enough = len(np.unique(xs[close])) > height
    return np.polynomial.Polynomial.fit(xs[close], ridge[close], degree, curve.domain) if enough else curve


def _spans(
    blobs: Blobs, pixels: np.ndarray, in_body: np.ndarray, reach: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where a line's ink resumes, the gap before each such place, and the middle of each pixel's blob.

    Only the letters' bodies count, since the tails of slanted letters reach across the spaces. A blob further
    than `reach` from every body has no middle.
    """
    xs, owners = blobs.xs[pixels], np.unique(blobs.owners[pixels], return_inverse=True)[1]
    counts = np.bincount(owners)
    lefts, rights = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
    np.minimum.at(lefts, owners[in_body], xs[in_body])
    np.maximum.at(rights, owners[in_body], xs[in_body] + 1)
    middles = np.bincount(owners, xs) / counts
    order = np.argsort(lefts)[: np.isfinite(lefts).sum()]
    middles[order] = (lefts[order] + rights[order]) / 2
    beyond = np.maximum(lefts[order] - middles[:, None], middles[:, None] - rights[order]).min(axis=1, initial=np.inf)
    middles[beyond > reach] = np.nan
    starts = lefts[order][1:]
    return starts, starts - np.maximum.accumulate(rights[order])[:-1], middles[owners]


def _word_gap(gaps: np.ndarray) -> float:
    """The width that best parts the gaps between letters from those between words."""
    steps = 100
    # Gaps between words vary more than those within; square roots even that out.
    levels = (np.sqrt(gaps[gaps > 0].clip(max=2 * _WORD_GAP[1])) * steps).astype(np.uint8)
    return float(np.clip((split_level(levels) / steps) ** 2, *_WORD_GAP))


def _lift(ink: np.ndarray, blobs: Blobs, pixels: np.ndarray, curve: np.polynomial.Polynomial) -> PlacedInk:
    """The ink of a word's pixels, turned so that its line is level and lies at y = 0."""
    xs, ys = blobs.xs[pixels], blobs.ys[pixels]
    left, top = max(xs.min() - 2, 0), max(ys.min() - 2, 0)
    window = np.s_[top : ys.max() + 3, left : xs.max() + 3]
    own = np.zeros(ink[window].shape, bool)
    own[ys - top, xs - left] = True
    word = ink[window] * (own | (dilate(own, 5) & (blobs.labels[window] == 0)))
    height, width = word.shape
    ends = curve(np.array([left, left + width]))
    angle = np.degrees(np.arctan2(ends[1] - ends[0], width))
    if abs(angle) > 1:
        word = np.asarray(Image.fromarray(word).rotate(angle, Image.Resampling.BICUBIC, expand=True))
    columns = np.flatnonzero(word.any(axis=0))
    left += (width - word.shape[1]) // 2 + columns[0]
    top += (height - word.shape[0]) / 2 - ends.mean()
    return PlacedInk(word[:, columns[0] : columns[-1] + 1], int(left), round(top))

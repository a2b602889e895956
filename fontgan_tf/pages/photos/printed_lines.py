"""Following the lines that are printed on a sheet across its photo, however they slope and bend. Lengths are pixels.

The clearest lines are followed strip by strip. They show how the whole sheet lies, so the photo can be flattened, and
then every line is a row that is dark nearly all the way along, as no row of writing, grain or shadow is.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.polynomial import Polynomial, polynomial

_STRIPS = 36
_SEED_STRIPS = (18, 13, 23)  # A line that is hidden in the middle is picked up at either side.
_MOST_SEEDS = 70
_SLOPES = np.linspace(-0.24, 0.24, 13)
_WIDEST_LINE, _LINE_BLUR, _SURROUND_BLUR = 11, 0.8, 2.6
_DESK = 0.45  # of the paper's brightness
_FAINTEST, _DARKEST = 1.2, 30.0  # by which a line stands out. Ink counts for no more than the second.
_APART = 4  # Lines are at least this far from each other.
_SEARCH = 2  # rows either side of where a line is heading
_FADED = 0.3  # of its usual contrast
_LEAST_SEEN = 0.33  # of the strips
_UNSEEN = 0.25  # the share of its length over which a line may be hidden
_DOT_PITCH = 17  # Dots and dashes this close are a line.
_BEND_DEGREE, _OFF_COURSE = 4, 1.5
_GUIDE = 0.7  # A line this much fainter than both its neighbours is a guide inside a cell.


@dataclass(frozen=True)
class PrintedLine:
    """The curve of y against x, and the x between which it is seen."""

    curve: Polynomial
    start: float
    end: float


def find_lines(grey: np.ndarray) -> list[PrintedLine]:
    """The solid or dotted lines that run across the paper in a grey photo, from the top."""
    ridges = _ridges(grey)
    if not (tracks := _tracks(ridges)):
        return []
    height, width = ridges.shape
    bend = _bend(tracks, width, height)
    x, y = np.arange(width), np.arange(height)
    rows = polynomial.polygrid2d(y / height, x / width, bend).astype(np.float32)
    flat = cv2.remap(ridges, np.tile(np.float32(x), (height, 1)), rows, cv2.INTER_LINEAR)
    flat = cv2.blur(flat, (_DOT_PITCH, 1))

    first, last = np.median([(track[0, 0], track[-1, 0]) for track in tracks], axis=0).astype(int)
    along = flat[:, first : last : _DOT_PITCH // 2]
    lasting, contrast = np.quantile(along, (_UNSEEN, 0.5), axis=1)
    found = _peaks(contrast)
    found = found[lasting[found] > np.maximum(_FAINTEST, _FADED * contrast[found])]
    found = found[contrast[found] > _FADED * np.quantile(contrast[found], 0.75)] if len(found) else found
    levels = np.pad(contrast[found], 1)
    is_guide = levels[1:-1] < _GUIDE * np.minimum(levels[:-2], levels[2:])
    lines = []
    for row in found[~is_guide]:
        printed = _bridged(_bridged(flat[row] > contrast[row] / 2)) > 0.5
        curve = Polynomial(polynomial.polyval(row / height, bend), domain=(0, width), window=(0, 1))
        lines += [PrintedLine(curve, *x[printed][[0, -1]])] if printed.any() else []
    return lines


def on_paper(grey: np.ndarray) -> np.ndarray:
    """Which pixels of a photo without ink are bright enough to be the sheet, even in a shadow."""
    return grey >= _DESK * np.quantile(grey[::8, ::8], 0.9)


def _ridges(grey: np.ndarray) -> np.ndarray:
    """By how much each pixel is darker than the paper just above and below it, of 255. The desk has none."""
    bare = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((_WIDEST_LINE, 1), np.uint8)).astype(np.float32)
    darkness = (bare - grey) * 255 / (bare + 1) * on_paper(bare)
    sharp, soft = (cv2.GaussianBlur(darkness, (1, 0), 0, sigmaY=blur) for blur in (_LINE_BLUR, _SURROUND_BLUR))
    return _DARKEST * np.tanh((sharp - soft) / _DARKEST)


def _peaks(profile: np.ndarray) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(profile, _APART), 2 * _APART + 1)
    return np.flatnonzero((windows.argmax(axis=1) == _APART) & (profile > _FAINTEST))


def _bridged(along: np.ndarray) -> np.ndarray:
    return np.convolve(along, np.full(_DOT_PITCH, 1 / _DOT_PITCH), "same")


def _tracks(ridges: np.ndarray) -> list[np.ndarray]:
    """The (n, 2) points, from the left, of each line that can be followed."""
    height, width = ridges.shape
    step = width / _STRIPS
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    from_middle = (x + 0.5) % step - step / 2
    sheared = (cv2.remap(ridges, x, y + np.float32(slope) * from_middle, cv2.INTER_LINEAR) for slope in _SLOPES)
    means = np.stack([cv2.resize(each, (_STRIPS, height), interpolation=cv2.INTER_AREA) for each in sheared])
    profiles, rises = means.max(axis=0).T, _SLOPES[means.argmax(axis=0).T] * step

    tracks = []
    for strip in _SEED_STRIPS:
        seeds = _peaks(profiles[strip])
        for row in seeds[np.argsort(-profiles[strip, seeds])[:_MOST_SEEDS]].tolist():
            seen = _follow(profiles, strip, row, rises[strip, row])
            track = np.array([((each + 0.5) * step, seen[each]) for each in sorted(seen)])
            if len(track) >= _LEAST_SEEN * _STRIPS and _is_unbroken(ridges, track):
                tracks.append(track)
    return tracks


def _follow(profiles: np.ndarray, seed: int, row: int, rise: float) -> dict[int, int]:
    """The row of a line in each strip where it is seen, from its `row` and its `rise` over the strip `seed`."""
    seen, faded = {seed: row}, max(_FADED * profiles[seed, row], _FAINTEST)
    for strips in range(seed + 1, _STRIPS), range(seed - 1, -1, -1):
        for strip in strips:
            near, *further = sorted(seen, key=lambda other: abs(other - strip))[:5]
            heading = (seen[near] - seen[further[-1]]) / (near - further[-1]) if len(further) > 1 else rise
            top = round(seen[near] + heading * (strip - near)) - _SEARCH
            window = profiles[strip, max(top, 0) : max(top + 2 * _SEARCH + 1, 0)]
            if window.max(initial=0) > faded:
                seen[strip] = max(top, 0) + int(window.argmax())
    return seen


def _curve(track: np.ndarray) -> Polynomial:
    return Polynomial.fit(track[:, 0], track[:, 1], _BEND_DEGREE)


def _is_unbroken(ridges: np.ndarray, track: np.ndarray) -> bool:
    """Whether one smooth curve through the track stands out nearly all along. Grain and writing do so only in spots."""
    x = np.arange(int(track[0, 0]), int(track[-1, 0]))
    rows = np.rint(_curve(track)(x)).astype(int).clip(0, len(ridges) - 1)
    return bool(np.quantile(_bridged(ridges[rows, x]), _UNSEEN) > _FAINTEST)


def _bend(tracks: list[np.ndarray], width: int, height: int) -> np.ndarray:
    """The coefficients of y, as a polynomial in a line's y at the photo's middle and in x, both from 0 to 1."""
    middles = [_curve(track)(width / 2) for track in tracks]
    degree = min(3, len(np.unique(np.round(np.divide(middles, height), 1))) // 2)
    (x, y), middle = np.concatenate(tracks).T, np.repeat(middles, [len(track) for track in tracks])
    terms = polynomial.polyvander2d(middle / height, x / width, (degree, _BEND_DEGREE))
    weights = np.ones(len(x))
    for _ in range(8):  # A track that has strayed counts for less each time.
        factors = np.linalg.lstsq(terms * weights[:, None], (y - middle) * weights)[0]
        weights = 1 / (1 + np.square((terms @ factors - y + middle) / _OFF_COURSE))
    bend = np.pad(factors.reshape(degree + 1, -1), ((0, 1), (0, 0)))
    bend[1, 0] += height
    return bend

"""Sharing a line's ink among its characters, whose places the recogniser knows roughly."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs
from fontgan_tf.scans.notes.lines import UNIT
from fontgan_tf.scans.notes.pen import Inked

_STEP = 2
# A seam's costs for each row, against 1 for crossing a stroke: for passing near ink, for lying at a character's
# centre and not halfway to the next, and for a step aside.
_NEAR_INK, _OFF_MIDDLE, _SIDESTEP = 0.3, 0.06, 0.02
# In characters' sizes: how far from its centre a character's pieces lie, along the line and across it.
_ALONG, _ACROSS = 0.8, 0.72
_SPECK_AREA = 0.45  # in squared stroke widths
_FAINTEST_PIECE = 0.55
# A piece that has this share of it where a rule was is a remnant, unless it is this dark and this large.
_ON_RULE, _FAINTEST_ON_RULE, _SMALLEST_ON_RULE = 0.75, 0.95, 1.5
# The tip of a stroke that reaches over a seam: at most this share of its piece, and these squared stroke widths.
_TIP_SHARE, _TIP_AREA = 0.3, 5


@dataclass(frozen=True)
class Piece:
    """One character's ink.

    Attributes:
        ink: a crop of the strip, as high as it.
        left: where the crop begins.
        severed: how many strokes had to be cut to part it from its neighbours.
        is_whole: whether it is clear of the picture's edge and of the lines above and below.
    """

    ink: np.ndarray
    left: int
    severed: float
    is_whole: bool


def cut_line(
    inked: Inked, centres: np.ndarray, territory: np.ndarray, ruled: np.ndarray, outside: np.ndarray
) -> list[Piece | None]:
    """The ink of the character at each centre, or None where there is none.

    Args:
        territory: True where the strip is nearer to this line than to another.
        ruled: True where ruling was erased.
        outside: True where it is beyond the picture.
    """
    blobs, pen_area = Blobs(inked.ink > SOLID), inked.width**2
    at = blobs.ys, blobs.xs
    own = blobs.mean(territory[at])
    usable = (blobs.areas > _SPECK_AREA * pen_area) & (blobs.maximum(inked.strength[at]) > _FAINTEST_PIECE)
    usable &= (own > 0.5) & (np.abs(blobs.centres[:, 1] - UNIT) < _ACROSS * UNIT) | (
        blobs.areas * blobs.mean(np.abs(blobs.ys - UNIT) < 0.4 * UNIT) > _TIP_AREA * pen_area
    )
    faint = blobs.maximum(inked.strength[at]) < _FAINTEST_ON_RULE
    usable &= (blobs.mean(ruled[at]) < _ON_RULE) | ~(faint | (blobs.areas < _SMALLEST_ON_RULE * pen_area))
    seams = _seams(blobs.keep(inked.ink, usable), centres)
    owners = _owners(blobs, seams, centres, pen_area)
    owners[~usable[blobs.owners]] = -1
    numbers = np.zeros(inked.ink.shape, np.uint16)
    numbers[at] = owners + 2
    spoilt = (blobs.ys == 0) | (blobs.ys == len(numbers) - 1) | outside[at]
    pieces: list[Piece | None] = []
    for index in range(len(centres)):
        mine = owners == index
        if not mine.any():
            pieces.append(None)
            continue
        left, right = max(blobs.xs[mine].min() - 2, 0), blobs.xs[mine].max() + 3
        window = numbers[:, left:right]
        near = cv2.dilate(np.uint8(window == index + 2), np.ones((3, 3), np.uint8)) > 0
        others = (window > 0) & (window != index + 2)
        severed = np.count_nonzero(near & others) / inked.width
        pieces.append(Piece(inked.ink[:, left:right] * (near & ~others), left, severed, not spoilt[mine].any()))
    return pieces


def _seams(ink: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(H, N + 1): the cheapest ways down the strip before, between and after the centres."""
    small = cv2.resize(ink, None, fx=1 / _STEP, fy=1 / _STEP, interpolation=cv2.INTER_AREA) / np.float32(255)
    cost = cv2.GaussianBlur(small, (0, 0), 0.6) + _NEAR_INK * cv2.GaussianBlur(small, (0, 0), 0.08 * UNIT / _STEP)
    posts = np.concatenate([[centres[0] - 1.5 * UNIT], centres, [centres[-1] + 1.5 * UNIT]]) / _STEP
    columns = np.arange(cost.shape[1])
    phase = np.interp(columns, posts, np.arange(len(posts)))
    cost += np.float32(_OFF_MIDDLE * (2 * (phase % 1) - 1) ** 2)
    walls = np.rint(posts).astype(int).clip(0, len(columns) - 1)
    cost[:, walls] = len(cost)
    for above, row in zip(cost, cost[1:], strict=False):
        row[1:-1] += np.minimum(above[1:-1], np.minimum(above[:-2], above[2:]) + _SIDESTEP)
    cost[:, [0, -1]] = np.inf
    here = np.array([left + cost[-1, left : right + 1].argmin() for left, right in zip(walls, walls[1:], strict=False)])
    path = [here]
    for row in cost[-2::-1]:
        choices = (here + np.array([[0], [-1], [1]])).clip(0, len(columns) - 1)
        here = choices[(row[choices] + [[0], [_SIDESTEP], [_SIDESTEP]]).argmin(axis=0), np.arange(len(here))]
        path.append(here)
    return np.sort(np.repeat(path[::-1], _STEP, axis=0) * _STEP + 1, axis=1)


def _owners(blobs: Blobs, seams: np.ndarray, centres: np.ndarray, pen_area: float) -> np.ndarray:
    """For each pixel of the blobs, the index of its character, or -1."""
    count, width = seams.shape[1] + 1, blobs.labels.shape[1] + _STEP
    flat = (seams + width * np.arange(len(seams))[:, None]).ravel()
    cells = np.searchsorted(flat, blobs.xs + width * blobs.ys) - blobs.ys * seams.shape[1]
    pairs = blobs.owners * count + cells
    areas = np.bincount(pairs, minlength=blobs.count * count).reshape(-1, count)
    is_tip = (areas < _TIP_SHARE * blobs.areas[:, None]) & (areas < _TIP_AREA * pen_area)
    # A tip goes to the neighbour that has more of its piece.
    padded = np.pad(areas, ((0, 0), (1, 1)))
    homes = np.arange(count) + is_tip * np.where(padded[:, :-2] > padded[:, 2:], -1, 1)
    owners = homes.ravel()[pairs] - 1
    owners[(owners >= len(centres)) | (owners < 0)] = -1
    middles = np.bincount(pairs, blobs.xs, areas.size)[pairs] / areas.ravel()[pairs]
    return np.where(np.abs(middles - centres[owners]) < _ALONG * UNIT + is_tip.ravel()[pairs] * UNIT, owners, -1)

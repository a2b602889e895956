"""The ways down a strip that pass between its characters through the least ink."""

from itertools import pairwise

import cv2
import numpy as np

from fontgan_tf.scans.notes.lines import UNIT

SPANS = ((0.0, 1.0), (0.0, 0.4), (0.55, 1.0))
"""Between two centres a seam is sought anywhere, near the first and near the second: 文明 may be 文日 and 月."""

_STEP = 3
# A seam's costs for each row, against 1 for crossing a stroke: for passing near ink, for lying at a character's
# centre and not halfway to the next, and for a step aside.
_NEAR_INK, _OFF_MIDDLE, _SIDESTEP = 0.3, 0.08, 0.02
_BARRED = 100


def find_seams(ink: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The seams before, between and after N centres: each one's column in each row, and its cost.

    Returns:
        Arrays of (spans, H, N + 1) and (spans, N + 1).
    """
    size = ink.shape[1] // _STEP, len(ink) // _STEP
    small = cv2.resize(ink[:, : size[0] * _STEP], size, interpolation=cv2.INTER_AREA) / np.float32(255)
    inked = cv2.GaussianBlur(small, (0, 0), 0.5) + _NEAR_INK * cv2.GaussianBlur(small, (0, 0), 0.08 * UNIT / _STEP)
    posts = np.concatenate([[centres[0] - 1.5 * UNIT], centres, [centres[-1] + 1.5 * UNIT]]) / _STEP
    width = small.shape[1]
    phase = np.interp(np.arange(width), posts, np.arange(len(posts))) % 1
    places = np.array([_OFF_MIDDLE * (2 * phase - 1) ** 2 + (phase < low) + (phase > high) for low, high in SPANS])
    walls = np.rint(posts).astype(int).clip(0, width - 1)
    places[:, [0, *walls, -1]] = _BARRED
    # The spans lie side by side, so that one pass serves them all.
    cost = (inked[:, None] + np.float32(places)).reshape(len(small), -1)
    for above, row in pairwise(cost):
        row[1:-1] += np.minimum(above[1:-1], np.minimum(above[:-2], above[2:]) + _SIDESTEP)
    cost[:, [0, -1]] = np.inf
    starts = width * np.arange(len(SPANS))
    here = np.array([a + cost[-1, a : b + 1].argmin() for start in starts for a, b in pairwise(walls + start)])
    path, steps, each = [here], np.array([[0], [-1], [1]]), np.arange(len(here))
    for row in cost[-2::-1]:
        choices = here + steps
        here = choices[(row.take(choices, mode="clip") + _SIDESTEP * np.abs(steps)).argmin(axis=0), each]
        path.append(here)
    seams = np.reshape(path[::-1], (len(path), len(SPANS), -1)).swapaxes(0, 1) - starts[:, None, None]
    costs = np.minimum(cost[-1, path[0]], _BARRED).reshape(len(SPANS), -1)
    return np.sort(seams.clip(0, width - 1).repeat(_STEP, axis=1) * _STEP + 1), costs

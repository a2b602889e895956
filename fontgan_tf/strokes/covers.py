"""Choosing the written strokes that a new character is made of."""

import numpy as np

from fontgan_tf.strokes.likeness import Likeness

_PIECE_COST, _MOVE_COST, _PLACE_COST, _DOUBT_COST = 1.6, 0.8, 0.25, 1.0


def cheapest_cover(alike: Likeness, doubts: np.ndarray, whims: np.ndarray | float = 0) -> np.ndarray:
    """For each stroke of a character, the number of the written stroke that stands for it.

    Consecutive numbers are a piece: a run of strokes that were written together. The search is Viterbi's, over all
    runs at once. `doubts` and `whims` add to the cost of each written stroke.
    """
    costs = (_DOUBT_COST * doubts + whims).astype(np.float32) - np.log(alike.form) - _PLACE_COST * np.log(alike.place)
    going_on = -_MOVE_COST * np.log(alike.move[:-1, :-1] + np.float32(1e-12))
    for row in range(1, len(costs)):
        anew = costs[row - 1].min() + _PIECE_COST
        going_on[row - 1] += costs[row - 1, :-1] - anew
        costs[row] += anew
        costs[row, 1:] += np.minimum(going_on[row - 1], 0)
    cover = [int(costs[-1].argmin())]
    for row in range(len(costs) - 2, -1, -1):
        in_run = cover[-1] > 0 and going_on[row, cover[-1] - 1] < 0
        cover.append(cover[-1] - 1 if in_run else int(costs[row].argmin()))
    return np.array(cover[::-1])

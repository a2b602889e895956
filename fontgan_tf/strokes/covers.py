"""Choosing the written strokes that a new character is made of."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.strokes.likeness import StrokeTraits, unlikeness

# Costs, beside 1 for the unlikeness of two forms: of starting a piece, and for unlike moves and places.
_PIECE_COST, _MOVE_COST, _PLACE_COST = 1.4, 0.8, 0.3


@dataclass(frozen=True, eq=False)
class Cover:
    """A character cut into pieces, which are runs of strokes that were written together. Each stroke has a row.

    Attributes:
        strokes: the number of the written stroke that stands for it.
        goes_on: whether the next stroke is of the same piece.
        sameness: from 0 to 1, how alike the two strokes are in Kai, with a neighbour in their piece.
    """

    strokes: np.ndarray
    goes_on: np.ndarray
    sameness: np.ndarray


def cheapest_cover(wanted: StrokeTraits, written: StrokeTraits, doubts: np.ndarray) -> Cover:
    """Viterbi's search, over all runs at once. `doubts` add to the cost of each written stroke."""
    forms, moves = unlikeness(wanted.form, written.form), unlikeness(wanted.move, written.move)
    costs = forms + _PLACE_COST * unlikeness(wanted.place, written.place) + doubts.astype(np.float32)
    # What going on with a piece costs, over starting another.
    extras = _MOVE_COST * moves + np.where(written.last, np.float32(np.inf), np.float32(-_PIECE_COST))
    for row in range(len(costs) - 1):
        extras[row] += costs[row] - costs[row].min()
        costs[row + 1, 1:] += np.minimum(extras[row, :-1], 0)

    strokes, goes_on = np.full(len(costs), costs[-1].argmin()), np.zeros(len(costs), bool)
    for row in reversed(range(len(costs) - 1)):
        before = strokes[row + 1] - 1
        goes_on[row] = extras[row, before] < 0
        strokes[row] = before if goes_on[row] else costs[row].argmin()

    chosen = np.arange(len(costs)), strokes
    links = np.zeros(len(costs) + 1)
    links[1:-1] = goes_on[:-1] * np.exp(-(forms[chosen][:-1] + moves[chosen][:-1] + forms[chosen][1:]) / 2)
    return Cover(strokes, goes_on, np.maximum(links[:-1], links[1:]))

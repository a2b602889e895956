"""How a writer lays characters out on a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_FEWEST_STEPS = 6
_LONE_LINE_SIZE = 0.6
# In characters' sizes. Lines that lie further apart than this have an empty one between them.
_WIDEST_LINE_PITCH = 3.5
_NORMAL_SPREAD = 1.4826  # standard deviations to a median absolute deviation


@dataclass(frozen=True)
class PageHabits:
    """What a writer's page measures. A character's size is the longer side of its ink, and the median is meant.

    Attributes:
        size: that size as a share of the distance from one line to the next.
        size_spread: the standard deviation of the logarithm of the sizes.
        pitch: the distance from one hanzi's middle to the next one's, in sizes.
        drift: the standard deviation of a hanzi's middle about a straight line through its row or column, in sizes.
        ink: the pen's red, green and blue, from 0 to 255, as it would look on white paper.

    >>> PageHabits(size=0.6, size_spread=0.1, pitch=1.1, drift=0.04, ink=(20, 30, 110)).pitch
    1.1
    """

    size: float
    size_spread: float
    pitch: float
    drift: float
    ink: tuple[int, int, int]


def measure_habits(
    lines: Sequence[np.ndarray], sizes: np.ndarray, steps: np.ndarray, ink: np.ndarray
) -> PageHabits | None:
    """The habits of a page, or None if it has too little writing to show any.

    Args:
        lines: for each line in order, the (N, 2) middles of its hanzi, with x running along the line.
        sizes: those of the hanzi.
        steps: the distances between hanzi that follow one another directly.
        ink: the pen's darkness in red, green and blue.
    """
    if len(steps) < _FEWEST_STEPS:
        return None
    size = float(np.median(sizes))
    strays = [y - np.polyval(np.polyfit(x, y, 1), x) for x, y in map(np.transpose, lines) if len(x) > 3]
    leads = [_distance(*pair) / size for pair in pairwise(lines)]
    leads = [lead for lead in leads if 1 < lead < _WIDEST_LINE_PITCH]
    red, green, blue = (255 - np.rint(ink).astype(int)).tolist()
    return PageHabits(
        size=1 / float(np.median(leads)) if leads else _LONE_LINE_SIZE,
        size_spread=_spread(np.log(sizes / size)),
        pitch=float(np.median(steps)) / size,
        drift=_spread(np.concatenate(strays)) / size if strays else 0.0,
        ink=(red, green, blue),
    )


def _distance(line: np.ndarray, following: np.ndarray) -> float:
    nearest = np.abs(line[:, :1] - following[:, 0]).argmin(axis=1)
    return float(np.median(np.abs(following[nearest, 1] - line[:, 1])))


def _spread(deviations: np.ndarray) -> float:
    return _NORMAL_SPREAD * float(np.median(np.abs(deviations)))

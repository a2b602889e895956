"""Laying a written word over the generator's drawing of it. Both are float32 (64, W), ink 1 on paper 0."""

import cv2
import numpy as np

from fontgan_tf.ink.line_frame import CENTRE_ROW

_COLUMN_BLUR = 2.0
_STRETCH_COST = 0.3
_EDGE_SMOOTHING = np.arange(-4, 5)
# The moves of a path, in columns of the drawing and of the written word. It stretches by two at most.
_MOVES = ((1, 1), (1, 2), (2, 1))
_BEND_BLUR, _BEND_WINDOW, _BEND_SMOOTHING = 1.5, 5.0, 2.0
_STIFFNESS, _BEND_STEP, _BEND_STEPS = 0.002, 0.8, 3


def align(
    drawn: np.ndarray, edges: np.ndarray, written: np.ndarray, slant: float, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """The written word moved up or down by at most `reach` rows to suit the drawing, and its letters' edges.

    Their columns are matched by dynamic time warping, along the `slant` of the hand.

    Args:
        edges: The x at which each letter of the drawing starts, and at which the last one ends.
    """
    drops = range(-reach, reach + 1)
    ours, theirs = _columns(drawn, slant), np.stack([_columns(_lowered(written, drop), slant) for drop in drops])
    costs = np.square(ours).sum(1)[:, None] + np.square(theirs).sum(2)[:, None] - 2 * ours @ theirs.swapaxes(1, 2)
    best, path = _cheapest_path(costs)
    return _lowered(written, drops[best]), np.interp(edges[:, None] + _EDGE_SMOOTHING, *path).mean(axis=1)


def bend_towards(drawn: np.ndarray, written: np.ndarray, flow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The written word bent a little towards the drawing, and the (64, W, 2) flow that does it, refined from `flow`.

    No two copies of a letter lie on the same pixels, and their plain mean is a smudge. Bent, they agree.
    """
    grid = np.indices(written.shape, np.float32)[::-1].transpose(1, 2, 0)
    goal, soft = _blurred(drawn, _BEND_BLUR), _blurred(written, _BEND_BLUR)
    for _ in range(_BEND_STEPS):  # Lucas and Kanade's steps, with a spring that pulls each pixel back
        bent = cv2.remap(soft, grid + flow, None, cv2.INTER_LINEAR)
        slopes = np.stack(np.gradient((goal + bent) / 2)[::-1], axis=-1)
        pull = _blurred(slopes * (goal - bent)[..., None], _BEND_WINDOW) - _STIFFNESS * flow
        flow = _blurred(flow + _BEND_STEP * pull / (_blurred(slopes**2, _BEND_WINDOW) + _STIFFNESS), _BEND_SMOOTHING)
    return cv2.remap(written, grid + flow, None, cv2.INTER_LINEAR), flow


def _cheapest_path(costs: np.ndarray) -> tuple[int, np.ndarray]:
    """Which of the square tables of `costs` has the cheapest path between its corners, and that path as (2, steps)."""
    count, size, _ = costs.shape
    costs = np.pad(costs.swapaxes(0, 1), ((2, 0), (0, 0), (2, 0)))
    totals, moves = np.full_like(costs, np.inf), np.zeros((size, count, size), np.int8)
    totals[1, :, 1] = 0
    for row in range(2, size + 2):
        ways = np.stack(
            [
                totals[row - 1, :, 1:-1] + costs[row, :, 2:],
                totals[row - 1, :, :-2] + 2 * costs[row, :, 1:-1] + _STRETCH_COST,
                totals[row - 2, :, 1:-1] + 2 * costs[row - 1, :, 2:] + _STRETCH_COST,
            ]
        )
        moves[row - 2], totals[row, :, 2:] = ways.argmin(axis=0), ways.min(axis=0) + costs[row, :, 2:]
    best, path = int(totals[-1, :, -1].argmin()), [(size - 1, size - 1)]
    while min(path[-1]) > 0:
        row, column = path[-1]
        down, across = _MOVES[moves[row, best, column]]
        path.append((row - down, column - across))
    return best, np.array(path[::-1]).T


def _columns(word: np.ndarray, slant: float) -> np.ndarray:
    """(W, 32): the word upright, blurred, and column by column."""
    upright = cv2.warpAffine(word, np.array([[1.0, slant, -slant * CENTRE_ROW], [0, 1, 0]]), word.shape[::-1])
    return _blurred(upright, _COLUMN_BLUR)[::2].T


def _lowered(word: np.ndarray, rows: int) -> np.ndarray:
    return cv2.warpAffine(word, np.array([[1.0, 0, 0], [0, 1, rows]]), word.shape[::-1])


def _blurred(image: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)

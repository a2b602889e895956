"""Whose hand a glyph is in. Pen, size and place are taken away, so that only the shapes count."""

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from fontgan_tf.errors import FontganError
from fontgan_tf.metrics.checks import check_glyphs

_SIDE, _RADIUS = 80, 24  # Centre lines are redrawn in a square of this side, at this mean distance from its middle.
_DIRECTIONS, _FEWEST_PIXELS = 4, 5
# Takes a row or column of the square to ten overlapping cells.
_POOLING = ndimage.gaussian_filter1d(np.eye(_SIDE, dtype=np.float32), 3.5, axis=0)[4::8]


def describe_shapes(glyphs: np.ndarray) -> np.ndarray:
    """Where the centre lines of (..., height, width) uint8 `glyphs` run in each of four directions.

    Each glyph gives 400 numbers, of length 1 together, or all 0 if it is blank.

    >>> describe_shapes(np.zeros((2, 3, 128, 128), np.uint8)).shape
    (2, 3, 400)
    """
    check_glyphs(glyphs)
    shapes = [_describe(glyph) for glyph in glyphs.reshape(-1, *glyphs.shape[-2:])]
    return np.reshape(shapes, (*glyphs.shape[:-2], -1))


def hand_match(made: np.ndarray, written: np.ndarray, writer: int) -> np.ndarray:
    """For each character, whether the glyph made is nearer to the writer's own than to any other writer's.

    Each character's mean over the writers is taken off first, or whoever writes most averagely would win.

    Args:
        made: (characters, 400), from `describe_shapes`.
        written: (writers, characters, 400), the same of two or more writers' real glyphs.
        writer: the row of `written` whose hand `made` is meant to be in.

    >>> from fontgan_tf.datasets.pens.writers import PenWriter
    >>> written = describe_shapes(np.array([list(map(PenWriter(seed).write, "永和")) for seed in range(3)]))
    >>> hand_match(written[1], written, 1).tolist(), hand_match(written[1], written, 2).tolist()
    ([True, True], [False, False])
    """
    if written.ndim != 3 or len(written) < 2 or made.shape != written.shape[1:]:
        raise FontganError(
            f"hand match needs the same characters from two or more writers; received {made.shape} and {written.shape}"
        )
    mean = written.mean(axis=0)
    apart = written - mean
    nearness = (apart * (made - mean)).sum(axis=-1) / np.maximum(np.linalg.norm(apart, axis=-1), 1e-9)
    return (nearness[writer] > np.delete(nearness, writer, axis=0).max(axis=0)) & made.any(axis=-1)


def _describe(glyph: np.ndarray) -> np.ndarray:
    ink = ndimage.gaussian_filter(glyph / max(glyph.max(), 1), 0.7)
    points = np.argwhere(skeletonize(ink > 0.35))
    lines = np.zeros((_SIDE, _SIDE), np.float32)
    if len(points) >= _FEWEST_PIXELS:
        offsets = points - points.mean(axis=0)
        offsets *= _RADIUS / np.sqrt(np.square(offsets).sum(axis=1).mean())
        rows, columns = (offsets + _SIDE / 2).clip(0, _SIDE - 1).astype(int).T
        lines[rows, columns] = 1
    down, across = np.gradient(ndimage.gaussian_filter(lines, 1.2))
    direction = np.arctan2(down, across) * (_DIRECTIONS / np.pi)
    turn = direction - np.arange(_DIRECTIONS, dtype=np.float32)[:, None, None]
    shares = np.maximum(1 - np.abs(turn - _DIRECTIONS * np.rint(turn / _DIRECTIONS)), 0)
    cells = np.sqrt(_POOLING @ (shares * np.hypot(down, across)) @ _POOLING.T).ravel()
    return cells / max(np.linalg.norm(cells), 1e-9)

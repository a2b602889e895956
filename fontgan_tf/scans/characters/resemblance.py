"""How much samples look like printed characters: enough to check typed labels."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy
from PIL import Image

from fontgan_tf.fonts.face import commonest_hanzi, kai
from fontgan_tf.ink.glyph_frame import ink_box

_SIDE, _CELL, _DIRECTIONS = 48, 6, 4
_KNOWN = 200
_SHIFT_COST, _SHIFT_EVIDENCE = 0.5, 7.0


def matches(inks: Sequence[np.ndarray], labels: Sequence[str]) -> np.ndarray:
    """How much sample i looks like label j, in standard deviations above chance; 0 for a label that Kai lacks."""
    known, mean = _known()
    drawn, glyphs = kai().render(dict.fromkeys(labels), _SIDE)
    if not drawn:
        return np.zeros((len(inks), len(labels)), np.float32)
    samples = _unit(edge_features(stretched_squares(inks)) - mean)
    chance = samples @ known.T
    scores = samples @ _unit(edge_features(stretched_squares(glyphs)) - mean).T
    scores = (scores - chance.mean(axis=1, keepdims=True)) / chance.std(axis=1, keepdims=True)
    return np.pad(scores, ((0, 0), (0, 1)))[:, [drawn.find(label) for label in labels]]


def first_shifted(scores: np.ndarray) -> int | None:
    """Where a run of samples starts that look like their neighbours' labels rather than their own, if one does."""
    own = np.diagonal(scores)
    for gains in (np.diagonal(scores, 1) - own[:-1], np.diagonal(scores, -1) - own[1:]):
        totals = np.concatenate([[0], np.cumsum(gains - _SHIFT_COST)])
        rises = totals - np.minimum.accumulate(totals)
        if rises.max() > _SHIFT_EVIDENCE:
            return int(totals[: rises.argmax()].argmin())
    return None


@cache
def _known() -> tuple[np.ndarray, np.ndarray]:
    features = edge_features(stretched_squares(kai().render(commonest_hanzi()[:_KNOWN], _SIDE)[1]))
    return _unit(features - features.mean(axis=0)), features.mean(axis=0)


def stretched_squares(inks: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """Each character stretched most of the way to a square, which takes out the writer's proportions."""
    squares = []
    for ink in inks:
        left, top, right, bottom = ink_box(ink) or (0, 0, 1, 1)
        sides = np.array([right - left, bottom - top])
        width, height = np.ceil(1.1 * sides**0.7 * sides.max() ** 0.3).astype(int).tolist()
        x, y = (left + right - width) // 2, (top + bottom - height) // 2
        window = Image.fromarray(ink).crop((x, y, x + width, y + height))
        squares.append(np.asarray(window.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)))
    return np.array(squares, np.float32)


def edge_features(squares: np.ndarray) -> np.ndarray:
    """The amount of edge in each of four directions, on a coarse grid."""
    down, across = np.gradient(scipy.ndimage.gaussian_filter(squares, (0, 0.8, 0.8)), axis=(1, 2))
    strength, direction = np.hypot(down, across), np.arctan2(down, across) * np.float32(_DIRECTIONS / np.pi)
    weights = np.exp(
        -0.5 * ((np.arange(_SIDE) - np.arange(_CELL / 2, _SIDE, _CELL)[:, None] + 0.5) / (0.7 * _CELL)) ** 2
    )
    planes = []
    for index in range(_DIRECTIONS):
        distance = np.abs((direction - index + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)
        planes.append(weights @ (strength * (1 - distance).clip(0)) @ weights.T)
    return _unit(np.sqrt(np.stack(planes, axis=1).reshape(len(squares), -1))).astype(np.float32)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

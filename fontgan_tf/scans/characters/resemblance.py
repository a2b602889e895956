"""How much ink looks like Kai's form of a character. It is a weak witness, but owes nothing to the recogniser."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from fontgan_tf.fonts.face import commonest_hanzi, kai
from fontgan_tf.ink.glyph_frame import ink_box

_SIDE, _CELL, _DIRECTIONS = 48, 6, 4
_CHANCE_CHARACTERS = 120
_BATCH = 256


def resemblance(inks: Sequence[np.ndarray], characters: Sequence[str]) -> np.ndarray:
    """How like its character each uint8 ink is, in standard deviations above chance; NaN where Kai lacks it."""
    scores = np.full(len(inks), np.nan)
    for start in range(0, len(inks), _BATCH):
        others, mean = _chance()
        drawn, glyphs = kai().render(dict.fromkeys(characters[start : start + _BATCH]), _SIDE)
        if places := [at for at in range(start, min(start + _BATCH, len(inks))) if characters[at] in drawn]:
            samples = _unit(_edge_features([inks[at] for at in places]) - mean)
            forms = _unit(_edge_features(glyphs) - mean)[[drawn.index(characters[at]) for at in places]]
            chance = samples @ others.T
            scores[places] = ((samples * forms).sum(axis=1) - chance.mean(axis=1)) / (chance.std(axis=1) + 1e-9)
    return scores


@cache
def _chance() -> tuple[np.ndarray, np.ndarray]:
    features = _edge_features(kai().render(commonest_hanzi()[:_CHANCE_CHARACTERS], _SIDE)[1])
    return _unit(features - features.mean(axis=0)), features.mean(axis=0)


def _stretched(ink: np.ndarray) -> np.ndarray:
    """The character stretched most of the way to a square, which takes out the writer's proportions."""
    left, top, right, bottom = map(int, ink_box(ink) or (0, 0, 1, 1))
    sides = np.array([right - left, bottom - top])
    x, y = np.ceil((1.1 * sides**0.7 * sides.max() ** 0.3 - sides) / 2).astype(int).tolist()
    window = cv2.copyMakeBorder(ink[top:bottom, left:right], y, y, x, x, cv2.BORDER_CONSTANT)
    return cv2.GaussianBlur(np.float32(cv2.resize(window, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)), (0, 0), 0.9)


def _edge_features(inks: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """The amount of edge in each of four directions, on a coarse grid."""
    down, across = np.gradient(np.stack([_stretched(ink) for ink in inks]), axis=(1, 2))
    strength, direction = np.sqrt(down**2 + across**2), np.arctan2(down, across) * np.float32(_DIRECTIONS / np.pi)
    direction += np.float32(_DIRECTIONS) * (direction < 0)
    cells = np.arange(_CELL / 2, _SIDE, _CELL)[:, None]
    weights = np.exp(-0.5 * ((np.arange(_SIDE) - cells + 0.5) / (0.7 * _CELL)) ** 2, dtype=np.float32)
    planes = []
    for index in range(_DIRECTIONS):
        distance = np.abs(direction - index)
        nearness = np.maximum(1 - np.minimum(distance, _DIRECTIONS - distance), 0)
        planes.append(weights @ (strength * nearness) @ weights.T)
    return _unit(np.sqrt(np.stack(planes, axis=1).reshape(len(inks), -1)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

"""How much ink looks like Kai's form of a character. These witnesses are weak, but owe nothing to the recogniser."""

from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np

from fontgan_tf.fonts.face import HANZI, commonest_hanzi, kai
from fontgan_tf.ink.glyph_frame import frame_glyphs, ink_box
from fontgan_tf.strokes.kai import has_strokes, kai_strokes

_SIDE, _CELL, _DIRECTIONS = 48, 6, 4
_CHANCE_CHARACTERS = 120
_BATCH = 256
_KAI_PEN = 8


def resemblance(inks: Sequence[np.ndarray], characters: Sequence[str]) -> np.ndarray:
    """How like its character each uint8 ink is, in standard deviations above chance; NaN where Kai lacks it."""
    scores = np.empty(len(inks))
    for batch in (slice(start, start + _BATCH) for start in range(0, len(inks), _BATCH)):
        others, mean = _chance()
        samples, forms = _unit(_edge_features(inks[batch]) - mean), np.array([_form(c) for c in characters[batch]])
        chance = samples @ others.T
        scores[batch] = ((samples * forms).sum(axis=1) - chance.mean(axis=1)) / (chance.std(axis=1) + 1e-9)
    return scores


def misfit(ink: np.ndarray, character: str) -> float:
    """How badly Kai's strokes fit the ink: 1 to 3 for the right character, more for a wrong one; NaN if it has none."""
    from fontgan_tf.strokes.fitting import fit  # It brings SciPy, which a few plain pictures can do without.

    return fit(character, frame_glyphs([ink])[0]).misfit if has_strokes(character) else np.nan


def overlap(ink: np.ndarray, character: str) -> float:
    """The correlation of the ink with Kai's: about 0.5 for a hand, and 0.8 for any printed Kai; NaN if Kai lacks it."""
    glyphs = _drawn(character)
    return float(np.corrcoef(_stretched(ink).ravel(), _stretched(glyphs[0]).ravel())[0, 1]) if len(glyphs) else np.nan


def is_measured(character: str) -> bool:
    """Whether this is a hanzi whose strokes are known."""
    return bool(HANZI.match(character)) and has_strokes(character)


@cache
def kai_measures(character: str) -> tuple[float, float, float]:
    """The length of Kai's strokes laid end to end, and their width and height with the pen's, in a glyph's pixels."""
    strokes = kai_strokes(character)
    width, height = np.ptp(np.concatenate(strokes), axis=0) + _KAI_PEN
    return sum(np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum() for stroke in strokes), width, height


@lru_cache(4096)
def _drawn(character: str) -> np.ndarray:
    return kai().render(character, _SIDE)[1]


@lru_cache(4096)
def _form(character: str) -> np.ndarray:
    glyphs, mean = _drawn(character), _chance()[1]
    return _unit(_edge_features(glyphs)[0] - mean) if len(glyphs) else mean * np.nan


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
    square = cv2.resize(window, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(square.astype(np.float32), (0, 0), 0.9)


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
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)

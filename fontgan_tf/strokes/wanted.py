"""Which characters a writer should add: those whose strokes stand for the most that no written stroke yet does."""

import numpy as np

from fontgan_tf.strokes.habits import StrokeHabits
from fontgan_tf.strokes.kai import kai_shape
from fontgan_tf.strokes.likeness import Likeness, StrokeTraits

_CANDIDATES, _JUDGES = 500, 400  # characters that may be chosen, and that stand for the font


def most_wanted(habits: StrokeHabits, count: int, candidates: str, font: str) -> str:
    """Greedily, the `count` of the first `candidates` that bring written strokes nearest to those of `font`."""
    candidates = candidates[: max(_CANDIDATES, count)]
    if not candidates:
        return ""
    judges = [StrokeTraits.of(kai_shape(character)) for character in font[:: -(-len(font) // _JUDGES)]]
    trust = 1 / (1 + habits.doubts)
    served = np.concatenate([(_fitness(judge, habits.traits) * trust).max(axis=1) for judge in judges])
    needs = StrokeTraits.joined(judges)
    offers = np.array([_fitness(StrokeTraits.of(kai_shape(character)), needs).max(axis=0) for character in candidates])
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = np.maximum(offers - served, 0).sum(axis=1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        served = np.maximum(served, offers[chosen[-1]])
    return "".join(candidates[number] for number in chosen)


def _fitness(traits: StrokeTraits, others: StrokeTraits) -> np.ndarray:
    alike = Likeness.between(traits, others)
    return alike.form * (alike.before + alike.after)

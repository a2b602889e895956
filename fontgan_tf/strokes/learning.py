"""Fitting a writer's samples together: each starts from what the others lead one to expect of it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fontgan_tf.strokes.fitting import Fit, fit_skeleton
from fontgan_tf.strokes.habits import StrokeHabits
from fontgan_tf.strokes.kai import kai_shape
from fontgan_tf.strokes.skeleton import InkSkeleton

MAX_STROKES = 3600
"""The most written strokes that are learnt from, which is about 400 characters. Learning grows with their cube."""

_MAX_WITH_REPEATS = 2000  # Second and later copies of a character are taken only up to this many strokes.
_MOST_SCOUTS = 100
_SUPPLE = 1.0


def within_limit(characters: Sequence[str]) -> list[int]:
    """The numbers of the samples to learn from: different characters before repeats, and later ones before earlier."""
    seen: Counter[str] = Counter()
    ranked = []
    for number in reversed(range(len(characters))):
        ranked.append((seen[characters[number]], -number))
        seen[characters[number]] += 1
    kept, strokes = [], 0
    for copy, negated in sorted(ranked):
        strokes += len(kai_shape(characters[-negated]))
        if strokes > (_MAX_WITH_REPEATS if copy else MAX_STROKES):
            break
        kept.append(-negated)
    return sorted(kept)


def fit_samples(characters: Sequence[str], images: Sequence[np.ndarray]) -> list[Fit]:
    """The fits of the samples that are `within_limit` and have ink, in order.

    Some scouts are fitted from Kai, the rest from the habits that those show, and the scouts again from the rest's.
    """
    samples = [(characters[number], InkSkeleton.of(images[number])) for number in within_limit(characters)]
    samples = [(character, skeleton) for character, skeleton in samples if len(skeleton.points)]
    scouts = range(0, len(samples), max(2, -(-len(samples) // _MOST_SCOUTS)))
    fits = {number: fit_skeleton(*samples[number]) for number in scouts}
    if rest := [number for number in range(len(samples)) if number not in scouts]:
        for known, unknown in ((scouts, rest), (rest, scouts)):
            habits = StrokeHabits([fits[number] for number in known])
            for number in unknown:
                character, skeleton = samples[number]
                fits[number] = fit_skeleton(character, skeleton, habits.forecast(character).strokes, _SUPPLE)
    return [fits[number] for number in range(len(samples))]

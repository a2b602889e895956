"""How alike two strokes of Kai are, alone and as parts of runs of consecutive strokes.

Components are written one after another, so the same component in two characters is a run of like strokes with like
moves between them. No dictionary of components is needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.lines import steps, unit

# How much each trait tells two strokes apart.
_HEADING, _OUTLINE, _LENGTH = 0.6, 1.0, 0.9
_MOVE, _PROPORTION = 2.4, 0.8
_PLACE = 1 / 30
_RUN = 0.45  # the share of a run's likeness that depends on its going on for another stroke
_LEAST_LOG = np.float32(-12)  # Products of smaller likenesses would be denormal numbers, which are slow.


@dataclass(frozen=True, eq=False)
class StrokeTraits:
    """A row for each stroke of one character, or of several end to end.

    Attributes:
        form, move, place: vectors that describe the stroke, the way to the next one, and where in the character it is.
        last: whether it ends its character.
        size: its spread about its centre in pixels, with a little added so that none is near 0.
    """

    form: np.ndarray
    move: np.ndarray
    place: np.ndarray
    last: np.ndarray
    size: np.ndarray

    @classmethod
    def of(cls, shape: np.ndarray) -> "StrokeTraits":
        """`shape` is a character's `kai_shape`."""
        centres = shape.mean(axis=1, keepdims=True)
        outline = shape[:, ::4] - centres
        size = np.sqrt(np.square(np.abs(outline)).mean(axis=1, keepdims=True)) + 3
        form = [_HEADING * unit(steps(shape[:, ::2])), _OUTLINE * outline / size, _LENGTH * np.log(size)]
        following = np.minimum(np.arange(1, len(shape) + 1), len(shape) - 1)
        ways = np.hstack([shape[following, :1] - shape[:, -1:], centres[following] - centres])
        span = size + size[following] + np.abs(ways[:, 1:]) / 2
        move = [_MOVE * ways / span, _PROPORTION * np.log(size[following] / size)]
        last = following == np.arange(len(shape))
        place = [_PLACE * (centres - SIZE / 2 * (1 + 1j))]
        return cls(_vectors(form), _vectors(move), _vectors(place), last, size[:, 0])

    @classmethod
    def joined(cls, parts: Sequence["StrokeTraits"]) -> "StrokeTraits":
        """Several characters' traits, laid out for `unlikeness` to run over them quickly."""
        arrays = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls))
        return cls(*map(np.asfortranarray, arrays))


@dataclass(frozen=True, eq=False)
class Likeness:
    """(a character's strokes, written strokes) matrices, each from 0 to 1 and each a valid covariance.

    Attributes:
        form, place: of the two strokes themselves.
        before, after: of the runs that lead up to them, and that follow them.
    """

    form: np.ndarray
    place: np.ndarray
    before: np.ndarray
    after: np.ndarray

    @classmethod
    def between(cls, wanted: StrokeTraits, written: StrokeTraits) -> "Likeness":
        """`wanted` is of one character. A character's beginning is like another's, and so is its end."""
        form, place, move = (_bell(getattr(wanted, name), getattr(written, name)) for name in ("form", "place", "move"))
        move *= ~written.last
        before, after = np.zeros_like(form), np.zeros_like(form)
        before[0], after[-1] = np.roll(written.last, 1), written.last
        onward, backward = move[:-1, :-1] * form[1:, 1:], move[:-1, :-1] * form[:-1, :-1]
        for row in range(len(form) - 1):
            before[row + 1, 1:] = backward[row] * (1 - _RUN + _RUN * before[row, :-1])
            after[-row - 2, :-1] = onward[-row - 1] * (1 - _RUN + _RUN * after[-row - 1, 1:])
        return cls(form, place, before, after)


def unlikeness(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Half the squared distance between each two of a trait's vectors, from one matrix product."""
    swapped = -vectors
    swapped[:, -2:] = -vectors[:, :-3:-1]
    return swapped @ others.T


def _vectors(parts: list[np.ndarray]) -> np.ndarray:
    """Complex columns as real ones, and then minus half of each row's square and a 1, for `unlikeness`."""
    values = np.concatenate([*parts, np.zeros((len(parts[0]), 1))], axis=1, dtype=np.complex64).view(np.float32)
    values[:, -2], values[:, -1] = np.square(values).sum(axis=1) / -2, 1
    return values


def _bell(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    logs = unlikeness(-vectors, others)
    return np.exp(np.maximum(logs, _LEAST_LOG, out=logs), out=logs)

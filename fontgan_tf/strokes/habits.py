"""How a writer's strokes differ from Kai's, learnt from the fitted samples.

The layout comes first. What it leaves of each stroke's place, form and width is predicted by Gaussian processes, in
which two strokes covary as far as they, and the runs that they stand in, are alike in Kai.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from fontgan_tf.strokes.fitting import Fit
from fontgan_tf.strokes.kai import POINTS, kai_shape
from fontgan_tf.strokes.layout import Layout
from fontgan_tf.strokes.likeness import Likeness, StrokeTraits
from fontgan_tf.strokes.lines import travelled, turns

_FLAW_SPAN = 1.2  # pixels: a stroke whose flaw is this much above the median has a doubt of 1
_UNSURPRISING = 1.3  # times the median distance of a stroke's form from the usual one
_TREMOR = 2.7  # times its flaw: a stroke's wiggles that are shorter than this come of the fit, not of the pen
_FLAW_RANGE = (1, 2.5)  # pixels: from the best of fits to a poor one
_PLAIN_TURN = 2.0  # radians: a stroke that turns more in all has finer detail, and is smoothed less
_NOISE = 0.5  # how much one copy of a stroke varies, beside 1 for the habit
_CONTEXT = 0.55  # the share of a habit that depends on the run before a stroke, and on the run after it
_FORM_PLACE, _SHIFT_PLACE = 0.4, 0.7  # the same for where in the character it is
_KINDRED, _NEIGHBOURS = 0.3, 0.5  # what loosely similar strokes share, and any strokes beside the same run
_GAIN = 1.15  # Regression shrinks every habit towards Kai. This gives some of it back.


@dataclass(frozen=True, eq=False)
class Departures:
    """How strokes depart from Kai's under the writer's layout, a row for each.

    Attributes:
        shifts: of their centres, in pixels.
        forms: of their points about the centres, as shares of `StrokeTraits.size`.
        widths: of their ink from the pen's usual width, as shares of it.
    """

    shifts: np.ndarray
    forms: np.ndarray
    widths: np.ndarray


@dataclass(frozen=True, eq=False)
class Forecast:
    """How the writer would most likely write a character.

    Attributes:
        kai, traits: the character's `kai_shape`, and what it is like.
        usual: their expected departures.
        strokes: the shape under the layout and those departures, still at Kai's size.
    """

    kai: np.ndarray
    traits: StrokeTraits
    usual: Departures
    strokes: np.ndarray


class StrokeHabits:
    """What the `fits` of one writer say about any character.

    Attributes:
        traits, written, samples, joins: of every written stroke, end to end; `samples` has the number of its fit.
        doubts: 0 for a stroke that fits its ink and is like the writer's others, and more for one that may be wrong.
    """

    def __init__(self, fits: Sequence[Fit]) -> None:
        shapes = [kai_shape(fit.character) for fit in fits]
        each = list(map(StrokeTraits.of, shapes))
        self.traits = StrokeTraits.joined(each)
        self.samples = np.repeat(np.arange(len(fits)), list(map(len, shapes)))
        self.joins = np.concatenate([fit.joins for fit in fits])
        # A stroke that took another's ink may fit well, so the rest of its sample counts too.
        flaws = np.concatenate([(fit.flaws + np.sqrt(np.mean(fit.flaws**2))) / 2 for fit in fits])
        doubts = np.square(np.maximum(flaws - np.median(flaws), 0) / _FLAW_SPAN)

        self.layout = Layout(shapes, [fit.shape for fit in fits], self.traits.size / (1 + doubts))
        lengths = travelled(np.concatenate([fit.shape for fit in fits]))
        winding = np.maximum(turns(np.concatenate(shapes)).sum(axis=1) / _PLAIN_TURN, 1)
        moves = _steadied(self.layout.residuals, lengths * (winding / (_TREMOR * flaws.clip(*_FLAW_RANGE)))[:, None])
        shifts = moves.mean(axis=1)
        forms = (moves - shifts[:, None]) / self.traits.size[:, None]
        self.written = Departures(shifts, forms, np.concatenate([fit.widths for fit in fits]) - 1)

        of_forms, of_shifts = np.empty((2, len(shifts), len(shifts)), np.float32)
        for number, traits in enumerate(each):
            rows = self.samples == number
            of_forms[rows], of_shifts[rows] = _covariances(Likeness.between(traits, self.traits))
        self._forms = _solved(of_forms, doubts, _GAIN * np.hstack([forms, self.written.widths]))
        surprises = np.linalg.norm(self._forms[:, : 2 * POINTS], axis=1) * (1 + doubts)
        self.doubts = doubts + np.square(np.maximum(surprises / (np.median(surprises) + 1e-3) - _UNSURPRISING, 0))
        self._shifts = _solved(of_shifts, self.doubts, _GAIN * shifts[:, None])

    def forecast(self, character: str) -> Forecast:
        """How the writer would most likely write `character`."""
        kai = kai_shape(character)
        traits = StrokeTraits.of(kai)
        of_forms, of_shifts = _covariances(Likeness.between(traits, self.traits))
        forms, shifts = (of_forms @ self._forms).view(np.complex64), (of_shifts @ self._shifts).view(np.complex64)
        usual = Departures(shifts[:, 0], forms[:, :POINTS], forms[:, POINTS:].real)
        strokes = self.layout.warped(kai) + shifts + usual.forms * traits.size[:, None]
        return Forecast(kai, traits, usual, strokes)


def _steadied(moves: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Smoothed along each stroke by local straight-line fits, which do not draw its ends in."""
    apart = lengths[:, :, None] - lengths[:, None]
    near = np.exp(-np.square(apart) / 2)
    first, second = ((near * power).sum(axis=2, keepdims=True) for power in (apart, apart * apart))
    near *= second + 1e-4 - first * apart
    return np.einsum("spq,sq->sp", near, moves) / near.sum(axis=2)


def _covariances(alike: Likeness) -> tuple[np.ndarray, np.ndarray]:
    """Of strokes' forms, and of their shifts."""
    in_runs = alike.form * (1 - _CONTEXT + _CONTEXT * alike.before) * (1 - _CONTEXT + _CONTEXT * alike.after)
    loosely = in_runs + _KINDRED * np.sqrt(np.sqrt(alike.form))
    locally = loosely + _NEIGHBOURS * (alike.before + alike.after) - (1 - _SHIFT_PLACE) * in_runs
    return loosely * (1 - _FORM_PLACE + _FORM_PLACE * alike.place), (1 - _SHIFT_PLACE) * in_runs + locally * alike.place


def _solved(covariance: np.ndarray, doubts: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The weights of a Gaussian process for complex `values`, with real and imaginary parts side by side."""
    covariance[np.diag_indices(len(doubts))] += _NOISE * (1 + doubts)
    factor = cho_factor(covariance.T, overwrite_a=True, check_finite=False)
    return np.ascontiguousarray(cho_solve(factor, values.astype(np.complex64).view(np.float32), check_finite=False))

"""How a writer's strokes differ from Kai's, learnt from the fitted samples by regression.

A smooth warp of the whole square comes first. What it leaves of each stroke's place and form is predicted by Gaussian
processes, in which two strokes covary as far as they, and the runs that they stand in, are alike in Kai.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from fontgan_tf.strokes.fitting import Fit
from fontgan_tf.strokes.kai import POINTS, kai_shape
from fontgan_tf.strokes.likeness import Likeness, Traits
from fontgan_tf.strokes.lines import moments

_KNOTS, _KNOT_REACH = np.linspace(-45, 45, 4), 24
_WARP_NOISE, _SIZE_NOISE = 30.0, 0.3
_SOUND_FLAW, _FLAW_SPAN = 1.8, 1.2  # pixels: a stroke with a flaw of their sum counts half
_FORM_NOISE, _PLACE_NOISE = 0.6, 0.8
_FORM_RUN, _PLACE_RUN = 0.6, 0.7
_FORM_PLACE, _PLACE_PLACE = 0.4, 0.7


@dataclass(frozen=True, eq=False)
class Departures:
    """How strokes depart from the warped Kai, a row for each.

    Attributes:
        shifts: of their centres, in pixels.
        forms: of their points about the centres, as shares of `Traits.size`.
        widths: of their ink from the pen's usual width, as shares of it.
    """

    shifts: np.ndarray
    forms: np.ndarray
    widths: np.ndarray


class Habits:
    """What the `fits` of one writer say about any character.

    Attributes:
        traits, written, doubts: of every written stroke, end to end. A doubt of 0 is a sound fit.
    """

    def __init__(self, fits: Sequence[Fit]) -> None:
        shapes = [kai_shape(fit.character) for fit in fits]
        self._each = [Traits.of(shape) for shape in shapes]
        self.traits = Traits.joined(self._each)
        self.bounds = np.cumsum([0, *map(len, shapes)])
        flaws = np.concatenate([(fit.flaws + np.sqrt(np.mean(fit.flaws**2))) / 2 for fit in fits])
        self.doubts = np.square(np.maximum(flaws - min(np.median(flaws), 2 * _SOUND_FLAW), 0) / _FLAW_SPAN)

        # A sample's own size and place are chance, or the cut's, and are taken away.
        (centres, radii), (own_centres, own_radii) = _frames(shapes), _frames([fit.shape for fit in fits])
        scales = np.log(own_radii / radii)
        self._centre, self._scale = np.mean(own_centres - centres), np.median(scales)
        sizes = np.array([_size_terms(radius, len(shape)) for radius, shape in zip(radii, shapes, strict=True)])
        self._sizing = _ridge(sizes, scales - self._scale, np.ones(len(fits)), _SIZE_NOISE)
        moves = np.concatenate(
            [
                (fit.shape - own_centre) / np.exp(scale) + centre - shape
                for fit, shape, own_centre, centre, scale in zip(
                    fits, shapes, own_centres, centres, scales, strict=True
                )
            ]
        )
        terms = np.concatenate([_warp_terms(shape) for shape in shapes])
        weights = np.repeat(self.traits.size / (1 + self.doubts), POINTS) / 50
        self._warp = _ridge(terms, moves.ravel(), weights, _WARP_NOISE)
        moves -= (terms @ self._warp).reshape(moves.shape)
        shifts = moves.mean(axis=1)
        forms = (moves - shifts[:, None]) / self.traits.size[:, None]
        self.written = Departures(shifts, forms, np.concatenate([fit.widths for fit in fits]) - 1)

        form, place = np.empty((2, len(shifts), len(shifts)), np.float32)
        for traits, start, end in zip(self._each, self.bounds, self.bounds[1:], strict=False):
            form[start:end], place[start:end] = _covariances(Likeness.between(traits, self.traits))
        self._forms = _solved(form, _FORM_NOISE * (1 + self.doubts), np.hstack([forms, self.written.widths]))
        self._shifts = _solved(place, _PLACE_NOISE * (1 + self.doubts), shifts[:, None])

    def warped(self, shape: np.ndarray) -> np.ndarray:
        """A character's `kai_shape` under the writer's usual warp."""
        return shape + (_warp_terms(shape) @ self._warp).reshape(shape.shape)

    def expected(self, likeness: Likeness) -> Departures:
        """How the writer would most likely depart from that."""
        form, place = _covariances(likeness)
        forms = (form @ self._forms).view(np.complex64)
        return Departures((place @ self._shifts).view(np.complex64)[:, 0], forms[:, :POINTS], forms[:, POINTS:].real)

    def framed(self, strokes: np.ndarray, shape: np.ndarray) -> np.ndarray:
        """`strokes` at the size and place at which the writer would put the character whose `kai_shape` is `shape`."""
        (centre, own_centre), (radius, own_radius) = _frames([shape, strokes])
        scale = np.exp(self._scale + _size_terms(radius, len(shape)) @ self._sizing) * radius / own_radius
        return (strokes - own_centre) * scale + centre + self._centre


def _frames(shapes: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each shape's centre, and its mean distance from there."""
    centres, variances = zip(*map(moments, shapes), strict=True)
    return np.array(centres), np.sqrt(np.sum(variances, axis=1) + 1)


def _size_terms(radius: float, strokes: int) -> np.ndarray:
    return np.array([1, np.log(radius / 34), np.log(strokes / 8) / 2])


def _warp_terms(shape: np.ndarray) -> np.ndarray:
    centre, (wide, tall) = moments(shape)
    points = (shape.ravel() - centre).astype(np.complex64)
    x, y = points.real, points.imag
    across, down = (np.exp(np.square(part - _KNOTS[:, None]) / (-2 * _KNOT_REACH**2)) for part in (x, y))
    aspect = np.clip(np.log((wide + 1) / (tall + 1)), -1, 1)
    bumps = (across[:, None] * down).reshape(-1, len(x))
    return np.vstack([np.ones(len(x)), x / 8, y / 8, aspect * x / 16, aspect * y / 16, bumps]).T


def _ridge(terms: np.ndarray, values: np.ndarray, weights: np.ndarray, noise: float) -> np.ndarray:
    weighted = terms.T * weights
    return np.linalg.solve(weighted @ terms + noise * np.eye(terms.shape[1]), weighted @ values)


def _covariances(alike: Likeness) -> tuple[np.ndarray, np.ndarray]:
    """Of strokes' forms, and of their shifts."""
    form = alike.form * (1 - _FORM_RUN + _FORM_RUN * alike.before) * (1 - _FORM_RUN + _FORM_RUN * alike.after)
    place = alike.form * (1 - _PLACE_RUN + _PLACE_RUN * alike.before) * (1 - _PLACE_RUN + _PLACE_RUN * alike.after)
    return form * (1 - _FORM_PLACE + _FORM_PLACE * alike.place), place * (1 - _PLACE_PLACE + _PLACE_PLACE * alike.place)


def _solved(covariance: np.ndarray, noise: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The weights of a Gaussian process for complex `values`, with real and imaginary parts side by side."""
    covariance[np.diag_indices(len(noise))] += noise
    factor = cho_factor(covariance.T, overwrite_a=True, check_finite=False)
    return cho_solve(factor, values.astype(np.complex64).view(np.float32), check_finite=False)

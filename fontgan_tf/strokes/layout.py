"""How a writer lays a character out: its size, slant and proportions, and how close its components sit."""

from collections.abc import Sequence

import numpy as np

from fontgan_tf.strokes.lines import moments

_KNOTS, _KNOT_REACH = np.linspace(-45, 45, 4, dtype=np.float32)[:, None], 24  # of the warp's bumps, in pixels
_SLOPE = 1 / 8  # per pixel: the height of an affine term, beside 1 for a bump
_KIN_STROKES, _KIN_GAP = 3, 10  # Strokes this near in writing order, and in pixels, tend to be of one component.
_USUAL_RADIUS, _USUAL_STROKES = 34, 8
_WARP_NOISE, _SIZE_NOISE = 1500.0, 0.3


class Layout:
    """Ridge regressions from Kai's `shapes` to the same characters' `written` ones, so few samples stay near Kai.

    `weights` say how much each stroke counts, end to end.
    """

    def __init__(self, shapes: Sequence[np.ndarray], written: Sequence[np.ndarray], weights: np.ndarray) -> None:
        centres, radii = np.array(list(map(_frame, shapes))).T
        own_centres, own_radii = np.array(list(map(_frame, written))).T
        scales, offsets = np.log(own_radii.real / radii.real), own_centres - centres
        self._scale, self._offset = np.median(scales), complex(np.median(offsets.real), np.median(offsets.imag))
        sizes = np.array(list(map(_size_terms, radii.real, shapes)))
        self._sizing = _ridge(sizes, scales - self._scale, np.ones(len(shapes)), _SIZE_NOISE)

        # What is left of one sample's size and place is chance, or the cut's.
        moves = np.concatenate(list(map(_reframed, written, centres, radii.real))) - np.concatenate(shapes)
        terms = np.concatenate(list(map(_warp_terms, shapes)))
        self._warp = _ridge(terms, moves.ravel(), np.repeat(weights, moves.shape[1]), _WARP_NOISE)
        self.residuals = moves - (terms @ self._warp).reshape(moves.shape)
        """How far each written point lies from where the warp puts it."""

    def warped(self, shape: np.ndarray) -> np.ndarray:
        """A character's `kai_shape` as the writer would lay it out, still at Kai's size."""
        return shape + (_warp_terms(shape) @ self._warp).reshape(shape.shape)

    def sized(self, strokes: np.ndarray, shape: np.ndarray) -> np.ndarray:
        """`strokes` at the size and place that the writer would give the character whose `kai_shape` is `shape`."""
        centre, radius = _frame(shape)
        scale = np.exp(self._scale + _size_terms(radius, shape) @ self._sizing)
        return _reframed(strokes, centre + self._offset, radius * scale)


def _frame(strokes: np.ndarray) -> tuple[complex, float]:
    """The ink's centre, and its root mean square distance from there."""
    centre, variances = moments(strokes)
    return centre, np.sqrt(variances.sum() + 1)


def _reframed(strokes: np.ndarray, centre: complex, radius: float) -> np.ndarray:
    own_centre, own_radius = _frame(strokes)
    return (strokes - own_centre) * (radius / own_radius) + centre


def _size_terms(radius: float, shape: np.ndarray) -> np.ndarray:
    return np.array([1, np.log(radius / _USUAL_RADIUS), np.log(len(shape) / _USUAL_STROKES) / 2])


def _warp_terms(shape: np.ndarray) -> np.ndarray:
    """Where each point is in the character, the same times the character's aspect, and where in its component."""
    centre, (wide, tall) = moments(shape)
    points = (shape - centre).astype(np.complex64)
    x, y = points.real.ravel(), points.imag.ravel()
    across, down = (np.exp(np.square(part - _KNOTS) / (-2 * _KNOT_REACH**2)) for part in (x, y))
    aspect = min(max(float(np.log((wide + 1) / (tall + 1))), -1), 1) / 2

    order, probes = np.arange(len(shape)), points[:, ::4].T
    gaps = np.abs(probes[:, None, :, None] - probes[:, None]).min(axis=(0, 1))
    kin = np.exp(-np.abs(order[:, None] - order) / _KIN_STROKES - gaps / _KIN_GAP)
    within = (points - (kin @ points.mean(axis=1) / kin.sum(axis=1))[:, None]).ravel()
    slopes = _SLOPE * np.array([x, y, aspect * x, aspect * y, within.real, within.imag])
    return np.vstack([np.ones(len(x)), slopes, (across[:, None] * down).reshape(-1, len(x))]).T


def _ridge(terms: np.ndarray, values: np.ndarray, weights: np.ndarray, noise: float) -> np.ndarray:
    weighted = terms.T * weights
    return np.linalg.solve(weighted @ terms + noise * np.eye(terms.shape[1]), weighted @ values)

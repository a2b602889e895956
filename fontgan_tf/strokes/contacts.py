"""Keeping a composed character the same character: strokes that meet, cross or stand apart in Kai go on doing so."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from fontgan_tf.strokes.kai import POINTS
from fontgan_tf.strokes.lines import PARALLEL, TINY, at, steps, unit

# Distances between centre lines, in pixels.
_TOUCHING, _NEAR = 4.5, 30.0
_OVERSHOOT, _OPENING = 1.0, 2.5  # how far an end that rests on a stroke may go through it, or draw back
_KEPT_GAPS, _CLEARANCE = (0.35, 0.75), 1.3  # A gap keeps this many pen widths, but between these shares of itself.
_LONGEST_DOT, _DOT_CLEARANCE = 22, 1.7  # A dot that touches a stroke is lost in it, so it keeps further off.
_KEPT_LENGTH, _SHORTEST = 0.55, 1.7  # A stroke keeps this share of its length, and a dot this many pen widths.
_GIVE, _OPENING_GIVE = 0.15, 2.5  # how far a rule yields, beside 1 for the strokes
_ROUNDS, _SAFE = 3, 5  # A rule that is kept with this many pixels to spare is not looked at again.

_PROBES = np.arange(0, POINTS, 2)
_ENDS = np.isin(_PROBES, [0, POINTS - 1])
# The ways in which a stroke may move, the likelier the larger: as a whole, by turning or stretching, and by bending.
_SHARE = np.linspace(-1, 1, POINTS)
_MODES = np.array([np.full(POINTS, 0.8), 0.7 * _SHARE, 0.25 * (2 * _SHARE**2 - 1)])


@dataclass(frozen=True, eq=False)
class Contacts:
    """Rules for one character. Each says that a point lies at least so far in some direction from a place.

    Attributes:
        points, places: as indices into all points. The place is the nearest on another stroke, or its own's start.
        normals, least: the direction, and how far.
        give: how readily the rule yields.
    """

    points: np.ndarray
    places: np.ndarray
    normals: np.ndarray
    least: np.ndarray
    give: np.ndarray

    @classmethod
    def of(cls, kai: np.ndarray, pen_width: float) -> "Contacts":
        """The rules that a character's `kai_shape` shows, for a pen of that width."""
        probes = kai[:, _PROBES].astype(np.complex64)
        legs = steps(probes).T
        offsets = probes.ravel() - probes.T[:-1, :, None]  # (leg, stroke, probe)
        shares = (offsets * (legs.conj() / (np.abs(legs) ** 2 + TINY))[..., None]).real.clip(0, 1)
        offsets -= shares * legs[..., None]
        distances = np.abs(offsets)
        nearest = distances.min(axis=0).reshape(len(kai), *probes.shape)
        nearest[np.diag_indices(len(kai))] = np.inf
        closest = nearest.min(axis=2)
        other, own, probe = np.nonzero(nearest < _NEAR)
        column = own * len(_PROBES) + probe
        leg = distances[:, other, column].argmin(axis=0)
        offset, distance = offsets[leg, other, column], nearest[other, own, probe]

        along = unit(legs[leg, other])
        turn = unit(legs[np.minimum(probe, len(legs) - 1), own]) * along.conj()
        parallel, end = np.abs(turn.real) > PARALLEL, _ENDS[probe]
        # A crossing may slide along its strokes, so of those only the ends and parallel stretches are held.
        apart = (distance > _TOUCHING) & (end | parallel | (np.minimum(closest, closest.T)[own, other] > _TOUCHING))
        resting = (distance <= _TOUCHING) & end & ~parallel
        inward = (1j * along * np.sign(turn.imag) * np.where(probe == 0, 1, -1))[resting]
        height = (offset[resting] * inward.conj()).real

        chosen = np.concatenate([kind.nonzero()[0] for kind in (apart, resting, resting)])
        points, places = own * POINTS + _PROBES[probe], other * POINTS + 2 * (leg + shares[leg, other, column])
        starts, chords = np.arange(len(kai)) * POINTS, kai[:, -1] - kai[:, 0]
        dots = np.abs(chords) < _LONGEST_DOT
        clearances = np.where(dots[own] | dots[other], _DOT_CLEARANCE, _CLEARANCE)[apart] * pen_width
        gaps = np.clip(clearances, *np.outer(_KEPT_GAPS, distance[apart]))
        lengths = np.maximum(_KEPT_LENGTH * np.abs(chords), np.minimum(np.abs(chords), _SHORTEST * pen_width))
        return cls(
            np.append(starts + POINTS - 1, points[chosen]),
            np.append(starts, places[chosen]),
            np.concatenate([unit(chords), unit(offset[apart]), inward, -inward]),
            np.concatenate([lengths, gaps, np.minimum(height, 0) - _OVERSHOOT, -np.maximum(height, 0) - _OPENING]),
            np.repeat([_GIVE, _OPENING_GIVE], [len(kai) + len(gaps) + len(height), len(height)]),
        )

    def kept_by(self, strokes: np.ndarray) -> np.ndarray:
        """(strokes, POINTS) `strokes`, moved as little as will keep the rules."""
        apart = strokes.ravel()[self.points] - at(strokes, self.places)
        wanting = self.least - (apart * self.normals.conj()).real
        at_risk = wanting > -_SAFE
        wanting, normals, give = wanting[at_risk], self.normals[at_risk, None], self.give[at_risk]
        # How far each mode of each stroke, along x and along y, goes towards keeping each rule.
        modes = np.zeros((len(wanting), len(strokes), len(_MODES)), complex)
        for points, towards in ((self.points[at_risk], normals), (self.places[at_risk].round().astype(int), -normals)):
            modes[np.arange(len(points)), points // POINTS] += _MODES.T[points % POINTS] * towards
        effects = modes.reshape(len(wanting), len(strokes) * len(_MODES)).view(float)
        moves = np.zeros(effects.shape[1])
        for _ in range(_ROUNDS):
            if not len(broken := (effects @ moves < wanting).nonzero()[0]):
                break
            used = effects[broken]
            system = used @ used.T
            system.flat[:: len(broken) + 1] += give[broken]
            moves = dposv(system, wanting[broken])[1] @ used
        return strokes + moves.view(complex).reshape(len(strokes), -1) @ _MODES

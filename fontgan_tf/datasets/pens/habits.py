"""What makes one invented writer differ from another. Lengths are in ems, angles in radians, points x + iy."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.datasets.pens.skeletons import Kind


@dataclass(frozen=True)
class Pen:
    """A kind of pen.

    Attributes:
        widths: the range of its line's width at full pressure.
        response: the share of the width that depends on pressure.
        nib: how much thinner the line is along the nib's edge than across it.
        grain: how unevenly the ink flows.
    """

    name: str
    widths: tuple[float, float]
    response: float
    nib: float
    grain: float


PENS = (
    Pen("ballpoint", (0.026, 0.042), response=0.5, nib=0, grain=0.13),
    Pen("gel", (0.030, 0.052), response=0.35, nib=0, grain=0.07),
    Pen("fountain", (0.040, 0.066), response=0.85, nib=0.3, grain=0.07),
    Pen("felt", (0.048, 0.072), response=0.25, nib=0.12, grain=0.04),
)

# Pressure at the start, in the middle and at the end of each kind of stroke, as schools teach it.
_TAUGHT_PRESSURE = {
    Kind.HORIZONTAL: (0.9, 0.65, 0.9),
    Kind.VERTICAL: (1.0, 0.95, 0.55),
    Kind.LEFT_FALLING: (1.05, 0.85, 0.15),
    Kind.RIGHT_FALLING: (0.45, 0.95, 0.9),
    Kind.RISING: (1.05, 0.75, 0.15),
    Kind.DOT: (0.55, 1.0, 1.05),
    Kind.TURNING: (0.8, 0.9, 0.7),
    Kind.HOOKED: (0.85, 1.0, 0.55),
}
_KINDS = len(Kind)


@dataclass(frozen=True, eq=False)
class Habits:
    """A writer.

    Attributes:
        haste: 0 for one who sets down every stroke by itself, 1 for a running hand.
        untidiness: scales all that changes from one glyph to the next.
        across, down: where a step right and a step down lead. They hold the proportions, the tilt and the slant.
        waist: above 0 the middle is drawn tight and the outer strokes long; below 0 the glyph fills its square.
        warp: the coefficients of x * x, x * y and y * y in a lopsided distortion.
        evenness: how far simple and dense characters are brought to one size; below 0 they differ more.
        scales, shifts: (side by side or stacked, first or second) of components.
        curvature, hook: multiply the bends and the hooks of the skeleton.
        rounding, sharpness: the stretch of path that the hand smooths over, and how long it rests at a corner.
        turns, moves, bows: (kind before, kind, kind after) of strokes. By these a component looks the same in every
            character. A turn is a complex factor, which also lengthens or shortens the stroke.
        reaches: (kind, next kind), the longest gap that the pen crosses without lifting.
        flicks: (kind, next kind), how far the pen drags as it lifts.
        pressures: (kind, start or middle or end).
    """

    pen: Pen
    width: float
    nib_angle: float
    haste: float
    untidiness: float
    wobble: float
    across: complex
    down: complex
    waist: float
    warp: np.ndarray
    evenness: float
    scales: np.ndarray
    shifts: np.ndarray
    curvature: float
    hook: float
    rounding: float
    sharpness: float
    turns: np.ndarray
    moves: np.ndarray
    bows: np.ndarray
    reaches: np.ndarray
    flicks: np.ndarray
    pressures: np.ndarray


def scatter(rng: np.random.Generator, *shape: int) -> np.ndarray:
    """Complex noise, each part of which has a deviation near 1 and no outliers."""
    return rng.standard_normal((*shape, 2)).clip(-2, 2) @ np.array([1, 1j])


def invent_habits(seed: int) -> Habits:
    """The ranges were set by eye, against scans of pen writing."""
    rng = np.random.default_rng(seed)
    pen, haste, untidiness = PENS[seed % len(PENS)], rng.uniform(), rng.uniform(0.6, 1.4)
    # The skeleton's horizontals already rise by about 0.11.
    tilt, slant = rng.normal(0.07 * haste - 0.035, 0.07), rng.normal(0.03, 0.09)
    aspect = np.exp(rng.uniform(-0.27, 0.2))
    by_kind, by_context = (1, _KINDS, 1), (_KINDS,) * 3
    turns = 0.055 * scatter(rng, *by_kind) + 0.04 * untidiness * scatter(rng, *by_context)
    turns[:, Kind.DOT] *= 2.5
    turns[:, Kind.TURNING :] *= 0.6  # Turning a frame far would push it through what it encloses.
    pressures = np.array([_TAUGHT_PRESSURE[kind] for kind in Kind])
    return Habits(
        pen=pen,
        width=rng.uniform(*pen.widths),
        nib_angle=rng.normal(-0.5, 0.3),
        haste=haste,
        untidiness=untidiness,
        wobble=rng.uniform(0.001, 0.0035) * (1.2 - haste),
        across=aspect * np.exp(-1j * tilt),
        down=1j * np.exp(1j * slant),
        waist=rng.uniform(-0.7, 0.3),
        warp=0.12 * scatter(rng, 3),
        evenness=rng.uniform(-0.5, 0.45),
        scales=np.exp(rng.normal([[-0.07, 0], [-0.02, -0.03]], 0.11).clip(-0.28, 0.1)),
        shifts=0.01 * scatter(rng, 2, 2)
        + rng.normal(0, 0.025, (2, 2)) * np.array([[1j], [0.6]])
        + rng.uniform(-0.005, 0.022) * np.array([[-1, 1], [-0.5j, 0.5j]]),
        curvature=rng.uniform(0.25, 1.35),
        hook=rng.uniform(0.1, 1.2),
        rounding=0.02 + 0.035 * rng.uniform() ** 2 + 0.022 * haste,
        sharpness=rng.uniform(0, 1) ** 2,
        turns=np.exp(turns + 0.6 * turns.real),
        moves=0.007 * untidiness * scatter(rng, *by_context),
        bows=rng.normal(0, 0.028, by_kind) + rng.normal(0, 0.016, by_context),
        reaches=0.56 * haste**1.4 * rng.uniform(0.3, 1.2, (_KINDS, _KINDS)),
        flicks=0.07 * haste * rng.uniform(-1, 1, (_KINDS, _KINDS)).clip(0),
        pressures=0.85 + rng.uniform(0.4, 1.2) * (pressures - 0.85) + rng.normal(0, 0.08, pressures.shape),
    )

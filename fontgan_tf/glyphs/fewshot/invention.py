"""Invented styles: one random change of shape and weight, applied to a face's targets and references alike.

The number of styles limits the few-shot model more than the number of glyphs or steps does.
"""

import numpy as np
from keras import ops

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.layers.pixels import gaussian_blur, sample_bilinear
from fontgan_tf.layers.tensor import Tensor

INVENTED_SHARE = 0.75

# The range of each change, and how often it is made. Lengths are in half-widths of the glyph; 0 changes nothing.
CHANGES = {
    "shrink": (-0.06, 0.1, 1.0),
    "narrow": (-0.2, 0.2, 0.5),
    "turn": (-0.07, 0.07, 0.3),
    "slant": (-0.1, 0.22, 0.3),
    "tilt": (-0.05, 0.16, 0.35),
    "shift_x": (-0.03, 0.03, 1.0),
    "shift_y": (-0.03, 0.03, 1.0),
    "squeeze": (-0.3, 0.35, 0.5),
    "taper": (-0.14, 0.14, 0.25),
    "waist": (-0.14, 0.14, 0.4),
    "sharpen": (0.25, 0.25, 1.0),
    "spread_y": (0.0, 1.2, 1.0),
    "spread_x": (0.0, 1.2, 1.0),
    "thin": (-0.35, 0.2, 0.55),
}
_HALF = SIZE / 2
_MIDDLE = (SIZE - 1) / 2


def invent(rng: np.random.Generator, styles: int) -> np.ndarray:
    """(styles, changes) float32, in the order of `CHANGES`."""
    low, high, often = np.transpose(list(CHANGES.values()))
    made = (rng.random((styles, len(CHANGES))) < often) & (rng.random((styles, 1)) < INVENTED_SHARE)
    return (rng.uniform(low, high, made.shape) * made).astype(np.float32)


def restyle(glyphs: Tensor, inventions: Tensor) -> Tensor:
    """Glyphs (N, 128, 128, 1), each changed by its row of `inventions`."""
    change = {name: inventions[:, index, None, None] for index, name in enumerate(CHANGES)}
    glyphs = sample_bilinear(glyphs, *_source_pixels(change))
    glyphs = _contrast(glyphs, 0.5, 1 + change["sharpen"][..., None])  # resampling softens edges
    thin = change["thin"][..., None]
    bolder = _contrast(gaussian_blur(glyphs, 0.5 + change["spread_y"], 0.5 + change["spread_x"]), 0.5 + thin, 4)
    return ops.where(thin < 0, ops.maximum(glyphs, bolder), ops.where(thin > 0, _thinned(glyphs, thin), glyphs))


def _source_pixels(change: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The row and column that each pixel is read from."""
    axis = (ops.arange(SIZE, dtype="float32") - _MIDDLE) / _HALF
    x = axis * (1 + change["shrink"]) * (1 + 1.5 * ops.relu(change["narrow"]))
    y = axis[:, None] * (1 + change["shrink"]) * (1 + 1.5 * ops.relu(-change["narrow"]))
    x, y = (
        x + (change["slant"] + change["turn"]) * y + change["shift_x"],
        y + (change["tilt"] - change["turn"]) * x + change["shift_y"],
    )

    def squeezed(at: Tensor) -> Tensor:
        return at * (1 + change["squeeze"] * (0.6 - ops.minimum(ops.square(at), 1)))

    x, y = squeezed(x) * (1 + change["taper"] * y), squeezed(y) + change["waist"] * ops.relu(0.6 - ops.square(y))
    return y * _HALF + _MIDDLE, x * _HALF + _MIDDLE


def _thinned(glyphs: Tensor, amount: Tensor) -> Tensor:
    """Erodes only near strokes that have a solid core, since a hairline would vanish."""
    soft = gaussian_blur(glyphs, 0.8)
    solid = gaussian_blur(ops.clip((ops.max_pool(soft, 5, 1, "same") - 0.85) * 8, 0, 1), 1.5)
    return ops.minimum(glyphs, glyphs + solid * (_contrast(soft, 0.55 + amount, 2.5) - glyphs))


def _contrast(ink: Tensor, edge: Tensor, slope: Tensor) -> Tensor:
    return ops.clip((ink - edge) * slope + 0.5, 0, 1)

"""Invented styles: random changes of a glyph's shape and weight, drawn on the host and made on the device."""

from collections.abc import Mapping

import numpy as np
from keras import ops

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ops.pixels import contrast, gaussian_blur, sample_bilinear
from fontgan_tf.ops.tensor import Tensor

Changes = Mapping[str, tuple[float, float, float]]

# The range of each change, and how often it is made. Lengths are in half-widths of the glyph; 0 changes nothing.
CHANGES = {
    "shrink": (-0.06, 0.1, 1.0),
    "narrow": (-0.2, 0.2, 0.5),
    "rotation": (-0.07, 0.07, 0.3),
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


def invent(rng: np.random.Generator, styles: int, changes: Changes = CHANGES, share: float = 0.75) -> np.ndarray:
    """(styles, changes) float32, in the order of `CHANGES`. Only `share` of the styles change at all."""
    low, high, often = np.transpose([changes.get(name, (0, 0, 0)) for name in CHANGES])
    made = (rng.random((styles, len(CHANGES))) < often) & (rng.random((styles, 1)) < share)
    return (rng.uniform(low, high, made.shape) * made).astype(np.float32)


def restyle(glyphs: Tensor, inventions: Tensor) -> Tensor:
    """Glyphs (N, 128, 128, 1), each changed by its row of `inventions`."""
    change = _by_name(inventions)
    glyphs = sample_bilinear(glyphs, *source_pixels(inventions))
    glyphs = contrast(glyphs, 0.5, 1 + change["sharpen"][..., None])  # resampling softens edges
    thin = change["thin"][..., None]
    bolder = contrast(gaussian_blur(glyphs, 0.5 + change["spread_y"], 0.5 + change["spread_x"]), 0.5 + thin, 4)
    return ops.where(thin < 0, ops.maximum(glyphs, bolder), ops.where(thin > 0, _thinned(glyphs, thin), glyphs))


def _by_name(inventions: Tensor) -> dict[str, Tensor]:
    return {name: inventions[:, index, None, None] for index, name in enumerate(CHANGES)}


def source_pixels(inventions: Tensor, size: int = SIZE) -> tuple[Tensor, Tensor]:
    """The row and column that each pixel of a glyph of side `size` is read from: the changes of shape alone."""
    change, half, middle = _by_name(inventions), size / 2, (size - 1) / 2
    axis = (ops.arange(size, dtype="float32") - middle) / half
    x = axis * (1 + change["shrink"]) * (1 + 1.5 * ops.relu(change["narrow"]))
    y = axis[:, None] * (1 + change["shrink"]) * (1 + 1.5 * ops.relu(-change["narrow"]))
    x, y = (
        x + (change["slant"] + change["rotation"]) * y + change["shift_x"],
        y + (change["tilt"] - change["rotation"]) * x + change["shift_y"],
    )

    def squeezed(at: Tensor) -> Tensor:
        return at * (1 + change["squeeze"] * (0.6 - ops.minimum(ops.square(at), 1)))

    x, y = squeezed(x) * (1 + change["taper"] * y), squeezed(y) + change["waist"] * ops.relu(0.6 - ops.square(y))
    return y * half + middle, x * half + middle


def _thinned(glyphs: Tensor, amount: Tensor) -> Tensor:
    """Erodes only near strokes that have a solid core, since a hairline would vanish."""
    soft = gaussian_blur(glyphs, 0.8)
    solid = gaussian_blur(ops.clip((ops.max_pool(soft, 5, 1, "same") - 0.85) * 8, 0, 1), 1.5)
    return ops.minimum(glyphs, glyphs + solid * (contrast(soft, 0.55 + amount, 2.5) - glyphs))

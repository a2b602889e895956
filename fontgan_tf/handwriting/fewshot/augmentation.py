"""Gives each style of a batch its own slant, size and pen, on the device, so that a few hundred writers become many."""

import numpy as np
from keras import ops

from fontgan_tf.ink.line_frame import CENTRE_ROW, HEIGHT, STRIP_WIDTH
from fontgan_tf.ops.pixels import enlarge_smoothly, gaussian_blur, sample_bilinear
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.noise_bank import NoiseBank
from fontgan_tf.training.objective import Tensors

# Each change: its neutral value, its range, and the chance that a style gets it.
_CHANGES = {
    "stretch": (1.0, 0.8, 1.15, 0.6),
    "slant": (0.0, -0.3, 0.3, 0.5),
    "squash": (1.0, 0.9, 1.14, 0.6),
    "lift": (0.0, -2.0, 2.0, 0.7),
    "boldness": (0.0, -0.5, 1.0, 0.45),
    "darkness": (1.0, 0.8, 1.0, 0.2),
}
_WOBBLE_OF_PEOPLE, _WOBBLE_OF_FONTS = 0.35, 0.85  # pixels; a font's letters would otherwise repeat exactly
_WOBBLE_GRID = (3, 12)
_SPLINE_GAIN = 1.7  # makes up for the smoothing of `enlarge_smoothly`
_PEN_BLUR = 0.7


def draw_restyling(rng: np.random.Generator, is_font: np.ndarray) -> dict[str, np.ndarray]:
    """The batch's entries for `restyle`: one value of each change for each style."""
    changes = {
        name: np.where(rng.random(len(is_font)) < chance, rng.uniform(low, high, len(is_font)), neutral)
        for name, (neutral, low, high, chance) in _CHANGES.items()
    }
    changes["wobble"] = np.where(is_font, _WOBBLE_OF_FONTS, _WOBBLE_OF_PEOPLE)
    return {name: values.astype(np.float32) for name, values in changes.items()}


def wobble(count: int, noise: NoiseBank) -> Tensor:
    """(count, 64, 256, 2) smooth displacements of about a pixel."""
    return enlarge_smoothly(noise.normal((count, *_WOBBLE_GRID, 2)) * _SPLINE_GAIN, HEIGHT, STRIP_WIDTH)


def restyle(strips: Tensor, batch: Tensors, noise: NoiseBank) -> Tensor:
    """(styles, K, 64, any width, 1) ink as (styles, K, 64, 256, 1), with the same changes to each strip of a style."""
    styles, count = strips.shape[:2]
    change = {name: ops.repeat(batch[name], count)[:, None, None] for name in (*_CHANGES, "wobble")}
    y, x = ops.arange(HEIGHT, dtype="float32")[:, None] - CENTRE_ROW, ops.arange(STRIP_WIDTH, dtype="float32")
    shift = wobble(styles * count, noise) * change["wobble"][..., None]
    ink = sample_bilinear(
        ops.reshape(strips, (-1, *strips.shape[2:])),
        y * change["squash"] + CENTRE_ROW + change["lift"] + shift[..., 0],
        (x + change["slant"] * y) / change["stretch"] + shift[..., 1],
    )
    ink = _change_pen(ops.clip(ink * 1.12 - 0.03, 0, 1), change["boldness"][..., None])  # Resampling greyed the edges.
    return ops.reshape(ink * change["darkness"][..., None], (styles, count, HEIGHT, STRIP_WIDTH, 1))


def _change_pen(ink: Tensor, boldness: Tensor) -> Tensor:
    """Above 0, moves towards a thresholded blur, which is thicker. Below 0, wears away the strokes' edges."""
    blurred = gaussian_blur(ink, _PEN_BLUR)
    thicker = ink + boldness * ops.relu(ops.clip(blurred * 2.6 - 0.3, 0, 1) - ink)
    thinner = ink * (1 + 1.2 * boldness * (1 - blurred))
    return ops.where(boldness > 0, thicker, thinner)

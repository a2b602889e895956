"""Hiding a glyph's style from the content encoder, so that the decoder has to take it from the style code."""

import numpy as np
from keras import ops

from fontgan_tf.glyphs.invention import invent, source_pixels
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.ops.pixels import contrast, enlarge_smoothly, gaussian_blur, sample_bilinear
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.ops.thinning import thinned
from fontgan_tf.training.objective import Tensors

_CHANGES = {
    "shrink": (-0.1, 0.1, 1.0),
    "narrow": (-0.15, 0.15, 0.6),
    "slant": (-0.1, 0.1, 0.4),
    "tilt": (-0.1, 0.1, 1.0),
    "shift_x": (-0.04, 0.04, 1.0),
    "shift_y": (-0.04, 0.04, 1.0),
    "squeeze": (-0.25, 0.25, 1.0),
    "taper": (-0.1, 0.1, 0.5),
    "waist": (-0.1, 0.1, 0.5),
}
_WOBBLE_CELLS, _WOBBLE = 5, 0.04  # of the glyph's side
_RIPPLE_CELLS, _RIPPLE = 12, 0.04
_PRESSURE_CELLS = 12
_BRUSH, _LINE_GAIN = 2.0, 5.0  # a blur in pixels, and the gain with which a lone line then peaks at 1
_HEAVIEST = 7  # half the widest stroke, in pixels


def draw_disguises(rng: np.random.Generator, config: UnpairedConfig) -> dict[str, np.ndarray]:
    count = config.batch
    wobble, ripple = (
        rng.standard_normal((count, cells, cells, 2)) * rng.random((count, 1, 1, 1)) * config.size
        for cells in (_WOBBLE_CELLS, _RIPPLE_CELLS)
    )
    pressure = rng.normal(0, 0.2, (count, _PRESSURE_CELLS, _PRESSURE_CELLS, 1)) + rng.uniform(
        0.15, 0.55, (count, 1, 1, 1)
    )
    drawn = {
        "skeleton": rng.random((count, 1, 1, 1)) < config.skeleton,
        "to_kai_share": np.full((count, 1, 1, 1), config.build),
        "inventions": invent(rng, count, _CHANGES, share=1) * config.distortion,
        "wobble": wobble * _WOBBLE * config.wobble,
        "ripple": ripple * _RIPPLE * config.ripple,
        "pressure": np.clip(pressure, 0.12, 0.8),
    }
    return {name: array.astype(np.float32) for name, array in drawn.items()}


def disguised(glyphs: Tensor, small: Tensor, batch: Tensors) -> Tensor:
    """128 px glyphs written again along their centre lines with another brush, in Kai's proportions, and bent.

    `small` is the same glyphs at the size of the result.
    """
    size = small.shape[1]
    factor = glyphs.shape[1] // size
    lines = ops.average_pool(gaussian_blur(thinned(glyphs, _HEAVIEST), _BRUSH), factor, factor) * _LINE_GAIN
    brushed = contrast(lines, enlarge_smoothly(batch["pressure"], size, size), 6 / factor)
    brushed = brushed * ops.minimum(lines * 8, 1)  # at full pressure the paper itself would turn grey
    ink = small + (brushed - small) * batch["skeleton"]
    rows, columns = source_pixels(batch["inventions"], size)
    bends = enlarge_smoothly(batch["wobble"], size, size) + enlarge_smoothly(batch["ripple"], size, size)
    flow = bends + ops.take(batch["to_kai"], batch["faces"], axis=0) * batch["to_kai_share"]
    return contrast(sample_bilinear(ink, rows + flow[..., 0], columns + flow[..., 1]), 0.5, 1.2)

"""Drawing centre lines with a round pen whose width varies."""

import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.lines import at, spaced

_STEP, _LEAST_STEP = 0.2, 0.5  # between discs: as a share of the width, and in pixels


def stamp(centres: np.ndarray, radii: np.ndarray, size: int) -> np.ndarray:
    """The union of anti-aliased discs as (size, size) uint8 ink. Their complex `centres` lie inside the picture."""
    reach = int(radii.max() + 0.5) + 1
    window, stride = np.arange(1 - reach, reach + 1)[:, None], size + 2 * reach + 1
    x, y = centres.real.astype(np.float32) - 0.5, centres.imag.astype(np.float32) - 0.5
    left, top = np.floor(x), np.floor(y)
    across, down = (np.square(window.astype(np.float32) - part) for part in (x - left, y - top))
    cover = np.sqrt(down[:, None] + across)
    np.subtract(radii.astype(np.float32) + 0.5, cover, out=cover)
    cells = (window[:, None] * stride + window) + ((top + reach) * stride + left + reach).astype(np.intp)
    canvas = np.zeros(stride * stride, np.float32)
    np.maximum.at(canvas, cells.ravel(), cover.ravel())
    ink = np.minimum(canvas.reshape(stride, stride)[reach : reach + size, reach : reach + size], 1)
    return (ink * 255 + 0.5).astype(np.uint8)


def draw_lines(lines: np.ndarray, widths: np.ndarray, size: int) -> np.ndarray:
    """(lines, points) complex points and widths in the glyph frame, as (size, size) uint8 ink."""
    zoom = size / SIZE
    _, places = spaced(lines, max(_STEP * float(widths.mean()), _LEAST_STEP / zoom))
    return stamp(at(lines, places) * zoom, at(widths, places) * (zoom / 2), size)

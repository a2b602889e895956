"""Measuring and changing the weight of strokes in uint8 ink images."""

import math
from collections.abc import Sequence

import numpy as np

# A cross reaches 0.71 px along a diagonal and a square 1.41: this much of the square makes a round pen.
_SQUARE_SHARE = math.sqrt(2) - 1


def stroke_width(images: np.ndarray | Sequence[np.ndarray]) -> float:
    """The mean stroke width in pixels of one image or several: twice the area over the perimeter, or 0 if blank."""
    area = perimeter = 0.0
    for image in [images] if isinstance(images, np.ndarray) and images.ndim == 2 else images:
        ink = _bordered(image.astype(np.float32), 0)
        falling, rising = ink[1:, 1:] - ink[:-1, :-1], ink[:-1, 1:] - ink[1:, :-1]
        area += float(ink.sum())
        perimeter += float(np.sqrt((falling**2 + rising**2) / 2).sum())
    return 2 * area / perimeter if perimeter else 0.0


def thicken(images: np.ndarray, pixels: float) -> np.ndarray:
    """An image (H, W) or a stack (N, H, W) with strokes wider by `pixels`, which may be fractional or negative.

    Thinning spares hairlines and thickening spares narrow gaps, so that strokes neither vanish nor merge.
    """
    if images.ndim > 2:
        return np.array([thicken(image, pixels) for image in images], np.uint8).reshape(images.shape)
    steps = math.ceil(abs(pixels) / 2)
    # Thickening the ink is thinning the paper.
    shape, outside = (255 - images, 255) if pixels > 0 else (images, 0)
    shape = shape.astype(np.float32)
    for _ in range(steps):
        shape += abs(pixels) / 2 / steps * (_peeled(shape, outside) - shape)
    thinned = np.rint(shape).astype(np.uint8)
    return 255 - thinned if pixels > 0 else thinned


def thickening_towards(images: np.ndarray, width: float, slack: float = 0) -> float:
    """The pixels to `thicken` by so that the stroke width comes within the share `slack` of `width`."""
    now = stroke_width(images)
    goal = float(np.clip(now, width * (1 - slack), width * (1 + slack)))
    # What `thicken` spares makes it fall a little short.
    return 0.0 if goal == now else goal - now + goal - stroke_width(thicken(images, goal - now))


def _peeled(shape: np.ndarray, outside: int) -> np.ndarray:
    """The shape without its outermost pixel, except for lines too thin to lose one."""
    cross, square = _neighbourhoods(_bordered(shape, outside), np.minimum)
    too_thin = shape - _neighbourhoods(_bordered(square, outside), np.maximum)[1]
    # A lone pixel that is too thin is the point of a corner, and should go; a line has company.
    company = np.clip(_neighbourhoods(_bordered(too_thin, 0), np.add)[1] / 255 - 1.5, 0, 1)
    spared = too_thin * company
    # A line also keeps the pixel that joins it to a heavier stroke.
    joints = np.clip(_neighbourhoods(_bordered(spared, 0), np.maximum)[0] * 2 - 255, 0, None)
    return np.minimum(np.maximum(cross + _SQUARE_SHARE * (square - cross) + spared, joints), shape)


def _neighbourhoods(bordered: np.ndarray, combine: np.ufunc) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel combined with its four neighbours, and with its eight."""
    across = combine(combine(bordered[:, :-2], bordered[:, 1:-1]), bordered[:, 2:])
    cross = combine(combine(bordered[:-2, 1:-1], across[1:-1]), bordered[2:, 1:-1])
    return cross, combine(combine(across[:-2], across[1:-1]), across[2:])


def _bordered(image: np.ndarray, value: int) -> np.ndarray:
    bordered = np.full((image.shape[0] + 2, image.shape[1] + 2), value, image.dtype)
    bordered[1:-1, 1:-1] = image
    return bordered

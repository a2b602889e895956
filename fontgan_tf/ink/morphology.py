"""Sliding maxima and minima in any direction, by repeated doubling. SciPy's are many times slower on a page."""

import numpy as np


def slide(image: np.ndarray, combine: np.ufunc, length: int, direction: tuple[float, float]) -> np.ndarray:
    """Each pixel combined with those on a line through it, `length` steps of `direction` (down, right) long.

    The length is rounded up to an odd number, and what lies outside the image is left out.
    """
    reach, covered = length // 2, 0
    while covered < reach:
        step = min(covered + 1, reach - covered)
        down, right = (round((covered + step) * part) - round(covered * part) for part in direction)
        (rows, other_rows), (columns, other_columns) = _overlap(down), _overlap(right)
        here, there, result = (rows, columns), (other_rows, other_columns), image.copy()
        combine(result[here], image[there], out=result[here])
        combine(result[there], image[here], out=result[there])
        image, covered = result, covered + step
    return image


def _overlap(shift: int) -> tuple[slice, slice]:
    return slice(max(shift, 0), min(shift, 0) or None), slice(max(-shift, 0), min(-shift, 0) or None)


def dilate(image: np.ndarray, height: int, width: int | None = None) -> np.ndarray:
    return slide(slide(image, np.maximum, height, (1, 0)), np.maximum, width or height, (0, 1))


def erode(image: np.ndarray, height: int, width: int | None = None) -> np.ndarray:
    return slide(slide(image, np.minimum, height, (1, 0)), np.minimum, width or height, (0, 1))


def closing(image: np.ndarray, height: int, width: int | None = None) -> np.ndarray:
    """The image with its low places filled, where the rectangle does not fit into them."""
    return erode(dilate(image, height, width), height, width)


def opening(image: np.ndarray, height: int, width: int | None = None) -> np.ndarray:
    """The image without the high places that the rectangle does not fit into."""
    return dilate(erode(image, height, width), height, width)


def subsample(image: np.ndarray, side: int) -> np.ndarray:
    """Every nth pixel, so that about `side` are left along the longer side. Unlike averaging, it keeps contrast."""
    step = max(1, round(max(image.shape[:2]) / side))
    return image[::step, ::step]


def minus(image: np.ndarray, other: np.ndarray | int) -> np.ndarray:
    """Subtraction of unsigned images that stops at 0."""
    return image - np.minimum(image, other)


def rim(inside: np.ndarray) -> np.ndarray:
    """What is outside a mask, or within two pixels of its edge or the image's."""
    return dilate(np.pad(~inside[1:-1, 1:-1], 1, constant_values=True), 5)


def tiles(image: np.ndarray, side: int) -> np.ndarray:
    """The image as (rows, columns, pixels) of about square tiles, without the remainder."""
    rows, columns = (max(1, length // side) for length in image.shape)
    height, width = image.shape[0] // rows, image.shape[1] // columns
    grid = image[: rows * height, : columns * width].reshape(rows, height, columns, width)
    return grid.swapaxes(1, 2).reshape(rows, columns, -1)


def border(image: np.ndarray) -> np.ndarray:
    """The outermost pixels."""
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])

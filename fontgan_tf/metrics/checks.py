"""Refusing pictures that a metric would score wrongly without any sign."""

from collections.abc import Sequence

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.ink.morphology import border

SMALLEST_SIDE = 7
"""SSIM's window. A shorter last axis is a channel axis."""

_RULE = "metrics take uint8 pictures, ink 255 on paper 0"
_WHITE = 250


def check_pictures(pictures: Sequence[np.ndarray] | np.ndarray) -> None:
    """Refuses all but a set of (height, width) uint8 pictures, of any sizes, with ink 255 on paper 0."""
    for picture in pictures:
        _check_type(picture)
        if picture.ndim != 2:
            raise FontganError(f"{_RULE}, each of shape (height, width); received one of shape {picture.shape}")
    if max((picture.max(initial=0) for picture in pictures), default=0) == 1:
        raise FontganError(f"{_RULE}; received values from 0 to 1, so multiply them by 255")
    if len(pictures) and all(map(_is_black_on_white, pictures)):
        raise FontganError(f"{_RULE}; received black on white, so pass 255 - pictures")


def check_glyphs(glyphs: np.ndarray) -> None:
    """As `check_pictures`, for one array of shape (..., height, width)."""
    _check_type(glyphs)
    if glyphs.ndim < 2 or min(glyphs.shape[-2:]) < SMALLEST_SIDE:
        raise FontganError(f"{_RULE}, of shape (..., height, width) with no channel axis; received {glyphs.shape}")
    check_pictures(glyphs.reshape(-1, *glyphs.shape[-2:]))


def paired(glyphs: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two checked arrays of glyphs, with their leading axes broadcast against each other."""
    check_glyphs(glyphs)
    check_glyphs(truth)
    try:
        shape = np.broadcast_shapes(glyphs.shape, truth.shape)
    except ValueError:
        raise FontganError(
            f"each glyph needs a true one of its size; received {glyphs.shape} and {truth.shape}"
        ) from None
    return np.broadcast_to(glyphs, shape), np.broadcast_to(truth, shape)


def _check_type(pictures: np.ndarray) -> None:
    if not isinstance(pictures, np.ndarray):
        raise FontganError(f"{_RULE}, as NumPy arrays; received a {type(pictures).__name__}")
    if pictures.dtype != np.uint8:
        raise FontganError(
            f"{_RULE}; received {pictures.dtype}. `fontgan_tf.ink.sheets.to_uint8` converts ink from 0 to 1"
        )


def _is_black_on_white(picture: np.ndarray) -> bool:
    return bool(picture.size and np.median(border(picture)) >= _WHITE and picture.min() < 128)

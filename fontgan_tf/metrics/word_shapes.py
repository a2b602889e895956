"""The shapes of Latin words, for `hand_match`. Slant, pen, height and width are taken away, so that letters count."""

from collections.abc import Sequence

import cv2
import numpy as np

from fontgan_tf.ink.slant import measure_slant
from fontgan_tf.metrics.checks import check_pictures
from fontgan_tf.metrics.hand_match import describe_shapes

_SIDE, _SPREAD = 128, 19  # A word is redrawn in a square of this side, with this standard deviation each way.


def describe_words(words: Sequence[np.ndarray]) -> np.ndarray:
    """(words, 400): what `describe_shapes` says of each word, once it is upright and as high as it is wide.

    Args:
        words: uint8 ink of one height, all in one hand. Their slant is measured together, as a short word shows little.

    >>> from fontgan_tf import Hand
    >>> describe_words(Hand.built_in().words[:3]).shape
    (3, 400)
    """
    check_pictures(words)
    slant = measure_slant(np.hstack(words))
    return describe_shapes(np.array([_squared(word, slant) for word in words]))


def _squared(word: np.ndarray, slant: float) -> np.ndarray:
    if not word.any():
        return np.zeros((_SIDE, _SIDE), np.uint8)
    shear = np.array([[1, slant], [0, 1]])
    upright = np.argwhere(word > word.max() // 2)[:, ::-1] @ shear.T
    scales = _SPREAD / np.maximum(upright.std(axis=0), 1)
    transform = np.column_stack([scales[:, None] * shear, _SIDE / 2 - scales * upright.mean(axis=0)])
    return cv2.warpAffine(word, transform, (_SIDE, _SIDE))

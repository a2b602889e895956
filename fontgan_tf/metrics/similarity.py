"""How near glyphs are to the true ones. Pictures are uint8, ink 255 on paper 0, and any others are refused."""

import numpy as np
from skimage.metrics import structural_similarity

from fontgan_tf.errors import FontganError
from fontgan_tf.metrics.checks import paired

_BEST_PSNR = 100.0  # stands for the infinity of a perfect copy, which JSON cannot hold


def ssim(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """scikit-image's SSIM, with its default 7 px window, for each of (..., height, width) glyphs.

    >>> glyphs = np.eye(16, dtype=np.uint8)[None] * 255
    >>> ssim(glyphs, truth=glyphs).round(3).tolist()
    [1.0]
    """
    glyphs, truth = paired(glyphs, truth)
    pairs = zip(glyphs.reshape(-1, *truth.shape[-2:]), truth.reshape(-1, *truth.shape[-2:]), strict=True)
    return np.reshape([structural_similarity(a, b, data_range=255) for a, b in pairs], truth.shape[:-2])


def psnr(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each glyph's peak signal-to-noise ratio in decibels.

    >>> round(float(psnr(np.full((8, 8), 51, np.uint8), truth=np.zeros((8, 8), np.uint8))), 1)
    14.0
    """
    return -20 * np.log10(np.maximum(rmse(glyphs, truth), 10 ** (-_BEST_PSNR / 20)))


def rmse(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each glyph's root mean squared error, with full ink as 1.

    >>> round(float(rmse(np.full((8, 8), 51, np.uint8), truth=np.zeros((8, 8), np.uint8))), 1)
    0.2
    """
    return np.sqrt(np.square(_difference(glyphs, truth)).mean((-2, -1), np.float64))


def l1(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each glyph's mean absolute error, with full ink as 1.

    >>> round(float(l1(np.full((8, 8), 51, np.uint8), truth=np.zeros((8, 8), np.uint8))), 1)
    0.2
    """
    return np.abs(_difference(glyphs, truth)).mean((-2, -1), np.float64)


def style_match(glyphs: np.ndarray, truth: np.ndarray, present: np.ndarray | None = None) -> np.ndarray:
    """For (styles, characters, height, width) glyphs, whether the character's nearest true glyph is of their style.

    Nearness is L1. An output that ignores the style matches one style in all, which is chance. `present`
    (styles, characters) says which true glyphs exist, if some styles lack some characters.

    >>> truth = np.ones((2, 1, 8, 8), np.uint8) * np.uint8([50, 200])[:, None, None, None]
    >>> style_match(truth[[0, 0]], truth).tolist()
    [[True], [False]]
    """
    from scipy.spatial.distance import cdist

    glyphs, truth = paired(glyphs, truth)
    if truth.ndim != 4:
        raise FontganError(f"style match takes (styles, characters, height, width) glyphs; received {truth.shape}")
    styles = len(truth)
    distances = [
        cdist(drawn.reshape(styles, -1), true.reshape(styles, -1), "cityblock")
        for drawn, true in zip(glyphs.swapaxes(0, 1), truth.swapaxes(0, 1), strict=True)
    ]
    nearest = np.where(True if present is None else present.T[:, None], distances, np.inf).argmin(-1)
    return np.arange(styles)[:, None] == nearest.T


def _difference(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    glyphs, truth = paired(glyphs, truth)
    return (glyphs.astype(np.float32) - truth) / 255

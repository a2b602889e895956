"""How near glyphs are to the true ones. Pictures are uint8, ink 255 on paper 0."""

import numpy as np
from skimage.metrics import structural_similarity

_BEST_PSNR = 100.0  # stands for the infinity of a perfect copy, which JSON cannot hold


def ssim(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """scikit-image's SSIM, with its default 7 px window, for each of (..., height, width) glyphs."""
    pairs = zip(glyphs.reshape(-1, *truth.shape[-2:]), truth.reshape(-1, *truth.shape[-2:]), strict=True)
    return np.reshape([structural_similarity(a, b, data_range=255) for a, b in pairs], truth.shape[:-2])


def psnr(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each glyph's peak signal-to-noise ratio in decibels."""
    error = np.square(_difference(glyphs, truth)).mean((-2, -1), np.float64)
    return -10 * np.log10(np.maximum(error, 10 ** (-_BEST_PSNR / 10)))


def l1(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each glyph's mean absolute error, with full ink as 1."""
    return np.abs(_difference(glyphs, truth)).mean((-2, -1), np.float64)


def style_match(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For (styles, characters, height, width) glyphs, whether the character's nearest true glyph is of their style.

    Nearness is L1. An output that ignores the style matches one style in all, which is chance.
    """
    from scipy.spatial.distance import cdist

    styles = len(truth)
    nearest = [
        cdist(drawn.reshape(styles, -1), true.reshape(styles, -1), "cityblock").argmin(1)
        for drawn, true in zip(glyphs.swapaxes(0, 1), truth.swapaxes(0, 1), strict=True)
    ]
    return np.transpose(nearest) == np.arange(styles)[:, None]


def _difference(glyphs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return (glyphs.astype(np.float32) - truth) / 255

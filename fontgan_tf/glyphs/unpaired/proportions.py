"""A face's lean and proportions, from statistics that never ask which character a glyph is."""

import numpy as np
from scipy import ndimage

_GLYPHS = 96
_LEANS = np.linspace(-0.35, 0.35, 36)
_QUANTILES = np.linspace(0.02, 0.98, 13)


def _lean_and_proportions(glyphs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For rows and then columns: the shear that best lines the ink up along them, and the ink's quantiles."""
    glyph, *places = np.nonzero(glyphs[:, ::2, ::2] > 127)
    jitter = np.random.default_rng(0).random((2, len(glyph)))  # or the pixel grid would favour no shear
    places = (places + jitter) / (glyphs.shape[1] / 4) - 1
    leans, quantiles = [], []
    for along, across in (places, places[::-1]):
        bins = (glyph * 128 + ((along + lean * across) * 32 + 64).astype(int) for lean in _LEANS)
        sharpness = [np.square(np.diff(np.bincount(each))).sum() for each in bins]
        leans.append(_LEANS[ndimage.gaussian_filter1d(np.array(sharpness, float), 1.5, mode="nearest").argmax()])
        quantiles.append(np.quantile(along + leans[-1] * across, _QUANTILES))
    return np.array(leans), np.array(quantiles)


def flows_to_kai(pixels: np.ndarray, faces: list[np.ndarray], size: int) -> np.ndarray:
    """(faces, size, size, 2): for `warp`, the flow that gives each face's glyphs the first face's proportions."""
    rng = np.random.default_rng(0)
    measured = [_lean_and_proportions(pixels[rng.choice(rows, _GLYPHS)]) for rows in faces]
    grid = (np.indices((size, size)) + 0.5) / (size / 2) - 1
    kai_leans, kai_quantiles = measured[0]
    upright = grid + kai_leans[:, None, None] * grid[::-1]
    flows = []
    for leans, quantiles in measured:
        moved = upright + [
            np.interp(at, kai, own - kai) for at, kai, own in zip(upright, kai_quantiles, quantiles, strict=True)
        ]
        leaning = (moved - leans[:, None, None] * moved[::-1]) / (1 - leans.prod())
        flows.append(np.moveaxis(leaning - grid, 0, -1) * size / 2)
    return np.array(flows, np.float32)

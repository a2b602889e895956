"""Writing a glyph afresh: a small random warp that also brings it to the page's resolution."""

from functools import lru_cache

import cv2
import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE

_HALF_FRAME = SIZE / 2
_ROOM = 1.25  # The canvas is this much larger than the glyph, which may grow and turn.
# The deviations of the factors on z, its mirror image, and the terms of the second and third degree. Points are x + iy,
# from -1 to 1 across a hanzi's frame.
_DEVIATIONS = np.array([0.022j, 0.02 + 0.025j, *[0.022 + 0.022j] * 3, *[0.012 + 0.012j] * 4])
_BLUR = 0.33  # in the page's pixels, against jagged edges
_CONTRAST, _SHARPEST = 1.2, 2.5


class Warp:
    """One occurrence's distortion.

    Args:
        pixels: The page's pixels in one of the glyph's.
        size: A factor on that.
        looseness: How far the shape strays: 0 for not at all, 1 for naturally.
    """

    def __init__(self, pixels: float, size: float, looseness: float, rng: np.random.Generator) -> None:
        self._pixels = pixels
        real, imaginary = rng.standard_normal((2, len(_DEVIATIONS))).clip(-2, 2) * looseness
        self._factors = real * _DEVIATIONS.real + 1j * imaginary * _DEVIATIONS.imag
        self._factors[0] += 1 / size

    def picture(self, glyph: np.ndarray, darkness: float) -> np.ndarray:
        """A square uint8 glyph as ink on the page, about the same middle."""
        side = self._side(len(glyph))
        sources = _grid_terms(side, self._pixels) @ (self._factors * _HALF_FRAME).astype(np.complex64)
        sources += (len(glyph) - 1) / 2 * (1 + 1j)
        if self._pixels < 1:
            glyph = cv2.GaussianBlur(glyph, (0, 0), _BLUR / self._pixels)
        ink = cv2.remap(glyph, sources.view(np.float32).reshape(side, side, 2), None, cv2.INTER_LINEAR)
        # A thin stroke is kept solid, and an enlarged edge sharp.
        gain = min(max(_CONTRAST, self._pixels), _SHARPEST)
        ink = cv2.addWeighted(ink, gain, ink, 0, min(0.0, 127.5 * (_CONTRAST - gain)))
        return cv2.convertScaleAbs(ink, alpha=darkness)

    def path(self, points: np.ndarray, glyph_side: int) -> np.ndarray:
        """Where (n, 2) points of the glyph lie in `picture`'s result."""
        wanted = (points - glyph_side / 2) @ np.array([1, 1j]) / _HALF_FRAME
        found = wanted / self._factors[0]
        for _ in range(3):
            found += (wanted - _terms(found) @ self._factors) / self._factors[0]
        return np.stack([found.real, found.imag], axis=1) * _HALF_FRAME * self._pixels + self._side(glyph_side) / 2

    def _side(self, glyph_side: int) -> int:
        return round(max(glyph_side, SIZE * _ROOM) * self._pixels)


def _terms(z: np.ndarray) -> np.ndarray:
    x, y = z.real.clip(-1, 1), z.imag.clip(-1, 1)
    # Less their means over the frame, so that the glyph stays in its place.
    return np.stack([z, z.conj(), x * x - 1 / 3, x * y, y * y - 1 / 3, x**3, x * x * y, x * y * y, y**3], axis=-1)


@lru_cache(maxsize=6)
def _grid_terms(side: int, pixels: float) -> np.ndarray:
    steps = (np.arange(side) - (side - 1) / 2) / pixels / _HALF_FRAME
    return _terms((steps + 1j * steps[:, None]).ravel()).astype(np.complex64)

"""The glyph input convention: 128 x 128 pixels, ink 255 on paper 0, one scale and offset for a whole set of glyphs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError

SIZE = 128
MEDIAN_EXTENT = 100
"""The median, over a set of glyphs, of the longer side of the ink's box, in pixels."""

Box = tuple[float, float, float, float]
"""Left, top, right, bottom, with y growing downwards."""


@dataclass(frozen=True)
class Frame:
    """Takes the point (x, y) to (x * scale + offset_x, y * scale + offset_y) in the glyph's box.

    y grows downwards on both sides, and pixel (0, 0) spans 0 to 1. Glyphs keep their relative sizes: 口 stays small.
    """

    scale: float
    offset_x: float
    offset_y: float

    @classmethod
    def fit(cls, boxes: Sequence[Box] | np.ndarray) -> "Frame":
        """The frame that brings the median ink box to MEDIAN_EXTENT pixels and the median centre to the middle."""
        if len(boxes) == 0:
            raise FontganError("none of the glyphs has any ink")
        corners = np.asarray(boxes, np.float64).reshape(-1, 2, 2)
        scale = MEDIAN_EXTENT / np.median(np.ptp(corners, axis=1).max(axis=1))
        offset = SIZE / 2 - scale * np.median(corners.mean(axis=1), axis=0)
        return cls(float(scale), float(offset[0]), float(offset[1]))

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        """Points (..., 2), as x and y, in the glyph's box."""
        return np.asarray(points) * self.scale + (self.offset_x, self.offset_y)

    def from_pixels(self, points: np.ndarray) -> np.ndarray:
        """The inverse of `to_pixels`."""
        return (np.asarray(points) - np.array([self.offset_x, self.offset_y])) / self.scale

    def apply(self, image: np.ndarray) -> np.ndarray:
        """A uint8 ink image of any size, resampled into the glyph's box."""
        (left, top), (right, bottom) = self.from_pixels(np.array([[0, 0], [SIZE, SIZE]]))
        x, y = math.floor(left), math.floor(top)
        # Cropping pads with paper where the box reaches past the image. Bicubic, unlike Lanczos, leaves paper at 0.
        window = Image.fromarray(image).crop((x, y, math.ceil(right), math.ceil(bottom)))
        box = (left - x, top - y, right - x, bottom - y)
        return np.asarray(window.resize((SIZE, SIZE), Image.Resampling.BICUBIC, box))


def ink_box(image: np.ndarray) -> Box | None:
    """The box of the pixels that are at least half as dark as the darkest, or None for blank paper."""
    inked = image > image.max(initial=0) // 2
    rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
    if not len(rows):
        return None
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def frame_glyphs(images: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """uint8 ink images that share one coordinate system, as (N, SIZE, SIZE). Blank ones stay blank."""
    frame = Frame.fit([box for box in map(ink_box, images) if box])
    return np.stack([frame.apply(image) for image in images])

"""Pictures to look at: contact sheets of many ink images, and pictures inside a web page."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image


def tile(rows: Sequence[Sequence[np.ndarray] | np.ndarray] | np.ndarray, gap: int = 2) -> Image.Image:
    """Rows of uint8 ink images (ink 255 on paper 0, of any sizes) as black on white, with grey lines between."""
    tops = np.cumsum([gap] + [max(image.shape[0] for image in row) + gap for row in rows])
    lefts = [np.cumsum([gap] + [image.shape[1] + gap for image in row]) for row in rows]
    sheet = np.full((tops[-1], max(left[-1] for left in lefts)), 220, np.uint8)
    for row, top, starts in zip(rows, tops, lefts, strict=False):
        for image, left in zip(row, starts, strict=False):
            sheet[top : top + image.shape[0], left : left + image.shape[1]] = 255 - image
    return Image.fromarray(sheet)


def to_uint8(ink: np.ndarray) -> np.ndarray:
    """Ink from 0 to 1 as ink from 0 to 255.

    >>> to_uint8(np.array([0, 0.2, 1.5])).tolist()
    [0, 51, 255]
    """
    return np.rint(np.clip(np.asarray(ink, np.float32), 0, 1) * 255).astype(np.uint8)


def data_url(data: bytes, media_type: str) -> str:
    """An address that holds `data` itself, for a web page that needs no other file."""
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def picture_url(picture: Image.Image | np.ndarray) -> str:
    """A picture, or uint8 ink (255 on paper 0, shown black on white), as the `data_url` of a PNG."""
    image = Image.fromarray(255 - picture) if isinstance(picture, np.ndarray) else picture
    image.save(stream := io.BytesIO(), "PNG", compress_level=1)
    return data_url(stream.getvalue(), "image/png")

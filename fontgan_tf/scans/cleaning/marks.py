"""Printed marks: the nested squares at the corners of templates and QR codes."""

from itertools import combinations

import numpy as np
from PIL import Image, ImageDraw

from fontgan_tf.scans.cleaning.blobs import Blobs, extents
from fontgan_tf.scans.cleaning.levels import run_lengths

MAX_MARKS = 400
_SMALLEST_CORE = 9
_SOLID_CORE = 0.9
# A ring of 7 x 7 modules about a core of 3 x 3, with room for blur: the ring's area and spread over the core's area.
_RING_AREA, _RING_SPREAD = (1.5, 4.5), (4.5, 13)
_OFF_CENTRE = 0.15
_WIDEST_CODE = 26
_CODE_DENSITY = 0.35


def solid_squares(blobs: Blobs) -> np.ndarray:
    """The indices of the blobs that are filled, compact shapes."""
    compact = extents(blobs.boxes) ** 2 < 2.6 * blobs.areas
    return np.flatnonzero((blobs.areas >= _SMALLEST_CORE) & (blobs.areas > _SOLID_CORE * blobs.spreads) & compact)


def nested_squares(blobs: Blobs) -> np.ndarray:
    """The indices of the rings that have a solid square at their centre, largest first. 回 has a hollow one."""
    rings = set()
    for core in solid_squares(blobs):
        left, _, right, _ = blobs.boxes[core]
        beside = blobs.labels[int(blobs.centres[core, 1]), right : 2 * right - left]
        if not beside.any():
            continue
        ring, area = np.bincount(beside[beside > 0]).argmax() - 1, blobs.areas[core]
        if (
            _RING_AREA[0] < blobs.areas[ring] / area < _RING_AREA[1]
            and _RING_SPREAD[0] < blobs.spreads[ring] / area < _RING_SPREAD[1]
            and np.linalg.norm(blobs.centres[ring] - blobs.centres[core]) < _OFF_CENTRE * np.sqrt(area) + 0.5
        ):
            rings.add(ring)
    return np.array(sorted(rings, key=lambda ring: -blobs.areas[ring])[:MAX_MARKS], int)


def erase_marks(darkness: np.ndarray, blobs: Blobs, rings: np.ndarray) -> np.ndarray:
    """The darkness without the nested squares, and without the QR codes that some of them are the corners of."""
    if not rings.size:
        return darkness
    page = Image.fromarray(darkness).copy()
    draw = ImageDraw.Draw(page)
    for box in blobs.boxes[rings]:
        draw.rectangle((box + np.array([-2, -2, 2, 2])).tolist(), 0)
    centres, sizes = blobs.centres[rings], extents(blobs.boxes[rings])
    for corner, size in zip(centres, sizes, strict=True):
        distances = np.linalg.norm(centres - corner, axis=1)
        near = (distances > size) & (distances < _WIDEST_CODE * size) & (np.abs(np.log(sizes / size)) < 0.3)
        nearest = sorted(np.flatnonzero(near), key=distances.__getitem__)[:8]
        arms = [centres[other] - corner for other in nearest if _is_code(blobs, corner, centres[other], size)]
        for one, other in combinations(arms, 2):
            length = np.linalg.norm(one)
            if abs(one @ other) < 0.3 * length * np.linalg.norm(other):
                low, high = -0.9 * size / length, 1 + 0.9 * size / length
                shares = np.array([[low, low], [high, low], [high, high], [low, high]])
                draw.polygon((corner + shares @ np.stack([one, other])).ravel().tolist(), 0)
    return np.array(page)


def _is_code(blobs: Blobs, start: np.ndarray, end: np.ndarray, size: float) -> bool:
    """Whether the way from one square to another is as densely and evenly inked as a QR code."""
    x, y = np.linspace(start, end, round(float(np.linalg.norm(end - start)))).astype(int).T
    inked = blobs.labels[y, x] > 0
    return bool(inked.mean() > _CODE_DENSITY and run_lengths(~inked[None]).max(initial=0) < 1.6 * size)

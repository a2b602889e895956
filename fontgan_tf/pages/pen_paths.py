"""Between ink and the paths of a pen: drawing a freehand line, and finding the paths in ink that came without."""

import cv2
import numpy as np

from fontgan_tf.pages.script import Drawing
from fontgan_tf.pages.wobble import drift

_WAVER = {45: 0.35, 240: 0.9}  # of a line drawn without a ruler
_STEP = 6.0  # units between its points
_FRACTION_BITS = 4
_NEIGHBOURS = (1, 1j, -1, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
_HEADING_PIXELS = 5
_SPUR_PIXELS = 3  # A side branch this short comes of thinning, not of the pen.


def freehand_line(
    span: tuple[float, float], y: float, pen: float, zoom: float, variation: float, rng: np.random.Generator
) -> Drawing:
    """A level line over `span`, `y` below the baseline, with `zoom` pixels to the unit."""
    x = np.linspace(*span, 2 + int(abs(span[1] - span[0]) / _STEP))
    points = np.stack([x, y + variation * drift(np.abs(x - x[0]), _WAVER, rng)], axis=1)
    corner = points.min(axis=0) - 2 * pen
    path = (points - corner) * zoom
    ink = np.zeros(np.ceil(path.max(axis=0) + 2 * pen * zoom + 1).astype(int)[::-1], np.uint8)
    fixed = np.rint((path - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
    # OpenCV's smooth lines come out a little wider than asked for.
    cv2.polylines(ink, [fixed], False, (255,), max(1, round(pen * zoom - 0.6)), cv2.LINE_AA, _FRACTION_BITS)
    return Drawing(ink, *corner, strokes=[path])


def trace_paths(ink: np.ndarray) -> list[np.ndarray]:
    """The centre lines of uint8 ink as (n, 2) pixels, from the left. At a crossing the pen goes straight on."""
    from skimage.morphology import skeletonize

    rows, columns = np.nonzero(skeletonize(ink > ink.max(initial=0) // 2))
    pixels = (columns + 1j * rows).tolist()
    every, unvisited = frozenset(pixels), set(pixels)

    def around(pixel: complex, among: set[complex] | frozenset[complex]) -> list[complex]:
        return [pixel + step for step in _NEIGHBOURS if pixel + step in among]

    def extend(path: list[complex]) -> None:
        while choices := around(path[-1], unvisited):
            heading = (path[-1] - path[-_HEADING_PIXELS:][0]).conjugate()
            path.append(max(choices, key=lambda to: ((to - path[-1]) * heading).real / abs(to - path[-1]) ** 2))
            unvisited.remove(path[-1])
        # It ends on the line that it has run into, if there is one.
        path += [pixel for pixel in around(path[-1], every) if pixel not in path[-_HEADING_PIXELS:]][:1]

    paths = []
    for start in sorted(pixels, key=lambda pixel: len(around(pixel, every)) > 1):  # free ends first, from the top
        if start in unvisited:
            unvisited.remove(start)
            path = [start]
            for _ in range(2):
                extend(path)
                path.reverse()
            stands_alone = all(set(around(pixel, every)) <= set(path) for pixel in path[:_SPUR_PIXELS])
            if len(path) > _SPUR_PIXELS + 1 or stands_alone:
                paths.append(_smoothed(np.array(path)))
    return sorted(paths, key=lambda path: path[:, 0].min())


def _smoothed(pixels: np.ndarray) -> np.ndarray:
    path = np.convolve(np.pad(pixels, 3, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
    return np.stack([path.real, path.imag], axis=1) + 0.5

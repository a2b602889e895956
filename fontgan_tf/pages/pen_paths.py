"""Between ink and the paths of a pen: drawing a freehand line, and finding the paths in ink that came without."""

import numpy as np

from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.pages.script import Stamp
from fontgan_tf.pages.wobble import drift

_WAVER = {45: 0.35, 240: 0.9}  # of a line drawn without a ruler
_NEIGHBOURS = (1, 1j, -1, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
_HEADING_PIXELS = 5
_SPUR_PIXELS = 3  # A side branch this short comes of thinning, not of the pen.


def freehand_line(
    span: tuple[float, float], y: float, pen: float, zoom: float, variation: float, rng: np.random.Generator
) -> Stamp:
    """A level line over `span`, `y` below the baseline, with `zoom` pixels to the unit."""
    x = np.arange(max(2, round((span[1] - span[0]) * zoom))) + 0.5
    middle = (y + variation * drift(x / zoom, _WAVER, rng)) * zoom
    top, radius = middle.min() - pen * zoom - 1, pen * zoom / 2
    rows = np.arange(top, middle.max() + radius + 1)[:, None] + 0.5
    past_ends = np.maximum(radius - np.minimum(x, x[::-1]), 0)
    ink = to_uint8(radius + 0.5 - np.hypot(rows - middle, past_ends))
    return Stamp(ink, span[0], top / zoom, [np.stack([x, middle - top], axis=1)])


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

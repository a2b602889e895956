"""The unevenness of a real hand: a smooth random warp of a line, which also brings it to the page's resolution."""

import numpy as np
from PIL import Image

_KNOT = 12  # pixels of the line between the upright edges of the mesh

# For each way that writing strays: the distances in pixels over which it does so, and its deviation at each.
_RISE = {26: 0.55, 110: 1.0, 420: 1.3}
_SIZE = {22: 0.03, 110: 0.045}
_REACH = {40: 0.04}  # of ascenders and of descenders, each on its own
_LEAN = {36: 0.03, 140: 0.045}


def wobble(line: np.ndarray, pivot: float, scale: float, variation: float, rng: np.random.Generator) -> np.ndarray:
    """A uint8 `line` at `scale` times its size, with its baseline, size and slant drifting about the row `pivot`."""
    height, width = (round(size * scale) for size in line.shape)
    edges = np.append(np.arange(0, width, max(1, round(_KNOT * scale))), width)
    x = edges / scale
    rise, size, lean = (variation * _drift(x, octaves, rng) for octaves in (_RISE, _SIZE, _LEAN))
    top, bottom = (
        np.stack([x + lean * offset, pivot + rise + offset * np.exp(size + variation * _drift(x, _REACH, rng))], axis=1)
        for offset in (-pivot, height / scale - pivot)
    )
    quads = np.hstack([top[:-1], bottom[:-1], bottom[1:], top[1:]]).tolist()
    boxes = [(left, 0, right, height) for left, right in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True)]
    mesh = list(zip(boxes, quads, strict=True))
    warped = Image.fromarray(line).transform((width, height), Image.Transform.MESH, mesh, Image.Resampling.BICUBIC)
    return np.asarray(warped)


def _drift(x: np.ndarray, octaves: dict[int, float], rng: np.random.Generator) -> np.ndarray:
    """Smooth noise at the increasing positions `x`."""
    total = np.zeros(len(x))
    for distance, deviation in octaves.items():
        at = x / distance + rng.random()
        values = deviation * np.clip(rng.standard_normal(int(at[-1]) + 2), -2, 2)
        index = at.astype(int)
        ease = (1 - np.cos(np.pi * (at - index))) / 2
        total += values[index] + ease * (values[index + 1] - values[index])
    return total

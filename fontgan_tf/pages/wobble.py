"""The unevenness of a real hand: a smooth random warp of a line, which also brings it to the page's resolution."""

import cv2
import numpy as np

# For each way that writing strays: the distances in pixels over which it does so, and its deviation at each.
_RISE = {26: 0.55, 110: 1.0, 420: 1.3}
_SIZE = {22: 0.03, 110: 0.045}
_REACH = {40: 0.04}  # of ascenders and of descenders, each on its own
_LEAN = {36: 0.03, 140: 0.045}
_WIDEST_REMAP = 2**15 - 2


def wobble(line: np.ndarray, pivot: float, scale: float, variation: float, rng: np.random.Generator) -> np.ndarray:
    """A uint8 `line` at `scale` times its size, with its baseline, size and slant drifting about the row `pivot`."""
    height, width = (round(size * scale) for size in line.shape)
    x = (np.arange(width) + 0.5) / scale
    rise, size, lean = (variation * drift(x, octaves, rng) for octaves in (_RISE, _SIZE, _LEAN))
    top, bottom = (
        np.stack([x + lean * offset, pivot + rise + offset * np.exp(size + variation * drift(x, _REACH, rng))], axis=1)
        for offset in (-pivot, height / scale - pivot)
    )
    # Each column of the result samples a straight line, from its `top` to its `bottom`.
    down = (np.arange(height, dtype=np.float32) + 0.5) / height
    ends = np.stack([top, bottom]).astype(np.float32) - 0.5
    sources = (np.stack([1 - down, down], axis=1) @ ends.reshape(2, -1)).reshape(height, width, 2)
    parts = np.split(sources, range(_WIDEST_REMAP, width, _WIDEST_REMAP), axis=1)
    return np.hstack([cv2.remap(line, part, None, cv2.INTER_CUBIC) for part in parts])


def drift(x: np.ndarray, octaves: dict[int, float], rng: np.random.Generator) -> np.ndarray:
    """Smooth noise at the increasing positions `x`, with a deviation for each distance over which it changes."""
    total = np.zeros(len(x))
    for distance, deviation in octaves.items():
        at = x / distance + rng.random()
        values = deviation * np.clip(rng.standard_normal(int(at[-1]) + 2), -2, 2)
        index = at.astype(int)
        ease = (1 - np.cos(np.pi * (at - index))) / 2
        total += values[index] + ease * (values[index + 1] - values[index])
    return total

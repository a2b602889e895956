"""Finds drawn glyphs that have lost strokes, by comparing their edges with the content glyph's, region by region.

A stroke that vanishes, or merges with another, takes its edges with it. Weight, size and proportion do not count.
"""

import numpy as np

_REGIONS = np.linspace(-1.6, 1.6, 4, dtype=np.float32)  # centres along each axis, in standard deviations of the edges
_REGION_REACH = 0.53
# In pixels of the half-size image: the spread of an ordinary glyph's edges, and the least that one is given.
_USUAL_SPREAD, _MIN_SPREAD = 12, 6


def edge_lengths(glyphs: np.ndarray) -> np.ndarray:
    """(N, 4, 4): the length of edge in each region of uint8 glyphs, once they are brought to one size."""
    halved = sum(glyphs[:, row::2, column::2].astype(np.float32) for row in (0, 1) for column in (0, 1))
    ink = np.asarray(halved) / (4 * 255)
    edges = np.sqrt(((ink[:, 1:, 1:] - ink[:, :-1, :-1]) ** 2 + (ink[:, :-1, 1:] - ink[:, 1:, :-1]) ** 2) / 2)
    (rows, height), (columns, width) = _regions(edges.sum(axis=2)), _regions(edges.sum(axis=1))
    return rows @ edges @ columns.swapaxes(1, 2) * (2 * _USUAL_SPREAD / (height + width))[:, None, None]


def _regions(profiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much each row, or column, belongs to each region, and how far the edges spread."""
    places = np.arange(profiles.shape[1], dtype=np.float32)
    shares = profiles / np.maximum(profiles.sum(axis=1, keepdims=True), 1e-6)
    centred = places - (shares @ places)[:, None]
    spread = np.maximum(np.sqrt((shares * centred**2).sum(axis=1)), _MIN_SPREAD)
    weights = np.exp(-0.5 * (((centred / spread[:, None])[:, None] - _REGIONS[:, None]) / _REGION_REACH) ** 2) + 1e-9
    return weights / weights.sum(axis=1, keepdims=True), spread


def worst_loss(drawn: np.ndarray, content: np.ndarray) -> np.ndarray:
    """For each glyph, the edge missing from its worst region. About 15 is a short stroke."""
    return (edge_lengths(content) - edge_lengths(drawn)).max(axis=(1, 2))


def lost_share(drawn: np.ndarray, content: np.ndarray) -> float:
    """The share of the content glyphs' edges that the drawn ones lack."""
    return float(1 - edge_lengths(drawn).sum() / edge_lengths(content).sum())

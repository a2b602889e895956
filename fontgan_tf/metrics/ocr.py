"""Scoring ink by what an outside recogniser reads in it: the one that RapidOCR ships. It works offline."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.metrics.checks import check_glyphs, check_pictures
from fontgan_tf.scans.recogniser import HEIGHT, RECOGNISER, recognise


def recogniser_name() -> str:
    """The model's name, for a figure's protocol."""
    return RECOGNISER


def read_glyphs(glyphs: np.ndarray) -> list[str]:
    """What is read in each square uint8 glyph: usually one character."""
    return read_lines(glyphs)


def read_lines(lines: Sequence[np.ndarray] | np.ndarray) -> list[str]:
    """What is read in each uint8 line or word, of any size."""
    check_pictures(lines)
    return [found.text.strip() for found in recognise(map(_reduced, lines))]


def glyphs_read_right(glyphs: np.ndarray, characters: str) -> np.ndarray:
    """For (..., characters, height, width) glyphs, whether each is read as its character."""
    check_glyphs(glyphs)
    if glyphs.shape[-3:-2] != (len(characters),):
        raise FontganError(f"each glyph needs its character; received {len(characters)} for shape {glyphs.shape}")
    texts = read_glyphs(glyphs.reshape(-1, *glyphs.shape[-2:]))
    return np.reshape(texts, glyphs.shape[:-2]) == np.array(list(characters))


def character_error_rate(read: Sequence[str], texts: Sequence[str]) -> float:
    """The edits that turn what was read into the texts, over the texts' total length."""
    return sum(_edit_distance(a, b) for a, b in zip(read, texts, strict=True)) / sum(map(len, texts))


def _edit_distance(one: str, other: str) -> int:
    costs = list(range(len(other) + 1))
    for row, a in enumerate(one, 1):
        above, costs = costs, [row]
        for column, b in enumerate(other):
            costs.append(min(above[column] + (a != b), above[column + 1] + 1, costs[-1] + 1))
    return costs[-1]


def _reduced(image: np.ndarray) -> np.ndarray:
    """The picture at the recogniser's height, by the filter that the published figures were measured with."""
    height, width = image.shape
    size = max(round(width * HEIGHT / height), HEIGHT // 3), HEIGHT
    return np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BILINEAR))

"""Sets the user's own characters among the drawn ones."""

import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE, Frame, ink_box
from fontgan_tf.ink.strokes import stroke_width, thicken, thickening_towards

# How far a sample may differ from the network's drawing of it before it stands out in a line of text.
SIZE_SLACK, WIDTH_SLACK, PLACE_SLACK = 0.08, 0.12, 3.0


def beside_neighbours(sample: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """The sample, changed as little as brings its size, place and weight near those of the same character as drawn."""
    boxes = ink_box(sample), ink_box(drawn)
    if None in boxes:
        return sample
    corners = np.array(boxes).reshape(2, 2, 2)
    (size, wanted_size), (centre, wanted_centre) = np.ptp(corners, axis=1).max(axis=1), corners.mean(axis=1)
    new_size = min(_within(size, wanted_size, SIZE_SLACK * wanted_size), SIZE)
    scale = new_size / size
    reach = np.ptp(corners[0], axis=0) * scale / 2
    new_centre = np.clip(_within(centre, wanted_centre, PLACE_SLACK), reach, np.maximum(SIZE - reach, reach))
    if scale != 1 or (new_centre != centre).any():
        sample = Frame(scale, *(new_centre - centre * scale)).apply(sample)
    return thicken(sample, thickening_towards(sample, stroke_width(drawn), WIDTH_SLACK))


def _within(value: float | np.ndarray, wanted: float | np.ndarray, slack: float) -> np.ndarray:
    return np.clip(value, wanted - slack, wanted + slack)

"""Brings glyphs of different origins to one pen and size, so that a font reads as one hand."""

import cv2
import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE, Frame, ink_box
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.ink.strokes import stroke_width, thicken, thickening_towards

# How far a sample may differ from the same character as generated before it stands out in a line of text.
SIZE_SLACK, WIDTH_SLACK, PLACE_SLACK = 0.08, 0.12, 3.0
PEN_SLACK = 0.03  # the same for its weight among composed glyphs, which all have one pen
# A pen's line is as dark as the darkest ink in this square, taken as at least this share of the glyph's darkest.
_NEARBY, _FAINTEST = np.ones((7, 7), np.uint8), 0.4
_SMOOTHING, _INKED = 1.15, 0.45  # a blur in pixels, and the share of that darkness at which the line ends
_LETTER_HEIGHT = 75  # pixels: about what a written letter or digit is enlarged to in the font


def beside_neighbours(sample: np.ndarray, drawn: np.ndarray, width_slack: float = WIDTH_SLACK) -> np.ndarray:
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
    return thicken(sample, thickening_towards(sample, stroke_width(drawn), width_slack))


def with_pen(glyph: np.ndarray, width: float) -> np.ndarray:
    """The glyph with a composed one's smooth and evenly dark line, of this width."""
    inked = evenly_inked(glyph)
    return thicken(inked, thickening_towards(inked, width, PEN_SLACK))


def symbol_beside_composed(character: str, sample: np.ndarray, width: float) -> np.ndarray:
    """A written mark, evenly inked. A small letter or digit is thinned too, to have this width once it is enlarged."""
    if not (character.isalnum() and (box := ink_box(sample))):
        return evenly_inked(sample)
    return with_pen(sample, width * np.clip((box[3] - box[1]) / _LETTER_HEIGHT, 0.6, 1))


def evenly_inked(sample: np.ndarray) -> np.ndarray:
    """A pen's writing with its faint strokes as dark as the rest, and its ragged edges smoothed."""
    ink = cv2.GaussianBlur(sample.astype(np.float32), (0, 0), _SMOOTHING)
    darkness = ink / np.maximum(cv2.dilate(ink, _NEARBY), _FAINTEST * ink.max() + 1)
    return to_uint8((darkness - _INKED) * (1 + 1.5 * _SMOOTHING) + 0.5)


def stretch_between(glyphs: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The (2, 3) affine matrix that gives a set of glyphs the mean width, height and place of another."""
    now, goal = (np.mean([box for box in map(ink_box, each) if box], axis=0).reshape(2, 2) for each in (glyphs, wanted))
    scale = np.ptp(goal, axis=0) / np.ptp(now, axis=0)
    return np.column_stack([np.diag(scale), goal[0] - now[0] * scale])


def _within(value: float | np.ndarray, wanted: float | np.ndarray, slack: float) -> np.ndarray:
    return np.clip(value, wanted - slack, wanted + slack)

"""Whether handwriting follows its references: its slant, width and weight against theirs, across writers.

Words are uint8 images, ink 255 on paper 0. FID cannot show this: it pools the writers, so it does not change when
they are swapped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from fontgan_tf.ink.strokes import stroke_width

FEWEST_WRITERS = 3

_EDGE_BLUR = 1.0  # pixels
_FULL_INK = 99  # the percentile of the pixels that stands for the pen's own darkness


class Traits(NamedTuple):
    """What is measured of a hand.

    Attributes:
        slant: The lean of its strokes, as x per y and positive to the right.
        width: Pixels a character.
        weight: The width of its strokes in pixels, however dark they are.
    """

    slant: float
    width: float
    weight: float


def measure_traits(words: Sequence[np.ndarray], texts: Sequence[str]) -> Traits:
    """The traits of some words of one height, which spell `texts`."""
    line = np.hstack([np.pad(word, 4) for word in words]).astype(np.float32)
    # A quarter of the pen's darkness or less is paper, and three quarters or more is ink.
    ink = np.clip(2 * line / max(float(np.percentile(line, _FULL_INK)), 1) - 0.5, 0, 1)
    down, across = (ndimage.gaussian_filter(ink, _EDGE_BLUR, order) for order in ((1, 0), (0, 1)))
    # By least squares, the direction from the foot of a stroke to its head along which the ink changes least.
    slant = np.sum(down * across) / np.sum(across**2) if ink.any() else 0
    width = sum(word.shape[1] for word in words) / sum(map(len, texts))
    return Traits(float(slant), width, stroke_width(ink))


def style_following(written: Sequence[Traits], references: Sequence[Traits]) -> dict[str, float]:
    """For each trait, how the writing goes with the references, given both for each writer.

    `slant_r` is Pearson's correlation, and `slant_slope` is the change in the writing's slant for a unit change in the
    references'. Both are 0 for a model that ignores its references; one that follows them faintly has a high
    correlation and a low slope. A trait that is the same in all the references is left out.

    >>> references = [Traits(slant, width=16, weight=2) for slant in (-0.5, 0, 0.5)]
    >>> written = [each._replace(slant=each.slant / 2) for each in references]
    >>> {name: round(score, 2) for name, score in style_following(written, references).items()}
    {'slant_r': 1.0, 'slant_slope': 0.5}
    """
    scores = {}
    for name, own, given in zip(Traits._fields, np.transpose(written), np.transpose(references), strict=True):
        if np.ptp(given):
            covariance = np.cov(own, given, bias=True)[0, 1]
            scores[f"{name}_r"] = float(covariance / own.std() / given.std()) if np.ptp(own) else 0.0
            scores[f"{name}_slope"] = float(covariance / given.var())
    return scores

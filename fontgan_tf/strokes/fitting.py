"""Which ink of a written character is which stroke."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.strokes.kai import kai_shape
from fontgan_tf.strokes.lines import steps, to_pairs
from fontgan_tf.strokes.measuring import across, doubled, find_joins, to_the_ends
from fontgan_tf.strokes.skeleton import InkSkeleton
from fontgan_tf.strokes.warping import gaps, placed, warp

BLANK_MISFIT = 30.0
"""The misfit of a picture with no ink, and the most that any has."""

_STIFF = 3.0  # From Kai, a supple warp would take wrong ink, and would fit wrong characters too.
_DOUBLING_FLAW = 6  # pixels, for a stroke that has no ink of its own
_FURTHEST_STRAY = 10  # pixels: ink further from every stroke is somebody else's, and no worse a flaw


@dataclass(frozen=True, eq=False)
class Fit:
    """Kai's strokes, moved onto a sample's ink. Each array has a row for each stroke, in writing order.

    Attributes:
        character: what the sample was taken to be.
        shape: (strokes, POINTS) complex points, which pair up with those of `kai_shape`.
        widths: of the ink at those points, as shares of `pen_width`.
        pen_width: the sample's usual line width, in pixels.
        flaws: how badly each stroke fits, in pixels: it lies off the ink, leaves ink unexplained or shares it.
        joins: where the pen stayed down on its way to the next stroke, the middle of its way, with 0 as this stroke's
            end and 1 as the next one's start. It is 0 where the pen was lifted.
        misfit: how badly the ink fits the character, in pixels: mostly 1 to 2 if it is that character.
    """

    character: str
    shape: np.ndarray
    widths: np.ndarray
    pen_width: float
    flaws: np.ndarray
    joins: np.ndarray
    misfit: float

    @property
    def lines(self) -> list[np.ndarray]:
        """The strokes, each as (points, 2) x and y."""
        return list(to_pairs(self.shape))


def fit(character: str, image: np.ndarray) -> Fit:
    """Finds the strokes of `character`, which `has_strokes`, in `image`, a uint8 glyph.

    >>> from fontgan_tf.fonts.face import kai
    >>> image = kai().render("永")[1][0]
    >>> fit("永", image).misfit < 2 < fit("国", image).misfit
    True
    """
    return fit_skeleton(character, InkSkeleton.of(image))


def fit_skeleton(
    character: str, skeleton: InkSkeleton, start: np.ndarray | None = None, stiffness: float = _STIFF
) -> Fit:
    """The same from a `start` other than Kai's shape, and with the `stiffness` of `warp`."""
    start = kai_shape(character) if start is None else start
    if not len(skeleton.points):
        count = len(start)
        flaws = np.full(count, BLANK_MISFIT)
        return Fit(character, start, np.ones(start.shape), 0, flaws, np.zeros(count, complex), BLANK_MISFIT)
    shape = warp(placed(start, skeleton), skeleton, stiffness)
    shape = to_the_ends(shape + across(shape, skeleton)[0], skeleton)
    widths = across(shape, skeleton)[1]
    misses, distances = gaps(shape, skeleton)
    joins, on_joins = find_joins(shape, skeleton)
    strays = np.square(np.minimum(distances.min(axis=0), on_joins + 1)) * skeleton.lengths
    owners, lengths = distances.argmin(axis=0), np.abs(steps(shape)).sum(axis=1) + _FURTHEST_STRAY
    unexplained = np.bincount(owners, np.minimum(strays, _FURTHEST_STRAY**2), len(shape)) / lengths
    flaws = np.sqrt(misses**2 + unexplained + np.square(_DOUBLING_FLAW * doubled(shape, skeleton.pen_width)))
    misfit = np.sqrt((np.mean(misses**2) + strays.sum() / skeleton.lengths.sum()) / 2)
    return Fit(character, shape, widths, skeleton.pen_width, flaws, joins, min(float(misfit), BLANK_MISFIT))

"""A hanzi that nobody wrote: composed of the writer's strokes, or drawn by the network, until it passes the check."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from fontgan_tf.font_maker import references
from fontgan_tf.font_maker.content import render
from fontgan_tf.font_maker.own_glyphs import beside_neighbours
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.glyph_frame import Frame
from fontgan_tf.ink.strokes import stroke_width, thicken, thickening_towards
from fontgan_tf.strokes.checking import check_composed, check_drawn
from fontgan_tf.strokes.lines import to_pairs

if TYPE_CHECKING:
    from fontgan_tf.strokes.composer import Composer

TYPICAL = "说都要就能路新样"
"""Characters of ordinary density, on which a style's weight, size and slant are measured."""
# A few samples give their font's stroke width only to about this share, so a smaller difference is left alone.
WIDTH_SLACK = 0.06
_COVERS_TRIED = 8
_COVERS_APART = 1000  # so that one variant's later tries are no other variant's first
_SURE = 1.0  # A doubt nearer to 0 than this says little either way.
_EMPHASIS = 3  # pixels added to the width of a content stroke that the network overlooked
_ENLARGED, _MOVED = Frame(1.1, -6.4, -6.4), Frame(1, 3, 3)


class CheckedGlyph(NamedTuple):
    """A glyph's picture. Its `doubt` is above 0 if it fails the check, and it was `remade` if its first try did."""

    picture: np.ndarray
    doubt: float = 0.0
    remade: bool = False


def compose(composer: "Composer", character: str, variant: int = 0) -> CheckedGlyph:
    """One way to write the character in the writer's strokes: the first cover that passes, or the best that fails."""
    failed = []
    for attempt in range(_COVERS_TRIED):
        writing = composer.write(character, variant + attempt * _COVERS_APART)
        picture = writing.draw()
        doubt = check_composed(character, picture, list(to_pairs(writing.strokes)), composer.pen_width)
        if doubt <= 0:
            return CheckedGlyph(picture, doubt, remade=attempt > 0)
        failed.append(CheckedGlyph(picture, doubt))
    return min(failed, key=lambda drawing: drawing.doubt)


@dataclass(frozen=True, eq=False)
class NetworkDrawer:
    """Draws a network style at a stroke `width`."""

    network: GlyphStyle
    width: float

    @cached_property
    def typical(self) -> np.ndarray:
        """The `TYPICAL` characters."""
        return thicken(self._plain_typical, self._thickening)

    def draw(self, characters: str, content: np.ndarray) -> list[CheckedGlyph]:
        """The characters, from their content glyphs: each drawn again if it fails the check."""
        return list(map(self._checked, characters, content, self.first_tries(content)))

    def first_tries(self, content: np.ndarray) -> np.ndarray:
        """Content glyphs in this style, unchecked."""
        drawers, pictures = np.array(list(map(self._drawer_of, content))), np.empty_like(content)
        for drawer in dict.fromkeys(drawers):
            pictures[drawers == drawer] = thicken(drawer.network.draw(content[drawers == drawer]), drawer._thickening)
        return pictures

    def _drawer_of(self, content: np.ndarray) -> "NetworkDrawer":
        return self._steady if references.edge_length(content[None])[0] > references.DENSE_EDGE else self

    def _checked(self, character: str, content: np.ndarray, picture: np.ndarray) -> CheckedGlyph:
        verdict = check_drawn(character, picture, content)
        for network in self._second_tries(content, verdict.doubt):
            drawn = network.draw(_emphasised(content, verdict.weakest))
            tries = [beside_neighbours(each, picture, WIDTH_SLACK) for each in drawn]
            doubts = [check_drawn(character, each, content).doubt for each in tries]
            if min(doubts) <= -_SURE:
                return CheckedGlyph(tries[np.argmin(doubts)], min(doubts), remade=True)
        return CheckedGlyph(picture, verdict.doubt)

    def _second_tries(self, content: np.ndarray, doubt: float) -> Iterator[GlyphStyle]:
        if doubt > 0:
            yield self._drawer_of(content).network
        if doubt > _SURE:  # Plain references cost a glyph some of its style.
            yield self._plainer

    @cached_property
    def _plain_typical(self) -> np.ndarray:
        return self.network.draw(render(TYPICAL)[1])

    @cached_property
    def _thickening(self) -> float:
        return thickening_towards(self._plain_typical, self.width, WIDTH_SLACK)

    @cached_property
    def _steady(self) -> "NetworkDrawer":
        """What draws dense characters. The rest keep the user's references, which have more character."""
        steady = references.steadied(self.network)
        return self if steady is self.network else NetworkDrawer(steady, self.width)

    @cached_property
    def _plainer(self) -> GlyphStyle:
        return references.plainer(self.network, stroke_width(self._plain_typical))


def _emphasised(content: np.ndarray, stroke: np.ndarray) -> np.ndarray:
    """Four versions of a content glyph in which a stroke, given as points along it, is harder to overlook.

    The network gives a glyph the style's size and place whatever the content's, so they are enlarged or moved too.
    """
    near, reach = np.zeros_like(content), round(stroke_width(content))
    for x, y in stroke.astype(int).tolist():
        cv2.circle(near, (x, y), reach, 255, cv2.FILLED)
    heavier = np.where(near, thicken(content, _EMPHASIS), content)
    return np.array([heavier, _ENLARGED.apply(heavier), _ENLARGED.apply(content), _MOVED.apply(heavier)])

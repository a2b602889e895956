"""A hanzi that nobody wrote: composed of the writer's strokes, or drawn by the network, until it passes the check."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from fontgan_tf.font_maker import references
from fontgan_tf.font_maker.content import render
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.strokes import stroke_width, thicken, thickening_towards
from fontgan_tf.strokes.checking import Verdict, check_composed, check_drawn

if TYPE_CHECKING:
    from fontgan_tf.strokes.composer import Composer

TYPICAL = "说都要就能路新样"
"""Characters of ordinary density, on which a style's weight, size and slant are measured."""
# A few samples give their font's stroke width only to about this share, so a smaller difference is left alone.
WIDTH_SLACK = 0.06
_COVERS_TRIED = 8
_COVERS_APART = 1000  # so that one variant's later tries are no other variant's first
_STRESS = 3  # pixels added to the width of a content stroke that the network overlooked


class Drawing(NamedTuple):
    """A glyph's picture. Its `doubt` is above 0 if it fails the check, and it was `remade` if its first try did."""

    picture: np.ndarray
    doubt: float = 0.0
    remade: bool = False


def compose(composer: "Composer", character: str, variant: int = 0) -> Drawing:
    """One way to write the character in the writer's strokes: the first cover that passes, or the best that fails."""
    failed = []
    for attempt in range(_COVERS_TRIED):
        writing = composer.write(character, variant + attempt * _COVERS_APART)
        picture = writing.draw()
        doubt = check_composed(character, picture, writing.centre_lines, composer.pen_width)
        if doubt <= 0:
            return Drawing(picture, doubt, remade=attempt > 0)
        failed.append(Drawing(picture, doubt))
    return min(failed, key=lambda drawing: drawing.doubt)


@dataclass(frozen=True, eq=False)
class NetworkDrawer:
    """Draws a network style at a stroke `width`. `spare` are samples to try as references for a bad glyph."""

    network: GlyphStyle
    width: float
    spare: np.ndarray

    @cached_property
    def typical(self) -> np.ndarray:
        """The `TYPICAL` characters."""
        return thicken(self._plain_typical, self._thickening)

    def draw(self, characters: str, content: np.ndarray) -> list[Drawing]:
        """The characters, from their content glyphs: each the first try to pass the check, or else the very first."""
        return list(map(self._checked, characters, content, self.first_tries(content)))

    def first_tries(self, content: np.ndarray) -> np.ndarray:
        """Content glyphs in this style, unchecked."""
        drawers, pictures = np.array(list(map(self._drawer_of, content))), np.empty_like(content)
        for drawer in dict.fromkeys(drawers):
            pictures[drawers == drawer] = thicken(drawer.network.draw(content[drawers == drawer]), drawer._thickening)
        return pictures

    def _drawer_of(self, content: np.ndarray) -> "NetworkDrawer":
        return self._steady if references.edge_length(content[None])[0] > references.DENSE_EDGE else self

    def _checked(self, character: str, content: np.ndarray, picture: np.ndarray) -> Drawing:
        verdict = check_drawn(character, picture, content)
        if verdict.doubt > 0:
            for other in self._other_tries(content, verdict):
                other = thicken(other, thickening_towards(other, stroke_width(picture) or self.width, WIDTH_SLACK))
                if (doubt := check_drawn(character, other, content).doubt) <= 0:
                    return Drawing(other, doubt, remade=True)
        return Drawing(picture, verdict.doubt)

    def _other_tries(self, content: np.ndarray, verdict: Verdict) -> Iterator[np.ndarray]:
        stressed = _stressed(content, verdict.weakest)[None]
        yield self._drawer_of(content).network.draw(stressed)[0]
        yield self._with_spare.draw(stressed)[0]
        yield self._plainer.draw(stressed)[0]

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
        return self if steady is self.network else NetworkDrawer(steady, self.width, self.spare)

    @cached_property
    def _with_spare(self) -> GlyphStyle:
        return self.network.with_references(self.spare if len(self.spare) else self._plain_typical)

    @cached_property
    def _plainer(self) -> GlyphStyle:
        return references.plainer(self.network, stroke_width(self._plain_typical))


def _stressed(content: np.ndarray, stroke: np.ndarray) -> np.ndarray:
    """The content glyph with one stroke, given as points along it, made heavier."""
    near = np.zeros_like(content)
    for x, y in stroke.astype(int).tolist():
        cv2.circle(near, (x, y), round(stroke_width(content)), 255, cv2.FILLED)
    return np.where(near, thicken(content, _STRESS), content)

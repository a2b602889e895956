"""Where each hanzi of a style comes from: the writer's own copies, then their strokes, then the network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import cv2
import numpy as np

from fontgan_tf.font_maker.content import render
from fontgan_tf.font_maker.drawing import TYPICAL, CheckedGlyph, NetworkDrawer, compose
from fontgan_tf.font_maker.own_glyphs import PEN_SLACK, beside_neighbours, evenly_inked, stretch_between, with_pen
from fontgan_tf.font_maker.references import prepare_pen
from fontgan_tf.fonts.face import Face
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.glyph_frame import SIZE

if TYPE_CHECKING:
    from fontgan_tf.strokes.composer import Composer

Form = tuple[str, int]
"""A character, and which way of writing it is meant, from 0."""


@dataclass(frozen=True, eq=False)
class GlyphSource:
    """Makes a `FontStyle`'s pictures from the fields of the same names. Any number of threads may ask at once."""

    network: GlyphStyle | None
    composer: "Composer | None"
    width: float
    written: Mapping[str, Sequence[np.ndarray]]

    @cached_property
    def drawer(self) -> NetworkDrawer:
        """A composing style loads the network only when this is first used, and shows it composed glyphs."""
        network = self.network or GlyphStyle.from_references(prepare_pen(self.typical, self.width))
        return NetworkDrawer(network, self.width)

    @cached_property
    def typical(self) -> np.ndarray:
        """A few generated characters of ordinary density."""
        return np.array([self.composer.draw(each) for each in TYPICAL]) if self.composer else self.drawer.typical

    def composes(self, character: str) -> bool:
        """Whether the character is generated from the writer's strokes."""
        return bool(self.composer and self.composer.can_compose(character))

    def drawings(self, forms: Sequence[Form], content: Face) -> dict[Form, CheckedGlyph]:
        """Those of the forms that can be made. A character's first forms are its written copies."""
        # A composing style does not load the network just to see the size of a character that was written.
        needed = [form for form in forms if not self.composer or self.composes(form[0]) or form[0] not in self.written]
        generated, drawings = self.generated(needed, content), {}
        for character, number in forms:
            copies, made = self.written.get(character, ()), generated.get((character, number))
            if number < len(copies) or (copies and not made):
                drawings[character, number] = CheckedGlyph(self._among_the_rest(copies[number % len(copies)], made))
            elif made:
                drawings[character, number] = made
        return drawings

    def _among_the_rest(self, copy: np.ndarray, made: CheckedGlyph | None) -> np.ndarray:
        """A written copy at the size and weight of the same character as it was `made`, if it could be."""
        if not self.composer:
            return beside_neighbours(copy, made.picture) if made else copy
        return beside_neighbours(evenly_inked(copy), made.picture, PEN_SLACK) if made else with_pen(copy, self.width)

    def generated(self, forms: Sequence[Form], content: Face) -> dict[Form, CheckedGlyph]:
        """The same as if nothing had been written. The network has one way to draw each character."""
        composer = self.composer
        made = {form: compose(composer, *form) for form in forms if composer and self.composes(form[0])}
        characters, pictures = render(dict.fromkeys(form[0] for form in forms if form not in made), content)
        drawn = dict(zip(characters, self.drawer.draw(characters, pictures), strict=True)) if characters else {}
        if composer:
            for character, drawing in drawn.items():
                stretched = cv2.warpAffine(drawing.picture, self._stretch, (SIZE, SIZE))
                drawn[character] = drawing._replace(picture=with_pen(stretched, self.width))
        return made | {form: drawn[form[0]] for form in forms if form[0] in drawn}

    @cached_property
    def _stretch(self) -> np.ndarray:
        """From the network's proportions to those of the composed glyphs."""
        return stretch_between(self.drawer.typical, self.typical)

"""A test of font transfer: what a model is given, and the true glyphs."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class GlyphTest:
    """Held-out characters to draw in some styles. Glyphs are 128 x 128 uint8, ink 255 on paper 0.

    Attributes:
        styles: the faces' names.
        characters: those to draw.
        content: (characters, 128, 128), Kai's glyphs of them.
        references: (styles, 8, 128, 128), other characters in each style.
        truth: (styles, characters, 128, 128). A glyph is blank where the face lacks the character.
    """

    styles: tuple[str, ...]
    characters: str
    content: np.ndarray
    references: np.ndarray
    truth: np.ndarray

    @property
    def present(self) -> np.ndarray:
        """(styles, characters): whether there is a true glyph."""
        return np.any(self.truth, axis=(2, 3))

    def part(self, styles: slice, characters: slice) -> "GlyphTest":
        """A smaller test, for a quick look. Its scores do not compare with the whole one's."""
        return GlyphTest(
            self.styles[styles],
            self.characters[characters],
            self.content[characters],
            self.references[styles],
            self.truth[styles, characters],
        )

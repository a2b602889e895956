"""A glyph in font units, and the em that new fonts are drawn in."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.ink.curves import trace_outlines
from fontgan_tf.ink.glyph_frame import SIZE, Frame
from fontgan_tf.ink.outline import Outline

UNITS_PER_EM = 1000
EM_TOP, EM_BOTTOM = 880, -120
EM_MIDDLE = (EM_TOP + EM_BOTTOM) / 2
# The median hanzi then fills 86% of the em, between the usual Kai (85%) and the usual Hei (90%).
# With this value the corner of the pixel box falls on a whole unit.
UNITS_PER_PIXEL = 8.625


@dataclass(frozen=True, eq=False)
class Glyph:
    """An outline in whole font units, with the baseline at 0 and y pointing down, and its advance width."""

    outline: Outline
    advance: int

    @classmethod
    def rounded(cls, outline: Outline, advance: float) -> "Glyph":
        return cls(Outline(np.rint(outline.points).astype(np.int32), outline.on_curve, outline.sizes), round(advance))

    def font_points(self) -> np.ndarray:
        """The points with y pointing up, as a font file holds them."""
        return self.outline.points * np.array([1, -1])


@dataclass(frozen=True)
class Em:
    """Where the 128-pixel box of a hanzi lies in a font."""

    frame: Frame
    """From font units, with y pointing down, to pixels."""
    units: int
    advance: int

    def trace(self, images: np.ndarray, tolerance: float, min_area: float) -> list[Glyph]:
        """Hanzi in the glyph convention as glyphs of this font."""
        left, top = np.rint(self.frame.from_pixels(np.zeros(2)))
        outlines = trace_outlines(images, tolerance, min_area, grid=self.frame.scale)
        return [Glyph.rounded(each.placed(1 / self.frame.scale, (left, top)), self.advance) for each in outlines]

    @classmethod
    def centred(cls, units_per_pixel: float) -> "Em":
        """A new font's em, with the middle of the pixel box at its middle."""
        offset = SIZE / 2 - np.array([UNITS_PER_EM / 2, -EM_MIDDLE]) / units_per_pixel
        return cls(Frame(1 / units_per_pixel, *offset.tolist()), UNITS_PER_EM, UNITS_PER_EM)


STANDARD_EM = Em.centred(UNITS_PER_PIXEL)

"""The bundled Latin faces, from which a font borrows the letters and marks that nobody wrote."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont

from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.drawing import UNITS_PER_PIXEL, Bitmap, leaning, traced
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.fonts.latin.spacing import CAP_HEIGHT
from fontgan_tf.ink.glyph_frame import Frame
from fontgan_tf.ink.outline import Outline
from fontgan_tf.ink.strokes import stroke_width

LATIN_FOLDER = ASSETS / "fonts" / "latin"
# Apache-licensed faces, since the Open Font License cannot share a font with the Arphic Public License.
FAMILIES = {
    "sans": ("Roboto-Thin", "Roboto-Light", "Roboto-Regular", "Roboto-Bold", "Roboto-Black"),
    "serif": ("Tinos-Regular", "Tinos-Bold"),
    "hand": ("ComingSoon-Regular", "Schoolbell-Regular"),
}
BORROWED_TERMS = (
    "changed in weight, slant and place, under the Apache License, Version 2.0: "
    "http://www.apache.org/licenses/LICENSE-2.0"
)
# Thinning a serif face by more than this share of its weight wears through its hairlines.
_MAX_THINNING = {"sans": 0.5, "serif": 0.25, "hand": 0.55}
# A dot thinned as much as a stroke would be lost.
_DOTTED, _MAX_DOT_THINNING = ".,:;", 0.15
_MARGIN = 2  # in pixels


class LatinFace:
    """A face of a family, scaled so that its capitals are `CAP_HEIGHT` high. Lengths are font units, with y down."""

    def __init__(self, family: str, name: str) -> None:
        self.family, self._file = family, FontFile(LATIN_FOLDER / f"{name}.ttf")
        self._scale = CAP_HEIGHT / -self._own_box("H")[0, 1]

    def _own_box(self, character: str) -> np.ndarray:
        return np.array(self._file.box(self._file.glyph_ids[character])).reshape(2, 2)

    def has(self, character: str) -> bool:
        """Whether it has ink for the character."""
        return character in self._file.glyph_ids and self._file.box(self._file.glyph_ids[character]) is not None

    def box(self, character: str) -> np.ndarray:
        """The top left and bottom right corners of the character's ink."""
        return self._own_box(character) * self._scale

    @property
    def copyright(self) -> str:
        return f"{self._file.name}: {self._file.notice.splitlines()[0]}"

    @cached_property
    def weight(self) -> float:
        return stroke_width([self.draw(letter).ink for letter in "Handgloves"]) * UNITS_PER_PIXEL

    @cached_property
    def _advances(self) -> list[int]:
        with TTFont(self._file.path) as font:
            return [font["hmtx"][name][0] for name in font.getGlyphOrder()]

    def advance(self, character: str) -> float:
        return self._advances[self._file.glyph_ids[character]] * self._scale

    def draw(self, character: str, zoom: float = 1.0) -> Bitmap:
        corner, far = self.box(character) * zoom / UNITS_PER_PIXEL + [[-_MARGIN], [_MARGIN]]
        canvas = np.zeros(np.ceil(far - corner).astype(int)[::-1], np.uint8)
        self._file.draw(self._file.glyph_ids[character], Frame(self._scale * zoom / UNITS_PER_PIXEL, *-corner), canvas)
        return Bitmap(canvas, corner * UNITS_PER_PIXEL)

    def lend(self, character: str, weight: float, zoom: float = 1.0) -> "Loan":
        """The character, as near to this stroke width as it can safely be brought."""
        thinning = _MAX_DOT_THINNING if character in _DOTTED else _MAX_THINNING[self.family]
        return Loan(self, character, zoom, max(weight - self.weight, -thinning * self.weight))


_open = cache(LatinFace)


def nearest_face(family: str, weight: float) -> LatinFace:
    """The family's face whose strokes are nearest to this width."""
    return min((_open(family, name) for name in FAMILIES[family]), key=lambda face: abs(face.weight - weight))


def plain_face() -> LatinFace:
    """The face whose proportions have no quirks, by which written letters are sized and placed."""
    return _open("sans", "Roboto-Regular")


class Loan(NamedTuple):
    """A face's character, enlarged by `zoom` and with its strokes wider by `change`."""

    face: LatinFace
    character: str
    zoom: float
    change: float

    @property
    def advance(self) -> float:
        return self.face.advance(self.character) + max(self.change, 0)


def borrow(loans: Iterable[Loan], slant: float) -> dict[Loan, Outline]:
    """The outline of each loan, leaning by `slant`."""
    distinct = list(dict.fromkeys(loans))
    outlines = traced([loan.face.draw(loan.character, loan.zoom).thickened(loan.change) for loan in distinct])
    return {
        loan: leaning(outline.placed(offset=(max(loan.change, 0) / 2, 0)), slant, CAP_HEIGHT / 2)
        for loan, outline in zip(distinct, outlines, strict=True)
    }

"""Letters, digits and punctuation in keeping with a style. The network cannot draw them: it turns 0 into 口."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont

from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.fonts.glyph import EM_MIDDLE, EM_TOP, UNITS_PER_EM, Glyph
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.fonts.marks import MARKS, draw_mark
from fontgan_tf.ink.curves import trace_outline, trace_outlines
from fontgan_tf.ink.glyph_frame import Frame, ink_box
from fontgan_tf.ink.outline import Outline
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.ink.strokes import stroke_width, thicken

LATIN_FOLDER = ASSETS / "fonts" / "latin"
# Apache-licensed faces, since the Open Font License cannot share a font with the Arphic Public License.
FAMILIES = {
    "sans": ("Roboto-Thin", "Roboto-Light", "Roboto-Regular", "Roboto-Bold", "Roboto-Black"),
    "serif": ("Tinos-Regular", "Tinos-Bold"),
    "hand": ("ComingSoon-Regular", "Schoolbell-Regular"),
}
ASCII = "".join(map(chr, range(0x20, 0x7F)))
SPACES = " \u00a0\u3000"
FULL_WIDTH = "".join(map(chr, range(0xFF01, 0xFF5F))) + "￥"
STANDARD_SYMBOLS = "".join(dict.fromkeys(ASCII + SPACES + MARKS + FULL_WIDTH + "“”‘’…·–¥€£°×÷"))
"""What every font gets."""

UNITS_PER_PIXEL = 4.0
TOLERANCE = 0.3
CAP_HEIGHT = 700
# Beside hanzi, which have many more strokes, letters look right when a little heavier.
LATIN_WEIGHT = 1.1
# Thinning a serif face by more than this share of its weight wears through its hairlines.
MAX_THINNING = {"sans": 0.5, "serif": 0.25, "hand": 0.55}
TRACKING = {"hand": 20}
SIDE_BEARING = 45
# Where across the em a full-width mark's middle goes, as mainland China sets them; other marks are centred.
_ACROSS = dict.fromkeys("，．：；！？）］｝’”", 250) | dict.fromkeys("（［｛‘“", 750)
_CENTRED_UP = "（）［］｛｝＋－＝＜＞·…"
_WIDE_FORMS = {character: unicodedata.normalize("NFKC", character) for character in FULL_WIDTH + "“”‘’"}
_WIDE_FORMS |= {"·": ".", "…": "."}
# Latin dots, commas and quotes look lost in a whole em, unless they are larger and, in a light style, heavier.
_DOTS, _DOT_WEIGHT, _DOT_HEAVIER = "，．：；·…‘’“”", 75, 1.35
_ENLARGED = dict.fromkeys("，‘’“”", 1.2)


class _LatinFace:
    def __init__(self, name: str) -> None:
        self.file = FontFile(LATIN_FOLDER / f"{name}.ttf")
        self._font = TTFont(self.file.path)
        self._scale = CAP_HEIGHT / -self._box("H")[1]

    def _box(self, character: str) -> np.ndarray:
        return np.array(self.file.box(self.file.glyph_ids[character]))

    @cached_property
    def weight(self) -> float:
        return stroke_width([self.draw(letter)[0] for letter in "Handgloves"]) * UNITS_PER_PIXEL

    def advance(self, character: str) -> float:
        return self._font["hmtx"][self._font.getGlyphName(self.file.glyph_ids[character])][0] * self._scale

    def draw(self, character: str, zoom: float = 1.0, margin: int = 2) -> tuple[np.ndarray, np.ndarray]:
        """The character's ink with a margin round it, and the image's corner in font units."""
        scale = self._scale * zoom / UNITS_PER_PIXEL
        corner, far = self._box(character).reshape(2, 2) * scale + [[-margin], [margin]]
        canvas = np.zeros(np.ceil(far - corner).astype(int)[::-1], np.uint8)
        self.file.draw(self.file.glyph_ids[character], Frame(scale, *-corner), canvas)
        return canvas, corner * UNITS_PER_PIXEL


_latin_face = cache(_LatinFace)


def _nearest_face(family: str, weight: float) -> _LatinFace:
    return min(map(_latin_face, FAMILIES[family]), key=lambda face: abs(face.weight - weight))


class _Loan(NamedTuple):
    """A face's letter with its strokes wider by `change` units."""

    face: _LatinFace
    letter: str
    zoom: float
    change: float

    def draw(self) -> tuple[np.ndarray, tuple[float, float]]:
        pixels = self.change / UNITS_PER_PIXEL
        ink, (left, top) = self.face.draw(self.letter, self.zoom, margin=int(max(pixels, 0)) + 2)
        return thicken(ink, pixels), (left + max(self.change, 0) / 2, top)


def _traced(loans: Iterable[_Loan]) -> dict[_Loan, Outline]:
    """Their outlines in font units. Tracing them together takes half as long as one by one."""
    drawn = {loan: loan.draw() for loan in dict.fromkeys(loans)}
    outlines = trace_outlines([ink for ink, _ in drawn.values()], TOLERANCE)
    return {loan: each.placed(UNITS_PER_PIXEL, drawn[loan][1]) for loan, each in zip(drawn, outlines, strict=True)}


class Symbols:
    """Draws everything but hanzi, in an em of 1,000 units."""

    def __init__(self, lettering: Lettering) -> None:
        self.lettering = lettering
        self._weight = lettering.weight * LATIN_WEIGHT
        # A sans comes second, for the few accents that the family lacks.
        self._faces = [_nearest_face(lettering.family, self._weight), _nearest_face("sans", self._weight)]
        self._dot_weight = np.clip(_DOT_WEIGHT, self._weight, self._weight * _DOT_HEAVIER)
        self._dots = _nearest_face(lettering.family, self._dot_weight)

    @property
    def notice(self) -> str:
        """The copyright of the faces borrowed from."""
        return "\n".join(
            dict.fromkeys(
                f"{face.file.name}: {face.file.notice.splitlines()[0]}" for face in [*self._faces, self._dots]
            )
        )

    def draw(self, characters: Iterable[str], own: Mapping[str, np.ndarray] | None = None) -> dict[str, Glyph]:
        """Those of the characters that can be drawn. `own` has the user's ink for some, to be used instead."""
        own, glyphs = own or {}, {}
        written = {
            each: own.get(each, own.get(_WIDE_FORMS.get(each, each) if each.isalnum() else each)) for each in characters
        }
        # A written letter is sized by the sans, whose proportions have no quirks.
        loans = {each: self._loan(each, plain=ink is not None and each.isalnum()) for each, ink in written.items()}
        outlines = _traced(filter(None, loans.values()))
        for character, ink in written.items():
            loan = loans[character]
            glyph = self._borrowed(character, loan, outlines[loan]) if loan else self._space_or_mark(character)
            if glyph and glyph.outline and ink is not None:
                glyph = self._in_place_of(glyph, ink)
            if glyph:
                glyphs[character] = glyph
        return glyphs

    def _space_or_mark(self, character: str) -> Glyph | None:
        if character in SPACES:
            return Glyph.rounded(Outline(), UNITS_PER_EM if character == "\u3000" else self._faces[0].advance(" "))
        if character in MARKS:
            ink = draw_mark(character, self.lettering.weight * 0.9, UNITS_PER_PIXEL, EM_TOP)
            return Glyph.rounded(trace_outline(ink).placed(UNITS_PER_PIXEL, (0, -EM_TOP)), UNITS_PER_EM)
        return None

    def _loan(self, character: str, *, plain: bool) -> _Loan | None:
        if character in SPACES + MARKS:
            return None
        letter = _WIDE_FORMS.get(character, character)
        faces = [self._dots] if character in _DOTS else self._faces[plain:]
        face = next((face for face in faces if letter in face.file.glyph_ids), None)
        if face is None or not face.file.box(face.file.glyph_ids[letter]):
            return None
        change = max(self._weight - face.weight, -MAX_THINNING[self.lettering.family] * face.weight)
        # A dot thinned as much as a stroke would be lost.
        if character in _DOTS or letter in ".,:;":
            change = max(change, -0.15 * face.weight, (self._dot_weight if character in _DOTS else 0) - face.weight)
        zoom = 1.0 if self.lettering.family == "serif" else _ENLARGED.get(character, 1.0)  # a serif's are large already
        return _Loan(face, letter, zoom, change)

    def _borrowed(self, character: str, loan: _Loan, upright: Outline) -> Glyph:
        outline = self._slanted(upright)
        if character in _WIDE_FORMS:
            return Glyph.rounded(_set_in_em(character, outline), UNITS_PER_EM)
        advance = loan.face.advance(loan.letter) + max(loan.change, 0) + TRACKING.get(self.lettering.family, 0)
        return Glyph.rounded(outline, advance)

    def _slanted(self, outline: Outline) -> Outline:
        x, y = outline.points.T
        leaning = np.stack([x - self.lettering.slant * (y + CAP_HEIGHT / 2), y], axis=1)
        return Outline(leaning, outline.on_curve, outline.sizes)

    def _in_place_of(self, borrowed: Glyph, ink: np.ndarray) -> Glyph:
        """The user's own letter or mark, at the size and place of the borrowed one and the weight of the hanzi."""
        left, top, right, bottom = ink_box(ink) or (0, 0, 1, 1)
        low, high = borrowed.outline.points.min(axis=0), borrowed.outline.points.max(axis=0)
        size, room = np.array([right - left, bottom - top]), high - low
        # Height decides, unless the mark is flat or would come out much too wide.
        scale = room[0] / size[0] if room[0] > 2 * room[1] else min(room[1] / size[1], max(room) * 1.3 / size[0])
        outline = self.reweighted(trace_outline(ink).placed(scale, -scale * np.array([left, top])))
        if not outline:
            return borrowed
        width, height = size * scale
        wide = borrowed.advance == UNITS_PER_EM
        corner = (low[0] + high[0] - width) / 2 if wide else SIDE_BEARING, (low[1] + high[1] - height) / 2
        return Glyph.rounded(outline.placed(offset=corner), UNITS_PER_EM if wide else width + 2 * SIDE_BEARING)

    def reweighted(self, outline: Outline) -> Outline:
        """An outline in font units with its strokes brought towards the weight of the hanzi."""
        if not outline:
            return outline
        corner = outline.points.min(axis=0) - self._weight
        width, height = np.ceil((outline.points.max(axis=0) + self._weight - corner) / UNITS_PER_PIXEL).astype(int)
        ink = rasterise(outline.polygons(0.2), (height, width), 1 / UNITS_PER_PIXEL, -corner / UNITS_PER_PIXEL)
        now = stroke_width(ink)
        # Dots and solid shapes are not strokes, and must not be worn down to the width of one.
        change = max(self.lettering.weight / UNITS_PER_PIXEL - now, -min(now * 0.3, self._weight / 2 / UNITS_PER_PIXEL))
        return trace_outline(thicken(ink, change), TOLERANCE).placed(UNITS_PER_PIXEL, corner)


def _set_in_em(character: str, outline: Outline) -> Outline:
    x, y = (outline.points.min(axis=0) + outline.points.max(axis=0)) / 2
    down = -EM_MIDDLE - y if character in _CENTRED_UP else 0
    if character in "‘’“”":
        down = 60 - EM_TOP - outline.points[:, 1].min()
    places = [UNITS_PER_EM * sixths / 6 for sixths in (1, 3, 5)] if character == "…" else [_ACROSS.get(character, 500)]
    return Outline.combine([outline.placed(offset=(place - x, down)) for place in places])

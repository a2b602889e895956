"""Letters, digits and punctuation in keeping with a style. The network cannot draw them: it turns 0 into 口."""

import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np

from fontgan_tf.fonts.drawing import Bitmap, bounding_box, traced
from fontgan_tf.fonts.glyph import EM_MIDDLE, EM_TOP, UNITS_PER_EM, Glyph
from fontgan_tf.fonts.latin.accents import LetterPen
from fontgan_tf.fonts.latin.composing import Assembly, assembly, compose
from fontgan_tf.fonts.latin.faces import FAMILIES as FAMILIES
from fontgan_tf.fonts.latin.faces import Loan, borrow, nearest_face, plain_face
from fontgan_tf.fonts.latin.spacing import spaced, word_space
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.fonts.marks import MARKS, draw_marks
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.outline import Outline

ASCII = "".join(map(chr, range(0x20, 0x7F)))
SPACES = " \u00a0\u3000"
FULL_WIDTH = "".join(map(chr, range(0xFF01, 0xFF5F))) + "￥"
STANDARD_SYMBOLS = "".join(dict.fromkeys(ASCII + SPACES + MARKS + FULL_WIDTH + "“”‘’…·–¥€£°×÷"))
"""What every font gets."""

# Beside hanzi, which have many more strokes, letters look right when a little heavier, and brackets a little lighter.
LATIN_WEIGHT, _MARK_WEIGHT = 1.1, 0.9
SIDE_BEARING = 45
# Where across the em a full-width mark's middle goes, as mainland China sets them; other marks are centred.
_ACROSS = dict.fromkeys("，．：；！？）］｝’”", 250) | dict.fromkeys("（［｛‘“", 750)
_CENTRED_UP = "（）［］｛｝＋－＝＜＞·…"
_WIDE_FORMS = {character: unicodedata.normalize("NFKC", character) for character in FULL_WIDTH + "“”‘’"}
_WIDE_FORMS |= {"·": ".", "…": "."}
# Latin dots, commas and quotes look lost in a whole em, unless they are larger and, in a light style, heavier.
_DOTS, _DOT_WEIGHT, _DOT_HEAVIER = "，．：；·…‘’“”", 75, 1.35
_ENLARGED = dict.fromkeys("，‘’“”", 1.2)


class Symbols:
    """Draws everything but hanzi, in an em of 1,000 units."""

    def __init__(self, lettering: Lettering) -> None:
        self.lettering = lettering
        self._weight = lettering.weight * LATIN_WEIGHT
        self._face = nearest_face(lettering.family, self._weight)
        self._dot_weight = np.clip(_DOT_WEIGHT, self._weight, self._weight * _DOT_HEAVIER)
        self._dots = nearest_face(lettering.family, self._dot_weight)

    @property
    def notice(self) -> str:
        """The copyright of the faces borrowed from."""
        return "\n".join(dict.fromkeys(face.copyright for face in (self._face, self._dots)))

    def draw(self, characters: Iterable[str], own: Mapping[str, np.ndarray] | None = None) -> dict[str, Glyph]:
        """Those of the characters that can be drawn. `own` has the user's ink for some, to be used instead."""
        wanted, own = list(characters), own or {}
        assemblies = {each: found for each in wanted if (found := self._assembly(each, own))}
        parts = "".join(found.parts for found in assemblies.values())
        needed = list(dict.fromkeys([*(each for each in wanted if each not in assemblies), *parts]))

        loans = {each: loan for each in needed if (loan := self._loan(each))}
        borrowed = borrow(loans.values(), self.lettering.slant)
        outlines = {each: _set_in_em(each, borrowed[loan]) for each, loan in loans.items()}
        outlines |= draw_marks([each for each in needed if each in MARKS], self.lettering.weight * _MARK_WEIGHT)
        written = self._written(outlines, own)
        outlines |= written

        is_hand = self.lettering.family == "hand"
        x_height = -(plain_face() if "x" in own else self._face).box("x")[0, 1]
        pen = LetterPen(self.lettering.weight, self.lettering.slant, x_height)
        orders = [(found, [outlines[part] for part in found.parts]) for found in assemblies.values()]
        outlines |= zip(assemblies, compose(orders, pen), strict=True)

        # A printed face keeps its own side bearings.
        narrow = [each for each in outlines if each not in _WIDE_FORMS and each not in MARKS]
        unspaced = [each for each in narrow if is_hand or each in written or each in assemblies]
        advances = {each: loans[each].advance for each in narrow if each in loans}
        space = word_space(x_height) if is_hand else self._face.advance(" ")
        advances |= dict.fromkeys(SPACES[:2], space)
        outlines |= dict.fromkeys(SPACES, Outline())
        glyphs = {each: Glyph.rounded(outline, advances.get(each, UNITS_PER_EM)) for each, outline in outlines.items()}
        glyphs |= zip(
            unspaced, spaced(unspaced, [outlines[each] for each in unspaced], x_height, pen.slant), strict=True
        )
        return {each: glyphs[each] for each in wanted if each in glyphs}

    def reweighted(self, outline: Outline) -> Outline:
        """An outline in font units with its strokes brought towards the weight of the hanzi."""
        return traced([Bitmap.of_outline(outline).at_weight(self.lettering.weight)])[0] if outline else outline

    def _assembly(self, character: str, own: Mapping[str, np.ndarray]) -> Assembly | None:
        """How to compose a character that the face lacks, or that should match other letters better than the face's."""
        found = None if character in own or character in _WIDE_FORMS or character in MARKS else assembly(character)
        if not found or not self._face.has(character):
            return found
        # The hands lack the tones of pinyin, so all their accents are composed alike.
        is_accented = self.lettering.family == "hand" and len(unicodedata.normalize("NFD", character)) > 1
        return found if is_accented or any(part in own for part in found.parts) else None

    def _loan(self, character: str) -> Loan | None:
        letter = _WIDE_FORMS.get(character, character)
        if character in _DOTS:  # A serif's are large already.
            zoom = 1.0 if self.lettering.family == "serif" else _ENLARGED.get(character, 1.0)
            return self._dots.lend(letter, self._dot_weight, zoom)
        return self._face.lend(letter, self._weight) if character not in MARKS and self._face.has(letter) else None

    def _written(self, borrowed: Mapping[str, Outline], own: Mapping[str, np.ndarray]) -> dict[str, Outline]:
        """The user's own letters and marks, at the size and place of the borrowed ones and the weight of the hanzi."""
        bitmaps, rooms = {}, {}
        for character, outline in borrowed.items():
            letter = _WIDE_FORMS.get(character, character) if character.isalnum() else character
            ink = own.get(character, own.get(letter))
            if ink is None or not (box := ink_box(ink)):
                continue
            rooms[character] = room = bounding_box(outline)
            if letter.isalnum() and plain_face().has(letter):
                room[:, 1] = plain_face().box(letter)[:, 1]
            (width, height), (across, down) = np.subtract(box[2:], box[:2]), room[1] - room[0]
            # Height decides, unless the mark is flat or would come out much too wide.
            scale = across / width if across > 2 * down else min(down / height, max(across, down) * 1.3 / width)
            bitmaps[character] = Bitmap.of_picture(ink, scale).at_weight(self.lettering.weight)
        return {
            character: outline.placed(offset=np.rint((rooms[character] - bounding_box(outline)).mean(axis=0)))
            for character, outline in zip(bitmaps, traced(list(bitmaps.values())), strict=True)
            if outline
        }


def _set_in_em(character: str, outline: Outline) -> Outline:
    """A borrowed outline in its place in the em, if the character is a full-width one."""
    if character not in _WIDE_FORMS:
        return outline
    x, y = bounding_box(outline).mean(axis=0)
    down = -EM_MIDDLE - y if character in _CENTRED_UP else 0
    if character in "‘’“”":
        down = 60 - EM_TOP - outline.points[:, 1].min()
    places = [UNITS_PER_EM * sixths / 6 for sixths in (1, 3, 5)] if character == "…" else [_ACROSS.get(character, 500)]
    return Outline.combine([outline.placed(offset=(place - x, down)) for place in places])

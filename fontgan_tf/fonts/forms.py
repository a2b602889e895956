"""The glyphs that no character maps to: alternates, vertical punctuation and narrow quotes. And kerning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fontTools.ttLib import TTFont

from fontgan_tf.fonts import features
from fontgan_tf.fonts.face import HANZI, commonest_hanzi
from fontgan_tf.fonts.glyph import UNITS_PER_EM, Glyph
from fontgan_tf.fonts.latin.kerning import kern
from fontgan_tf.fonts.latin.spacing import CAP_HEIGHT, spaced, x_height
from fontgan_tf.fonts.vertical import presentation_forms, turned, vertical_forms

MAX_ALTERNATES = 4
"""Of one character. Any more are left out."""
_QUOTES, _QUOTE_TOP = "‘’“”", CAP_HEIGHT + 30
_SINGLE_QUOTES, _LAST_LETTER = "‘’", "\u024f"
_VERTICAL, _NARROW, _SIDEWAYS, _ALTERNATE = "vert", "narrow", "sideways", "alt"
_LATIN = range(0x21, 0x2B0), range(0x1E00, 0x1F00), range(0x2010, 0x2213)

Key = tuple[str, str]
"""A character, and which of its forms: the suffix of the glyph's name."""


@dataclass(frozen=True)
class Forms:
    """The other forms of a font's characters."""

    glyphs: dict[Key, Glyph]

    @classmethod
    def of(
        cls, glyphs: Mapping[str, Glyph], alternates: Mapping[str, Sequence[Glyph]], units: int, *, is_new: bool
    ) -> "Forms":
        """The alternates of these glyphs, and the forms that follow from their shapes in an em of so many `units`."""
        glyphs = dict(sorted(glyphs.items()))
        forms = {(mark, _VERTICAL): glyph for mark, glyph in vertical_forms(glyphs, units).items()}
        if is_new:  # Someone else's font may be of fixed pitch.
            forms |= {(quote, _NARROW): glyph for quote, glyph in _narrow_quotes(glyphs).items()}
        if all((quote, kind) in forms for quote in _SINGLE_QUOTES for kind in (_NARROW, _VERTICAL)):
            for quote in _SINGLE_QUOTES:
                forms[quote, _SIDEWAYS] = turned(Glyph(forms[quote, _NARROW].outline, units), units)
        for character in _rotating([each for each in glyphs if alternates.get(each)]):
            for number, glyph in enumerate(alternates[character][:MAX_ALTERNATES], 1):
                forms[character, f"{_ALTERNATE}{number}"] = glyph
        return cls(forms)

    def add_rules(self, font: TTFont, mapped: Mapping[str, str], names: Mapping[Key, str]) -> None:
        """Says when each form is used. `mapped` has the glyph name of each character, and `names` of each form."""

        def swaps(kind: str) -> dict[str, str]:
            return {mapped[character]: name for (character, suffix), name in names.items() if suffix == kind}

        if not self.glyphs:
            return
        implied = {} if features.has_vertical_forms(font) else presentation_forms(mapped)
        if sideways := swaps(_SIDEWAYS):
            # Browsers lay the letters of "Don’t" on their side, and shape the apostrophe as an upright run of its own.
            upright = [".notdef", *(name for each, name in mapped.items() if each > _LAST_LETTER)]
            features.add_sideways_quotes(font, sideways, upright)
            for quote in _SINGLE_QUOTES:
                name = names[quote, _SIDEWAYS]
                font["vmtx"][name] = self.glyphs[quote, _NARROW].advance, font["vmtx"][name][1]
        features.add_vertical_forms(font, implied | swaps(_VERTICAL))
        features.add_forms_between(
            font, swaps(_NARROW), [name for each, name in mapped.items() if each <= _LAST_LETTER]
        )
        alternates: dict[str, list[str]] = {}
        for (character, suffix), name in names.items():
            if suffix.startswith(_ALTERNATE):
                alternates.setdefault(mapped[character], []).append(name)
        features.add_rotation(font, alternates)


def is_latin(character: str) -> bool:
    """Whether it is a Latin letter, or a digit, mark or sign that goes with them."""
    return any(ord(character) in codes for codes in _LATIN)


def add_kerning(font: TTFont, glyphs: Mapping[Key, Glyph], names: Mapping[Key, str]) -> None:
    """Kerns the proportional Latin glyphs of a new font, in all their forms. A character's first form has no suffix."""
    kerned = {
        key: glyph
        for key, glyph in glyphs.items()
        if glyph.advance != UNITS_PER_EM or key[0].isalpha()
        if glyph.outline and is_latin(key[0])
    }
    if kerned:
        height = x_height({character: glyph for (character, _), glyph in kerned.items()})
        characters = {names[key]: key[0] for key in kerned}
        features.add_kerning(font, kern(dict(zip(characters, kerned.values(), strict=True)), characters, height))


def _rotating(characters: list[str]) -> list[str]:
    """As many of the characters as may have alternates, in order. The rarest hanzi go without."""
    ranks = {each: rank for rank, each in enumerate(commonest_hanzi())}
    by_use = sorted(characters, key=lambda each: ranks.get(each, len(ranks)) if HANZI.match(each) else -1)
    return sorted(by_use[: features.MAX_ROTATING])


def _narrow_quotes(glyphs: Mapping[str, Glyph]) -> dict[str, Glyph]:
    """Chinese and English share their quotes. Those an em wide would split "Don’t", so they get Latin forms too."""
    wide = [
        each for each in _QUOTES if each in glyphs and glyphs[each].outline and glyphs[each].advance == UNITS_PER_EM
    ]
    outlines = [glyphs[quote].outline for quote in wide]
    lowered = [outline.placed(offset=(0, -_QUOTE_TOP - outline.points[:, 1].min())) for outline in outlines]
    return dict(zip(wide, spaced(wide, lowered, x_height(glyphs), slant=0), strict=True))

"""A Latin font of the user's own letters. No network is used: what was not written is composed, or else borrowed."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

import fontgan_tf
from fontgan_tf.errors import FontganError
from fontgan_tf.font_maker.latin_letters import Zones, written_letters
from fontgan_tf.font_maker.latin_samples import TEMPLATE_ADVICE
from fontgan_tf.font_maker.latin_samples import read_latin_samples as read_latin_samples
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.fonts.drawing import leaning
from fontgan_tf.fonts.font import Font
from fontgan_tf.fonts.forms import MAX_ALTERNATES, is_latin
from fontgan_tf.fonts.glyph import Glyph
from fontgan_tf.fonts.latin.accents import LetterPen
from fontgan_tf.fonts.latin.composing import assembly, compose
from fontgan_tf.fonts.latin.faces import BORROWED_TERMS, LatinFace, borrow, nearest_face
from fontgan_tf.fonts.latin.spacing import spaced, word_space
from fontgan_tf.fonts.tables import checked_name
from fontgan_tf.ink.outline import Outline
from fontgan_tf.scans.template.layout import LATIN_PAGES

_LETTERS = "".join(each for each in map(chr, range(0xC0, 0x17F)) if each not in "ĸŉ")
# Romanian, Welsh, Azerbaijani and pinyin.
_MORE_LETTERS = "ȘșȚțẀẁẂẃẄẅỲỳƏəẞ" + "".join(map(chr, range(0x1CD, 0x1DD)))
CHARACTERS = "".join(dict.fromkeys("".join(LATIN_PAGES.values()) + _LETTERS + _MORE_LETTERS + "¡¿ªº¹²³·‐‑–—‚„•…‹›−"))
"""What every Latin font has, beside its spaces."""

Copies = dict[str, list[Outline]]


@dataclass(eq=False)
class LatinFont(Font):
    """A font, and where its glyphs came from. Each string holds characters.

    >>> from fontgan_tf.fonts.face import kai
    >>> "b" in make_latin_font(Samples(kai().render("a")[1], ["a"], ["a.png"])).borrowed
    True
    """

    own: str = ""
    """Taken from the samples."""
    composed: str = ""
    """Made from other characters, and with strokes of the writer's pen."""
    borrowed: str = ""
    """Not among the samples, and so taken from a bundled handwriting face."""


def make_latin_font(samples: Samples, *, name: str | None = None) -> LatinFont:
    """A font for the European languages of the Latin script, with spacing, kerning and alternates.

    Args:
        samples: labelled letters, digits and marks, as `read_latin_samples` gives. Several copies of a character
            become its alternates. Hanzi and unlabelled samples are not used.
        name: the name in font menus. By default, that of the file it is saved as.

    >>> from fontgan_tf.fonts.face import kai
    >>> text, images = kai().render("aceHn")
    >>> font = make_latin_font(Samples(images, list(text), list(text)))
    >>> font.own, "é" in font.composed, "b" in font.borrowed
    ('aceHn', True, True)
    """
    name = None if name is None else checked_name(name)
    forms, pen, zones = _written(samples)
    own = "".join(forms)
    assemblies = {each: found for each in CHARACTERS if each not in forms and (found := assembly(each))}
    face = nearest_face("hand", pen.width)
    borrowed = "".join(each for each in CHARACTERS if each not in forms and each not in assemblies)
    forms |= _borrowed(borrowed, face, pen, zones)

    orders = [
        (character, (found, [forms[part][turn % len(forms[part])] for part in found.parts]))
        for character, found in assemblies.items()
        for turn in range(max((len(forms[part]) for part in found.parts), default=1))
    ]
    for (character, _), outline in zip(orders, compose([order for _, order in orders], pen), strict=True):
        forms.setdefault(character, []).append(outline)

    font = LatinFont({}, name, own=own, composed="".join(assemblies), borrowed=borrowed)
    characters = [character for character, outlines in forms.items() for _ in outlines]
    outlines = [outline for copies in forms.values() for outline in copies]
    for character, glyph in zip(characters, spaced(characters, outlines, pen.x_height, pen.slant), strict=True):
        if font.glyphs.setdefault(character, glyph) is not glyph:
            font.alternates.setdefault(character, []).append(glyph)
    font.glyphs |= dict.fromkeys(" \u00a0", Glyph(Outline(), word_space(pen.x_height)))
    font.licence = f"Made with fontgan-tf {fontgan_tf.__version__} from its writer's own letters."
    if borrowed:
        font.copyright = face.copyright
        font.licence += f" Characters that were not written are from the face in the copyright notice, {BORROWED_TERMS}"
    return font


def _written(samples: Samples) -> tuple[Copies, LetterPen, Zones]:
    """The outlines of the first few copies of each Latin character."""
    kept: dict[str, list[np.ndarray]] = {}
    for label, image in zip(samples.labels, samples.images, strict=True):
        if label and is_latin(label) and image.any() and len(kept.setdefault(label, [])) <= MAX_ALTERNATES:
            kept[label].append(image)
    if not any(map(str.isalpha, kept)):
        source = samples.sources[0] if samples.sources else "samples"
        raise FontganError(
            "{source}: no Latin letter was found among the samples; {advice}", source=source, advice=TEMPLATE_ADVICE
        )
    labels = [label for label, images in kept.items() for _ in images]
    outlines, pen, zones = written_letters(labels, np.concatenate(list(kept.values())))
    forms: Copies = {}
    for label, outline in zip(labels, outlines, strict=True):
        if outline:
            forms.setdefault(label, []).append(outline)
    return forms, pen, zones


def _borrowed(characters: Iterable[str], face: LatinFace, pen: LetterPen, zones: Zones) -> Copies:
    """A handwriting face's characters with the hand's weight and slant, and its small letters in the hand's zones."""
    forms = {}
    for loan, outline in borrow([face.lend(each, pen.width) for each in characters], slant=0).items():
        x, y = outline.points.T
        if loan.character.islower():
            x, y = x * np.sqrt(zones.x_height / Zones.of_face(face).x_height), zones.from_face(face, y)
        forms[loan.character] = [
            leaning(Outline(np.stack([x, y], axis=1), outline.on_curve, outline.sizes), pen.slant, 0)
        ]
    return forms

"""A style and a list of characters in, a font out."""

import math
import unicodedata
from collections.abc import Container

import numpy as np

import fontgan_tf
from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike
from fontgan_tf.font_maker.content import ContentFont, content_face
from fontgan_tf.font_maker.glyph_source import Form
from fontgan_tf.font_maker.made_font import MadeFont
from fontgan_tf.font_maker.own_glyphs import symbol_beside_composed
from fontgan_tf.font_maker.specimen import by_use
from fontgan_tf.font_maker.style import FontStyle
from fontgan_tf.fonts.completion import check_room
from fontgan_tf.fonts.face import HANZI, NO_NOTICE, Face, commonest_hanzi, kai
from fontgan_tf.fonts.forms import is_latin
from fontgan_tf.fonts.glyph import STANDARD_EM, UNITS_PER_EM, Glyph
from fontgan_tf.fonts.latin.faces import BORROWED_TERMS
from fontgan_tf.fonts.symbols import SIDE_BEARING, SPACES, STANDARD_SYMBOLS, Symbols
from fontgan_tf.fonts.tables import checked_name
from fontgan_tf.glyphs.character_sets import read_characters, visible
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.cores import on_every_core, worker_count

VARIED_HANZI = 300
"""So many of the commonest hanzi have alternates in a composed font."""
COMPOSED_FORMS, MAX_FORMS = 3, 4
WORTH_WRITING, _SUSPECTS_WORTH_WRITING = 10, 3
_VERTICAL_FORMS = 40  # room for the marks that take another glyph in columns
_BRACKETS, _WIDEST_BRACKET = "《》〈〉（）【】", 700  # units
_CHUNK = 64
_DRAWING = Message("Drawing")


def make_font(
    style: FontStyle,
    characters: PathLike = "gb2312",
    *,
    name: str | None = None,
    content_font: ContentFont = None,
    progress: Progress = silent,
) -> MadeFont:
    """A font in the style, with ASCII and Chinese punctuation and the style's own glyphs. Its font is completed.

    Args:
        characters: "gb2312", "common3000", "big5", a text file, or a text.
        name: the name in font menus. The default is that of the file that it is saved as.
        content_font: the font whose characters the network restyles, in place of Kai.

    >>> font = make_font(FontStyle.random(2), "永和", name="Invented")
    >>> "永" in font.glyphs and "A" in font.glyphs
    True
    """
    wanted, content, own = read_characters(characters), content_face(content_font), "".join(style.written)
    font = MadeFont({}, name and checked_name(name), base=style.base, content=content)
    check_coverage(wanted, content, own + "".join(filter(style.source.composes, wanted)))
    if style.base:
        check_completion(style.base, wanted, content, own)
    _fill(font, style, wanted + own + _other_cases(wanted + own) + STANDARD_SYMBOLS, progress)
    font.missing = "".join(each for each in font.missing if each in wanted)
    font.worth_writing = _worth_writing(font, style)
    return font


def preview_font(style: FontStyle, text: str) -> MadeFont:
    """A font of just the characters of `text`, as `make_font` would make them. It is quick enough to follow typing.

    >>> sorted(preview_font(FontStyle.random(2), "永a").glyphs)
    [' ', 'a', '永']
    """
    font = MadeFont({}, base=style.base)
    _fill(font, style, visible(text) + " ", silent)
    return font


def check_completion(base: Face, characters: str, content: Face, own: str = "") -> None:
    """Refuses, before anything is drawn, a font that cannot be completed with these characters."""
    added = own + _other_cases(characters + own) + STANDARD_SYMBOLS
    lacking = _lacking(base, characters + added)
    check_room(base, len(set(content.drawn(lacking) + added).intersection(lacking)) + _VERTICAL_FORMS)


def check_coverage(characters: str, content: Face, own: str = "") -> None:
    """Refuses a job in which none of the hanzi asked for can be drawn."""
    hanzi = dict.fromkeys(filter(HANZI.match, characters))
    if hanzi and hanzi.keys().isdisjoint(own) and not any(map(content.drawn, hanzi)):
        shown = "".join(sorted(hanzi)[:20])
        raise FontganError(
            "{name} has none of these characters: {characters}; give a content font that does",
            name=content.paths[0].name,
            characters=shown,
        )


def _fill(font: MadeFont, style: FontStyle, wanted: str, progress: Progress) -> None:
    needed = _lacking(style.base, wanted, style.deliberate.intersection(style.written))
    hanzi, others = list(filter(HANZI.match, needed)), [each for each in needed if not HANZI.match(each)]
    _add_hanzi(font, style, hanzi, progress)

    symbols = Symbols(style.lettering)
    own = {each: sample for each, sample in style.own.items() if not HANZI.match(each)}
    if style.composer:
        own = {each: symbol_beside_composed(each, sample, style.width) for each, sample in own.items()}
    drawn = symbols.draw(others, own)
    # A bracket that was written small and wide grows into its neighbours when it is given the usual height.
    too_wide = [each for each in own if each in _BRACKETS and each in drawn and _width(drawn[each]) > _WIDEST_BRACKET]
    drawn |= symbols.draw(too_wide)
    unstyled = _unstyled([each for each in others if each not in drawn], own, font.content, symbols)
    scale = style.em.units / UNITS_PER_EM
    for character, glyph in (drawn | unstyled).items():
        font.glyphs[character] = Glyph.rounded(glyph.outline.placed(scale), glyph.advance * scale)

    font.missing = "".join(each for each in needed if each not in font.glyphs)
    font.own = "".join(each for each in style.written if each in font.glyphs and each not in too_wide)
    font.composed = "".join(each for each in hanzi if each not in style.written and style.source.composes(each))
    _add_notices(font, [*hanzi, *unstyled], symbols)


def _width(glyph: Glyph) -> int:
    return int(np.ptp(glyph.outline.points[:, 0]))


def _other_cases(characters: str) -> str:
    """The capital of each small Latin letter and the reverse, so that text stays in the font when its case changes."""
    others = (each.swapcase() for each in characters if is_latin(each))
    return "".join(each for each in others if len(each) == 1 and is_latin(each))


def _lacking(base: Face | None, wanted: str, mended: Container[str] = "") -> list[str]:
    """Each of the characters, once, that the font to be completed does not draw, or that the user has `mended`."""
    present = base.drawn_characters | base.characters.intersection(SPACES) if base else frozenset()
    return [each for each in dict.fromkeys(wanted) if each not in present or each in mended]


def _form_count(style: FontStyle, character: str) -> int:
    """A hand never writes a character the same way twice. Print does, and a font that is completed keeps its ways."""
    if style.base or style.family != "hand":
        return 1
    composed = style.source.composes(character) and character in commonest_hanzi()[:VARIED_HANZI]
    return min(max(len(style.written.get(character, ())), COMPOSED_FORMS if composed else 1), MAX_FORMS)


def _add_hanzi(font: MadeFont, style: FontStyle, hanzi: list[str], progress: Progress) -> None:
    """Each core takes a chunk at a time and keeps only its outlines, so memory does not grow with the pictures."""
    # Thin strokes need a closer fit, and their dots are no bigger than a heavy style's specks.
    em, tolerance, speck = style.em, np.clip(style.width * 0.04, 0.12, 0.3), np.clip(style.width**2 / 4, 2, 6)

    def traced(chunk: list[Form]) -> list[tuple[Form, Glyph, float, bool]]:
        drawings = style.source.drawings(chunk, font.content)
        glyphs = em.trace(np.array([each.picture for each in drawings.values()]), tolerance, speck)
        return [(form, glyph, *drawings[form][1:]) for form, glyph in zip(drawings, glyphs, strict=True)]

    forms = [(each, number) for each in hanzi for number in range(_form_count(style, each))]
    size, doubts = min(math.ceil(len(forms) / worker_count()), _CHUNK) or 1, {}
    progress(_DRAWING, 0, len(forms))
    for done, results in enumerate(on_every_core(traced, [forms[n : n + size] for n in range(0, len(forms), size)]), 1):
        for (character, number), glyph, doubt, remade in results:
            if number and doubt <= 0 and character in font.glyphs:
                font.alternates.setdefault(character, []).append(glyph)
            elif not number and glyph.outline:
                font.glyphs[character], doubts[character] = glyph, doubt
                font.redrawn += character * remade
        progress(_DRAWING, min(done * size, len(forms)), len(forms))
    font.suspects = "".join(sorted((each for each in doubts if doubts[each] > 0), key=lambda each: -doubts[each]))


def _worth_writing(font: MadeFont, style: FontStyle) -> str:
    """The commonest suspects. Then those with the most useful strokes to compose from, or else the commonest."""
    generated = by_use("".join(each for each in font.glyphs if HANZI.match(each) and each not in style.written))
    first = by_use(font.suspects)
    if style.composer:
        common = [each for each in first if each in commonest_hanzi()][:_SUSPECTS_WORTH_WRITING]
        first = "".join(common) + style.composer.most_wanted(WORTH_WRITING, generated) + first
    return "".join(dict.fromkeys(first + generated))[:WORTH_WRITING]


def _unstyled(characters: list[str], own: dict[str, np.ndarray], content: Face, symbols: Symbols) -> dict[str, Glyph]:
    """Kana, Greek, circled numbers and the like: the user's own, or the content font's at the style's weight."""
    glyphs = {}
    for character in characters:
        images = own[character][None] if character in own else content.render(character)[1]
        for glyph in STANDARD_EM.trace(images, tolerance=0.15, min_area=2):
            outline, advance = symbols.reweighted(glyph.outline), glyph.advance
            if outline and unicodedata.east_asian_width(character) not in "WFA":
                left, right = outline.points[:, 0].min(), outline.points[:, 0].max()
                outline, advance = outline.placed(offset=(SIDE_BEARING - left, 0)), right - left + 2 * SIDE_BEARING
            if outline:
                glyphs[character] = Glyph.rounded(outline, advance)
    return glyphs


def _add_notices(font: MadeFont, derived: list[str], symbols: Symbols) -> None:
    """Composed hanzi follow Kai's strokes, whatever the content font."""
    faces = list(dict.fromkeys([font.content, kai()] if font.composed else [font.content]))
    font.copyright = "\n".join([*(face.copyright(derived) for face in faces), symbols.notice])
    font.licence = (
        f"Made with fontgan-tf {fontgan_tf.__version__}. The generated hanzi are those of "
        f"{' and '.join(face.name for face in faces)}, changed by redrawing them in another style; the notice follows. "
        "Borrowed letters, digits and punctuation are from the other faces in the copyright notice, "
        f"{BORROWED_TERMS}\n\n"
    ) + "\n\n".join(face.notice or NO_NOTICE for face in faces)

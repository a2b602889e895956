"""A style and a list of characters in, a font out."""

import math
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

import fontgan_tf
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, protecting
from fontgan_tf.font_maker.lost_strokes import worst_loss
from fontgan_tf.font_maker.own_glyphs import beside_neighbours
from fontgan_tf.font_maker.specimen import write_specimen
from fontgan_tf.font_maker.style import ContentFont, FontStyle, content_face
from fontgan_tf.fonts.completion import check_room
from fontgan_tf.fonts.face import HANZI, Face, kai
from fontgan_tf.fonts.font import Font
from fontgan_tf.fonts.glyph import STANDARD_EM, UNITS_PER_EM, Em, Glyph
from fontgan_tf.fonts.symbols import SIDE_BEARING, SPACES, STANDARD_SYMBOLS, Symbols
from fontgan_tf.fonts.tables import checked_name
from fontgan_tf.glyphs.character_sets import read_characters, visible
from fontgan_tf.progress import Progress, silent

CHUNK = 128
# A glyph is suspect if it has lost this much edge, and this many times as much as the font's median glyph.
SUSPECT_LOSS, SUSPECT_RATIO = 11.0, 1.4
REDRAWN_SHARE, MIN_REDRAWN = 0.03, 8
# A second try replaces the first only if it is clearly better, since other references shift the style a little.
CLEARLY_BETTER = 0.9
# The worst few are listed even if none is suspect.
LISTED_SHARE, MIN_LISTED, MAX_LISTED = 0.05, 12, 60
_DRAWING, _REDRAWING = "Drawing", "Redrawing doubtful glyphs"


@dataclass(eq=False)
class MadeFont(Font):
    """A font, and what its maker should know about it. Each string holds characters."""

    missing: str = ""
    """Asked for, but not in the content font."""
    own: str = ""
    """Taken from the samples."""
    redrawn: str = ""
    """Replaced by a better drawing from other references."""
    suspects: str = ""
    """The likeliest to have lost strokes even so, worst first."""
    content: Face = field(default_factory=kai, repr=False)

    def save(self, path: PathLike, format: str | None = None) -> None:
        """As `Font.save`, but never over the content font or the font that is completed."""
        with protecting([*self.content.paths, *(self.base.paths if self.base else ())]):
            super().save(path, format)

    def save_specimen(self, path: PathLike, default_name: str | None = None) -> None:
        """Writes a self-contained web page that shows the font, its suspect glyphs and its licence."""
        write_specimen(self, path, default_name)


def make_font(
    style: FontStyle,
    characters: PathLike = "gb2312",
    *,
    name: str | None = None,
    content_font: ContentFont = None,
    progress: Progress = silent,
) -> MadeFont:
    """A font of "gb2312", "common3000", a text file's characters or a text's, with ASCII and Chinese punctuation.

    The style's own glyphs go in as they were written, and its font, if it has one, is completed.
    """
    wanted, content = read_characters(characters), content_face(content_font)
    font = MadeFont({}, name and checked_name(name), base=style.base, content=content)
    check_coverage(wanted, content, "".join(style.own))
    if style.base:
        check_completion(style.base, wanted, content, "".join(style.own))
    return _fill(font, style, wanted + "".join(style.own) + STANDARD_SYMBOLS, progress)


def preview_font(style: FontStyle, text: str) -> MadeFont:
    """A font of just the characters of `text`. It is quick enough to follow typing, since no glyph is redrawn."""
    return _fill(MadeFont({}, base=style.base), style, visible(text) + " ", silent, redraw=False)


def _fill(font: MadeFont, style: FontStyle, wanted: str, progress: Progress, redraw: bool = True) -> MadeFont:
    content, needed = font.content, _lacking(style.base, wanted)

    _HanziDrawer(font, style, style.em, content, progress).draw([each for each in needed if HANZI.match(each)], redraw)
    symbols = Symbols(style.lettering)
    others = [each for each in needed if not HANZI.match(each)]
    drawn = symbols.draw(others, style.own)
    drawn |= _unstyled([each for each in others if each not in drawn], style, content, symbols)
    scale = style.em.units / UNITS_PER_EM
    font.glyphs |= {
        each: Glyph.rounded(glyph.outline.placed(scale), glyph.advance * scale) for each, glyph in drawn.items()
    }

    font.missing = "".join(each for each in needed if each not in font.glyphs)
    font.own = "".join(each for each in style.own if each in font.glyphs)
    font.copyright, font.licence = _notices(content, symbols)
    return font


def _lacking(base: Face | None, wanted: str) -> list[str]:
    """Each of the characters, once, that the font to be completed does not draw."""
    present = base.drawn_characters | base.characters.intersection(SPACES) if base else frozenset()
    return [each for each in dict.fromkeys(wanted) if each not in present]


def check_completion(base: Face, characters: str, content: Face, own: str = "") -> None:
    """Refuses, before anything is drawn, a font that cannot be completed with these characters."""
    lacking = _lacking(base, characters + own + STANDARD_SYMBOLS)
    check_room(base, len(set(content.drawn(lacking) + own + STANDARD_SYMBOLS).intersection(lacking)))


def check_coverage(characters: str, content: Face, own: str = "") -> None:
    """Refuses a job in which none of the hanzi asked for can be drawn."""
    hanzi = set(filter(HANZI.match, characters))
    if hanzi and hanzi.isdisjoint(content.characters) and hanzi.isdisjoint(own):
        shown = "".join(sorted(hanzi)[:20])
        raise FontganError(
            f"{content.paths[0].name} has none of these characters: {shown}; give a content font that does"
        )


@dataclass
class _HanziDrawer:
    """Draws a chunk at a time and keeps only the outlines, so that memory does not grow with the pictures."""

    font: MadeFont
    style: FontStyle
    em: Em
    content: Face
    progress: Progress
    losses: dict[str, float] = field(default_factory=dict)

    def draw(self, characters: list[str], redraw: bool) -> None:
        own, drawable = self.style.own, self.content.drawn(characters)
        # Each chunk is traced while the next is drawn. FreeType and the network stay in this thread.
        with ThreadPoolExecutor(1) as tracer:
            tracing = None
            for start in range(0, len(drawable), CHUNK):
                self.progress(_DRAWING, start, len(drawable))
                chunk, content = self.content.render(drawable[start : start + CHUNK])
                images = self.style.restyle(content)
                if tracing:
                    tracing.result()
                tracing = tracer.submit(self._take, chunk, images, content)
            if tracing:
                tracing.result()
        undrawable = "".join(each for each in characters if each in own and each not in self.font.glyphs)
        self._keep(undrawable, np.array([own[each] for each in undrawable]))
        if drawable:
            self.progress(_DRAWING, len(drawable), len(drawable))
        if self.losses and redraw:
            limit = max(SUSPECT_LOSS, SUSPECT_RATIO * float(np.median(list(self.losses.values()))))
            self._redraw(limit)
            at_least = min(MIN_LISTED, math.ceil(LISTED_SHARE * len(self.losses)))
            self.font.suspects = self._worse_than(-math.inf)[
                : np.clip(len(self._worse_than(limit)), at_least, MAX_LISTED)
            ]

    def _take(self, characters: str, images: np.ndarray, content: np.ndarray) -> None:
        for character, image, loss in zip(characters, images, worst_loss(images, content), strict=True):
            if character in self.style.own:
                image[:] = beside_neighbours(self.style.own[character], image)
            else:
                self.losses[character] = loss
        self._keep(characters, images)

    def _keep(self, characters: str, images: np.ndarray) -> None:
        # Thin strokes need a closer fit, and their dots are no bigger than a heavy style's specks.
        tolerance, speck = np.clip(self.style.width * 0.04, 0.12, 0.3), np.clip(self.style.width**2 / 4, 2, 6)
        glyphs = self.em.trace(images, tolerance, speck)
        self.font.glyphs |= {each: glyph for each, glyph in zip(characters, glyphs, strict=True) if glyph.outline}

    def _redraw(self, limit: float) -> None:
        worst = self._worse_than(limit)[: max(math.ceil(REDRAWN_SHARE * len(self.losses)), MIN_REDRAWN)]
        if not worst:
            return
        self.progress(_REDRAWING, 0, 1)
        redrawn: set[str] = set()
        for draw in self.style.second_tries():
            characters, content = self.content.render(each for each in worst if self.losses[each] > limit)
            if not characters:
                break
            images = draw(content)
            before, losses = np.array([self.losses[each] for each in characters]), worst_loss(images, content)
            better = losses < CLEARLY_BETTER * before
            improved = "".join(compress(characters, better))
            self._keep(improved, images[better])
            self.losses |= zip(improved, losses[better], strict=True)
            redrawn.update(improved)
        self.progress(_REDRAWING, 1, 1)
        self.font.redrawn = "".join(sorted(redrawn))

    def _worse_than(self, limit: float) -> str:
        return "".join(
            each for each in sorted(self.losses, key=self.losses.__getitem__)[::-1] if self.losses[each] > limit
        )


def _unstyled(characters: list[str], style: FontStyle, content: Face, symbols: Symbols) -> dict[str, Glyph]:
    """Kana, Greek, circled numbers and the like: the user's own, or the content font's at the style's weight."""
    glyphs = {}
    for character in characters:
        own = style.own.get(character)
        images = content.render(character)[1] if own is None else own[None]
        for glyph in STANDARD_EM.trace(images, tolerance=0.15, min_area=2):
            outline, advance = symbols.reweighted(glyph.outline), glyph.advance
            if outline and unicodedata.east_asian_width(character) not in "WFA":
                left, right = outline.points[:, 0].min(), outline.points[:, 0].max()
                outline, advance = outline.placed(offset=(SIDE_BEARING - left, 0)), right - left + 2 * SIDE_BEARING
            if outline:
                glyphs[character] = Glyph.rounded(outline, advance)
    return glyphs


def _notices(content: Face, symbols: Symbols) -> tuple[str, str]:
    """The copyright and licence records."""
    notice = content.notice or "It carries no notice; its owner's terms apply."
    holders = f"{content.name}: {notice.splitlines()[0]}\n{symbols.notice}"
    return holders, (
        f"Made with fontgan-tf {fontgan_tf.__version__}. The generated hanzi are those of {content.name}, changed by "
        "redrawing them in another style; its notice follows. Borrowed letters, digits and punctuation are from the "
        "other faces in the copyright notice, changed in weight, slant and place, under the Apache License, "
        f"Version 2.0: http://www.apache.org/licenses/LICENSE-2.0\n\n{notice}"
    )

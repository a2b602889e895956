"""What the pages tab asks of the API. An order holds every input of its result, and nothing else."""

import zipfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from PIL import Image

from fontgan_tf import Document, FontganError, Hand, Page, PageSetup, PageWriter
from fontgan_tf.ink.sheets import picture_url
from fontgan_tf.progress import Progress
from fontgan_tf.studio.choices import MINE, NOTHING, OWN_SHEET
from fontgan_tf.studio.font_orders import Source, quick_style_of
from fontgan_tf.studio.state import State
from fontgan_tf.studio.tray import Kind, Tray, latin_hand

PREVIEWED_CHARACTERS, SHOWN_PAGES = 400, 8
_PREVIEW_SIZE, _THUMBNAIL_SIZE = (1200, 1200), (360, 360)


def hand_of(source: Source) -> Hand:
    if not isinstance(source, Tray):
        return Hand() if source == NOTHING else Hand.built_in(source)
    hand = latin_hand(source.words)
    if source.only(Kind.CHARACTERS, Kind.SAVED_STYLE).has_hanzi:
        return hand + Hand.from_style(quick_style_of(source.for_fonts))
    # A font alone writes with its own glyphs, and not with an imitation of them.
    fonts = (drop.samples.font for drop in source if drop.samples)
    return sum((Hand.from_samples(*font.paths) for font in fonts if font), hand)


def latin_of(source: Source) -> Hand:
    """The user's Latin hand, if that is to write; otherwise an empty one."""
    return latin_hand(source.words if isinstance(source, Tray) else Tray())


def fit(hand: Hand, progress: Progress) -> Hand:
    """The hand, once its writer's own Latin letters are fitted, if enough of its words have labels."""
    if hand.latin:
        hand.latin.own_letters(progress=progress)
    return hand


@lru_cache(4)
def _previewer(source: Source, fitted: bool) -> PageWriter:
    hand = hand_of(source)
    if hand.latin and not fitted:  # Words with no labels give the style at once.
        hand = Hand(type(hand.latin)(hand.latin.words, hand.latin.gaps), hand.chinese)
    return PageWriter(hand)


@dataclass(frozen=True)
class Letter:
    """A text, and how it is to be written. `setup` holds the arguments of a `PageSetup`."""

    hand: Source
    text: str
    markdown: bool
    setup: tuple[tuple[str, Any], ...]
    seed: int

    @classmethod
    def of(cls, state: State) -> Self:
        choices = state.choices
        setup = {name: getattr(choices, name) for name in ("size", "vertical", "line_height", "variation")}
        setup |= {"paper_photo": state.sheet} if choices.paper == OWN_SHEET else {"paper": choices.paper}
        setup |= {"ink": choices.ink or None} | {look: choices.look == look for look in ("scanned", "transparent")}
        hand = state.tray if choices.hand == MINE else choices.hand
        return cls(hand, choices.text, choices.markdown, tuple(setup.items()), int(choices.seed))

    @property
    def document(self) -> Document:
        return Document.from_markdown(self.text) if self.markdown else Document(self.text)

    @property
    def page_setup(self) -> PageSetup:
        if ("paper_photo", None) in self.setup:
            raise FontganError("choose a photo of your sheet of paper")
        return PageSetup(**dict(self.setup))


@dataclass(frozen=True)
class PageTrial:
    """The opening of a letter, in the writer's own Latin letters once those are `fitted`."""

    letter: Letter
    fitted: bool

    @classmethod
    def of(cls, state: State, last_fitted: Hand | None) -> Self:
        letter, opening = Letter.of(state), state.choices.text[:PREVIEWED_CHARACTERS]
        return cls(replace(letter, text=opening), (hand := latin_of(letter.hand)) is last_fitted or not hand.latin)

    def preview(self, progress: Progress) -> str:
        """The `data:` address of the first page."""
        letter = self.letter
        pages = _previewer(letter.hand, self.fitted).pages(letter.document, letter.page_setup, letter.seed, progress)
        return _picture(next(pages), _PREVIEW_SIZE)


@dataclass(frozen=True)
class WrittenPages:
    file: Path
    count: int
    thumbnails: list[str]
    unwritable: list[str]
    non_commercial: bool


@dataclass(frozen=True)
class PagesOrder:
    letter: Letter
    format: str

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(Letter.of(state), state.choices.page_format)

    def make(self, folder: Path, progress: Progress) -> WrittenPages:
        """Writes the whole text as one file: a ZIP, if the format takes a file for each page."""
        letter, file = self.letter, folder / f"pages.{self.format}"
        thumbnails: list[str] = []

        def keep_thumbnail(page: Page) -> None:
            if len(thumbnails) < SHOWN_PAGES:
                thumbnails.append(_picture(page, _THUMBNAIL_SIZE))

        fit(latin_of(letter.hand), progress)
        writer = PageWriter(hand_of(letter.hand))  # of its own, since previews go on meanwhile
        written = writer.write(letter.document, file, letter.page_setup, letter.seed, progress, keep_thumbnail)
        if len(written.files) > 1:
            file = _zipped(written.files, folder / "pages.zip")
        return WrittenPages(file, written.pages, thumbnails, written.unwritable, written.non_commercial)


def _zipped(pages: list[Path], path: Path) -> Path:
    """Moves the pages into an archive, under names that sort."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, page in enumerate(pages, 1):
            archive.write(page, f"page-{number:0{len(str(len(pages)))}}{page.suffix}")
            page.unlink()
    return path


def _picture(page: Page, size: tuple[int, int]) -> str:
    picture = page.image().convert("RGBA")
    picture.thumbnail(size, Image.Resampling.BOX)
    return picture_url(picture)

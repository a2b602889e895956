"""The page writer: a text and a hand in, pages out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike, protecting
from fontgan_tf.pages.casting import Cast, cast, checked
from fontgan_tf.pages.drawing import draw_page
from fontgan_tf.pages.formats import saver_for
from fontgan_tf.pages.hand import Hand
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.pages.page import Page
from fontgan_tf.pages.page_setup import PageSetup
from fontgan_tf.pages.papers import sheet_for
from fontgan_tf.pages.script import Script
from fontgan_tf.pages.sheet import Sheet
from fontgan_tf.pages.text.document import Document
from fontgan_tf.pages.typesetter import Typesetter
from fontgan_tf.progress import Progress, silent

if TYPE_CHECKING:
    from fontgan_tf.pages.latin.inking import Inker

_DEFAULT_SETUP = PageSetup()


@dataclass(frozen=True)
class Written:
    """What `PageWriter.write` did.

    Attributes:
        files, pages: What it saved, and how many pages those hold.
        unwritable: The characters that the hand cannot write. An empty box stands in the place of each.
        non_commercial: Whether the shipped handwriting weights, which were trained on IAM, drew any of it.
    """

    files: list[Path]
    pages: int
    unwritable: list[str]
    non_commercial: bool


class PageWriter:
    """Writes Chinese, Latin or a mixture in one hand. The same text, setup and seed give the same pages.

    Args:
        hand: The style. By default, built-in hands that suit each text.
        weights: The file of a `fewshot` handwriting generator, in place of the shipped one.

    >>> [page.text for page in PageWriter().pages("春眠不觉晓\\f处处闻啼鸟", PageSetup(paper="squared", dpi=72))]
    ['春眠不觉晓', '处处闻啼鸟']
    """

    def __init__(self, hand: Hand | None = None, weights: PathLike | None = None) -> None:
        self.hand = hand or Hand()
        self.weights = weights
        self._inkers: dict[LatinHand, Inker] = {}

    def write(
        self,
        text: str | Document,
        path: PathLike,
        setup: PageSetup = _DEFAULT_SETUP,
        seed: int = 0,
        progress: Progress = silent,
        on_page: Callable[[Page], None] | None = None,
    ) -> Written:
        """Saves the `pages` of `text` as a .pdf, .png or .svg.

        Args:
            path: Further PNG and SVG pages get the names page-2, page-3 and so on. Those replace only the pages of an
                earlier text, and its further pages are deleted.
            on_page: Is shown each page as it is drawn.
        """
        save, count = saver_for(path, setup), 0
        document, hands, setup = self._prepare(text, setup, seed)

        def counted() -> Iterator[Page]:
            nonlocal count
            for page in self._pages(document, hands, setup, seed, progress):
                count += 1
                if on_page:
                    on_page(page)
                yield page

        with protecting([self.weights, setup.paper_photo, *self.hand.files]):
            files = save(counted(), Path(path))
        return Written(files, count, hands.unwritable, bool(hands.latin) and self.weights is None)

    def pages(
        self, text: str | Document, setup: PageSetup = _DEFAULT_SETUP, seed: int = 0, progress: Progress = silent
    ) -> Iterator[Page]:
        """The pages of a text, each drawn when it is asked for.

        Args:
            text: A string is plain text. Newlines are kept, and a form feed starts a page.
            setup: How the pages look.
            seed: Another gives the same hand on another day.
            progress: Is told how many characters have been written.
        """
        return self._pages(*self._prepare(text, setup, seed), seed, progress)

    def _prepare(self, text: str | Document, setup: PageSetup, seed: int) -> tuple[Document, Cast, PageSetup]:
        if seed < 0:
            raise FontganError("the seed must not be negative, but is {seed}", seed=seed)
        document = checked(Document(text) if isinstance(text, str) else text, sheet_for(setup))
        hands = cast(document, self.hand)
        if setup.ink is None and hands.chinese and hands.chinese.habits:
            setup = replace(setup, ink="#" + bytes(hands.chinese.habits.ink).hex())
        return document, hands, setup

    def _pages(
        self, document: Document, hands: Cast, setup: PageSetup, seed: int, progress: Progress
    ) -> Iterator[Page]:
        progress(Message("Writing"), 0, len(document.text))
        sheet, (spacing, marking, *for_scripts) = sheet_for(setup), np.random.default_rng(seed).spawn(4)
        letters, hanzi = self._scripts(hands, sheet, *for_scripts)
        typesetter = Typesetter(
            letters,
            hanzi,
            sheet.length / sheet.unit,
            spacing,
            hands.symbols,
            sheet.cell / sheet.unit,
            setup.indent,
            setup.vertical,
            setup.variation,
        )
        for lines, done in typesetter.pages(document, len(sheet.baselines)):
            page = draw_page(lines, setup, sheet, document, marking)
            progress(Message("Writing"), done, len(document.text))
            yield page

    def _scripts(
        self, hands: Cast, sheet: Sheet, for_letters: np.random.Generator, for_hanzi: np.random.Generator
    ) -> tuple[Script, Script | None]:
        """Each script's module is imported only for a text that needs it."""
        hanzi = None
        if hands.chinese:
            from fontgan_tf.pages.chinese.script import ChineseScript

            hanzi = ChineseScript(hands.chinese, sheet, for_hanzi)
        if not hands.latin:
            assert hanzi
            return hanzi, hanzi
        from fontgan_tf.handwriting.scribe import load_scribe
        from fontgan_tf.pages.latin.inking import Inker
        from fontgan_tf.pages.latin_script import LatinScript

        if hands.latin not in self._inkers:
            self._inkers[hands.latin] = Inker(load_scribe(self.weights), hands.latin)
        return LatinScript(self._inkers[hands.latin], sheet.setup.variation, for_letters), hanzi

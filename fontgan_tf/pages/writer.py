"""The page writer: a text and a hand in, pages out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, protecting
from fontgan_tf.pages.formats import saver_for
from fontgan_tf.pages.hand import Hand
from fontgan_tf.pages.latin.spelling import clean, describe, unwritable
from fontgan_tf.pages.layout import Line, Typesetter
from fontgan_tf.pages.page import Page, PageSetup, TextRun
from fontgan_tf.progress import Progress, silent

if TYPE_CHECKING:
    from fontgan_tf.pages.latin.inking import Inker

MAX_PAGES = 1000
_TYPICAL_ADVANCE = 17
_ABOVE_RULE = 1.5  # pixels between the baseline and a ruled line
_DEFAULT_SETUP = PageSetup()


@dataclass(frozen=True)
class Written:
    """What `PageWriter.write` did."""

    files: list[Path]
    pages: int
    unwritable: list[str]
    """The characters that the model cannot write. An empty box stands in the place of each."""


class PageWriter:
    """Writes any text in one hand. The same text, setup and seed give the same pages.

    Args:
        hand: The style, or the default built-in one.
        weights: The file of a `fewshot` generator, in place of the shipped one.
    """

    def __init__(self, hand: Hand | None = None, weights: PathLike | None = None) -> None:
        self.hand = hand or Hand.built_in()
        self.weights = weights

    def write(
        self,
        text: str,
        path: PathLike,
        setup: PageSetup = _DEFAULT_SETUP,
        seed: int = 0,
        progress: Progress = silent,
        on_page: Callable[[Page], None] | None = None,
    ) -> Written:
        """Saves `text` as a .pdf, .png or .svg. Further PNG and SVG pages get the names page-2, page-3 and so on.

        Those replace only the pages of an earlier text, and its further pages are deleted.
        `on_page` is shown each page as it is drawn.
        """
        save, pages, count = saver_for(path), self.pages(text, setup, seed, progress), 0

        def counted() -> Iterator[Page]:
            nonlocal count
            for page in pages:
                count += 1
                if on_page:
                    on_page(page)
                yield page

        with protecting([self.weights, *self.hand.files]):
            files = save(counted(), Path(path))
        return Written(files, count, unwritable(clean(text)))

    def pages(
        self, text: str, setup: PageSetup = _DEFAULT_SETUP, seed: int = 0, progress: Progress = silent
    ) -> Iterator[Page]:
        """The pages of `text`, each drawn when it is asked for. Newlines are kept, and a form feed starts a page."""
        if seed < 0:
            raise FontganError(f"the seed must not be negative, but is {seed}")
        return self._pages(writable_text(text, setup), setup, seed, progress)

    def _pages(self, text: str, setup: PageSetup, seed: int, progress: Progress) -> Iterator[Page]:
        progress("Writing", 0, len(text))
        spacing, inking = np.random.default_rng(seed).spawn(2)
        typesetter = Typesetter(self._inker.advances, setup.variation, spacing)
        for lines, done in typesetter.pages(text, setup.text_width, len(setup.baselines)):
            page = self._page(lines, setup, inking)
            progress("Writing", done, len(text))
            yield page

    @cached_property
    def _inker(self) -> "Inker":
        from fontgan_tf.handwriting.scribe import load_scribe
        from fontgan_tf.pages.latin.inking import Inker

        return Inker(load_scribe(self.weights), self.hand.latin)

    def _page(self, lines: Sequence[Line], setup: PageSetup, rng: np.random.Generator) -> Page:
        from fontgan_tf.handwriting.fewshot.windows import MARGIN

        width, height = (round(side * setup.pixels_per_mm) for side in setup.millimetres)
        ink = np.zeros((height, width), np.uint8)
        rows = [(line, baseline) for line, baseline in zip(lines, setup.baselines, strict=False) if line.words]
        drawings = self._inker.ink([line for line, _ in rows], setup.unit * setup.pixels_per_mm, setup.variation, rng)
        for (line, baseline), drawing in zip(rows, drawings, strict=True):
            left = setup.margin + (line.indent - MARGIN) * setup.unit
            top = baseline - (self._inker.nib.baseline + _ABOVE_RULE) * setup.unit
            _stamp(ink, drawing, round(left * setup.pixels_per_mm), round(top * setup.pixels_per_mm))
        return Page(ink, [_runs(line, y, setup) for line, y in zip(lines, setup.baselines, strict=False)], setup)


def writable_text(text: str, setup: PageSetup, source: str = "the text") -> str:
    """`text` cleaned, or a FontganError about `source` if it is too long or has nothing that can be written."""
    lines = text.count("\n") + len(text) * _TYPICAL_ADVANCE / setup.text_width
    if (pages := lines / len(setup.baselines) + text.count("\f")) > MAX_PAGES:
        raise FontganError(f"{source} would fill about {pages:,.0f} pages, and the limit is {MAX_PAGES:,}; divide it")
    text = clean(text).rstrip()
    if not text:
        raise FontganError(f"{source} is empty")
    unknown = unwritable(text)
    if set("".join(text.split())) <= set("".join(unknown)):
        raise FontganError(f"{source} has no Latin letters, and the model cannot write {describe(unknown, 5)}")
    return text


def _runs(line: Line, baseline: float, setup: PageSetup) -> list[TextRun]:
    """The words of a line and the spaces between them."""
    spans: list[tuple[str, float, float]] = []
    for word in line.words:
        if spans and word.spaced:
            spans.append((" ", spans[-1][2], word.left))
        spans.append((word.text, word.left, word.right))
    return [
        TextRun(text, setup.margin + left * setup.unit, setup.margin + right * setup.unit, baseline)
        for text, left, right in spans
    ]


def _stamp(page: np.ndarray, drawing: np.ndarray, left: int, top: int) -> None:
    drawing = drawing[max(0, -top) :, max(0, -left) :]
    window = page[max(0, top) :, max(0, left) :][: drawing.shape[0], : drawing.shape[1]]
    np.maximum(window, drawing[: window.shape[0], : window.shape[1]], out=window)

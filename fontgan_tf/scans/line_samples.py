"""Photos, scans and word images of Latin handwriting in, words by the handwriting model's convention out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf.errors import Message
from fontgan_tf.ink.line_frame import (
    INK_SPREAD,
    MAX_WORD_WIDTH,
    CentreLine,
    PlacedInk,
    fit_centre,
    frame_word,
    page_scale,
    trim,
)
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.cleaning.blobs import SOLID
from fontgan_tf.scans.cleaning.levels import run_lengths
from fontgan_tf.scans.cleaning.paper import find_paper
from fontgan_tf.scans.intake import Paths, Rejection, read_each
from fontgan_tf.scans.lines.lined_page import read_lines
from fontgan_tf.scans.lines.text_lines import FoundWord
from fontgan_tf.scans.pictures import UnusableError

MAX_WORDS = 2000
"""Only this many of the best words are kept."""

# Words end up 64 pixels high. A 12-megapixel JPEG decodes to this size at half scale, which is quicker.
_PIXELS = 3_000_000
_LEAST_SPREAD = 1.5
_SAME_SCALE = 1.7
# In the convention's pixels: anything narrower is punctuation, a word this wide shows the hand fully,
# and a level stroke this long is what is left of an underline.
_NARROWEST, _WIDE_ENOUGH = 12, 80
_LONGEST_BAR = 40
_WORST_FLAW = 1.1
_SHEET_WIDTH, _SHEET_WORDS = 1400, 200


@dataclass(frozen=True)
class LineSamples:
    """What was read from a writer's pages.

    Attributes:
        words: (64, W) uint8 ink, cut tight left and right, the cleanest and densest first.
        gaps: the widths between neighbouring words, at that scale.
        sources: where each word came from.
        places: a number for each word, which rises in the order that they were written in.
        rejected: the name of each file or page that gave nothing, and the reason.
    """

    words: list[np.ndarray]
    gaps: list[int]
    sources: list[str]
    places: list[int]
    rejected: list[Rejection]

    def contact_sheet(self) -> Image.Image:
        """The best words, in order."""
        rows: list[list[np.ndarray]] = [[]]
        for word in self.words[:_SHEET_WORDS]:
            if rows[-1] and sum(other.shape[1] for other in rows[-1]) + word.shape[1] > _SHEET_WIDTH:
                rows.append([])
            rows[-1].append(word)
        return tile(rows, gap=4)


@dataclass(frozen=True)
class _LinedPage:
    name: str
    number: int
    folder: Path
    lines: list[list[FoundWord]]
    is_word_image: bool


@dataclass(frozen=True)
class _Framed:
    flaw: float
    ink: np.ndarray
    source: str
    place: tuple[int, int]


def read_line_samples(paths: Paths, progress: Progress = silent) -> LineSamples:
    """The words in image and PDF files, and in folders of them. No transcription is needed.

    Raises:
        FontganError: if a named file is missing, damaged or without writing, or if no file has any.
    """
    rejected: list[Rejection] = []
    words: list[_Framed] = []
    gaps: list[int] = []
    for pages in _sets_of_one_scale(read_each(paths, partial(_read, count()), rejected, progress, _PIXELS)):
        framed, spaces = _frame(pages)
        words = sorted(words + framed, key=lambda word: word.flaw)[:MAX_WORDS]
        gaps += spaces[: MAX_WORDS - len(gaps)]
    ranks = {place: rank for rank, place in enumerate(sorted(word.place for word in words))}
    places = [ranks[word.place] for word in words]
    return LineSamples([word.ink for word in words], gaps, [word.source for word in words], places, rejected)


def _read(numbers: Iterator[int], path: Path, name: str, picture: Image.Image) -> _LinedPage:
    lines, is_word_image = read_lines(find_paper(picture))
    page = _LinedPage(name, next(numbers), path.parent, lines, is_word_image)
    if INK_SPREAD / _scale([page]) < _LEAST_SPREAD:
        raise UnusableError("no handwritten words were found, or they are only a few pixels high")
    return page


def _sets_of_one_scale(pages: Iterator[_LinedPage]) -> Iterator[list[_LinedPage]]:
    """Each page alone, and the word images of a folder together, so that "one" stays lower than "fly"."""
    folders = defaultdict(list)
    for page in pages:
        if page.is_word_image:
            folders[page.folder].append(page)
        else:
            yield [page]
    for waiting in folders.values():
        # A word's height depends on its letters, but the pen's width only on the scale.
        scales = np.log([stroke_width(page.lines[0][0].placed.ink) for page in waiting])
        while waiting:
            alike = np.abs(scales - np.quantile(scales, 0.5, method="lower")) < np.log(_SAME_SCALE)
            yield [page for page, same in zip(waiting, alike, strict=True) if same]
            waiting, scales = [page for page, same in zip(waiting, alike, strict=True) if not same], scales[~alike]


def _whole(line: list[FoundWord]) -> list[PlacedInk]:
    return [word.placed for word in line if word.whole]


def _scale(pages: list[_LinedPage]) -> float:
    lines = [_whole(line) for page in pages for line in page.lines]
    return page_scale(lines, [fit_centre(words) for words in lines])


def _frame(pages: list[_LinedPage]) -> tuple[list[_Framed], list[int]]:
    """The usable words at one scale, and the gaps."""
    found: list[tuple[PlacedInk, CentreLine, str, int]] = []
    for page in pages:
        for number, line in enumerate(page.lines, 1):
            centre = fit_centre(_whole(line))
            source = (
                page.name if len(page.lines) == 1 else Message("{name}, line {number}", name=page.name, number=number)
            )
            found += [(word, centre, source, page.number) for word in _whole(line)]
    flaws = _flaws([word for word, *_ in found], [centre for _, centre, *_ in found], _scale(pages))
    good = np.flatnonzero(flaws <= max(_WORST_FLAW, flaws.min()))
    # Brackets, drawings and blots would have counted towards the scale.
    scale = page_scale([[found[index][0]] for index in good], [found[index][1] for index in good])
    words = [
        _Framed(flaws[i], trim(frame_word(*found[i][:2], scale)), found[i][2], (found[i][3], int(i))) for i in good
    ]
    pairs = (pair for page in pages for line in page.lines for pair in pairwise(word.placed for word in line))
    wide = [(one, other) for one, other in pairs if min(one.ink.shape[1], other.ink.shape[1]) * scale >= _NARROWEST]
    return words, [max(0, round((other.left - one.right) * scale)) for one, other in wide]


def _flaws(words: list[PlacedInk], centres: list[CentreLine], scale: float) -> np.ndarray:
    """How unlike an ordinary word of its page each is, in pen, density, solidity, spread, place and length."""
    measures = []
    for word, centre in zip(words, centres, strict=True):
        rows, counts = word.profile()
        rise = (rows - centre.at(word.middle)) * scale / INK_SPREAD
        pen, ink = stroke_width(word.ink), float(word.ink.sum())
        solidity = ink / np.count_nonzero(word.ink)
        spread = np.sqrt(np.average(rise**2, weights=counts)) + 0.01
        measures.append((pen, ink / pen / word.ink.shape[1], solidity, spread, np.average(rise, weights=counts)))
    widths = np.array([word.ink.shape[1] * scale for word in words])
    table = np.array(measures)
    logs = np.log(table[:, :4])
    usual = np.quantile(logs, 0.5, axis=0, weights=widths, method="inverted_cdf")
    pen, density, solidity, spread = (logs - usual).T
    unlike = 2 * np.abs(pen) + np.abs(density - 0.1) + (-solidity).clip(0) + spread.clip(0) + (-spread).clip(0) / 2
    short = np.log(_WIDE_ENOUGH / widths).clip(0) / 2 + (widths < _NARROWEST)
    underlined = [run_lengths(word.ink > SOLID).max(initial=0) * scale > _LONGEST_BAR for word in words]
    return unlike + np.abs(table[:, 4]) / 2 + short + np.add(underlined, widths > MAX_WORD_WIDTH, dtype=float) / 2

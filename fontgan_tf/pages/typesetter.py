"""Setting a text in lines and pages, in either script or both. Lengths are the units of `sheet.PITCH`."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from fontgan_tf.pages.script import Script, SetWord, jitter
from fontgan_tf.pages.text.breaking import FULL_WIDTH, STOPS, Token, is_chinese, may_break, tokens, widened
from fontgan_tf.pages.text.document import Document, Paragraph
from fontgan_tf.pages.text.formatting import ALIGNMENTS

_TAB = 4  # spaces
_SPACES_PER_HANZI = 2
_TIGHTEST_SPACE = 0.9  # of the usual one; closer words would read as one
_SPACE_JITTER = 0.18
_BETWEEN_SCRIPTS = 0.25  # spaces between a hanzi and a letter that touch in the text
_WORD_SPACE = 0.7  # of a Chinese space, which is too wide beside a Latin word
_CELL_PADDING = 0.1  # cells beside a Latin word, so that two of them never touch
_HEADING_SCALES = {1: 1.25, 2: 1.12}
_ROUNDING = 1e-6
_OWN_INDENT = re.compile(rf"(?m)^[^\S\n\f]++[“‘]?{FULL_WIDTH.pattern}")
_SALUTATION = re.compile(r"[^。！？]{1,16}[：:]\s*")


@dataclass
class TextLine:
    """The words of a line, the script whose baseline they share, and the factor by which a heading is enlarged."""

    words: list[SetWord]
    script: Script
    scale: float = 1.0


@dataclass
class Typesetter:
    """Fills lines with words that the scripts have measured.

    Attributes:
        letters: The script for Latin words.
        hanzi: The script for wide characters, if the text needs one. It may be the same.
        symbols: The characters that count as wide because only `hanzi` can write them.
        width: Of a line.
        cell: The side of the paper's cells, or 0.
        indent: Of a Chinese paragraph, in hanzi.
        vertical: Whether the lines will be columns, in which a title is not centred.
        variation: How far spaces stray from their usual width: 0 for not at all, 1 for naturally.
    """

    letters: Script
    hanzi: Script | None
    width: float
    rng: np.random.Generator
    symbols: str = ""
    cell: float = 0.0
    indent: int = 2
    vertical: bool = False
    variation: float = 1.0

    def pages(self, document: Document, rows: int) -> Iterator[tuple[list[TextLine], int]]:
        """The lines of each page of a clean document, and how many characters have been set by its end."""
        page: list[TextLine] = []
        indents = not _OWN_INDENT.search(document.text) or bool(document.marks)
        for paragraph in document.paragraphs():
            for line in self._lines(paragraph, indents):
                if len(page) == rows:
                    yield page, line.words[0].start if line.words else paragraph.start
                    page = []
                page.append(line)
            if paragraph.ends_page:
                # A form feed just after a full page asks for nothing more.
                if any(line.words for line in page) or len(page) == rows:
                    yield page, min(paragraph.start + len(paragraph.text) + 1, len(document.text))
                page = []

    def _lines(self, paragraph: Paragraph, indents: bool) -> Iterator[TextLine]:
        block = paragraph.block
        chinese = bool(self.hanzi) and (is_chinese(paragraph.text) or _only_marks(paragraph.text))
        script = self.hanzi if self.hanzi and chinese else self.letters
        cell = self.cell if chinese else 0.0
        scale = 1.0 if self.cell else _HEADING_SCALES.get(block.heading, 1.0)
        is_title = chinese and block.heading == 1
        align = ALIGNMENTS["center"] * (is_title and not self.vertical) if block.align is None else block.align

        words = self._words(paragraph, script, chinese, cell)
        if not (first := next(words, None)):
            yield TextLine([], script)
            return
        is_prose = indents and not (block.flush or _SALUTATION.fullmatch(paragraph.text))
        if chinese and not align and (is_prose or (first.spaced and not block.flush)):
            first.gap = max(first.gap, self.indent * (cell or _SPACES_PER_HANZI * script.space))
        width = self.width / scale
        for line in self._filled(chain([first], words), width, cell):
            shift = max(0.0, width - line[-1].right) * align
            for word in line:
                word.left += (shift + _ROUNDING) // cell * cell if cell else shift
            yield TextLine(line, script, scale)

    def _words(self, paragraph: Paragraph, script: Script, chinese: bool, cell: float) -> Iterator[SetWord]:
        previous = None
        text = widened(paragraph.text) if chinese else paragraph.text
        for token in tokens(text, self.symbols if self.hanzi else None, chinese):
            own = self.hanzi if self.hanzi and token.wide else self.letters
            clusters, gap = own.measure(token.text, token.wide), self._gap(previous, token, script, cell)
            word = SetWord(clusters, own, paragraph.start + token.start, token.wide, gap, bool(token.spaces), 0.0)
            yield _sized(word, cell)
            previous = token

    def _gap(self, previous: Token | None, token: Token, script: Script, cell: float) -> float:
        spaces = len(token.spaces.replace("\u3000", " " * _SPACES_PER_HANZI).expandtabs(_TAB))
        beside_letters = previous and not (previous.wide and token.wide)
        if cell:
            has_room = beside_letters or (previous and previous.text in STOPS)
            return cell * (math.floor if has_room else math.ceil)(spaces / _SPACES_PER_HANZI)
        if not previous:  # Indents are exact, so that a list's items line up.
            return script.space * spaces
        if not spaces:
            return script.space * _BETWEEN_SCRIPTS * (previous.wide != token.wide)
        last = max(jitter(self.rng, _SPACE_JITTER * self.variation, 1)[0], _TIGHTEST_SPACE)
        return script.space * (spaces - 1 + last * (_WORD_SPACE if beside_letters and script is self.hanzi else 1))

    def _filled(self, words: Iterable[SetWord], width: float, cell: float) -> Iterator[list[SetWord]]:
        line: list[SetWord] = []
        for group in (part for whole in _unbreakable(words) for part in _fitting(whole, width, cell)):
            room = width - _span(group)
            # Rather than leave its last cell empty, a row lets one stop hang in the margin of the grid.
            may_hang = cell and len(group) > 1 and group[-1].text in STOPS
            left = group[0].gap + (line[-1].right if line else 0.0)
            if not line:
                left = max(0.0, min(left, room))
            elif left > room + cell * bool(may_hang) + _ROUNDING:
                yield line
                line, left = [], 0.0
            left -= group[0].gap
            for word in group:
                word.left = left + word.gap
                left = word.right
            if may_hang and left > width + _ROUNDING:
                group[-1].width = cell / 2
            line += group
        yield line


def _only_marks(text: str) -> bool:
    """Whether a paragraph is such as "……" or "（1）", which goes with the Chinese around it."""
    return not any(map(str.isalpha, text))


def _sized(word: SetWord, cell: float) -> SetWord:
    word.width = sum(cluster.width for cluster in word.clusters)
    if cell:
        word.width = cell * (len(word.text) if word.wide else math.ceil(word.width / cell + _CELL_PADDING))
    return word


def _span(group: list[SetWord]) -> float:
    return sum(word.gap + word.width for word in group) - group[0].gap


def _unbreakable(words: Iterable[SetWord]) -> Iterator[list[SetWord]]:
    """The words, in the groups that a line must not divide."""
    group: list[SetWord] = []
    for word in words:
        if group and may_break(group[-1].text, word.text, word.spaced):
            yield group
            group = []
        group.append(word)
    yield group


def _fitting(group: list[SetWord], width: float, cell: float) -> Iterator[list[SetWord]]:
    """The group itself, or if no line could hold it, the largest parts that one can."""
    if _span(group) <= width + _ROUNDING:
        yield group
        return
    for part in _unbreakable(single for word in group for single in _cluster_by_cluster(word, cell)):
        yield from [part] if _span(part) <= width + _ROUNDING else ([single] for single in part)


def _cluster_by_cluster(word: SetWord, cell: float) -> Iterator[SetWord]:
    start, gap, spaced = word.start, word.gap, word.spaced
    for cluster in word.clusters:
        yield _sized(replace(word, clusters=[cluster], start=start, gap=gap, spaced=spaced), cell)
        start, gap, spaced = start + len(cluster.text), 0.0, False

"""Putting the ink of typeset lines onto a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from fontgan_tf.pages.page import Page, TextRun
from fontgan_tf.pages.page_setup import PageSetup
from fontgan_tf.pages.pen_paths import freehand_line, trace_paths
from fontgan_tf.pages.script import Script, SetWord, Stamp
from fontgan_tf.pages.sheet import PITCH, Sheet
from fontgan_tf.pages.text.document import Document
from fontgan_tf.pages.text.formatting import Mark
from fontgan_tf.pages.typesetter import TextLine

_UNDER_RULE = 2.5  # units from where a rule would be to an underline
_HANZI_RUN = re.compile(r"\w+")


def draw_page(
    lines: Sequence[TextLine], setup: PageSetup, sheet: Sheet, document: Document, rng: np.random.Generator
) -> Page:
    """The page of these lines of a `document`, with its underlines and strike-outs."""
    ink, strokes = sheet.blank(), []
    for row, order, stamp in _stamps(lines, sheet, document.marks, rng):
        line = lines[row]
        origin = np.array([sheet.left, _baseline(line, row, sheet)])
        corner = (origin + np.array([stamp.left, stamp.top]) * sheet.unit * line.scale) * setup.pixels_per_mm
        left, top = np.rint(corner).astype(int).tolist()
        _press(ink, stamp.ink, left, top)
        if setup.single_line:
            paths = trace_paths(stamp.ink) if stamp.strokes is None else stamp.strokes
            strokes += [((row, order), sheet.place((path + corner) / setup.pixels_per_mm)) for path in paths]
    strokes.sort(key=lambda stroke: stroke[0])
    runs = [_text_runs(line, row, sheet, document.text) for row, line in enumerate(lines)]
    return Page(sheet.lay(ink), runs, setup, [path for _, path in strokes])


def _stamps(
    lines: Sequence[TextLine], sheet: Sheet, marks: bytes, rng: np.random.Generator
) -> Iterator[tuple[int, float, Stamp]]:
    """Each stamp with its row and its turn in that row. A script gets all its runs of one size at once."""
    zoom = sheet.unit * sheet.setup.pixels_per_mm
    batches: dict[tuple[Script, float], list[tuple[int, list[SetWord]]]] = defaultdict(list)
    for row, line in enumerate(lines):
        for script, words in groupby(line.words, lambda word: word.script):
            batches[script, line.scale].append((row, list(words)))
    for (script, scale), batch in batches.items():
        for (row, run), stamps in zip(batch, script.ink([run for _, run in batch], zoom * scale), strict=True):
            yield from ((row, run[0].left, stamp) for stamp in stamps)
    for row, line in enumerate(lines if marks else ()):
        heights = {Mark.UNDERLINE: line.script.rise + _UNDER_RULE, Mark.STRIKE: -line.script.middle}
        for mark, y in heights.items():
            for span in _marked(line, marks, mark):
                pen, variation = line.script.pen, sheet.setup.variation
                yield row, np.inf, freehand_line(span, y, pen, zoom * line.scale, variation, rng)


def _marked(line: TextLine, marks: bytes, mark: Mark) -> Iterator[tuple[float, float]]:
    """The stretches of the line that have this mark."""
    clusters = []
    for word in line.words:
        offset, edges = word.start, word.edges()
        for cluster, left, right in zip(word.clusters, edges, edges[1:], strict=False):
            clusters.append((marks[offset] & mark, left, right))
            offset += len(cluster.text)
    for has_mark, stretch in groupby(clusters, lambda cluster: cluster[0]):
        if has_mark:
            _, lefts, rights = zip(*stretch, strict=True)
            yield lefts[0], rights[-1]


def _baseline(line: TextLine, row: int, sheet: Sheet) -> float:
    """Writing stands on a rule, but lies in the middle of a cell or a column."""
    band = sheet.cell / sheet.unit or PITCH * sheet.setup.vertical
    rise = band / 2 - line.script.middle * line.scale if band else line.script.rise * line.scale
    return sheet.baselines[row] - rise * sheet.unit


def _text_runs(line: TextLine, row: int, sheet: Sheet, text: str) -> list[TextRun]:
    """The words, the spaces, and hanzi that follow each other. They touch, or a reader would find spaces between."""
    texts: list[str] = []
    edges: list[float] = []
    for previous, word in zip([None, *line.words], line.words, strict=False):
        typed = text[word.start : word.start + len(word.text)]  # Its marks may have been widened.
        if previous and word.spaced:
            texts.append(" ")
            edges.append(previous.right)
        elif previous and previous.wide and word.wide and _HANZI_RUN.fullmatch(previous.text + word.text):
            texts[-1] += typed
            continue
        texts.append(typed)
        edges.append(word.left)
    edges += [word.right for word in line.words[-1:]]
    x = [sheet.left + edge * sheet.unit * line.scale for edge in edges]
    return [TextRun(*run, _baseline(line, row, sheet)) for run in zip(texts, x, x[1:], strict=False)]


def _press(page: np.ndarray, ink: np.ndarray, left: int, top: int) -> None:
    ink = ink[max(0, -top) :, max(0, -left) :]
    window = page[max(0, top) :, max(0, left) :][: ink.shape[0], : ink.shape[1]]
    np.maximum(window, ink[: window.shape[0], : window.shape[1]], out=window)

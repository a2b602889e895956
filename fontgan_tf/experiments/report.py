"""An experiment's report: one HTML file that needs no other, and its figures as PNG files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from fontgan_tf.files import atomic_file
from fontgan_tf.ink.sheets import picture_url

_HISTORY_ROWS = 8


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Figure:
    """A picture, which is also written as figures/`name`.png."""

    name: str
    image: Image.Image
    caption: str


@dataclass(frozen=True)
class SideBySide:
    """Figures to compare, in one row if the window is wide enough."""

    figures: Sequence[Figure]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Image.Image]]


Block = str | Heading | Code | Figure | SideBySide | Table
"""A plain string is a paragraph. All text is escaped."""

Columns = Mapping[str, tuple[str, str]]
"""For each metric's key, its heading and its format."""


def score_cells(scores: Mapping[str, Any], columns: Columns) -> list[str]:
    return [format(scores[key], spec) if key in scores else "not measured" for key, (_, spec) in columns.items()]


def score_table(rows: Mapping[str, Mapping[str, Any]], columns: Columns) -> Table:
    headings = ["", *(heading for heading, _ in columns.values())]
    return Table(headings, [[name, *score_cells(scores, columns)] for name, scores in rows.items()])


def history_table(history: Sequence[Mapping[str, float]]) -> Table:
    """A training log in a few stretches: a row for each logged scalar, with its mean in each."""
    stretches = np.array_split(np.arange(len(history)), min(_HISTORY_ROWS, len(history)))

    def mean(key: str, stretch: np.ndarray) -> str:
        values = [history[index][key] for index in stretch if key in history[index]]
        return f"{np.mean(values):.3f}" if values else ""

    keys = sorted({key for point in history for key in point} - {"step"})
    columns = ["up to step", *(f"{history[stretch[-1]]['step']:,}" for stretch in stretches)]
    return Table(columns, [[key, *(mean(key, stretch) for stretch in stretches)] for key in keys])


def print_table(table: Table) -> None:
    """Prints a table of text on standard output."""
    lines = [table.columns, *([str(cell) for cell in row] for row in table.rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for label, *cells in lines:
        print(label.ljust(first), *map(str.rjust, cells, widths), sep="  ")


def write_report(folder: Path, title: str, blocks: Sequence[Block]) -> Path:
    parts = (part for block in blocks for part in (block.figures if isinstance(block, SideBySide) else [block]))
    for figure in (part for part in parts if isinstance(part, Figure)):
        with atomic_file(folder / "figures" / f"{figure.name}.png") as partial:
            figure.image.save(partial)
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    templates.filters["embedded"] = picture_url
    with atomic_file(folder / "report.html") as partial:
        partial.write_text(templates.get_template("report.html").render(title=title, blocks=blocks), encoding="utf-8")
    return folder / "report.html"

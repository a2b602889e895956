"""Printing the template."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file
from fontgan_tf.fonts.face import KAI_FILE, kai
from fontgan_tf.ink.page_sizes import MM_PER_INCH, PAGE_SIZES
from fontgan_tf.scans.template import cell_list, layout

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

LATIN = "latin"
MAX_CHOSEN = 10_000
_PAPERS = "a4", "letter"

POINTS_PER_MM = 72 / MM_PER_INCH
# Guides are rows of dots too small to be pen marks, so they drop out even if a printer makes them solid black.
_DOT, _DOT_GREY, _BORDER_PITCH, _GUIDE_PITCH = 0.2, 0.4, 0.75, 1.5
_TEXT_LEFT = 9
_LATIN_GUIDES = (0.26, 0.44, 0.78)  # Capital height, x-height and baseline, as shares of the cell from its top.
_LAST_LATIN = "\u024f"
_CODE_POINT_SIZE = 1.8  # of the prompt for a character that no bundled face has
_CHINESE = "请用深色笔把每个字写在它下方的格子里，不想写的可以留空。拍照时请拍全四角的方块。"
_LATIN = "Dotted lines, from the top: the height of capitals, the height of x, and the line to write on."
_ENGLISH = (
    "Write each character in the cell below it, with a dark pen. Skip any you like. "
    "Keep all four corner squares in the photo."
)


class _Page(NamedTuple):
    code: int
    """The number that its bars hold."""
    characters: str


def write_template(path: PathLike, pages: int | None = None, paper: str = "a4", chars: str = "") -> None:
    """Writes the sheet to print and fill in, as a PDF.

    Args:
        path: the PDF file.
        pages: how many of the fixed pages. By default, one of the six Chinese ones, or all three Latin ones.
        paper: "a4" or "letter".
        chars: "latin" for the pages of a Latin font, or characters that get cells of their own after the fixed pages.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_template(f"{folder}/sheet.pdf", chars="王喆")
    """
    sheets = _pages(pages, chars)
    with new_pdf(path, paper) as (canvas, (width, height)):
        for number, page in enumerate(sheets, 1):
            # From here on a point (x, y) of the layout is drawn at (x, -y).
            canvas.scale(POINTS_PER_MM, POINTS_PER_MM)
            canvas.translate((width - layout.WIDTH) / 2, (height + layout.HEIGHT) / 2)
            _draw_marks(canvas, page)
            _draw_heading(canvas, number, latin=page.code in layout.LATIN_PAGES)
            _draw_cells(canvas, page)
            canvas.showPage()


@contextmanager
def new_pdf(path: PathLike, paper: str) -> Iterator[tuple["Canvas", tuple[float, float]]]:
    """Yields a canvas and its size in millimetres, and saves it afterwards."""
    from reportlab.pdfgen.canvas import Canvas

    if paper.lower() not in _PAPERS:
        raise FontganError("the paper is a4 or letter, not {paper!r}", paper=paper)
    if not str(path).lower().endswith(".pdf"):
        raise FontganError("{path}: the template is a PDF; end the name with .pdf", path=path)
    width, height = PAGE_SIZES[paper.lower()]
    with atomic_file(path) as partial:
        canvas = Canvas(str(partial), (width * POINTS_PER_MM, height * POINTS_PER_MM), invariant=True)
        canvas.setTitle("fontgan template")
        yield canvas, (width, height)
        canvas.save()


def _pages(count: int | None, chars: str) -> list[_Page]:
    if chars.lower() == LATIN:
        fixed, chosen, usual = list(layout.LATIN_PAGES.items()), "", len(layout.LATIN_PAGES)
    else:
        visible = (each for each in unicodedata.normalize("NFC", chars) if unicodedata.category(each)[0] not in "ZM")
        chosen = "".join(
            dict.fromkeys(each for each in visible if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))
        )
        fixed, usual = list(enumerate(layout.PAGES, 1)), 1
    count, fewest = usual if count is None else count, 0 if chosen else 1
    if not fewest <= count <= len(fixed):
        raise FontganError(
            "the template has {fewest} to {most} pages, not {count}", fewest=fewest, most=len(fixed), count=count
        )
    if len(chosen) > MAX_CHOSEN:
        raise FontganError(
            "a template has cells for at most {limit:,} chosen characters; got {count:,}",
            limit=MAX_CHOSEN,
            count=len(chosen),
        )
    parts = (chosen[start : start + layout.CHOSEN_CELLS] for start in range(0, len(chosen), layout.CHOSEN_CELLS))
    return [*(_Page(*page) for page in fixed[:count]), *(_Page(layout.CHOSEN_PAGE, part) for part in parts)]


def _draw_marks(canvas: "Canvas", page: _Page) -> None:
    """All that is there for the reader: the corner squares, the bars, the anchors, and any list of the cells."""
    for modules, grey in ((7, 0), (5, 1), (3, 0)):
        canvas.setFillGray(grey)
        for centre in layout.MARKS:
            _fill(canvas, centre, layout.MARK_SIDE * modules / 7, layout.MARK_SIDE * modules / 7)
    for centre in layout.BARS[layout.encode(page.code)]:
        _fill(canvas, centre, layout.BAR_WIDTH, layout.BAR_HEIGHT)
    for corner in layout.anchored_cells(page.code):
        _fill(canvas, corner + layout.ANCHOR, layout.ANCHOR_SIDE, layout.ANCHOR_SIDE)
    if page.code == layout.CHOSEN_PAGE:
        black, path, side = cell_list.modules(page.characters), canvas.beginPath(), layout.LIST_MODULE
        for x, y in layout.LIST_BOX.reshape(2, 2).mean(axis=0) + (np.argwhere(black.T) - len(black) / 2) * side:
            path.rect(x, -y - side, side, side)
        canvas.drawPath(path, stroke=0, fill=1)  # As one path, which leaves no seams between the modules.


def _draw_heading(canvas: "Canvas", number: int, *, latin: bool) -> None:
    canvas.setFont("Helvetica", 2.8)
    canvas.drawString(_TEXT_LEFT, -4, _ENGLISH)
    if not latin:
        canvas.setFont(_registered(KAI_FILE), 3.6)
    canvas.drawString(_TEXT_LEFT, 0.8, _LATIN if latin else _CHINESE)
    canvas.drawRightString(layout.WIDTH - _TEXT_LEFT, 0.8, f"Page {number}" if latin else f"第{number}页")


def _draw_cells(canvas: "Canvas", page: _Page) -> None:
    canvas.setStrokeGray(_DOT_GREY)
    canvas.setLineWidth(_DOT)
    for character, corner in zip(page.characters, layout.CELLS, strict=False):
        latin, prompt = page.code in layout.LATIN_PAGES or character <= _LAST_LATIN, character
        if latin and character.encode("cp1252", "ignore"):  # what PDF's own fonts have
            canvas.setFont("Times-Roman", layout.PROMPT_SIZE)
        elif kai().drawn(character):
            canvas.setFont(_registered(kai().path_of(character)), layout.PROMPT_SIZE)
        else:
            canvas.setFont("Helvetica", _CODE_POINT_SIZE)
            canvas.drawString(*(corner + layout.PROMPT) * (1, -1) + (0, _CODE_POINT_SIZE), "U+")
            prompt = f"{ord(character):04X}"
        canvas.drawString(*(corner + layout.PROMPT) * (1, -1), prompt)
        _draw_guides(canvas, *corner, latin=latin)


@cache
def _registered(font: Path) -> str:
    """The name by which ReportLab knows a font file."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    pdfmetrics.registerFont(ttfonts.TTFont(font.stem, font))
    return font.stem


def _fill(canvas: "Canvas", centre: np.ndarray, width: float, height: float) -> None:
    canvas.rect(centre[0] - width / 2, -centre[1] - height / 2, width, height, stroke=0, fill=1)


def _draw_guides(canvas: "Canvas", left: float, top: float, *, latin: bool) -> None:
    side = layout.CELL
    canvas.setDash(_DOT, _BORDER_PITCH - _DOT)
    canvas.rect(left, -top - side, side, side)
    canvas.setDash([_DOT, _GUIDE_PITCH - _DOT], _GUIDE_PITCH / 2)
    for share in _LATIN_GUIDES if latin else (0.5,):
        canvas.line(left, -top - share * side, left + side, -top - share * side)
    if not latin:
        canvas.line(left + side / 2, -top, left + side / 2, -top - side)

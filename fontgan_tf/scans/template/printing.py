"""Printing the template."""

from typing import TYPE_CHECKING

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file
from fontgan_tf.fonts.face import KAI_FILE
from fontgan_tf.scans.template import layout

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

PAPER_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}

_POINTS_PER_MM = 72 / 25.4
# Guides are rows of dots too small to be pen marks, so they drop out even if a printer makes them solid black.
_DOT, _DOT_GREY, _BORDER_PITCH, _GUIDE_PITCH = 0.2, 0.4, 0.75, 1.5
_LATIN_GUIDES = (0.26, 0.44, 0.78)  # Capital height, x-height and baseline, as shares of the cell from its top.
_TEXT_LEFT = 9
_CHINESE = "请用深色笔把每个字写在它下方的格子里，不想写的可以留空。拍照时请拍全四角的方块。"
_ENGLISH = (
    "Write each character in the cell below it, with a dark pen. Skip any you like. "
    "Keep all four corner squares in the photo."
)


def write_template(path: PathLike, pages: int = 1, paper: str = "a4") -> None:
    """Writes the first `pages` pages of the template as a PDF for A4 or Letter paper."""
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    if not 1 <= pages <= len(layout.PAGES):
        raise FontganError(f"the template has 1 to {len(layout.PAGES)} pages, not {pages}")
    if paper.lower() not in PAPER_SIZES:
        raise FontganError(f"the paper is {' or '.join(PAPER_SIZES)}, not {paper!r}")
    if not str(path).lower().endswith(".pdf"):
        raise FontganError(f"{path}: the template is a PDF; end the name with .pdf")
    width, height = PAPER_SIZES[paper.lower()]
    if KAI_FILE.stem not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(ttfonts.TTFont(KAI_FILE.stem, KAI_FILE))
    with atomic_file(path) as partial:
        canvas = Canvas(str(partial), (width * _POINTS_PER_MM, height * _POINTS_PER_MM), invariant=True)
        canvas.setTitle("fontgan template")
        for page in range(1, pages + 1):
            # From here on a point (x, y) of the layout is drawn at (x, -y).
            canvas.scale(_POINTS_PER_MM, _POINTS_PER_MM)
            canvas.translate((width - layout.WIDTH) / 2, (height + layout.HEIGHT) / 2)
            _draw_page(canvas, page)
            canvas.showPage()
        canvas.save()


def _draw_page(canvas: "Canvas", page: int) -> None:
    for modules, grey in ((7, 0), (5, 1), (3, 0)):
        canvas.setFillGray(grey)
        for centre in layout.MARKS:
            _fill(canvas, centre, layout.MARK_SIDE * modules / 7, layout.MARK_SIDE * modules / 7)
    for centre in layout.BARS[layout.encode(page)]:
        _fill(canvas, centre, layout.BAR_WIDTH, layout.BAR_HEIGHT)
    canvas.setFont(KAI_FILE.stem, 3.6)
    canvas.drawString(_TEXT_LEFT, 0.8, _CHINESE)
    canvas.drawRightString(layout.WIDTH - _TEXT_LEFT, 0.8, f"第{page}页")
    canvas.setFont("Helvetica", 2.8)
    canvas.drawString(_TEXT_LEFT, -4, _ENGLISH)
    canvas.setStrokeGray(_DOT_GREY)
    canvas.setLineWidth(_DOT)
    for character, corner in zip(layout.PAGES[page - 1], layout.CELLS, strict=True):
        _fill(canvas, corner + layout.ANCHOR, layout.ANCHOR_SIDE, layout.ANCHOR_SIDE)
        canvas.setFont("Times-Roman" if character.isascii() else KAI_FILE.stem, layout.PROMPT_SIZE)
        canvas.drawString(*(corner + layout.PROMPT) * (1, -1), character)
        _draw_guides(canvas, *corner, latin=character.isascii())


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

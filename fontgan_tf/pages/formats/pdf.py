"""Pages as one PDF: each a picture, under invisible text that can be searched and copied."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from fontgan_tf.files import ASSETS, atomic_file
from fontgan_tf.files.provenance import seal
from fontgan_tf.ink.page_sizes import MM_PER_INCH
from fontgan_tf.pages.formats.packing import TEXT_SIZE, Background, as_jpeg
from fontgan_tf.pages.page import Page, TextRun

BLANK_FONT = ASSETS / "fonts" / "blank.ttf"
"""It has every character of Unicode's basic plane, as one glyph that fills the em."""

_POINTS_PER_MM = 72 / MM_PER_INCH
_INVISIBLE = 3
_PIECES = re.compile("(?P<basic>[\0-\uffff]+)|.")


def save_pdf(pages: Iterable[Page], path: Path) -> list[Path]:
    """Writes all the pages. Only their compressed pictures are held until the end."""
    from reportlab.pdfgen.canvas import Canvas

    with atomic_file(path) as partial:
        pdf = Canvas(str(partial), invariant=True, initialFontName=_blank_font())
        pdf.setTitle("".join(filter(str.isprintable, path.stem)))
        pdf.setCreator("fontgan-tf")
        pdf.setAuthor("")
        pdf.setSubject("")
        with Background() as background:
            for page in pages:
                background.run(_add_page, pdf, page)
        pdf.save()
        seal(partial, "pages")
    return [path]


@cache
def _blank_font() -> str:
    from reportlab.pdfbase import pdfmetrics, ttfonts

    pdfmetrics.registerFont(ttfonts.TTFont("fontgan-blank", BLANK_FONT))
    return "fontgan-blank"


def _add_page(pdf: Any, page: Page) -> None:
    width, height = (side * _POINTS_PER_MM for side in page.sheet.page_size)
    pdf.setPageSize((width, height))
    _add_picture(pdf, page, width, height)
    size = page.sheet.pitch * TEXT_SIZE * _POINTS_PER_MM
    for (x, y), (across, down), runs in filter(None, map(page.placed, page.lines)):
        pdf.saveState()
        pdf.transform(across, -down, down, across, x * _POINTS_PER_MM, height - y * _POINTS_PER_MM)
        for run in runs:
            _add_run(pdf, run, size)
        pdf.restoreState()
    pdf.showPage()


def _add_picture(pdf: Any, page: Page, width: float, height: float) -> None:
    """Keeps the palette. ReportLab's own `drawImage` would store RGB, which takes several times as long to pack."""
    from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFStream

    rows, columns = page.ink.shape
    entries = {"Type": "/XObject", "Subtype": "/Image", "Width": columns, "Height": rows, "BitsPerComponent": 8}
    if page.is_photographic:
        entries, content = entries | {"ColorSpace": "/DeviceRGB", "Filter": "/DCTDecode"}, as_jpeg(page)
    else:
        palette, packer = page.palette(transparent=False), zlib.compressobj(1, strategy=zlib.Z_RLE)
        entries |= {"ColorSpace": f"[/Indexed /DeviceRGB {len(palette) - 1} <{palette.tobytes().hex()}>]"}
        entries |= {"Filter": "/FlateDecode"} | ({"Mask": "[0 0]"} if page.setup.transparent else {})
        content = packer.compress(page.indices().data) + packer.flush()
    name = f"ink{pdf.getPageNumber()}"
    pdf._doc.addForm(name, PDFStream(PDFDictionary(entries), content))
    pdf.saveState()
    pdf.scale(width, height)
    pdf.doForm(name)
    pdf.restoreState()


def _add_run(pdf: Any, run: TextRun, size: float) -> None:
    """Spreads the characters evenly over the run.

    ReportLab cannot map one beyond the basic plane. That goes in as its two halves in UTF-16, which PDFium joins, and
    poppler is told it by a span. PDFium would drop what the span says, so an inner mark takes that back for it.
    """
    step = (run.right - run.left) * _POINTS_PER_MM / len(run.text)
    for piece in _PIECES.finditer(run.text):
        codes = piece[0].encode("utf-16-be")
        shown = piece["basic"] or "".join(chr(int.from_bytes(half)) for half in (codes[:2], codes[2:]))
        text = pdf.beginText(run.left * _POINTS_PER_MM + piece.start() * step, 0)
        text.setFont(_blank_font(), size)
        text.setTextRenderMode(_INVISIBLE)
        text.setHorizScale(100 * step * len(piece[0]) / (len(shown) * size))
        text.textOut(shown)
        if not piece["basic"]:
            pdf.addLiteral(f"/Span <</ActualText <FEFF{codes.hex()}>>> BDC /P <</ActualText ()>> BDC")
        pdf.drawText(text)
        if not piece["basic"]:
            pdf.addLiteral("EMC EMC")

"""Saving pages as PNG, SVG or PDF, one page at a time. The files appear together or not at all."""

import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, check_writable, naming_os_errors
from fontgan_tf.files.output_rule import is_spare
from fontgan_tf.files.provenance import seal
from fontgan_tf.pages.page import PAPER, Colour, Page, TextRun

Saver = Callable[[Iterable[Page], Path], list[Path]]

_TEXT_SIZE = 0.6  # of the line height: the size of the invisible text that lies over the ink
_PDF_FONT, _PDF_ENCODING = "Helvetica", "cp1252"
_INVISIBLE = 3
_TRACE_TOLERANCE = 0.4
_FITTED_AT_ONCE = 300  # contours
_COMPRESSION = 3


def saver_for(path: PathLike) -> Saver:
    """The function that saves pages in the format that the suffix of `path` names, and returns the files it wrote."""
    savers: dict[str, Saver] = {".png": _a_file_each(_save_png), ".svg": _a_file_each(_save_svg), ".pdf": _save_pdf}
    if Path(path).suffix.lower() not in savers:
        raise FontganError(f"{path}: the name must end in .png, .pdf or .svg")
    check_writable(path)
    return savers[Path(path).suffix.lower()]


def page_file(path: Path, number: int) -> Path:
    """The file of a page, counted from 1, in a format that holds one page."""
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def _role(number: int) -> str:
    return f"page {number}"


def _a_file_each(save: Callable[[Page, Path], None]) -> Saver:
    def save_all(pages: Iterable[Page], path: Path) -> list[Path]:
        files = []
        with ExitStack() as unfinished:
            for number, page in enumerate(pages, 1):
                files.append(page_file(path, number))
                named_by_user = number == 1
                partial = unfinished.enter_context(atomic_file(files[-1], None if named_by_user else _role(number)))
                save(page, partial)
                if named_by_user:
                    seal(partial, _role(number))
        _delete_pages_after(len(files), path)
        return files

    return save_all


def _delete_pages_after(last: int, path: Path) -> None:
    """Deletes what is left of an earlier, longer text."""
    with naming_os_errors(path, "write"):
        for file in list(path.parent.iterdir()):
            digits = file.stem.removeprefix(f"{path.stem}-")
            number = int(digits) if digits.isdecimal() else 0
            if number > last and file == page_file(path, number) and is_spare(file, _role(number)):
                file.unlink()


def _save_png(page: Page, path: Path) -> None:
    page.image().save(path, "PNG", dpi=(page.setup.dpi, page.setup.dpi), compress_level=_COMPRESSION)


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def _save_svg(page: Page, path: Path) -> None:
    setup = page.setup
    width, height = setup.millimetres
    boxes = [(PAPER, (0.0, 0.0, width, height)), *setup.rules]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}">',
        *(
            f'<path fill="{_hex(colour)}" d="M{left:g} {top:g}H{right:g}V{bottom:g}H{left:g}Z"/>'
            for colour, (left, top, right, bottom) in boxes
        ),
        f'<path fill="{_hex(setup.colour)}" transform="scale({1 / setup.pixels_per_mm:.6f})" '
        f'd="{_svg_outlines(page.ink)}"/>',
        f'<g fill-opacity="0" font-family="sans-serif" font-size="{setup.line_height * _TEXT_SIZE:g}" '
        'xml:space="preserve">',
        *(f"<text>{''.join(map(_svg_run, line))}</text>" for line in page.lines if line),
        "</g></svg>\n",
    ]
    path.write_bytes("\n".join(parts).encode())


def _svg_outlines(ink: np.ndarray) -> str:
    """Curves that cross are not mended, as they are in a font: SVG fills them just the same."""
    from fontgan_tf.ink.contours import trace_polygons
    from fontgan_tf.ink.splines import fit_splines

    polygons = trace_polygons(ink)
    groups = (polygons[start : start + _FITTED_AT_ONCE] for start in range(0, len(polygons), _FITTED_AT_ONCE))
    with ThreadPoolExecutor(2) as pool:
        return "".join(pool.map(lambda group: fit_splines(group, _TRACE_TOLERANCE).svg_path(1), groups))


def _svg_run(run: TextRun) -> str:
    place = f'x="{run.left:.1f}" y="{run.baseline:.1f}" textLength="{run.right - run.left:.1f}"'
    return f'<tspan {place} lengthAdjust="spacingAndGlyphs">{escape(run.text)}</tspan>'


def _save_pdf(pages: Iterable[Page], path: Path) -> list[Path]:
    from reportlab import rl_config
    from reportlab.lib.units import mm
    from reportlab.pdfgen.canvas import Canvas

    rl_config.useA85 = False  # Its text encoding of images is slow and a quarter larger.
    with atomic_file(path) as partial:
        pdf = Canvas(str(partial), invariant=True)
        pdf.setTitle("".join(filter(str.isprintable, path.stem)))
        pdf.setCreator("fontgan-tf")
        pdf.setAuthor("")
        pdf.setSubject("")
        for page in pages:
            width, height = page.setup.millimetres
            pdf.setPageSize((width * mm, height * mm))
            pdf.scale(mm, mm)
            _add_pdf_image(pdf, page.image(), width, height)
            for run in (run for line in page.lines for run in line):
                _add_pdf_run(pdf, run, height - run.baseline, page.setup.line_height * _TEXT_SIZE)
            pdf.showPage()
        pdf.save()
        seal(partial, "pages")
    return [path]


def _add_pdf_image(pdf: Any, image: Image.Image, width: float, height: float) -> None:
    """Keeps the palette. ReportLab's own `drawImage` would store RGB, which is slower to pack and larger."""
    from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFStream

    palette, name = bytes(image.getpalette() or ()), f"ink{pdf.getPageNumber()}"
    entries = {"Type": "/XObject", "Subtype": "/Image", "Width": image.width, "Height": image.height}
    entries |= {"ColorSpace": f"[/Indexed /DeviceRGB {len(palette) // 3 - 1} <{palette.hex()}>]", "BitsPerComponent": 8}
    entries |= {"Filter": "/FlateDecode"}
    pdf._doc.addForm(name, PDFStream(PDFDictionary(entries), zlib.compress(image.tobytes(), _COMPRESSION)))
    pdf.saveState()
    pdf.scale(width, height)
    pdf.doForm(name)
    pdf.restoreState()


def _add_pdf_run(pdf: Any, run: TextRun, y: float, size: float) -> None:
    shown = run.text.encode(_PDF_ENCODING, "replace").decode(_PDF_ENCODING)
    text = pdf.beginText(run.left, y)
    text.setFont(_PDF_FONT, size)
    text.setTextRenderMode(_INVISIBLE)
    text.setHorizScale(100 * (run.right - run.left) / pdf.stringWidth(shown, _PDF_FONT, size))
    text.textOut(shown)
    # The standard fonts are Western European. For other characters, a span tells readers what the text really is.
    spanned = shown != run.text
    if spanned:
        pdf.addLiteral(f"/Span <</ActualText <FEFF{run.text.encode('utf-16-be').hex()}>>> BDC")
    pdf.drawText(text)
    if spanned:
        pdf.addLiteral("EMC")

"""Reading the paragraphs of a .docx file."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from fontgan_tf.errors import FontganError
from fontgan_tf.files import MAX_TEXT_BYTES, PathLike, naming_os_errors
from fontgan_tf.pages.text.formatting import ALIGNMENTS, Block, Formatted, Mark, TextBuilder

MAX_UNPACKED_BYTES = 200_000_000
MAX_PARAGRAPHS = 100_000

_ALIGNMENTS = {"center": ALIGNMENTS["center"], "right": ALIGNMENTS["right"], "end": ALIGNMENTS["right"]}
_HEADINGS = {"Title": 1} | {f"Heading {level}": level for level in range(1, 10)}
# Word stores a text box twice, inside the paragraph that it floats over.
_IN_THE_FLOW = "[not(ancestor::w:txbxContent or ancestor::w:moveFrom)]"
_RUN_CONTENT = "w:t | w:tab | w:ptab | w:br | w:cr | w:noBreakHyphen"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, AttributeError, RuntimeError)


def read_docx(path: PathLike) -> Formatted:
    """Its paragraphs, those in tables too, with their headings, alignment, list marks, underlines and strike-outs."""
    text = TextBuilder()
    try:
        with naming_os_errors(path, "read"), zipfile.ZipFile(path) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            markup = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
            if markup > MAX_TEXT_BYTES or sum(sizes.values()) > MAX_UNPACKED_BYTES:
                raise FontganError(
                    "{path}: unpacks to more than the limit of {text} MB of text or {whole} MB in all",
                    path=path,
                    text=MAX_TEXT_BYTES // 10**6,
                    whole=MAX_UNPACKED_BYTES // 10**6,
                )
            file = docx.Document(str(path))
            if file.element.body.xpath("count(.//w:p)") > MAX_PARAGRAPHS:
                raise FontganError(
                    "{path}: has more than {limit:,} paragraphs; divide it", path=path, limit=MAX_PARAGRAPHS
                )
            for piece in _pieces(file):
                text.add(*piece)
    except _DAMAGE as error:
        raise FontganError("{path}: damaged, locked with a password, or not a .docx file", path=path) from error
    return text.finish()


def _pieces(file: Any) -> Iterator[tuple[str, Mark, Block]]:
    counts: Counter[tuple[int, int]] = Counter()
    styles: dict[str | None, Any] = {}  # Looking one up goes through them all.
    for element in file.element.body.xpath(f".//w:p{_IN_THE_FLOW}"):
        paragraph = Paragraph(element, file)
        if element.style not in styles:
            styles[element.style] = paragraph.style
        style = styles[element.style]
        sources = [element, style.element]
        label = _list_label(file, sources, counts)
        # python-docx refuses the alignments "start" and "end", which LibreOffice writes.
        alignment = _setting(sources, "w:jc")
        block = Block(_HEADINGS.get(style.name, 0), _ALIGNMENTS.get(alignment), flush=bool(label))
        if paragraph.paragraph_format.page_break_before:
            yield "\f", Mark.NONE, block
        yield label, Mark.NONE, block
        end = "\n"
        for run in (Run(each, paragraph) for each in element.xpath(f".//w:r{_IN_THE_FLOW}")):
            struck = run.font.strike or run.font.double_strike
            if not run.font.hidden and (text := "".join(map(_text_of, run.element.xpath(_RUN_CONTENT)))):
                yield text, Mark(Mark.UNDERLINE * bool(run.underline) + Mark.STRIKE * bool(struck)), block
                end = "" if text.endswith("\f") else "\n"
        yield end, Mark.NONE, block


def _text_of(content: Any) -> str:
    return "\f" if content.get(qn("w:type")) == "page" else str(content)


def _setting(elements: list[Any], path: str) -> str:
    """A paragraph property's value in the first of the elements that has it, or ""."""
    return next((value for element in elements for value in element.xpath(f"w:pPr/{path}/@w:val")), "")


def _list_label(file: Any, elements: list[Any], counts: Counter[tuple[int, int]]) -> str:
    """The bullet or number that Word would put before a paragraph, by its own properties or its style's."""
    number, level = (int(_setting(elements, f"w:numPr/w:{name}") or 0) for name in ("numId", "ilvl"))
    if not number:
        return ""
    counts[number, level] += 1
    counts[number, level + 1] = 0
    scheme = f"w:abstractNum[@w:abstractNumId=../w:num[@w:numId={number}]/w:abstractNumId/@w:val]"
    formats = file.part.numbering_part.element.xpath(f"{scheme}/w:lvl[@w:ilvl={level}]/w:numFmt/@w:val")
    return "• " if formats == ["bullet"] else f"{counts[number, level]}. "

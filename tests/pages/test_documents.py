"""Plain text, Markdown and Word files."""

import zipfile

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_BREAK
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from fontgan_tf import Document, FontganError
from fontgan_tf.pages.text.formatting import Block, Mark


def marked(document, mark):
    return "".join(character for character, own in zip(document.text, document.marks, strict=False) if own & mark)


def blocks(document):
    return {paragraph.text: paragraph.block for paragraph in document.paragraphs()}


def test_only_a_markdown_file_is_markdown(tmp_path):
    for name in ("a.txt", "a.MD"):
        (tmp_path / name).write_text("# One ~~two~~", "utf-8")
    assert [Document.read(tmp_path / name).text for name in ("a.txt", "a.MD")] == ["# One ~~two~~", "One two"]


def test_markdown_marks_what_a_pen_can():
    document = Document.from_markdown(
        "## Plan\n\n<center>A **bold** [link](x.html)</center>\n\nso <u>very</u>\n~~old~~ `a*b`<br>List<String>\n\n"
        "3. three\n4. four\n   - inner\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n<!-- note -->"
    )
    paragraphs = [
        "Plan",
        "A bold link",
        "so very old a*b\nList<String>",
        "3. three\n4. four\n    • inner",
        "a  b\n1  2",
    ]
    assert document.text == "\n\n".join(paragraphs)
    assert (marked(document, Mark.UNDERLINE), marked(document, Mark.STRIKE)) == ("boldvery", "old")
    assert blocks(document)["Plan"].heading == 2 and blocks(document)["A bold link"].align == 0.5
    assert blocks(document)["so very old a*b"] == Block()


def test_chinese_markdown_needs_no_spaces():
    document = Document.from_markdown("他~~错了。~~说**“好”**的\n时候\n\n第二段", reflow=True)
    assert document.text == "他错了。说“好”的时候\n第二段"
    assert (marked(document, Mark.STRIKE), marked(document, Mark.UNDERLINE)) == ("错了。", "“好”")


@pytest.mark.parametrize(
    ("source", "text", "underlined"),
    [
        ("床前明月光，\n疑是地上霜。\n李白", "床前明月光，\n疑是地上霜。\n李白", ""),
        ("2*3*4 and (a+b)*c*d, *so*", "2*3*4 and (a+b)*c*d, so", "so"),
        ("a<b>c\n\nnext", "a<b>c\n\nnext", ""),
        ("---\ntitle: Notes\ntags: [a]\n---\nBody", "Body", ""),
        ("---\nKept\n\n---\nBody", "Kept\n\nBody", ""),
    ],
)
def test_markdown_as_people_type_it(source, text, underlined):
    document = Document.from_markdown(source)
    assert (document.text, marked(document, Mark.UNDERLINE)) == (text, underlined)


def test_reflow_joins_only_the_lines_of_a_paragraph():
    assert Document("one \ntwo\n\nthree\n  four\n").reflowed().text == "one two\n\nthree\n  four\n"
    assert Document("春眠\n不觉晓，\n处处").reflowed().text == "春眠不觉晓，处处"


def test_a_word_file_gives_its_paragraphs(tmp_path):
    file = docx.Document()
    file.add_heading("题目", 1)
    paragraph = file.add_paragraph("正文")
    paragraph.add_run("重点").underline = True
    paragraph.add_run("错字").font.strike = True
    paragraph.add_run("隐藏").font.hidden = True
    for style in ("List Number", "List Number", "List Bullet"):
        file.add_paragraph("项", style)
    file.add_table(1, 1).cell(0, 0).text = "表格"
    file.add_page_break()
    file.add_paragraph("小明").alignment = WD_ALIGN_PARAGRAPH.RIGHT
    file.save(tmp_path / "a.docx")

    document = Document.read(tmp_path / "a.docx")
    assert document.text == "题目\n正文重点错字\n1. 项\n2. 项\n• 项\n表格\n\f小明"
    assert (marked(document, Mark.UNDERLINE), marked(document, Mark.STRIKE)) == ("重点", "错字")
    assert (blocks(document)["题目"].heading, blocks(document)["小明"].align) == (1, 1)


def test_libreoffices_alignments_and_page_breaks_anywhere(tmp_path):
    file = docx.Document()
    for side in ("start", "end"):
        paragraph = file.add_paragraph(side)
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        paragraph._p.pPr.jc.set(qn("w:val"), side)
    run = file.add_paragraph().add_run()
    run.add_break(WD_BREAK.PAGE)
    run.add_text("two")
    file.add_paragraph("three").paragraph_format.page_break_before = True
    file.save(tmp_path / "a.docx")

    document = Document.read(tmp_path / "a.docx")
    assert document.text == "start\nend\n\ftwo\n\fthree"
    assert (blocks(document)["start"].align, blocks(document)["end"].align) == (None, 1)


def test_a_word_file_of_too_many_paragraphs_is_refused_before_they_are_read(tmp_path):
    file = docx.Document()
    file.element.body.insert(0, parse_xml(f"<w:sdt {nsdecls('w')}>{'<w:p/>' * 100_001}</w:sdt>"))
    file.save(tmp_path / "a.docx")
    with pytest.raises(FontganError, match=r"a\.docx: has more than 100,000 paragraphs"):
        Document.read(tmp_path / "a.docx")


def test_a_bad_word_file_is_named(tmp_path):
    (tmp_path / "text.docx").write_text("plain")
    for name, content in ("other", ""), ("large", " " * 21_000_000):
        with zipfile.ZipFile(tmp_path / f"{name}.docx", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", content)
    for name, cause in {"text": "damaged", "other": "damaged", "large": "unpacks", "missing": "cannot read"}.items():
        with pytest.raises(FontganError, match=rf"{name}\.docx: {cause}"):
            Document.read(tmp_path / f"{name}.docx")

"""A text to write, from a string or a file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fontgan_tf.errors import Message
from fontgan_tf.files import PathLike, read_text
from fontgan_tf.pages.latin.spelling import clean
from fontgan_tf.pages.text.formatting import Block, joint

_UNNAMED = Message("the text")
_LINE = re.compile(r"([^\n\f]*)([\n\f]|\Z)")
_WRAP = re.compile(r"(?<=\S)[ \t]*+\n(?=\S)")


class Paragraph(NamedTuple):
    """A line of the text, the offset at which it starts, and whether a form feed or the text's end follows it."""

    text: str
    start: int
    block: Block
    ends_page: bool


@dataclass(frozen=True)
class Document:
    """A text with its formatting. `Document(text)` is plain: every character stands for itself.

    Attributes:
        text: A newline ends a paragraph, and a form feed a page.
        marks: A `formatting.Mark` for each character, or nothing.
        blocks: How the paragraphs that start at these offsets are set.
        name: What messages call it.

    >>> Document.from_markdown("# 春\\n\\n~~冬天~~春天来了。").text
    '春\\n冬天春天来了。'
    """

    text: str
    marks: bytes = b""
    blocks: Mapping[int, Block] = field(default_factory=dict)
    name: str = _UNNAMED

    @classmethod
    def read(cls, path: PathLike, encoding: str | None = None, reflow: bool = False) -> "Document":
        """The file at `path`: Markdown if its name ends in .md, Word's if in .docx, and plain text otherwise.

        Args:
            encoding: That of a text file. By default it is detected.
            reflow: Whether to join the lines of each paragraph of a hard-wrapped text.
        """
        suffix = Path(path).suffix.lower()
        if suffix == ".docx":
            from fontgan_tf.pages.text.word_files import read_docx

            return cls(*read_docx(path), str(path))
        text = read_text(path, encoding)
        if suffix == ".md":
            return cls.from_markdown(text, str(path), reflow)
        document = cls(text, name=str(path))
        return document.reflowed() if reflow else document

    @classmethod
    def from_markdown(cls, source: str, name: str = _UNNAMED, reflow: bool = False) -> "Document":
        """The text of the Markdown `source`, which messages call `name`. `reflow` joins Chinese lines too."""
        from fontgan_tf.pages.text.markdown import read_markdown

        return cls(*read_markdown(source, name, reflow), name)

    def reflowed(self) -> "Document":
        """A hard-wrapped plain text with each paragraph on one line. Blank and indented lines still start a new one."""
        if self.marks:
            return self
        joined = _WRAP.sub(lambda wrap: joint(wrap.string[wrap.start() - 1], wrap.string[wrap.end()]), self.text)
        return Document(joined, name=self.name)

    def cleaned(self) -> "Document":
        """Without trailing space and the characters that never show. A formatted text is clean already."""
        return self if self.marks else Document(clean(self.text).rstrip(), name=self.name)

    def paragraphs(self) -> Iterator[Paragraph]:
        """Each line of the text, blank ones too."""
        for line in _LINE.finditer(self.text):
            yield Paragraph(line[1], line.start(), self.blocks.get(line.start(), Block()), line[2] != "\n")
            if not line[2]:
                return

"""Reading Markdown: CommonMark with strike-outs and tables, and the few HTML tags that underline and align."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.token import Token

from fontgan_tf.errors import FontganError
from fontgan_tf.pages.text.breaking import is_chinese
from fontgan_tf.pages.text.formatting import ALIGNMENTS, Block, Formatted, Mark, TextBuilder, joint

MAX_CHARACTERS = 2_000_000

_MARKS = {
    **dict.fromkeys(("u", "ins", "em", "strong", "b", "i"), Mark.UNDERLINE),
    **dict.fromkeys(("s", "del", "strike"), Mark.STRIKE),
}
_BLOCK_TAGS = ("center", "p", "div")
_TAG = re.compile(r"<(?P<closing>/?)(?P<name>\w+)(?:[^>]*?align\W+(?P<align>left|center|right))?", re.IGNORECASE)
# CommonMark wants a space beside "~~错了。~~对" and "说**“好”**", where Chinese has none. An unseen one serves.
_MARK_BESIDE_DELIMITER = re.compile("(?<=[，。、；：！？”’）》」』…—])(?=[*~])|(?<=[*~])(?=[“‘（《「『…—])")
_ZERO_WIDTH_SPACE = "\u200b"
_NESTING, _COLUMN_GAP = "    ", "  "


def read_markdown(source: str, name: str) -> Formatted:
    """The text that `source` shows. What a pen cannot do, such as a link's target, is left out."""
    if len(source) > MAX_CHARACTERS:
        raise FontganError(
            "{name}: Markdown may have at most {limit:,} characters; divide it", name=name, limit=MAX_CHARACTERS
        )
    # Without HTML blocks, what stands between <center> and </center> is still Markdown.
    parser = MarkdownIt("commonmark").enable(["strikethrough", "table"]).disable("html_block")
    reader = _Reader(spaced=not is_chinese(source))
    reader.read(parser.parse(_MARK_BESIDE_DELIMITER.sub(_ZERO_WIDTH_SPACE, source)))
    return reader.text.finish()


class _Reader:
    """Follows the parser's tokens. Paragraphs are `spaced` by a blank line, or else told apart by their indents."""

    def __init__(self, spaced: bool) -> None:
        self.text = TextBuilder()
        self._spaced = spaced
        self._open: list[str] = []
        self._aligns: list[float | None] = []
        self._numbers: list[int | None] = []
        self._pending = ""  # the space or line breaks that go before the next text

    def read(self, tokens: Iterable[Token]) -> None:
        for token in tokens:
            if token.nesting:
                self._nest(token)
            elif token.type in ("inline", "image"):
                self.read(token.children or ())
            elif token.type == "html_inline":
                self._html(token.content)
            elif token.type == "softbreak":
                self._pending = self._pending or " "
            elif token.type == "hardbreak":
                self._break(1)
            elif token.type == "hr":
                self._break(2)
            elif token.block:  # code
                self._write(token.content.rstrip("\n"), flush=True)
                self._break(2)
            else:
                self._write(token.content)

    def _nest(self, token: Token) -> None:
        self._toggle(token.tag, opens=token.nesting > 0)
        if token.tag in ("ul", "ol") and token.nesting > 0:
            self._numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.tag in ("ul", "ol"):
            self._numbers.pop()
        if token.type == "list_item_open":
            self._break(1)
            number = self._numbers[-1]
            self._numbers[-1] = None if number is None else number + 1
            self._write(_NESTING * (len(self._numbers) - 1) + ("• " if number is None else f"{number}. "))
        elif token.type in ("td_close", "th_close"):
            self._pending = self._pending or _COLUMN_GAP
        elif token.block and token.nesting < 0:
            self._break(1 + (self._spaced and not token.level))

    def _html(self, text: str) -> None:
        tag = _TAG.match(text)
        name = tag["name"].lower() if tag else ""
        if tag and name in _MARKS:
            self._toggle(name, opens=not tag["closing"])
        elif tag and name in _BLOCK_TAGS:
            self._break(1)
            if tag["closing"]:
                del self._aligns[-1:]
            else:
                self._aligns.append(ALIGNMENTS.get((tag["align"] or name).lower()))
        elif name == "br":
            self._break(self._pending.count("\n") + 1)
        elif not text.startswith("<!--"):
            self._write(text)

    def _toggle(self, tag: str, opens: bool) -> None:
        if opens:
            self._open.append(tag)
        elif tag in self._open:
            self._open.remove(tag)

    def _break(self, newlines: int) -> None:
        self._pending = "\n" * max(newlines, self._pending.count("\n"))

    def _write(self, text: str, flush: bool = False) -> None:
        if not (text := text.replace(_ZERO_WIDTH_SPACE, "")):
            return
        tags, last = set(self._open), self.text.last
        mark = Mark(sum({_MARKS[tag] for tag in tags & _MARKS.keys()}))
        heading = next((level for level in range(1, 7) if f"h{level}" in tags), 0)
        block = Block(heading, self._aligns[-1] if self._aligns else None, flush or bool(tags & {"li", "table"}))
        if last != "\n":
            self.text.add(joint(last, text[0]) if self._pending == " " else self._pending, Mark.NONE, block)
        self._pending = ""
        self.text.add(text, mark, block)

"""Reading Markdown: CommonMark with strike-outs and tables, and the few HTML tags that underline and align."""

import re
from collections import Counter
from collections.abc import Sequence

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
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*\n(?:.+\n)*?---(?:\n|\Z)")
_CLOSING_TAG = re.compile(r"</(\w+)")
_PRODUCT = re.compile(r"[A-Za-z0-9)]\*[A-Za-z0-9(]")
_ZERO_WIDTH_SPACE = "\u200b"
_NESTING, _COLUMN_GAP = "    ", "  "


def read_markdown(source: str, name: str, reflow: bool) -> Formatted:
    """The text that `source` shows. What a pen cannot do, such as a link's target, is left out.

    Chinese is seldom hard-wrapped, so its single line breaks are kept unless `reflow` is asked for.
    """
    if len(source) > MAX_CHARACTERS:
        raise FontganError(
            "{name}: Markdown may have at most {limit:,} characters; divide it", name=name, limit=MAX_CHARACTERS
        )
    # Without HTML blocks, what stands between <center> and </center> is still Markdown.
    parser = MarkdownIt("commonmark").enable(["strikethrough", "table"]).disable("html_block")
    source, chinese = _FRONT_MATTER.sub("", source), is_chinese(source)
    reader = _Reader(not chinese, reflow or not chinese, set(_CLOSING_TAG.findall(source.lower())))
    reader.read(parser.parse(_MARK_BESIDE_DELIMITER.sub(_ZERO_WIDTH_SPACE, source)))
    return reader.text.finish()


class _Reader:
    """Follows the parser's tokens.

    Args:
        spaced: Whether paragraphs are told apart by a blank line, rather than by their indents.
        joins: Whether the lines of a paragraph are joined.
        closed: The HTML tags that the text closes somewhere. Another marks nothing, and is text, as in "a<b>c".
    """

    def __init__(self, spaced: bool, joins: bool, closed: set[str]) -> None:
        self.text = TextBuilder()
        self._spaced, self._joins, self._closed = spaced, joins, closed
        self._open: Counter[str] = Counter()
        self._aligns: list[float | None] = []
        self._numbers: list[int | None] = []
        self._pending = ""  # the space or line breaks that go before the next text

    def read(self, tokens: Sequence[Token]) -> None:
        signs = _multiplication_signs(tokens)
        for place, token in enumerate(tokens):
            if place in signs:
                self._write(token.markup)
            elif token.nesting:
                self._nest(token)
            elif token.type in ("inline", "image"):
                self.read(token.children or ())
            elif token.type == "html_inline":
                self._html(token.content)
            elif token.type == "softbreak" and self._joins:
                self._pending = self._pending or " "
            elif token.type in ("softbreak", "hardbreak"):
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
        if tag and name in _MARKS.keys() & self._closed:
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
        self._open += Counter({tag: 1 if opens else -1})  # which drops a tag once none is open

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


def _multiplication_signs(tokens: Sequence[Token]) -> set[int]:
    """The places of the stars that CommonMark takes for emphasis in "2*3*4", which would be written as 234."""
    signs, opened = set(), []
    for place, token in enumerate(tokens):
        if token.type == "em_open":
            opened.append(place)
        elif token.type == "em_close":
            start = opened.pop()
            if start and _PRODUCT.match(tokens[start - 1].content[-1:] + token.markup + tokens[start + 1].content[:1]):
                signs |= {start, place}
    return signs

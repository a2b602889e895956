"""Where a line may break, in Latin and as the W3C's Requirements for Chinese Text Layout have it."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

_HANZI = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff"
FULL_WIDTH = re.compile(f"[{_HANZI}①-⓿\u2e80-\u2fdf\u3001-\u33ff\uf900-\ufaff\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uffe6]")
"""The characters that only Chinese text has: hanzi, its punctuation, circled numbers, zhuyin and kana."""

SHARED_MARKS = "“”‘’—…·"
"""Both scripts have these. They take a whole hanzi's room in a Chinese paragraph."""

STOPS = "，。、；：！？．"
OPENING = "“‘（《〈「『【〔〖［｛"
CLOSING = "”’）》〉」』】〕〗］｝"

_NEVER_FIRST = frozenset(STOPS + CLOSING + "·・～／々％‰℃°")
_NEVER_LAST = frozenset(OPENING + "／￥")
# Beside a hanzi, or inside a word that is longer than a line.
_ASCII_NEVER_FIRST, _ASCII_NEVER_LAST = frozenset(",.;:!?)]}%"), frozenset("([{$")
_NO_BREAK = "\u00a0\u2007\u202f"
_LONGEST_WORD = 400
_ONE_HANZI, _LATIN_WORD = re.compile(f"[{_HANZI}]"), re.compile("[A-Za-z]+")
_WIDE_FORMS = str.maketrans(",;:!?.", "，；：！？。")
_ASCII_PAIRS = {re.compile('"[^"]*"'): "“”", re.compile(r"\([^()]*\)"): "（）"}
# A point is a stop only after Chinese, and not in "文件.txt" or "...".
_AFTER_CHINESE = f"(?<=[{_HANZI}{CLOSING}])"
_ASCII_STOPS = re.compile(
    rf"{_AFTER_CHINESE}(?:[,;:!?]+|\.(?![.A-Za-z0-9]))|(?<![,;:!?])[,;:!?]++(?=[{_HANZI}{OPENING}])"
)


class Token(NamedTuple):
    """A Latin word or a `wide` character, its offset in the paragraph, and the spaces before it."""

    text: str
    start: int
    spaces: str
    wide: bool


def has_hanzi(text: str) -> bool:
    """Whether there is any."""
    return bool(_ONE_HANZI.search(text))


def is_chinese(text: str) -> bool:
    """Whether the text has hanzi, and at least as many as Latin words.

    >>> is_chinese("我用 Python 写字"), is_chinese("The word 字 means a character")
    (True, False)
    """
    return has_hanzi(text) and _ONE_HANZI.subn("", text)[1] >= _LATIN_WORD.subn("", text)[1]


def widened(paragraph: str) -> str:
    """A Chinese paragraph with the full-width marks that a hand writes for the ASCII ones typed among its hanzi.

    >>> widened('他说:"比分3:2,见f(x)和图.png(附件)."')
    '他说：“比分3:2，见f(x)和图.png（附件）。”'
    """
    for pair, marks in _ASCII_PAIRS.items():
        paragraph = pair.sub(partial(_enclosed, marks), paragraph)
    return _ASCII_STOPS.sub(lambda stops: stops[0].translate(_WIDE_FORMS), paragraph)


def tokens(paragraph: str, symbols: str | None, chinese: bool) -> Iterator[Token]:
    """The pieces of a paragraph that stay whole. A dash or an ellipsis of two characters is one.

    Args:
        symbols: What is wide besides `FULL_WIDTH`; None if nothing at all is.
        chinese: Whether `SHARED_MARKS` are wide too.
    """
    for found in _pattern(symbols, chinese).finditer(paragraph):
        if text := found["wide"] or found["word"]:
            yield Token(text, found.end() - len(text), found["spaces"], bool(found["wide"]))


def may_break(before: str, after: str, spaced: bool) -> bool:
    """Whether a line may end between two pieces of text, which are `spaced` or touch.

    >>> may_break("好", "。", False), may_break("《", "春", False), may_break("。", "春", False)
    (False, False, True)
    """
    if after[0] in _NEVER_FIRST or before[-1] in _NEVER_LAST:
        return False
    return spaced or not (after[0] in _ASCII_NEVER_FIRST or before[-1] in _ASCII_NEVER_LAST)


def _enclosed(marks: str, pair: re.Match[str]) -> str:
    return marks[0] + pair[0][1:-1] + marks[1] if has_hanzi(pair[0]) else pair[0]


@lru_cache(maxsize=16)
def _pattern(symbols: str | None, chinese: bool) -> re.Pattern[str]:
    wide = "(?!)" if symbols is None else f"{FULL_WIDTH.pattern[:-1]}{re.escape(symbols)}{SHARED_MARKS * chinese}]"
    pairs = "——|……|" * chinese
    # An apostrophe stays in its word. A word ends after a dash, and in good time if it never would.
    letter = f"(?:(?!{wide})[\\S{_NO_BREAK}](?<!—)|(?<=[A-Za-z])’(?=[A-Za-z]))"
    word = f"{letter}{{1,{_LONGEST_WORD}}}{'—?' * (not chinese)}|—"
    return re.compile(f"(?P<spaces>[^\\S{_NO_BREAK}]*+)(?:(?P<wide>{pairs}{wide})|(?P<word>{word}))?")

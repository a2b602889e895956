"""Which hand writes which characters of a text, and refusing a text that they cannot write."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from fontgan_tf.errors import FontganError
from fontgan_tf.pages.chinese.built_in import built_in_hand
from fontgan_tf.pages.hand import Hand
from fontgan_tf.pages.latin import spelling
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.pages.sheet import PITCH, Sheet
from fontgan_tf.pages.text.breaking import FULL_WIDTH, SHARED_MARKS, has_hanzi, is_chinese
from fontgan_tf.pages.text.document import Document

if TYPE_CHECKING:
    from fontgan_tf.pages.chinese.hand import ChineseHand

MAX_PAGES = 1000
_LETTER_ADVANCE, _HANZI_ADVANCE = 17, 0.66 * PITCH  # typical ones, in units
_ESTIMATED_FROM = 10_000  # characters
_LETTER = re.compile("[A-Za-z0-9]")


@dataclass(frozen=True)
class Cast:
    """The hands that a text needs.

    Attributes:
        latin: For its Latin words, unless `chinese` writes those too or there are none.
        chinese: For its hanzi and their punctuation, if it has any.
        symbols: What else `chinese` writes because `latin` cannot.
        unwritable: What neither can write, in the text's order.
    """

    latin: LatinHand | None
    chinese: "ChineseHand | None"
    symbols: str
    unwritable: list[str]


def checked(document: Document, sheet: Sheet) -> Document:
    """The document cleaned, or a FontganError if it is too long or empty."""
    text = document.text
    advance = _HANZI_ADVANCE if is_chinese(text[:_ESTIMATED_FROM]) else _LETTER_ADVANCE
    lines = text.count("\n") + len(text) * advance * sheet.unit / sheet.length
    if (pages := lines / len(sheet.baselines) + text.count("\f")) > MAX_PAGES:
        raise FontganError(
            "{name} would fill about {pages:,.0f} pages, and the limit is {limit:,}; divide it",
            name=document.name,
            pages=pages,
            limit=MAX_PAGES,
        )
    document = document.cleaned()
    if not document.text:
        raise FontganError("{name} is empty", name=document.name)
    return document


def cast(document: Document, hand: Hand) -> Cast:
    """Shares a clean text out between the parts of `hand`, and built-in hands where it has none."""
    text, counts = document.text, Counter(document.text)
    visible = [character for character in counts if not character.isspace()]
    chinese = (hand.chinese or built_in_hand()) if has_hanzi(text) or (hand.chinese and not hand.latin) else None
    latin = hand.latin or (None if hand.chinese or is_chinese(text) else _default_latin())
    symbols, unwritable = "", []
    if not chinese:
        unwritable = spelling.unwritable(text)
    elif not latin:
        unwritable = chinese.unwritable(visible)
    else:
        beyond = spelling.unwritable(FULL_WIDTH.sub(" ", text))
        if all(FULL_WIDTH.match(each) or each in SHARED_MARKS or each in beyond for each in visible):
            latin = None
        symbols = "".join(each for each in beyond if len(each) == 1 and not chinese.unwritable(each))
        unknown = chinese.unwritable(filter(FULL_WIDTH.match, visible))
        order = {character: place for place, character in enumerate(counts)}
        unwritable = sorted(
            [*unknown, *(each for each in beyond if each not in symbols)], key=lambda each: order[each[-1]]
        )

    if 2 * sum(counts[each[-1]] for each in unwritable) > sum(counts[each] for each in visible):
        such = spelling.describe(unwritable, 5)
        raise FontganError(
            "most of {name} cannot be written, since the hand cannot write {characters}",
            name=document.name,
            characters=such,
        )
    _check_samples_serve(document, hand, latin, chinese)
    return Cast(latin, chinese, symbols, unwritable)


@cache
def _default_latin() -> LatinHand:
    return LatinHand.built_in()


def _check_samples_serve(
    document: Document, hand: Hand, latin: LatinHand | None, chinese: "ChineseHand | None"
) -> None:
    """Samples of one script say nothing about the other, and a page that used none of them would be nobody's hand."""
    hanzi, letters = has_hanzi(document.text), bool(_LETTER.search(document.text))
    if hand.latin and hand.latin.files and not hand.chinese and hanzi and not letters:
        sample = hand.latin.files[0]
        raise FontganError(
            "{sample}: is Latin writing, but {name} is all Chinese; add a Chinese sample",
            sample=sample,
            name=document.name,
        )
    if chinese and chinese.files and not (latin or chinese.has_letters or hanzi):
        sample = chinese.files[0]
        raise FontganError(
            "{sample}: has only Chinese, and {name} has none; add a Latin sample", sample=sample, name=document.name
        )

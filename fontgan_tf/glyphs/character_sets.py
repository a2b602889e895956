"""Which characters a font is to hold: a named set, a file, or text."""

import os
import re
import unicodedata
from collections.abc import Callable

from fontgan_tf.datasets.characters import common3000, gb2312
from fontgan_tf.errors import FontganError
from fontgan_tf.files import MAX_TEXT_BYTES, PathLike, read_text
from fontgan_tf.files.text import ENCODING_ADVICE
from fontgan_tf.fonts.face import HANZI

_BIG5_HANZI = range(0xA440, 0xC67F), range(0xC940, 0xF9D6)  # the common ones, and the less common


def big5() -> str:
    """The 13,051 different hanzi of Big5, in the standard's order."""
    codes = (code for codes in _BIG5_HANZI for code in codes if 0x40 <= code % 256 < 0x7F or 0xA0 < code % 256 < 0xFF)
    return "".join(filter(HANZI.match, b"".join(code.to_bytes(2) for code in codes).decode("big5")))


NAMED_SETS: dict[str, Callable[[], str]] = {"gb2312": gb2312, "common3000": common3000, "big5": big5}
LATIN = "latin"
"""What `fontgan font --chars` takes for a font of the writer's own letters."""
MAX_CHARACTERS = 60_000
_LONGEST_PATH = 260
_LOOKS_LIKE_A_PATH = re.compile(
    r"""
    \.(?![0-9]+$)[a-z0-9]{2,}$                            # an extension
    | [。．](txt|text|csv|tsv|json|md|docx?|xlsx?|pdf)$   # one typed with a Chinese input method on
    | ^[~.]*[/\\] | ^[a-z]:[/\\]                          # a start at a root or a drive
    | ^[\w .()（）-]+[/\\][\w .()（）/\\-]*$              # names with a separator, and none of a text's punctuation
    """,
    re.VERBOSE | re.IGNORECASE,
)
# 0x6625, U+6625 or JSON's \u6625, and perhaps the end of a range.
_CODE_POINTS = re.compile(r"(?:0x|u\+|\\u)([0-9a-f]{4,5})(?: *(?:-|\.\.) *(?:0x|u\+|\\u)?([0-9a-f]{4,5}))?", re.I)
# Controls, spaces, byte-order marks and variation selectors. Private-use and unassigned codes may be real characters.
_INVISIBLE = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp", "Mn")


class Characters(str):
    """Text that stands for its own characters, even if it looks like the name of a file or of a set.

    >>> names_a_file("字表.txt"), names_a_file(Characters("字表.txt"))
    (True, False)
    """


def names_a_file(source: PathLike) -> bool:
    """Whether `read_characters` takes the source for a file, which need not exist."""
    if not isinstance(source, str):
        return True
    if isinstance(source, Characters) or _named_set(source):
        return False
    return os.path.lexists(source) or (len(source) <= _LONGEST_PATH and bool(_LOOKS_LIKE_A_PATH.search(source)))


def read_characters(source: PathLike, encoding: str | None = None) -> Characters:
    """Each visible character, once and in order, of one of `NAMED_SETS`, a text file, or the text itself.

    A file may give characters by their code points. `encoding` is the file's, where that is not to be detected.
    """
    text, is_file = os.fspath(source), names_a_file(source)
    if not is_file and (named := _named_set(text)):
        return Characters(named())
    if not is_file and text.lower() == LATIN:
        raise FontganError("a Latin font is made from samples of letters, by `font_maker.latin.make_latin_font`")
    characters = visible(_with_code_points(read_text(source, encoding)) if is_file else text)
    name = text if is_file else repr(text[:40])
    if len(characters) > MAX_CHARACTERS:
        raise FontganError(
            "{name}: {count:,} different characters; the limit is {limit:,}",
            name=name,
            count=len(characters),
            limit=MAX_CHARACTERS,
        )
    if characters.isascii():
        raise FontganError(
            "{name}: no Chinese characters; give {choices}, a text file or the characters",
            name=name,
            choices=", ".join(NAMED_SETS),
        )
    if is_file and not encoding and not HANZI.search(characters):
        raise FontganError(
            "{name}: reads as {characters!r}, with no Chinese characters; {advice}",
            name=name,
            characters=characters[:10],
            advice=ENCODING_ADVICE,
        )
    return Characters(characters)


def _named_set(name: str) -> Callable[[], str] | None:
    return NAMED_SETS.get(name.lower().replace("-", ""))


def _with_code_points(text: str) -> str:
    """An ASCII text's code points as characters. A text that has none, or that has characters itself, is unchanged."""
    characters = ""
    for first, last in _CODE_POINTS.findall(text) if text.isascii() else ():
        characters += "".join(map(chr, range(int(first, 16), int(last or first, 16) + 1)))
        if len(characters) > MAX_TEXT_BYTES:
            break  # Far more than a font may hold.
    # JSON spells a rare hanzi as a pair of surrogates.
    return characters.encode("utf-16", "surrogatepass").decode("utf-16", "ignore") or text


def visible(text: str) -> str:
    """Each character of the text that has a shape of its own, once and in order."""
    distinct = dict.fromkeys(unicodedata.normalize("NFC", text))
    return "".join(character for character in distinct if unicodedata.category(character) not in _INVISIBLE)

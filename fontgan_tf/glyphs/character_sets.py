"""Which characters a font is to hold: a named set, a file, or text."""

import os
import re
import unicodedata
from collections.abc import Callable

from fontgan_tf.datasets.characters import common3000, gb2312
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, read_text

NAMED_SETS: dict[str, Callable[[], str]] = {"gb2312": gb2312, "common3000": common3000}
MAX_CHARACTERS = 60_000
_LOOKS_LIKE_A_FILE = re.compile(r"\.[A-Za-z]{2,4}$|^[~.]*/|^[A-Za-z]:\\")
# Controls, spaces, byte-order marks and variation selectors. Private-use and unassigned codes may be real characters.
_INVISIBLE = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp", "Mn")


def read_characters(source: PathLike) -> str:
    """Each visible character, once and in order, of "gb2312", "common3000", a text file, or the text itself."""
    text = os.fspath(source)
    named = NAMED_SETS.get(text.lower().replace("-", ""))
    if named and isinstance(source, str):
        return named()
    is_file = not isinstance(source, str) or os.path.exists(text) or _LOOKS_LIKE_A_FILE.search(text)  # noqa: PTH110 (Path.exists raises on long text)
    characters = visible(read_text(source, "gb18030") if is_file else text)
    name = text if is_file else repr(text[:40])
    if characters.isascii():
        raise FontganError(
            f"{name}: no Chinese characters; give {', '.join(NAMED_SETS)}, a text file or the characters"
        )
    if len(characters) > MAX_CHARACTERS:
        raise FontganError(f"{name}: {len(characters):,} different characters; the limit is {MAX_CHARACTERS:,}")
    return characters


def visible(text: str) -> str:
    """Each character of the text that has a shape of its own, once and in order."""
    distinct = dict.fromkeys(unicodedata.normalize("NFC", text))
    return "".join(character for character in distinct if unicodedata.category(character) not in _INVISIBLE)

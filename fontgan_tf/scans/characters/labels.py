"""The character that a file or a folder is named after."""

import re
import sys
import unicodedata
from pathlib import Path

# A name may be numbered or marked as a copy: 12_永, 永-2, 永 (1). 图1 is "picture 1", and 7.png or a.png a serial.
_NAME = re.compile(
    r"(?:[0-9]+[ ._-]+)?"
    r"(?:(?:uni|u\+?)(?P<code>[0-9a-f]{4,6})|(?P<character>[^\x00-\x7f]))"
    r"(?:[ ._-]+[0-9]+| ?\([0-9]+\))?",
    re.IGNORECASE,
)
_UNPRINTABLE = ("Cc", "Cs", "Cf", "Zs", "Zl", "Zp")


def label_from_name(path: Path) -> str | None:
    """The character that a file is named after, as in 永.png, uni6C38.png or U+6C38.png; or else its folder."""
    return _named(path.stem) or _named(path.absolute().parent.name)


def _named(name: str) -> str | None:
    found = _NAME.fullmatch(unicodedata.normalize("NFC", name).strip())
    if not found or int(found["code"] or "0", 16) > sys.maxunicode:
        return None
    character = found["character"] or chr(int(found["code"], 16))
    return None if unicodedata.category(character) in _UNPRINTABLE else character

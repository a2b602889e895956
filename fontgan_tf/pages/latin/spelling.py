"""From a user's text to the letters that the generator draws and the marks that are drawn onto them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from fontgan_tf.errors import Message
from fontgan_tf.fonts.latin import mark_shapes as shapes
from fontgan_tf.handwriting.alphabet import LOOKALIKES, PRINTABLE_ASCII
from fontgan_tf.pages.latin.marks import DOTLESS
from fontgan_tf.pages.latin.signs import BOX, PEN_LIFT, SAME_SIGNS, SIGNS


class Letter(NamedTuple):
    character: str
    """What the generator is asked for. A space leaves room for marks alone."""
    marks: str = ""
    """Keys of `marks.SHAPES`."""
    stretch: float = 1.0
    """A factor on the width that the hand gives it."""


# The generator drops the accents of capitals and confuses those of small letters, so it is given none but this cedilla.
_DRAWN_WELL = frozenset(PRINTABLE_ASCII + "çß£€°¿¡")
_PLAIN_FORMS = {
    **LOOKALIKES,
    **{"©": "(c)", "®": "(R)", "™": "(TM)", "∕": "/", "∗": "*"},
    **{"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ď": "d'", "ť": "t'", "ľ": "l'", "Ľ": "L'"},
}
_SPECIAL = {
    "–": Letter("-", stretch=1.3),
    **dict.fromkeys("—―", Letter("-", stretch=2.0)),
    **{sign: Letter(" ", sign) for sign in SIGNS},
    **{character: Letter(" ", sign) for character, sign in SAME_SIGNS.items()},
    **dict.fromkeys("ĐÐ", Letter("D", shapes.STEM_BAR)),
    "đ": Letter("d", shapes.ASCENDER_BAR),
    "ħ": Letter("h", shapes.ASCENDER_BAR),
    "¢": Letter("c", shapes.SLASH),
    "ø": Letter("o", shapes.SLASH),
    "Ø": Letter("O", shapes.LONG_SLASH),
    "ł": Letter("l", shapes.SHORT_SLASH),
    "Ł": Letter("L", shapes.SHORT_SLASH),
    "ı": Letter("i", DOTLESS),
}
# Cursive hands would run these into their neighbours, and a reader cannot guess them as a letter of a word is guessed.
_SET_APART = frozenset("0123456789$%&£€")
_PEN_LIFT, _UNKNOWN = (Letter(" ", PEN_LIFT),), (Letter(" ", BOX),)
_ACCENTS = frozenset([*shapes.ABOVE, *shapes.BELOW, shapes.HORN])
_SAME_LETTERS = ("<compat>", "<wide>", "<noBreak>")

_CLUSTER = re.compile(r"\S[\u0300-\u036f]{0,3}|\s")  # a character and the accents that follow it
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # in text saved from a terminal
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_BREAKS = {"\r": "\n", "\v": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n"}


def clean(text: str) -> str:
    """`text` in NFC, with "\\n" line ends, and without the characters that never show, such as soft hyphens."""
    text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n"))
    unseen = {
        character: None
        for character in set(text) - set("\t\n\f")
        if unicodedata.category(character) in ("Cc", "Cf") or ord(character) in _VARIATION_SELECTORS
    }
    unstorable = dict.fromkeys(
        (c for c in set(text) if unicodedata.category(c) == "Cs" or c in "\ufffe\uffff"), "\ufffd"
    )
    return unicodedata.normalize("NFC", text.translate(str.maketrans({**unseen, **unstorable, **_BREAKS})))


def spell(word: str) -> list[tuple[str, tuple[Letter, ...]]]:
    """Each cluster of a word with its letters, which are an empty box if it cannot be written."""
    return [
        (cluster, (_letters(cluster) or _UNKNOWN) + _PEN_LIFT * (cluster in _SET_APART and following in _SET_APART))
        for cluster, following in pairwise([*_CLUSTER.findall(word), ""])
    ]


def unwritable(text: str) -> list[str]:
    """The distinct clusters of a clean text that cannot be written, in their order."""
    distinct = dict.fromkeys(match[0] for match in _CLUSTER.finditer(text))
    return [cluster for cluster in distinct if not cluster.isspace() and _letters(cluster) is None]


def describe(unknown: Iterable[str], limit: int = 20) -> str:
    """Clusters for a message, with their code points, since a terminal may not show them either."""
    names = [f"{cluster} (U+{ord(cluster[-1]):04X})" for cluster in unknown]
    listed = ", ".join(names[:limit])
    return Message("{listed} and {count} more", listed=listed, count=len(names) - limit) if names[limit:] else listed


@lru_cache(maxsize=4096)
def _letters(cluster: str) -> tuple[Letter, ...] | None:
    if cluster in _SPECIAL:
        return (_SPECIAL[cluster],)
    if cluster in _DRAWN_WELL:
        return (Letter(cluster),)
    if cluster.isspace():
        return (Letter(" "),)
    base, *accents = list(unicodedata.normalize("NFD", cluster))
    if cluster not in _PLAIN_FORMS and accents:
        if not (base.isascii() and base.isalpha()) or not set(accents) <= _ACCENTS:
            return None
        replaces_dot = base in "ij" and any(accent in shapes.ABOVE for accent in accents)
        return (Letter(base, DOTLESS * replaces_dot + "".join(accents)),)
    parts = [_letters(part) for part in _CLUSTER.findall(_plain_form(cluster))]
    return tuple(letter for part in parts for letter in part or ()) if parts and all(parts) else None


def _plain_form(cluster: str) -> str:
    if cluster in _PLAIN_FORMS:
        return _PLAIN_FORMS[cluster]
    kind, form = unicodedata.decomposition(cluster[0]), unicodedata.normalize("NFKC", cluster)
    if kind.startswith("<fraction>"):
        return " " + form  # or 1½ would read as eleven halves
    # Not superscripts and the like, whose plain forms mean something else.
    return form if kind.startswith(_SAME_LETTERS) else ""

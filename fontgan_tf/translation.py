"""Messages in the user's language. As with gettext, the English template is the key of its translation."""

import locale
import os
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Literal

from fontgan_tf.errors import Message
from fontgan_tf.files import ASSETS

Language = Literal["en", "zh"]
Catalogue = Mapping[str, str]

_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order


def user_language() -> Language:
    """Chinese if the first of the locale's variables that is set asks for it, or with none set, the system does."""
    asked = next(filter(None, map(os.environ.get, _VARIABLES)), None) or locale.getlocale()[0] or ""
    return "zh" if asked.lower().startswith(("zh", "chinese")) else "en"


@cache
def catalogue(language: Language) -> Catalogue:
    """Each English template's translation."""
    return {} if language == "en" else tomllib.loads((ASSETS / "messages" / f"{language}.toml").read_text("utf-8"))


def translated(text: str, translations: Catalogue | None = None) -> str:
    """A message in the words of a catalogue: by default, that of the user's language. What it lacks stays English.

    >>> translated(Message("{path}: the folder holds no files", path="scans"), catalogue("zh"))
    'scans：文件夹里没有文件'
    """
    message, words = Message(text), catalogue(user_language()) if translations is None else translations
    arguments = {
        name: translated(value, words) if isinstance(value, Message) else value
        for name, value in message.arguments.items()
    }
    return str(Message(words.get(message.template, message.template), **arguments))

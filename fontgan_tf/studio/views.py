"""The page's words in each language, and its own pieces of HTML. Everything put into them is escaped."""

import base64
import io
import tomllib
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.studio.jobs import log_if_unexpected

HERE = Path(__file__).parent
LANGUAGES = ("en", "zh")
WORDS = tomllib.loads((HERE / "words.toml").read_text("utf-8"))


def data_url(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def picture_url(picture: Image.Image | np.ndarray) -> str:
    """A picture, or uint8 ink on paper 0, as an address that needs no file."""
    image = Image.fromarray(255 - picture) if isinstance(picture, np.ndarray) else picture
    image.save(stream := io.BytesIO(), "PNG", compress_level=1)
    return data_url(stream.getvalue(), "image/png")


class Views:
    """The words and HTML of one language."""

    def __init__(self, language: str) -> None:
        self.language = language
        environment = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE), autoescape=True)
        environment.globals |= {"say": self.say, "explain": self.explain, "stage": self.stage, "language": language}
        environment.filters |= {"data_url": data_url, "picture_url": picture_url}
        self._macros = environment.get_template("views.html").module

    def say(self, key: str, **values: object) -> str:
        return WORDS["labels"][key][LANGUAGES.index(self.language)].format(**values)

    def choices(self, *keys: str) -> list[tuple[str, str]]:
        """Each key with its label, or with itself if it has none."""
        return [(self.say(key) if key in WORDS["labels"] else key, key) for key in keys]

    def stage(self, name: str) -> str:
        return WORDS["stages"].get(name, name) if self.language == "zh" else name

    def explain(self, problem: Exception | str) -> str:
        """The API's message. It is in English, and its commonest phrases are translated."""
        if not isinstance(problem, FontganError | str):
            return self.say("unexpected")
        message = str(problem)
        for advice, ours in WORDS["advice"].items():
            message = message.replace(advice, ours[LANGUAGES.index(self.language)])
        for english, chinese in WORDS["phrases"].items() if self.language == "zh" else ():
            message = message.replace(english, chinese)
        return message

    def html(self, macro: str, *arguments: Any) -> str:
        return str(getattr(self._macros, macro)(*arguments))

    def problem(self, error: Exception) -> str:
        log_if_unexpected(error)
        return self.html("problem", error)

"""The specimen: one self-contained page that shows a font and what may be wrong with it."""

import base64
import io
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
import numpy as np
from PIL import Image

from fontgan_tf.files import PathLike, atomic_file
from fontgan_tf.fonts.face import HANZI, commonest_hanzi
from fontgan_tf.fonts.font import DEFAULT_NAME
from fontgan_tf.fonts.symbols import STANDARD_SYMBOLS

if TYPE_CHECKING:
    from fontgan_tf.font_maker.making import MadeFont

# The opening of the Thousand Character Classic, and a sentence with the common marks.
_TEXT = "天地玄黄，宇宙洪荒。日月盈昃，辰宿列张。寒来暑往，秋收冬藏。他问：“你读过《千字文》吗？”我说：“读过，很喜欢！”"
_SAMPLE_LENGTH = 48


def write_specimen(font: "MadeFont", path: PathLike, default_name: str | None = None) -> None:
    has = set(font.glyphs) | (font.base.characters if font.base else set())
    hanzi = [each for each in dict.fromkeys([*commonest_hanzi(), *sorted(has)]) if each in has and HANZI.match(each)]
    sentence = "".join(filter(has.__contains__, _TEXT))
    # A font of a few characters cannot set the sentence, so it shows its commonest instead.
    text = sentence if len(sentence) > 0.9 * len(_TEXT) else "".join(hanzi[:_SAMPLE_LENGTH])
    suspects, content = font.content.render(font.suspects)
    name = default_name or DEFAULT_NAME
    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    page = template.render(
        font=font,
        name=font.name or (font.base.name if font.base else name),
        english_name=font.english_name(name),
        editable=not (font.base and font.base.read_only),
        data=base64.b64encode(font.to_bytes("otf" if font.base else "ttf", name)).decode(),
        text=text,
        hanzi="".join(hanzi),
        symbols="".join(dict.fromkeys(STANDARD_SYMBOLS + "".join(c for c in font.glyphs if not HANZI.match(c)))),
        suspects=zip(suspects, map(_png, content), strict=True),
    )
    with atomic_file(path) as partial:
        partial.write_text(page, "utf-8")


def _png(ink: np.ndarray) -> str:
    Image.fromarray(255 - ink).save(stream := io.BytesIO(), "PNG")
    return base64.b64encode(stream.getvalue()).decode()

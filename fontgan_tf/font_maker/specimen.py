"""The specimen: one self-contained page that shows a font and what may be wrong with it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import jinja2
import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file
from fontgan_tf.fonts.face import HANZI, commonest_hanzi
from fontgan_tf.fonts.font import DEFAULT_NAME, Font
from fontgan_tf.fonts.symbols import STANDARD_SYMBOLS
from fontgan_tf.ink.sheets import data_url, picture_url

# The opening of the Thousand Character Classic, and a sentence with the common marks.
_TEXT = "天地玄黄，宇宙洪荒。日月盈昃，辰宿列张。寒来暑往，秋收冬藏。他问：“你读过《千字文》吗？”我说：“读过，很喜欢！”"
_SAMPLE_LENGTH = 48


def write_specimen(
    font: Font,
    path: PathLike,
    lists: Mapping[str, str],
    models: Mapping[str, np.ndarray],
    default_name: str | None = None,
    language: str = "en",
    saved_as: PathLike | None = None,
) -> None:
    """Writes the page.

    Args:
        lists: characters to show under headings, by the heading's key in specimen.toml.
        models: the content glyph to show beside each of the list "suspects".
        default_name: for a font that has none.
        saved_as: where the font has been saved, if it has, which spares compiling a font file again.
    """
    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    if language not in languages:
        raise FontganError(
            "a specimen's language is one of {choices}; got {language!r}",
            choices=", ".join(languages),
            language=language,
        )
    has = set(font.glyphs) | (font.base.characters if font.base else set())
    hanzi = by_use("".join(filter(HANZI.match, sorted(has))))
    sentence = "".join(filter(has.__contains__, _TEXT))
    name = default_name or DEFAULT_NAME
    if saved_as and Path(saved_as).is_file():
        data = Path(saved_as).read_bytes()
    else:
        data = font.to_bytes("otf" if font.base else "ttf", name)
    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    page = template.render(
        font=font,
        language=language,
        words=languages[language],
        name=font.name or (font.base.name if font.base else name),
        english_name=font.english_name(name),
        editable=not (font.base and font.base.read_only),
        data=data_url(data, "font/sfnt"),
        # A font of a few characters cannot set the sentence, so it shows its commonest instead.
        text=sentence if len(sentence) > 0.9 * len(_TEXT) else hanzi[:_SAMPLE_LENGTH],
        hanzi=hanzi,
        symbols="".join(c for c in dict.fromkeys([*STANDARD_SYMBOLS, *font.glyphs]) if c in has and not HANZI.match(c)),
        lists=lists,
        models={character: picture_url(ink) for character, ink in models.items()},
    )
    with atomic_file(path) as partial:
        partial.write_text(page, "utf-8")


def by_use(hanzi: str) -> str:
    """The characters with the common ones first, commonest first, and then the rest as they were."""
    given = dict.fromkeys(hanzi)
    return "".join(dict.fromkeys([*filter(given.__contains__, commonest_hanzi()), *given]))

"""Handwriting fonts as writers. They supply the digits, symbols and accents that IAM lacks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.datasets.words.word_corpus import Word, WordCorpus
from fontgan_tf.datasets.words.word_invention import WordInventor
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import Face
from fontgan_tf.ink import line_frame
from fontgan_tf.ink.line_frame import PlacedInk
from fontgan_tf.progress import Progress, silent

WORDS_PER_FONT = 400

_SIZE = 96  # about twice the size in the frame
_INVENTED_SHARE = 0.7
_GAPS = (8, 24)
_BASELINE_JITTER = 0.75  # pixels of the frame
_FITTING_WORDS = 40


def write_with_font(path: Path, texts: Sequence[str], prose: Sequence[str], split: str, rng: Random) -> list[Word]:
    """Those of `texts` that the font can draw, framed at the scale and centre that it has when it writes `prose`."""
    drawn = set(Face(path).drawn(sorted(set("".join([*texts, *prose]))))) | {" "}
    font = ImageFont.truetype(path, _SIZE, layout_engine=ImageFont.Layout.BASIC)
    sample = [_render(font, text) for text in prose if drawn.issuperset(text)]
    if not sample:
        raise FontganError(f"{path}: the font has no Latin letters to write with")
    centre = replace(line_frame.fit_centre(sample), slope=0.0)
    scale = line_frame.page_scale([sample], [centre])
    words = []
    for text in filter(drawn.issuperset, texts):
        shifted = replace(centre, y=centre.y + rng.gauss(0, _BASELINE_JITTER) / scale)
        ink = line_frame.trim(line_frame.frame_word(_render(font, text), shifted, scale))
        if ink.size:
            words.append(Word(ink, text, path.stem, path.stem, split, rng.randint(*_GAPS)))
    return words


def font_writers(
    paths: Sequence[Path], prose: Sequence[str], alphabet: str, count: int = WORDS_PER_FONT, progress: Progress = silent
) -> WordCorpus:
    """About `count` words by each font, in the split `font`: some from `prose`, and most made up from `alphabet`."""
    inventor, words = WordInventor(prose, alphabet), []
    for done, path in enumerate(paths, 1):
        rng = Random(path.stem)
        texts = [inventor.invent(rng) if rng.random() < _INVENTED_SHARE else rng.choice(prose) for _ in range(count)]
        words += write_with_font(path, texts, rng.choices(prose, k=_FITTING_WORDS), "font", rng)
        progress("Writing with fonts", done, len(paths))
    return WordCorpus.of(words)


def _render(font: ImageFont.FreeTypeFont, text: str) -> PlacedInk:
    left, top, right, bottom = map(int, font.getbbox(text))
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), text, 255, font)
    return PlacedInk(np.asarray(image), left, top)

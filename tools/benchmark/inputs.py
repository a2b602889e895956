"""Makes the benchmark's inputs in the current folder. They are seeded, and no test or setting was chosen on them.

python -m benchmark.inputs NAME...
"""

import codecs
import contextlib
import io
import math
import re
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scan_scenes as scenes
from PIL import Image

import fontgan_tf
from fontgan_tf.cli import export
from fontgan_tf.fonts.face import HANZI, kai
from fontgan_tf.glyphs.character_sets import read_characters
from fontgan_tf.ink.strokes import thicken

_SEED = 6763
_PHOTO_PIXELS = 12e6


def words(count: int) -> list[str]:
    """English words as often as they come in the Zen of Python, with its punctuation."""
    with contextlib.redirect_stdout(io.StringIO()):
        import this
    return np.random.default_rng(_SEED).choice(codecs.decode(this.s, "rot13").split(), count).tolist()


def hanzi(count: int, seed: int = _SEED) -> str:
    """A random choice from GB2312."""
    every = list(filter(HANZI.match, read_characters("gb2312")))
    return "".join(np.random.default_rng(seed).permutation(every)[:count])


def lines(count: int, length: int) -> list[str]:
    """`count` words, `length` to a line."""
    every = words(count)
    return [" ".join(every[start : start + length]) for start in range(0, count, length)]


def _samples(folder: Path, count: int) -> None:
    """A picture of each character, named after it: Kai, made bolder and slanted."""
    folder.mkdir()
    for character, glyph in zip(*kai().render(hanzi(count, _SEED + 1)), strict=True):
        ink = Image.fromarray(thicken(np.pad(glyph, 16), 1.5))
        slanted = ink.transform(ink.size, Image.Transform.AFFINE, (1, 0.12, -10, 0, 1, 0), Image.Resampling.BICUBIC)
        Image.fromarray(255 - np.asarray(slanted)).save(folder / f"uni{ord(character):04X}.png")


def _photograph(page: np.ndarray, path: Path) -> None:
    photo = scenes.photograph(page, _SEED, quality=90)
    scale = math.sqrt(_PHOTO_PIXELS / photo.width / photo.height)
    photo.resize((round(photo.width * scale), round(photo.height * scale))).save(path, quality=92)


def _filled_template(path: Path) -> None:
    fontgan_tf.write_template("sheet.pdf")
    _photograph(scenes.filled_template("sheet.pdf", 1, per_mm=7, seed=_SEED), path)


_MAKERS: dict[str, Callable[..., object]] = {
    r"words-(\d+)\.txt": lambda path, count: path.write_text(" ".join(words(count))),
    r"list-(\d+)\.txt": lambda path, count: path.write_text("\n".join(words(count))),
    r"hanzi-(\d+)\.txt": lambda path, count: path.write_text(hanzi(count), "utf-8"),
    r"samples-(\d+)": _samples,
    r"template\.jpg": _filled_template,
    r"characters\.jpg": lambda path: _photograph(scenes.character_page(hanzi(88), 8, seed=_SEED)[0], path),
    r"lines\.jpg": lambda path: _photograph(scenes.text_page(lines(22 * 8, 8))[0], path),
    r"cut\.jpg": lambda path: path.write_bytes(made("lines.jpg").read_bytes()[:100_000]),
    r"font-model": export.font,
    r"handwriting-model": export.handwriting,
}


def made(name: str) -> Path:
    """The input of this name, which is made unless it is there. Any other word is ignored."""
    for pattern, make in _MAKERS.items():
        if (match := re.fullmatch(pattern, name)) and not Path(name).exists():
            make(Path(name), *map(int, match.groups()))
    return Path(name)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        made(argument)

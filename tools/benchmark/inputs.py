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

import latin_scenes
import numpy as np
import scan_scenes as scenes
from PIL import Image

import fontgan_tf
from fontgan_tf.cli import export
from fontgan_tf.datasets.characters import common3000
from fontgan_tf.fonts.face import HANZI, kai
from fontgan_tf.glyphs.character_sets import read_characters
from fontgan_tf.ink.strokes import thicken
from fontgan_tf.scans.template.layout import LATIN_PAGES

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


def essay(count: int, seed: int = _SEED) -> str:
    """`count` characters: clauses of ten hanzi, each as likely as Zipf's law makes it, and their punctuation."""
    rng, weights = np.random.default_rng(seed), 1 / (np.arange(len(common3000())) + 10)
    text = rng.choice(list(common3000()), count, p=weights / weights.sum())
    text[10::11] = rng.choice(list("，，。"), len(text[10::11]))
    return "".join(text)


def lines(count: int, length: int) -> list[str]:
    """`count` words, `length` to a line."""
    every = words(count)
    return [" ".join(every[start : start + length]) for start in range(0, count, length)]


def _samples(folder: Path, count: int, name: str = "uni{code:04X}.png") -> None:
    """A picture of each character, by default named after it: Kai, made bolder and slanted."""
    folder.mkdir()
    for character, glyph in zip(*kai().render(hanzi(count, _SEED + 1)), strict=True):
        ink = Image.fromarray(thicken(np.pad(glyph, 16), 1.5))
        slanted = ink.transform(ink.size, Image.Transform.AFFINE, (1, 0.12, -10, 0, 1, 0), Image.Resampling.BICUBIC)
        Image.fromarray(255 - np.asarray(slanted)).save(folder / name.format(code=ord(character)))


def _photograph(page: np.ndarray, path: Path) -> None:
    photo = scenes.photograph(page, _SEED, quality=90)
    scale = math.sqrt(_PHOTO_PIXELS / photo.width / photo.height)
    photo.resize((round(photo.width * scale), round(photo.height * scale))).save(path, quality=92)


def _notes(folder: Path, count: int) -> None:
    """Photos of ruled pages, each with ten lines of other text."""
    folder.mkdir()
    for page in range(count):
        text = re.findall(".{22}", essay(220, _SEED + 1 + page))
        _photograph(scenes.notes_page(text, seed=_SEED + page), folder / f"page-{page}.jpg")


def _filled_latin_template(path: Path) -> None:
    fontgan_tf.write_template("latin.pdf", chars="latin")
    _photograph(latin_scenes.filled_page("latin.pdf", 0, next(iter(LATIN_PAGES.values())), seed=_SEED), path)


def _filled_template(path: Path) -> None:
    fontgan_tf.write_template("sheet.pdf")
    _photograph(scenes.filled_template("sheet.pdf", 1, per_mm=7, seed=_SEED), path)


_MAKERS: dict[str, Callable[..., object]] = {
    r"words-(\d+)\.txt": lambda path, count: path.write_text(" ".join(words(count))),
    r"list-(\d+)\.txt": lambda path, count: path.write_text("\n".join(words(count))),
    r"hanzi-(\d+)\.txt": lambda path, count: path.write_text(hanzi(count), "utf-8"),
    r"essay-(\d+)\.txt": lambda path, count: path.write_text(essay(count), "utf-8"),
    r"samples-(\d+)": _samples,
    r"unlabelled-(\d+)": lambda path, count: _samples(path, count, "scan-{code}.png"),
    r"notes-(\d+)": _notes,
    r"latin\.jpg": _filled_latin_template,
    r"template\.jpg": _filled_template,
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

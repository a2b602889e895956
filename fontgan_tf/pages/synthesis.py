"""Synthetic training data for recognisers: every entry of a word list in each of many styles."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf import __version__
from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike, atomic_folder, protecting
from fontgan_tf.ink.line_frame import CENTRE_ROW, HEIGHT, trim
from fontgan_tf.ink.strokes import thicken
from fontgan_tf.pages.hand import Hand
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.pages.latin.spelling import clean, describe, unwritable
from fontgan_tf.progress import Progress, silent

MAX_IMAGES = 10_000_000
MAX_ENTRIES = 500_000
_UNNAMED = Message("the word list")
MAX_ENTRY_LENGTH = 200
HEIGHTS = (16, 256)
LABELS_FILE, RECORD_FILE = "metadata.csv", "fontgan-synth.json"

# A spreadsheet would run these as formulas. A lone sign and a plain number are safe.
_FORMULA = re.compile(r"[=@].|[+-](?![\d.,]*$)")
_CHUNK = 64  # entries drawn at once
_BORDER = 3
_BORROWED_WORDS = 40
_SHEARS, _STRETCHES, _TALLNESS, _PENS = (-0.3, 0.3), (0.8, 1.2), (0.88, 1.08), (1.9, 4.4)


@dataclass(frozen=True)
class Synthesised:
    """What `synthesise` did."""

    images: int
    skipped: list[str]
    """The entries left out because the model cannot write one of their characters."""


def synthesise(
    entries: Iterable[str],
    folder: PathLike,
    styles: int = 20,
    hands: Sequence[Hand] = (),
    height: int = HEIGHT,
    seed: int = 0,
    weights: PathLike | None = None,
    progress: Progress = silent,
) -> Synthesised:
    """Writes a grey PNG of each entry in each style, and their labels in `metadata.csv`.

    Args:
        entries: Words or short lines. Blank ones are ignored.
        folder: Where they go.
        styles: How many. The first are `hands` themselves, and the rest are invented from those.
        hands: The hands to start from, in place of the built-in ones.
        height: Of the images, in pixels.
        weights: The file of a `fewshot` generator, in place of the shipped one.

    >>> synthesise(["apple", "pear"], "words", styles=2).images
    4
    """
    labels, skipped = usable_entries(entries)
    total = styles * len(labels)
    if not 0 < total <= MAX_IMAGES:
        raise FontganError(
            "{styles} styles of {count} entries must make from 1 to {limit:,} images",
            styles=styles,
            count=len(labels),
            limit=MAX_IMAGES,
        )
    if not HEIGHTS[0] <= height <= HEIGHTS[1]:
        raise FontganError(
            "the height must be from {least} to {most} pixels, not {height}",
            least=HEIGHTS[0],
            most=HEIGHTS[1],
            height=height,
        )
    if seed < 0:
        raise FontganError("the seed must not be negative, but is {seed}", seed=seed)
    if not all(hand.latin for hand in hands):
        raise FontganError("words for a recogniser are written in Latin hands only, and one of these is Chinese")
    latin = [hand.latin for hand in hands if hand.latin] or [
        LatinHand.built_in(name) for name in LatinHand.built_in_names()
    ]

    with (
        protecting([weights, *(file for hand in hands for file in hand.files)]),
        atomic_folder(folder, RECORD_FILE) as partial,
        (partial / LABELS_FILE).open("w", encoding="utf-8", newline="") as file,
    ):
        table = csv.writer(file, lineterminator="\n")
        table.writerow(("file_name", "text", "style"))
        for done, (style, index, ink) in enumerate(_images(labels, latin, styles, height, seed, weights), 1):
            name = Path(f"{style:04d}", f"{index:06d}.png")
            (partial / name.parent).mkdir(exist_ok=True)
            Image.fromarray(255 - ink).save(partial / name, compress_level=3)
            table.writerow((name.as_posix(), _as_cell(labels[index]), style))
            progress(Message("Writing words"), done, total)
        record = {"format": "synth", "version": 1, "fontgan_tf": __version__, "styles": styles, "seed": seed}
        (partial / RECORD_FILE).write_text(json.dumps({**record, "skipped": skipped}, indent=1), "utf-8")
    return Synthesised(total, skipped)


def _as_cell(label: str) -> str:
    """The label, after a space if a spreadsheet would run it. No label begins with one, so `strip` gives it back."""
    return f" {label}" if _FORMULA.match(label) else label


def usable_entries(entries: Iterable[str], source: str = _UNNAMED) -> tuple[list[str], list[str]]:
    """The cleaned entries that can be written in full, and those that cannot. Errors are about `source`."""
    entries = list(islice(entries, MAX_ENTRIES + 1))
    if len(entries) > MAX_ENTRIES:
        raise FontganError("{source}: more than the limit of {limit:,} lines", source=source, limit=MAX_ENTRIES)
    lines = [" ".join(clean(entry).split()) for entry in entries]
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ENTRY_LENGTH:
            raise FontganError(
                "{source}: line {number} is longer than the limit of {limit} characters",
                source=source,
                number=number,
                limit=MAX_ENTRY_LENGTH,
            )
    usable: list[str] = []
    skipped: list[str] = []
    for line in filter(None, lines):
        (skipped if unwritable(line) else usable).append(line)
    if skipped and not usable:
        raise FontganError(
            "{source}: every entry has a character such as {characters}",
            source=source,
            characters=describe(unwritable(skipped[0]), 3),
        )
    if not usable:
        raise FontganError("{source} is empty", source=source)
    return usable, skipped


def invent_hand(hands: Sequence[LatinHand], rng: np.random.Generator) -> LatinHand:
    """A blend of two of `hands`, with a slant, proportions and pen of its own."""
    first, second = (hands[index] for index in rng.integers(len(hands), size=2))
    shear, stretch, tallness, pen = (rng.uniform(*bounds) for bounds in (_SHEARS, _STRETCHES, _TALLNESS, _PENS))
    border = HEIGHT // 4
    # From a pixel of the new word to its source, about the centre line.
    matrix = (
        1 / stretch,
        shear,
        -border / stretch - shear * CENTRE_ROW,
        0,
        1 / tallness,
        CENTRE_ROW * (1 - 1 / tallness),
    )
    words = []
    for takes_first in rng.random(_BORROWED_WORDS) < rng.random():
        parent = first if takes_first else second
        word = Image.fromarray(parent.words[rng.integers(len(parent.words))])
        size = (round(word.width * stretch) + 2 * border, HEIGHT)
        moved = word.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC)
        words.append(thicken(np.asarray(moved), pen - parent.pen))
    return LatinHand(words, first.gaps)


def _images(
    labels: Sequence[str], hands: Sequence[LatinHand], styles: int, height: int, seed: int, weights: PathLike | None
) -> Iterator[tuple[int, int, np.ndarray]]:
    """The style, the label's index and the ink of each image. A style depends on the seed and its own number alone."""
    from fontgan_tf.handwriting.scribe import load_scribe
    from fontgan_tf.pages.latin.inking import LINE_ROWS, Inker
    from fontgan_tf.pages.latin_script import single_line

    scribe = load_scribe(weights)
    for style in range(styles):
        rng = np.random.default_rng([seed, style])
        inker = Inker(scribe, hands[style] if style < len(hands) else invent_hand(hands, rng))
        for start in range(0, len(labels), _CHUNK):
            lines = [single_line(inker, label, 1.0, rng) for label in labels[start : start + _CHUNK]]
            for index, ink in enumerate(inker.ink(lines, height / LINE_ROWS, 1.0, rng), start):
                yield style, index, np.pad(trim(ink), ((0, 0), (_BORDER, _BORDER)))

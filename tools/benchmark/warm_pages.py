"""The warm cases of pages."""

import itertools
from functools import cache, partial
from typing import Any

from benchmark.inputs import essay, made, words
from benchmark.probe import timed
from benchmark.running import Result
from fontgan_tf import Hand, PageSetup, PageWriter
from fontgan_tf.fonts.face import KAI_FILE

_PAGE, _HANZI = 250, 500


@cache
def _writer(hand: str | None = None) -> PageWriter:
    return PageWriter(Hand.built_in(hand))


def _written(count: int, suffix: str, hand: str | None = None) -> Result:
    text = " ".join(words(count))
    return timed(partial(_writer(hand).write, text, f"out.{suffix}"), count) | {"characters": len(text)}


def _length(hand: str) -> float:
    """Of some words in this hand, in millimetres."""
    page = next(_writer(hand).pages(" ".join(words(30))))
    return sum(run.right - run.left for line in page.lines for run in line)


def page_widest() -> Result:
    hand = max(Hand.built_in_names(), key=_length)
    return _written(_PAGE, "pdf", hand) | {"hand": hand}


def _hanzi(sample: str, suffix: str, **setup: Any) -> Result:
    """Each call writes another text, so that it cannot reuse the last one's characters."""
    writer, seeds = PageWriter(Hand.from_samples(made(sample))), itertools.count()
    return timed(lambda: writer.write(essay(_HANZI, next(seeds)), f"out.{suffix}", PageSetup(**setup)), _HANZI)


hanzi_font = partial(_hanzi, str(KAI_FILE), "png")
hanzi_strokes, hanzi_svg = (partial(_hanzi, "notes-1", suffix) for suffix in ("png", "svg"))
hanzi_scanned = partial(_hanzi, "notes-1", "pdf", paper="squared", scanned=True)
line_warm, pages_pdf = partial(_written, 8, "png"), partial(_written, 10 * _PAGE, "pdf")
page_png, page_pdf, page_svg = (partial(_written, _PAGE, suffix) for suffix in ("png", "pdf", "svg"))

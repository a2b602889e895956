"""The warm cases of pages."""

from functools import cache, partial

from benchmark.inputs import words
from benchmark.probe import timed
from benchmark.running import Result
from fontgan_tf import Hand, PageWriter

_PAGE = 250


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


line_warm, pages_pdf = partial(_written, 8, "png"), partial(_written, 10 * _PAGE, "pdf")
page_png, page_pdf, page_svg = (partial(_written, _PAGE, suffix) for suffix in ("png", "pdf", "svg"))

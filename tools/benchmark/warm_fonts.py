"""The warm cases of fonts."""

from functools import cache, partial

import numpy as np

from benchmark.inputs import hanzi, made
from benchmark.probe import timed
from benchmark.running import Result
from fontgan_tf import FontStyle, make_font, read_samples
from fontgan_tf.fonts.font import Font

_MANY = 300
_TOLERANCE, _SPECK = 0.12, 2.0  # the closest fit that `make_font` ever asks for, and so the slowest


@cache
def _style(samples: str = "unlabelled-8") -> FontStyle:
    return FontStyle.from_samples(read_samples(made(samples)))


def preview_1() -> Result:
    return timed(partial(_style("unlabelled-1").draw, hanzi(1)), 1)


def preview_20() -> Result:
    return timed(partial(_style().draw, hanzi(20)), 20)


def _font(samples: str) -> Result:
    characters = hanzi(_MANY)
    return timed(lambda: make_font(_style(samples), characters).save("out.ttf"), _MANY)


@cache
def _drawn() -> tuple[str, np.ndarray]:
    return _style().draw(hanzi(_MANY))


def _tracing(suffix: str) -> Result:
    characters, images = _drawn()

    def trace_and_save() -> None:
        glyphs = _style().em.trace(images, _TOLERANCE, _SPECK)
        Font(dict(zip(characters, glyphs, strict=True))).save(f"out.{suffix}")

    return timed(trace_and_save, len(characters))


tracing_ttf, tracing_otf, tracing_woff2 = (partial(_tracing, suffix) for suffix in ("ttf", "otf", "woff2"))
font_warm, strokes_warm = partial(_font, "unlabelled-8"), partial(_font, "notes-1")

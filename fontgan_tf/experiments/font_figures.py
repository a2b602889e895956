"""The font paper's figures 2 (a), 4 and 5, drawn with any model."""

from typing import TYPE_CHECKING

import numpy as np

from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.experiments.report import Figure
from fontgan_tf.ink.sheets import tile

if TYPE_CHECKING:
    from fontgan_tf.glyphs.generator import GlyphGenerator

_RANDOM_STYLES, _SHOWN_CHARACTERS, _SHOWN_STYLES, _COLUMNS = 8, 10, 12, 3


def paper_figures(generator: "GlyphGenerator", drawn: np.ndarray, test: GlyphTest, seed: int) -> list[Figure]:
    """The three figures of a generator that drew the test as `drawn`. `seed` picks the styles of Figure 2 (a)."""
    from fontgan_tf.glyphs import exact

    content = test.content[-_SHOWN_CHARACTERS:]
    vectors = np.random.default_rng(seed).standard_normal((_RANDOM_STYLES, generator.style_size), np.float32)
    sampled = [content, *(exact.sample(generator, content, vector) for vector in vectors)]
    single = []
    for style, picks in _shown(test):
        references = test.references[style]
        outputs = [exact.transfer(generator, test.content[[pick]], references[[k]])[0] for k, pick in enumerate(picks)]
        single.append([g for triple in zip(test.content[picks], references, outputs, strict=False) for g in triple])
    return [
        Figure("figure-2a", tile(sampled), "Figure 2 (a): Kai in the top row, then styles sampled from N(0, 1)."),
        Figure(
            "figure-4", tile(single), "Figure 4, in threes: Kai, one glyph of a style, and the output from it alone."
        ),
        figure_5(drawn, test),
    ]


def figure_5(drawn: np.ndarray, test: GlyphTest) -> Figure:
    """The one figure that needs only a model's output."""
    rows = []
    for style, picks in _shown(test):
        columns = test.content[picks], test.references[style], drawn[style, picks], test.truth[style, picks]
        rows.append([glyph for four in zip(*columns, strict=False) for glyph in four])
    caption = "Figure 5, in fours: Kai, one of the desired style's eight references, the output, and the true glyph."
    return Figure("figure-5", tile(rows), caption)


def _shown(test: GlyphTest) -> list[tuple[int, np.ndarray]]:
    """Evenly spaced styles, each with other characters. The choice does not depend on how a model did."""
    styles = np.unique(np.linspace(0, len(test.styles) - 1, _SHOWN_STYLES).round().astype(int))
    count = len(test.content)
    return [(style, (row + np.arange(_COLUMNS) * count // _COLUMNS) % count) for row, style in enumerate(styles)]

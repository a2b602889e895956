"""The glyph data that ships in the package, so that scoring and quick training work offline."""

import zipfile
from dataclasses import dataclass

import numpy as np

from fontgan_tf.archive import Format
from fontgan_tf.datasets.glyph_corpus import GlyphCorpus, load_corpus
from fontgan_tf.files import ASSETS

FIFTY_TEST_FORMAT = Format("glyph test", 1, zipfile.ZIP_LZMA)
FIFTY_TEST_FILE = ASSETS / "data" / "fifty-test.glyphs"
QUICK_CORPUS_FILE = ASSETS / "data" / "quick.bundle"


@dataclass(frozen=True, eq=False)
class FiftyTest:
    """The 50-style test: seen styles and unseen characters, as uint8 ink.

    Attributes:
        styles: the 50 faces' names.
        content: (24, 128, 128), Kai's glyphs of `characters.FIFTY_TEST`.
        references: (50, 8, 128, 128), each style's glyphs of `characters.REFERENCES`.
        truth: (50, 24, 128, 128), each style's glyphs of `characters.FIFTY_TEST`.
    """

    styles: tuple[str, ...]
    content: np.ndarray
    references: np.ndarray
    truth: np.ndarray


def fifty_test() -> FiftyTest:
    """The 50-style test, pixel for pixel as the fonts draw it."""
    header, arrays = FIFTY_TEST_FORMAT.read(FIFTY_TEST_FILE)
    return FiftyTest(tuple(header["styles"]), **arrays)


def quick_corpus() -> GlyphCorpus:
    """A small training set: Kai, and each of the 50 styles on its own sample of the commonest characters."""
    return load_corpus(QUICK_CORPUS_FILE)

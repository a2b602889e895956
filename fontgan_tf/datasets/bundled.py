"""The glyph data that ships in the package, so that scoring and quick training work offline."""

import zipfile
from pathlib import Path

from fontgan_tf.datasets.characters import FIFTY_TEST
from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.datasets.glyph_corpus import GlyphCorpus, load_corpus
from fontgan_tf.files import ASSETS
from fontgan_tf.storage.archive import Format

TEST_FORMAT = Format("glyph test", 1, zipfile.ZIP_LZMA)
FIFTY_TEST_FILE = ASSETS / "data" / "fifty-test.glyphs"
UNSEEN_TEST_FILE = ASSETS / "data" / "unseen-test.glyphs"
QUICK_CORPUS_FILE = ASSETS / "data" / "quick.bundle"
FIFTY_NOTICES_FILE = ASSETS / "licenses" / "fifty-styles.txt"
UNSEEN_NOTICES_FILE = ASSETS / "licenses" / "unseen-faces.txt"


def fifty_test() -> GlyphTest:
    """The 50-style test, of seen styles and 24 unseen characters, pixel for pixel as the fonts draw it.

    >>> fifty_test().truth.shape
    (50, 24, 128, 128)
    """
    return _read_test(FIFTY_TEST_FILE)


def unseen_test() -> GlyphTest:
    """The same characters and references in the four faces that are never trained on."""
    return _read_test(UNSEEN_TEST_FILE)


def quick_corpus() -> GlyphCorpus:
    """A small training set: Kai, and each of the 50 styles on its own sample of the commonest characters."""
    return load_corpus(QUICK_CORPUS_FILE)


def _read_test(path: Path) -> GlyphTest:
    header, arrays = TEST_FORMAT.read(path)
    return GlyphTest(tuple(header["styles"]), FIFTY_TEST, **arrays)

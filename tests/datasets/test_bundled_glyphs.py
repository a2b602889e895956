import numpy as np
import pytest

from fontgan_tf.datasets import bundled
from fontgan_tf.datasets.characters import FIFTY_TEST, NEVER_TRAINED, REFERENCES, TEST, common3000, gb2312
from fontgan_tf.datasets.fonts.font_table import sources
from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.face import kai

STYLES = tuple(source.face.name for source in sources("fifty")[1:])


def test_the_character_lists():
    assert [len(set(text)) for text in (gb2312(), common3000(), TEST, FIFTY_TEST, REFERENCES)] == [
        6763,
        3000,
        150,
        24,
        8,
    ]
    assert gb2312().startswith(common3000())
    assert len(gb2312().encode("gb2312")) == 2 * 6763
    assert set(FIFTY_TEST) < set(TEST) < set(NEVER_TRAINED) < set(gb2312()) - set(REFERENCES)


def test_the_fifty_style_test():
    test = bundled.fifty_test()
    assert (test.styles, test.references.shape, test.truth.shape) == (STYLES, (50, 8, 128, 128), (50, 24, 128, 128))
    np.testing.assert_allclose(test.content, kai().render(FIFTY_TEST)[1], atol=8)  # FreeType's versions may differ.
    assert test.truth.any(axis=(2, 3)).all()
    assert np.abs(test.truth.astype(np.int16) - test.content).mean() / 255 == pytest.approx(0.197, abs=0.001)
    assert bundled.FIFTY_TEST_FILE.stat().st_size <= 3.5e6


def test_the_quick_corpus():
    corpus = bundled.quick_corpus()
    assert tuple(face.name for face in corpus.faces) == ("kai", *STYLES)
    assert set(corpus.characters).isdisjoint(NEVER_TRAINED)
    assert (corpus.rows[0] >= 0).all()
    assert (corpus.rows >= 0).sum(axis=1).min() >= 200
    assert corpus.pixels.any(axis=(1, 2)).all()
    assert bundled.QUICK_CORPUS_FILE.stat().st_size <= 2.5e6


def test_every_bundled_style_has_its_notice():
    notices = (ASSETS / "licenses" / "fifty-styles.txt").read_text("utf-8")
    assert all(f"\n{style}: " in notices for style in STYLES)


def test_the_unseen_faces_are_the_held_out_ones_and_have_their_notices():
    test, fifty = bundled.unseen_test(), bundled.fifty_test()
    assert test.styles == tuple(source.face.name for source in sources("corpus") if source.face.role == "test")
    assert set(test.styles).isdisjoint(STYLES) and test.references.shape == (4, 8, 128, 128)
    assert test.present.shape == (4, 24) and test.present.all()
    np.testing.assert_array_equal(test.content, fifty.content)
    assert all(f"\n{style}: " in bundled.UNSEEN_NOTICES_FILE.read_text("utf-8") for style in test.styles)

import numpy as np
import pytest

from fontgan_tf import FontganError
from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.glyphs import FewShotGenerator, GlyphStyle, exact
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.storage.structure import built

TEST = fifty_test()
CONTENT = TEST.content[-2:]


def style_of(name):
    return GlyphStyle.from_references(TEST.references[TEST.styles.index(name)])


def test_a_blend_moves_steadily_from_one_style_to_the_other():
    thin, heavy = style_of("sans100"), style_of("sans900")
    ink = [thin.blend(heavy, share).draw(CONTENT).mean() for share in (0, 0.001, 0.5, 1)]
    assert ink[1] == pytest.approx(ink[0], rel=0.03)
    assert ink[0] * 1.2 < ink[2] < ink[3] / 1.2


@pytest.mark.parametrize("count", [1, 5])
def test_drawing_gives_what_the_plain_network_does(count):
    style, content, references = style_of("mashan"), TEST.content[:count], TEST.references[TEST.styles.index("mashan")]
    plain = style.generator.transfer(*(to_ink(x) for x in (TEST.content[: max(count, 2)], references)))[:count, ..., 0]
    np.testing.assert_allclose(exact.transfer(style.generator, content, references), plain * 255, atol=0.55)
    quick, solid = style.draw(content), np.asarray(plain) > 0.5
    assert ((quick > 127) & solid).sum() > 0.98 * ((quick > 127) | solid).sum()
    assert quick.mean() == pytest.approx(np.mean(plain) * 255, rel=0.005)


def test_a_glyph_is_the_same_whatever_is_drawn_with_it():
    style = style_of("mashan")
    np.testing.assert_array_equal(style.draw(TEST.content[:9])[4], style.draw(TEST.content[4:5])[0])


def test_a_seed_names_a_random_style():
    one, again, other = (GlyphStyle.random(seed).draw(CONTENT) for seed in (1, 1, 2))
    assert (one == again).all() and np.abs(one.astype(int) - other).mean() > 5


def test_a_packed_style_draws_the_same():
    style = style_of("mashan").blend(GlyphStyle.random(0), 0.25)
    np.testing.assert_array_equal(GlyphStyle.unpack(*style.pack(), "style").draw(CONTENT), style.draw(CONTENT))


def test_many_references_cost_no_more_than_eight():
    assert len(GlyphStyle.from_references(TEST.truth[3]).references) == 8


def test_impossible_styles_are_refused():
    with pytest.raises(FontganError, match="at least one reference"):
        GlyphStyle.from_references(CONTENT[:0])
    with pytest.raises(FontganError, match="from 0 to 1"):
        GlyphStyle.random(0).blend(GlyphStyle.random(1), 2)
    with pytest.raises(FontganError, match="different models"):
        GlyphStyle.random(0).blend(GlyphStyle.random(0, built(FewShotGenerator(12, 8, 32, 1))))

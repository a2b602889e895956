import numpy as np
import pytest
from skimage.metrics import structural_similarity

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.glyphs import GlyphStyle
from fontgan_tf.glyphs.tuning import tune
from fontgan_tf.metrics.similarity import l1
from fontgan_tf.ops.flow import optical_flow
from fontgan_tf.ops.losses import dissimilarity

TEST = fifty_test()
INK = TEST.content[10:12, ..., None] / np.float32(255)


def test_flow_finds_a_shift():
    flow = np.asarray(optical_flow(np.roll(INK, (3, -2), (1, 2)), INK))
    np.testing.assert_allclose(np.median(flow[INK[..., 0] > 0.5], 0), (3, -2), atol=0.3)


def test_dissimilarity_against_scikit_image():
    one, other = np.pad(INK, ((0, 0), (24, 24), (24, 24), (0, 0)))
    options = {"gaussian_weights": True, "sigma": 2, "use_sample_covariance": False, "K1": 1e-3**0.5, "full": True}
    expected = 1 - structural_similarity(one[..., 0], other[..., 0], data_range=1, **options)[1].mean()
    assert float(dissimilarity(one[None], other[None])) == pytest.approx(expected, abs=2e-3)


def test_tuning_carries_over_to_other_characters_repeats_exactly_and_leaves_the_shipped_model():
    index = TEST.styles.index("sans400")
    style, targets = GlyphStyle.from_references(TEST.references[index]), np.roll(TEST.truth[index], 3, axis=2)
    before = style.draw(TEST.content[-4:])
    tuned, again = (tune(style, TEST.content[:20], targets[:20], steps=12) for _ in range(2))
    after = tuned.draw(TEST.content[-4:])
    assert l1(after, targets[-4:]).mean() < 0.9 * l1(before, targets[-4:]).mean()
    np.testing.assert_array_equal(style.draw(TEST.content[-4:]), before)

    np.testing.assert_equal(tuned.pack(), again.pack())
    np.testing.assert_array_equal(GlyphStyle.unpack(*tuned.pack(), "tuned").draw(TEST.content[-4:]), after)
    halfway = style.blend(tuned).draw(TEST.content[-4:])
    assert max(l1(halfway, before).mean(), l1(halfway, after).mean()) < l1(before, after).mean()

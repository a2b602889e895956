from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage, special
from skimage.measure import euler_number
from tiny_training import TINY_UNPAIRED, seeded_step, tiny_corpus

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.glyphs.unpaired.batches import SameFaceBatches
from fontgan_tf.glyphs.unpaired.disguise import disguised
from fontgan_tf.glyphs.unpaired.proportions import flows_to_kai
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.ops.pixels import take_ink, warp
from fontgan_tf.ops.thinning import thinned

TEST = fifty_test()


def ink_of(style):
    return TEST.truth[TEST.styles.index(style), ..., None] / np.float32(255)


@pytest.mark.parametrize("style", ["sans100", "sans700", "mashan"])
def test_thinning_leaves_centre_lines_with_the_same_pieces_and_holes(style):
    glyphs = ink_of(style)
    for glyph, lines in zip(glyphs[..., 0] > 0.5, np.asarray(thinned(glyphs, 16))[..., 0] > 0, strict=True):
        assert not (lines & ~glyph).any() and ndimage.binary_erosion(lines, np.ones((3, 3))).sum() == 0
        assert ndimage.label(lines, np.ones((3, 3)))[1] == ndimage.label(glyph, np.ones((3, 3)))[1]
        assert euler_number(lines, 2) == euler_number(glyph, 2)


def test_a_leaning_narrow_face_is_given_the_first_faces_proportions():
    upright = ink_of("sans400")
    y, x = np.indices((128, 128)) - 63.5
    leaning = np.asarray(warp(upright, np.float32(np.stack([0.12 * x, 0.25 * x + 0.1 * y], -1))[None]))
    pixels = to_uint8(np.concatenate([upright, leaning])[..., 0])
    flows = flows_to_kai(pixels, [np.arange(24), np.arange(24, 48)], 128)
    assert np.abs(flows[0]).max() < 0.1
    assert np.abs(warp(leaning, flows[1:]) - upright).mean() < 0.45 * np.abs(leaning - upright).mean()


def test_a_disguise_hides_the_weight():
    config = replace(TINY_UNPAIRED, size=128, batch=24, skeleton=1.0, build=0.0)
    batches = SameFaceBatches(tiny_corpus(), config)
    batch = {**batches.tables, **batches.draw(np.random.default_rng(0))}
    light, heavy = ink_of("sans400"), ink_of("sans900")
    assert heavy.mean() > 1.6 * light.mean()
    assert np.mean(disguised(heavy, heavy, batch)) == pytest.approx(np.mean(disguised(light, light, batch)), rel=0.2)


def test_batches_do_not_depend_on_which_characters_go_together():
    """Moving the gaps in a face's row changes which of its glyphs lie opposite which of Kai's."""
    corpus = tiny_corpus()
    moved = replace(corpus, rows=np.concatenate([corpus.rows[:2], np.roll(corpus.rows[2:], -1)]))
    one, other = (SameFaceBatches(each, TINY_UNPAIRED).draw(np.random.default_rng(0)) for each in (corpus, moved))
    np.testing.assert_equal(one, other)
    assert (one["kai"] < 24).all()
    assert (one["references"] // 24 == one["faces"][:, None]).all() and (one["styled"] // 24 == one["faces"]).all()


def test_the_losses_worked_out_in_numpy():
    step, batches = seeded_step("unpaired")
    model, batch = step.objective, {**batches.tables, **batches.draw(np.random.default_rng(3))}
    batch["cycled"] = np.float32([0, 1]).reshape(2, 1, 1, 1)
    found = {key: float(value) for key, value in model.call(batch, model.schedule(99, 0.5))["generator"].items()}

    def small(rows):
        return np.float32(batch["pixels"][rows].reshape(-1, 32, 4, 32, 4, 1).mean((2, 4)) / 255)

    real, generator = small(batch["styled"]), model.generator
    mean, log_variance = np.mean([generator.style_encoder(small(rows)) for rows in batch["references"].T], 0)
    style = mean + batch["style_noise"] * np.exp(log_variance / 2)
    content = disguised(take_ink(batch["pixels"], batch["styled"]), real, batch)
    in_kai = generator.decoder(generator.content_encoder(content), generator.style_encoder(small(batch["kai"]))[0])
    content = np.stack([np.clip(1.5 * in_kai[0] - 0.25, 0, 1), content[1]])
    rebuilt = np.asarray(generator.decoder(generator.content_encoder(content), style))
    error, scores = rebuilt - real, model.critic(2 * rebuilt, model.embedding(batch["faces"]))
    terms = {
        "reconstruction": 2 * np.abs(error).mean(),
        "layout": 2 * np.abs(ndimage.gaussian_filter(error, (0, 1, 1, 0), mode="constant")).mean(),
        "style_class": -special.log_softmax(model.classifier(style), 1)[range(2), batch["faces"]].mean(),
        "kl": np.sum(mean**2 + np.exp(log_variance) - 1 - log_variance, 1).mean() / 2,
        "adversarial": np.mean([-special.log_expit(score).mean() for score in scores]),
    }
    total = sum(getattr(TINY_UNPAIRED, name) * term for name, term in terms.items())
    assert found == pytest.approx({"loss": total, **terms}, rel=1e-3)

import numpy as np
import pytest
from scipy import ndimage, special, stats

from fontgan_tf.ops import losses, pixels
from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.losses import critic_loss, logistic_loss


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def test_losses_against_scipy():
    logits, ink, labels = normal(4, 5), special.expit(normal(4, 5, seed=1)), np.array([0, 4, 2, 2])
    chance = special.expit(logits)
    expected = -(ink * np.log(chance) + (1 - ink) * np.log(1 - chance)).mean()
    assert float(losses.pixel_cross_entropy(logits, ink)) == pytest.approx(expected, rel=1e-5)
    expected = -special.log_softmax(logits, 1)[range(4), labels].mean()
    assert float(losses.class_cross_entropy(logits, labels)) == pytest.approx(expected, rel=1e-5)
    assert float(losses.l1(np.float32([1, -2]), np.float32([0, 2]))) == 2.5


def test_kl_against_its_integral():
    def integral(mean, variance):
        code = stats.norm(mean, np.sqrt(variance))
        return code.expect(lambda z: code.logpdf(z) - stats.norm.logpdf(z))

    found = losses.kl_to_prior(np.float32([[0.5, -1], [0, 0]]), np.log(np.float32([[2, 0.25], [1, 1]])))
    assert float(found) == pytest.approx((integral(0.5, 2) + integral(-1, 0.25)) / 2, rel=1e-5)


def test_critic_losses_by_hand():
    def logits(*chances):
        return special.logit(np.float32(chances))

    real, fake = [logits(0.8, 0.5), logits(0.9)], [logits(0.25, 0.25), logits(0.5)]
    on_real, on_fake = -(np.log(0.8 * 0.5) / 2 + np.log(0.9)) / 2, -(np.log(0.75) + np.log(0.5)) / 2
    drift = (np.log(4) ** 2 / 2 + np.log(9) ** 2 + np.log(3) ** 2) / 4
    assert float(logistic_loss(real)) == pytest.approx(on_real, rel=1e-5)
    assert float(critic_loss(real, fake, 0.1)) == pytest.approx(on_real + on_fake + 0.1 * drift, rel=1e-5)


def test_space_to_depth_takes_squares_row_by_row_and_is_undone():
    x = np.arange(48, dtype=np.float32).reshape(1, 4, 6, 2)
    folded = pixels.space_to_depth(x)
    np.testing.assert_array_equal(folded[0, 1, 2], x[0, 2:, 4:].ravel())
    np.testing.assert_array_equal(pixels.depth_to_space(folded), x)


def test_blur_and_warp_against_scipy():
    images, flow = normal(2, 12, 20, 1), normal(2, 12, 20, 2, seed=1) * 6
    blurred, warped = pixels.gaussian_blur(images, np.float32([1, 2]), 0.7), pixels.warp(images, flow)
    for index, image in enumerate(images[..., 0]):
        expected = ndimage.gaussian_filter(image, (index + 1, 0.7), mode="constant", truncate=9)
        np.testing.assert_allclose(blurred[index, ..., 0], expected, atol=1e-5)
        places = np.indices(image.shape) + np.moveaxis(flow[index], -1, 0)
        expected = ndimage.map_coordinates(image, places, order=1, mode="grid-constant")
        np.testing.assert_allclose(warped[index, ..., 0], expected, atol=1e-4)


def test_enlarging_keeps_a_ramp_a_ramp():
    ramp = np.broadcast_to(np.arange(8, dtype=np.float32)[:, None], (1, 2, 8, 1))
    np.testing.assert_allclose(pixels.enlarge_smoothly(ramp, 4, 16)[0, 0, 4:12, 0], np.arange(4, 12) / 2 - 0.25, 1e-5)


def test_at_least_two():
    assert np.asarray(at_least_two(np.array([7]))).tolist() == [7, 7]
    assert np.asarray(at_least_two(np.array([7, 8, 9]))).tolist() == [7, 8, 9]

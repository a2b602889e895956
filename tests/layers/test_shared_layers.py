import keras
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layer_checks import assert_saves_and_reloads
from scipy import ndimage, special, stats

from fontgan_tf.layers import AdaIN, InstanceNorm, PatchCritic, SpectralNorm, UnitConv, UnitDense
from fontgan_tf.layers.patch_critic import called_real, critic_loss
from fontgan_tf.ops import losses, pixels
from fontgan_tf.ops.batches import at_least_two, compiled, in_batches
from fontgan_tf.runtime.export import in_graph_batches


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


@pytest.mark.parametrize(
    ("make", "shapes"),
    [
        (lambda: AdaIN(3), [(2, 4, 4, 3), (2, 5)]),
        (lambda: AdaIN(3, normalise=False), [(2, 4, 4, 3), (2, 5)]),
        (lambda: InstanceNorm(0.5), [(2, 4, 4, 3)]),
        (lambda: SpectralNorm(keras.layers.Conv2D(2, 3)), [(2, 4, 4, 3)]),
        (lambda: UnitConv(2, (1, 3), (2, 1)), [(2, 4, 4, 3)]),
        (lambda: UnitDense(2), [(2, 3)]),
        (lambda: PatchCritic(1), [(2, 16, 16, 1), (2, 28)]),
    ],
)
def test_saves_and_reloads(make, shapes, tmp_path):
    assert_saves_and_reloads(make(), [normal(*shape) for shape in shapes], tmp_path)


def test_adain_gives_each_channel_the_styles_mean_and_spread():
    layer, x, style = AdaIN(2, epsilon=0), normal(3, 8, 8, 2) * 5 + 1, normal(3, 4)
    layer(x, style)
    layer.affine.kernel.assign(np.eye(4))
    result = np.asarray(layer(x, style))
    np.testing.assert_allclose(result.mean((1, 2)), style[:, 2:], atol=1e-5)
    np.testing.assert_allclose(result.std((1, 2)), np.abs(1 + style[:, :2]), atol=1e-5)


def test_spectral_norm_divides_by_the_largest_singular_value_and_keeps_the_kernel():
    layer, identity = SpectralNorm(keras.layers.Dense(3, use_bias=False)), np.eye(4, dtype=np.float32)
    layer(identity)
    layer.layer.kernel.assign(kernel := normal(4, 3))
    for _ in range(40):
        result = layer(identity, training=True)
    np.testing.assert_allclose(result, kernel / np.linalg.norm(kernel, 2), atol=1e-4)
    np.testing.assert_array_equal(layer.layer.kernel.numpy(), kernel)


def test_unit_filters_have_unit_length():
    np.testing.assert_allclose(np.linalg.norm(UnitDense(3)(np.eye(7, dtype=np.float32)), axis=0), 1, atol=1e-5)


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
    assert float(called_real(real)) == pytest.approx(on_real, rel=1e-5)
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


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 40), st.integers(3, 9), st.integers(1, 4))
def test_batches_keep_the_order_and_are_never_of_one(count, size, streams):
    def double(batch):
        assert 2 <= len(batch) <= size
        return batch * 2

    np.testing.assert_array_equal(in_batches(double, np.arange(count), size, streams), np.arange(count) * 2)


@pytest.mark.parametrize("count", [1, 2, 4, 5, 13])
def test_batches_in_a_graph_keep_the_order_and_are_never_of_one(count):
    def with_size(batch):
        return batch + keras.ops.cast(keras.ops.shape(batch)[0], "float32") * np.float32([0, 1])

    items = np.float32([[number, 0] for number in range(count)])
    found = compiled(lambda x: in_graph_batches(with_size, x, 4), keras.Layer(), varying=(1,))(items)
    assert found[:, 0].tolist() == list(range(count)) and set(found[:, 1]) <= {2, 3, 4}


def test_at_least_two():
    assert np.asarray(at_least_two(np.array([7]))).tolist() == [7, 7]
    assert np.asarray(at_least_two(np.array([7, 8, 9]))).tolist() == [7, 8, 9]


def test_a_function_is_traced_once_for_all_sizes_of_its_varying_axes():
    shapes = []

    def total(x, gain):
        shapes.append(tuple(x.shape))
        return keras.ops.sum(x, 0) * gain

    function = compiled(total, keras.Layer(), varying=(1, 0))
    for count in 2, 5, 3:
        np.testing.assert_array_equal(function(np.ones((count, 4), np.float32), np.float32(2)), [2 * count] * 4)
    assert shapes == [(None, 4)]

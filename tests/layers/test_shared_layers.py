import keras
import numpy as np
import pytest
from layer_checks import assert_saves_and_reloads

from fontgan_tf.layers import AdaIN, InstanceNorm, PatchCritic, SpectralNorm, UnitConv, UnitDense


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

"""The layers that stand in for tensorflow-addons', against outputs that tools/addons_parity.py recorded from it."""

from pathlib import Path

import keras
import numpy as np
import pytest

from fontgan_tf.layers import InstanceNorm, SpectralNorm


@pytest.fixture(scope="module")
def addons():
    with np.load(Path(__file__).parents[1] / "data" / "addons_parity.npz") as record:
        return dict(record)


def test_instance_norm(addons):
    np.testing.assert_allclose(InstanceNorm()(addons["images"]), addons["instance_plain"], atol=1e-5)


def test_group_norm_with_a_group_for_each_channel(addons):
    layer = keras.layers.GroupNormalization(groups=-1)
    layer.build(addons["images"].shape)
    layer.set_weights([addons["instance_gamma"], addons["instance_beta"]])
    np.testing.assert_allclose(layer(addons["images"]), addons["instance_affine"], atol=1e-5)


@pytest.mark.parametrize("kind", ["dense", "conv"])
def test_spectral_norm_follows_each_power_iteration_and_leaves_the_kernel_alone(addons, kind):
    units = len(addons[f"{kind}_bias"])
    inner = keras.layers.Dense(units) if kind == "dense" else keras.layers.Conv2D(units, 3, padding="same")
    layer = SpectralNorm(inner)
    layer.build(addons["images"].shape)
    for weight, name in ((inner.kernel, "kernel"), (inner.bias, "bias"), (layer.u, "u")):
        weight.assign(addons[f"{kind}_{name}"])
    for output, vector in zip(addons[f"{kind}_outputs"], addons[f"{kind}_vectors"], strict=True):
        np.testing.assert_allclose(layer(addons["images"], training=True), output, atol=1e-5)
        np.testing.assert_allclose(layer.u.numpy(), vector, atol=1e-5)
    np.testing.assert_array_equal(inner.kernel.numpy(), addons[f"{kind}_kernel"])

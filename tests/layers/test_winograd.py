"""Winograd convolutions against direct ones."""

import keras
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf.layers.inference import compiled
from fontgan_tf.layers.winograd import WideConv, Winograd

CHANNELS = 96


def conv(*args, **kwargs):
    layer = WideConv(*args, **kwargs)
    layer.build((None, None, None, CHANNELS))
    return layer


def images(*shape):
    return np.random.default_rng(0).standard_normal((*shape, CHANNELS), np.float32)


LAYER = conv(100, 3, padding="same", activation="relu", bias_initializer="random_normal")
WINOGRAD = Winograd(LAYER)
FAST = compiled(WINOGRAD.applied(LAYER), LAYER, varying=(0, 3))


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(2, 4), st.integers(1, 4), st.integers(1, 6))
def test_any_number_of_tiles_gives_the_direct_result(count, down, across):
    x = images(count, 4 * down, 4 * across)
    np.testing.assert_allclose(FAST(WINOGRAD.kernels(), x), LAYER(x), atol=1e-4)


def test_the_transformed_kernels_are_the_ones_used_and_only_inside():
    x, blank = images(2, 4, 4), [kernel * 0 for kernel in WINOGRAD.kernels()]
    assert np.ptp(WINOGRAD.applied(LAYER)(blank, x), axis=(0, 1, 2)).max() == 0
    assert np.ptp(LAYER(x), axis=(0, 1, 2)).min() > 0


def test_the_kernels_follow_the_weights():
    layer = conv(CHANNELS, 3, padding="same")
    winograd, x = Winograd(layer), images(2, 4, 4)
    assert winograd.kernels() is winograd.kernels()
    layer.kernel.assign(layer.kernel * -2)
    np.testing.assert_allclose(winograd.applied(layer)(winograd.kernels(), x), layer(x), atol=1e-4)


@pytest.mark.parametrize(
    "change",
    [{"filters": 8}, {"kernel_size": 4}, {"strides": 2}, {"padding": "valid"}, {"dilation_rate": 2}],
    ids=str,
)
def test_other_convolutions_are_left_alone(change):
    layer = conv(**{"filters": CHANNELS, "kernel_size": 3, "padding": "same"} | change)
    assert Winograd(keras.Sequential([layer])).kernels() == []

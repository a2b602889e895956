"""The quicker convolutions against direct ones."""

import os
import subprocess
import sys

import keras
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf.layers.replaceable import ReplaceableConv, ReplaceableConvTranspose
from fontgan_tf.runtime import eight_bit
from fontgan_tf.runtime.fast_graph import FastGraph
from fontgan_tf.runtime.inference import compiled_later

CHANNELS = 96
with_vnni = pytest.mark.skipif(not eight_bit.available(), reason="this CPU has no VNNI instructions")
sizes = given(st.integers(2, 4), st.integers(1, 4), st.integers(1, 6))
briefly = settings(derandomize=True, deadline=None, max_examples=8)


def conv(kind=ReplaceableConv, **changes):
    keras.utils.set_random_seed(0)
    layer = kind(**{"filters": 100, "kernel_size": 3, "padding": "same", "bias_initializer": "random_normal"} | changes)
    layer.build((None, None, None, CHANNELS))
    return layer


def fast(layer, exact):
    return FastGraph(layer, layer, (3,), exact)


def images(*shape):
    return np.random.default_rng(0).standard_normal((*shape, CHANNELS), np.float32)


def error(found, wanted):
    """The worst miss, as a share of the result's usual size."""
    assert found.shape == wanted.shape
    return np.abs(found - wanted).max() / np.std(wanted)


RELU = conv(activation="relu")
WINOGRAD = fast(RELU, exact=True)
LAYERS = {
    "plain": RELU,
    "halving": conv(kernel_size=4, strides=2, use_bias=False),
    "even": conv(kernel_size=2),
    "doubling": conv(ReplaceableConvTranspose, kernel_size=4, strides=2),
    "doubling rows": conv(ReplaceableConvTranspose, kernel_size=(4, 3), strides=(2, 1)),
}
ROUNDED = {name: fast(layer, exact=False) for name, layer in LAYERS.items()}


@briefly
@sizes
def test_winograd_gives_the_direct_result_for_any_number_of_tiles(count, down, across):
    x = images(count, 4 * down, 4 * across)
    assert 0 < error(WINOGRAD.current()(x), RELU(x)) < 2e-4


@with_vnni
@pytest.mark.parametrize("name", LAYERS)
@briefly
@sizes
def test_integers_give_the_direct_result_to_their_rounding(name, count, down, across):
    x = images(count, 2 * down, 2 * across)
    for each in x, np.maximum(x, 0), np.maximum(x, x / 5), -np.abs(x), x * 1e6:
        assert 1e-3 < error(ROUNDED[name].current()(each), LAYERS[name](each)) < 0.15


@with_vnni
def test_after_a_relu_an_image_is_rounded_without_regard_to_its_batch():
    x, graph = np.maximum(images(3, 4, 4), 0), ROUNDED["plain"].current()
    blank_and_bright = graph(x * np.float32([1, 0, 1000])[:, None, None, None])
    np.testing.assert_array_equal(blank_and_bright[0], graph(x)[0])
    np.testing.assert_allclose(blank_and_bright[1], RELU(x * 0)[1], atol=1e-6)


@pytest.mark.parametrize("setting", [{"ONEDNN_MAX_CPU_ISA": "AVX2"}, {"TF_ENABLE_ONEDNN_OPTS": "0"}], ids=str)
@with_vnni
def test_integers_are_not_used_where_they_would_overflow_or_fail(setting):
    code = "from fontgan_tf.layers import eight_bit; print(eight_bit.available())"
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ | setting, text=True) == "False\n"


def test_integers_are_not_used_before_avx2(monkeypatch):
    monkeypatch.setattr(np, "show_config", lambda _: {"SIMD Extensions": {"baseline": ["SSE2"], "found": ["AVX"]}})
    assert not eight_bit.available.__wrapped__()


def test_without_integers_winograd_stands_in(monkeypatch):
    monkeypatch.setattr(eight_bit, "available", lambda: False)
    x = images(2, 4, 4)
    np.testing.assert_array_equal(fast(RELU, exact=False).current()(x), WINOGRAD.current()(x))


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("weight", ["kernel", "bias"])
def test_the_graph_follows_the_weights(exact, weight):
    layer, x = conv(), images(2, 4, 4)
    graph = fast(layer, exact)
    assert graph.current() is graph.current()
    graph.current()(x)
    getattr(layer, weight).assign(getattr(layer, weight) * -20)
    assert error(graph.current()(x), layer(x)) < 0.15


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    "change", [{"filters": 8}, {"strides": 2}, {"padding": "valid"}, {"dilation_rate": 2}, {"groups": 2}], ids=str
)
def test_other_convolutions_are_left_alone(change, exact):
    layer, x = conv(**change), images(2, 8, 8)
    assert error(fast(layer, exact).current()(x), layer(x)) < 1e-5


def test_a_function_that_is_compiled_later_is_traced_once_and_gives_the_same():
    calls, x = [], images(2, 4, 4)
    later = compiled_later(lambda x: calls.append(x) or RELU(x), RELU, (1,), after=2)
    results = [later(x) for _ in range(5)]
    assert len(calls) == 3 and all(np.array_equal(result, results[0]) for result in results)

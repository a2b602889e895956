import numpy as np
import pytest
from layer_checks import assert_saves_and_reloads

from fontgan_tf.layers import ECA, CosineAttention, FiLM, TransformerBlock


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


@pytest.mark.parametrize(
    ("make", "shapes"),
    [
        (ECA, [(2, 3, 4, 6)]),
        (lambda: FiLM(6), [(2, 3, 4, 6), (2, 5)]),
        (lambda: CosineAttention(8, 2), [(2, 3, 8), (2, 5, 8)]),
        (lambda: TransformerBlock(8, 2, decoder=True), [(2, 3, 8), (2, 5, 8)]),
    ],
)
def test_saves_and_reloads(make, shapes, tmp_path):
    assert_saves_and_reloads(make(), [normal(*shape) for shape in shapes], tmp_path)


@pytest.mark.parametrize(("channels", "size"), [(127, 3), (128, 5)])
def test_eca_gates_by_neighbouring_means(channels, size):
    x, layer = normal(2, 3, 4, channels), ECA()
    found = layer(x)
    kernel = layer.kernel.numpy().ravel()
    gates = 1 / (1 + np.exp(-np.array([np.correlate(means, kernel, "same") for means in x.mean((1, 2))])))
    assert len(kernel) == size
    np.testing.assert_allclose(found, x * gates[:, None, None], atol=1e-5)


def test_a_bias_hides_memory_from_attention():
    x, memory, layer = normal(2, 3, 8), normal(2, 5, 8), CosineAttention(8, 2)
    hidden = np.float32([0, 0, 0, -1e4, -1e4])
    np.testing.assert_allclose(layer(x, memory, bias=hidden), layer(x, memory[:, :3]), atol=1e-5)

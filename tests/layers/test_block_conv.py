import keras
import numpy as np
import pytest

from fontgan_tf.layers.block_conv import BlockConv


@pytest.mark.parametrize(("size", "channels", "filters"), [(7, 5, 1), (7, 1, 3), (9, 2, 2), (3, 2, 1)])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_it_equals_the_plain_convolution(size, channels, filters, dtype):
    x = np.random.default_rng(0).standard_normal((2, 8, 12, channels)).astype(dtype)
    plain, blocked = (kind(filters, size, padding="same", dtype=dtype) for kind in (keras.layers.Conv2D, BlockConv))
    expected = plain(x)
    blocked.build(x.shape)
    blocked.set_weights(plain.get_weights())
    np.testing.assert_allclose(blocked(x), expected, atol=1e-5)

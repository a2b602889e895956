import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf.runtime.export import in_graph_batches
from fontgan_tf.runtime.inference import in_batches


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 40), st.integers(3, 9))
def test_batches_keep_the_order_and_are_never_of_one(count, size):
    def double(batch):
        assert 2 <= len(batch) <= size
        return batch * 2

    np.testing.assert_array_equal(in_batches(double, np.arange(count), size), np.arange(count) * 2)


@pytest.mark.parametrize("count", [1, 2, 4, 5, 13])
def test_batches_in_a_graph_keep_the_order_and_are_never_of_one(count):
    def with_size(batch):
        return batch + keras.ops.cast(keras.ops.shape(batch)[0], "float32") * np.float32([0, 1])

    items = np.float32([[number, 0] for number in range(count)])
    found = tf.function(lambda x: in_graph_batches(with_size, x, 4), [tf.TensorSpec([None, 2])])(items).numpy()
    assert found[:, 0].tolist() == list(range(count)) and set(found[:, 1]) <= {2, 3, 4}

import numpy as np
import pytest
import tensorflow as tf

from fontgan_tf.ops.gradient_balance import balanced_branches

PULLS = np.random.default_rng(0).normal(size=(3, 2, 4, 5, 1)).astype(np.float32)
PULLS *= np.float32([2, 1e-6, 1e4]).reshape(3, 1, 1, 1, 1)


def gradient(strengths, size, used=3):
    """Of losses that are linear in the image, so that each one's own gradient is its pull."""
    image = tf.ones(PULLS.shape[1:])
    with tf.GradientTape() as tape:
        tape.watch(image)
        copies = balanced_branches(image, strengths, size)
        loss = sum(tf.reduce_sum(copy * pull) for copy, pull in zip(copies, PULLS[:used], strict=False))
    assert all(np.array_equal(copy, image) for copy in copies)
    return tape.gradient(loss, image).numpy()


def test_auxiliary_gradients_take_a_share_of_the_first_ones_deviation():
    first, *others = PULLS
    expected = first + sum(0.7 * first.std() / other.std() * other for other in others)
    np.testing.assert_allclose(gradient([1, 0.7, 0.7], None), expected, atol=1e-5)


def test_all_gradients_can_take_a_given_size():
    expected = sum(3 * weight * pull / pull.std() for weight, pull in zip((1, 0.5, 0), PULLS, strict=True))
    np.testing.assert_allclose(gradient([1, tf.constant(0.5), 0], 3.0), expected, atol=1e-5)


def test_a_copy_without_a_gradient_adds_nothing():
    assert gradient([1, 0.7, 0.7], None, used=1) == pytest.approx(PULLS[0])

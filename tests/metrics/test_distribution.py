from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf.errors import FontganError
from fontgan_tf.metrics.distribution import fid, inception_score, kid


def with_moments(mean, covariance, seed):
    """Rows whose sample mean and covariance are exactly these."""
    rows = np.random.default_rng(seed).normal(size=(40, len(mean)))
    white = np.linalg.qr(rows - rows.mean(axis=0))[0] * np.sqrt(len(rows) - 1)
    return white @ np.linalg.cholesky(covariance).T + mean


def test_fid_of_covariances_that_do_not_commute():
    a, b = np.array([[2, 1], [1, 3.0]]), np.array([[5, -2], [-2, 1.0]])
    root_trace = np.sqrt(np.trace(a @ b) + 2 * np.sqrt(np.linalg.det(a @ b)))  # holds for 2 x 2 matrices
    expected = 3**2 + 4**2 + np.trace(a) + np.trace(b) - 2 * root_trace
    assert fid(with_moments([0, 0], a, 0), with_moments([3, 4], b, 1)) == pytest.approx(expected)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(2, 30), st.integers(1, 30), st.floats(0, 3), st.floats(-2, 2))
def test_fid_of_a_scaled_and_moved_copy_even_with_fewer_images_than_features(count, width, scale, shift):
    x = np.random.default_rng(count).normal(size=(count, width))
    y = (x - x.mean(axis=0)) * scale + x.mean(axis=0) + shift
    expected = width * shift**2 + (1 - scale) ** 2 * x.var(axis=0, ddof=1).sum()
    assert fid(x, y) == pytest.approx(expected, abs=1e-9)


def test_kid_is_the_sum_over_pairs():
    x, y = np.split(np.random.default_rng(0).normal(size=(11, 3)), [5])

    def mean(pairs):
        return np.mean([(a @ b / 3 + 1) ** 3 for a, b in pairs])

    assert kid(x, y) == pytest.approx(mean(permutations(x, 2)) + mean(permutations(y, 2)) - 2 * mean(product(x, y)))


def test_kid_of_two_points_and_of_subsets():
    assert kid(np.ones((30, 4)), np.zeros((20, 4)), size=10) == pytest.approx(2**3 + 1 - 2)
    x, y = np.random.default_rng(0).normal(size=(2, 300, 8))
    assert kid(x + 1, y, size=100) == pytest.approx(kid(x + 1, y), rel=0.05)
    assert abs(kid(x, y)) < 0.05


def test_inception_score_runs_from_one_to_the_number_of_classes():
    assert inception_score(np.tile([3.0, 1, 0], (20, 1))) == pytest.approx(1)
    assert inception_score(np.eye(7) * 2000, splits=1) == pytest.approx(7)
    assert inception_score(np.log([[0.8, 0.2], [0.2, 0.8]])) == pytest.approx(2 * 0.8**0.8 * 0.2**0.2)


def test_inception_score_is_not_lowered_by_sorted_input():
    assert inception_score(np.repeat(np.eye(4) * 50, 500, axis=0)) == pytest.approx(4, rel=0.02)


def test_one_image_is_refused():
    with pytest.raises(FontganError, match="at least 2"):
        fid(np.ones((1, 3)), np.ones((5, 3)))

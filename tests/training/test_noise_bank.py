import numpy as np
import pytest
from keras import ops

from fontgan_tf.training.noise_bank import NoiseBank, noise_offsets, noise_table


def bank(seed):
    return NoiseBank(noise_table() | noise_offsets(np.random.default_rng(seed), 1))


def test_noise_depends_on_the_batch_alone_and_differs_at_each_request():
    noise = bank(0)
    first, second = (np.asarray(noise.normal((300, 200))) for _ in range(2))
    assert np.array_equal(first, bank(0).normal((300, 200)))
    assert (first.mean(), first.std(), (first * second).mean()) == pytest.approx((0, 1, 0), abs=0.02)


def test_dropout_drops_its_share_and_keeps_the_mean():
    kept = np.asarray(bank(1).dropout(ops.ones((300, 200)), 0.1))
    assert ((kept == 0).mean(), kept.mean()) == pytest.approx((0.1, 1), abs=0.005)

import math

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from layer_checks import assert_saves_and_reloads

from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.handwriting.alphabet import Alphabet
from fontgan_tf.handwriting.fewshot.augmentation import restyle
from fontgan_tf.handwriting.fewshot.batches import LineBatches
from fontgan_tf.handwriting.fewshot.critics import StripCritic, StripReader, WriterEmbedder
from fontgan_tf.handwriting.fewshot.objective import LineObjective, fit_widths, matching_loss
from fontgan_tf.handwriting.fewshot.presets import LineConfig
from fontgan_tf.training.noise_bank import NoiseBank, noise_offsets, noise_table

SMALL = {"width": 8, "heads": 2, "depth": 1, "bottlenecks": 4, "channels": (4, 4, 4, 4, 4), "style_width": 4}
TINY = LineConfig(generator=SMALL, critic_width=1, batch=2, references=2)
INK = np.random.default_rng(0).random((2, 64, 32, 1), np.float32)


@pytest.fixture(scope="module")
def batches():
    return LineBatches(WordSource().load("lines")[0], TINY, Alphabet())


@pytest.mark.parametrize(
    ("make", "inputs"),
    [
        (lambda: WriterEmbedder(1), [INK]),
        (lambda: StripReader(5, 1), [INK]),
        (lambda: StripCritic(1), [INK, INK[:, 0, :, 0]]),
    ],
)
def test_critics_save_and_reload(make, inputs, tmp_path):
    assert_saves_and_reloads(make(), inputs, tmp_path)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6))
def test_a_strip_shows_its_text_at_its_widths_in_one_training_hand(batches, seed):
    batch, corpus = batches.draw(np.random.default_rng(seed)), batches.corpus
    assert {str(values.dtype) for values in batch.values()} == {"int32", "float32"}
    for style, stretch in enumerate(batch["stretch"]):
        for strip, (places, ids) in enumerate(zip(batch["places"][style], batch["ids"][style], strict=True)):
            lefts = np.flatnonzero(np.isin(places, corpus.starts))
            words = np.searchsorted(corpus.starts, places[lefts])
            right = lefts[-1] + corpus.widths[words[-1]]
            assert np.array_equal(ids, Alphabet().encode([" ".join(corpus.texts[words])], TINY.longest)[0])
            assert set(corpus.writers[words]) == {np.unique(corpus.writers)[batch["writers"][style]]}
            assert set(corpus.splits[words]) == {"train"} and right * stretch <= 246.01
            if strip == 0:
                firsts = batch["spans"][style] == np.arange(TINY.longest)
                ends = batch["left"][style], batch["left"][style] + batch["span_widths"][style, firsts].sum()
                assert ends == pytest.approx((lefts[0] * stretch, right * stretch))


def test_restyling_moves_ink_as_its_entries_say():
    strips = np.zeros((3, 1, 64, 320, 1), np.float32)
    strips[:, :, 13:54, 99:102] = 1
    changes = {"stretch": [1, 0.8, 1], "slant": [0, 0, 0.25], "squash": [1] * 3, "darkness": [1, 1, 0.5]}
    batch = {name: np.float32(changes.get(name, [0] * 3)) for name in (*changes, "lift", "boldness", "wobble")}
    noise = NoiseBank(noise_table() | noise_offsets(np.random.default_rng(0), 1))
    plain, squeezed, slanted = np.asarray(restyle(tf.constant(strips), batch, noise))[:, 0, :, :, 0]
    np.testing.assert_allclose(plain, strips[0, 0, :, :256, 0], atol=1e-5)
    assert np.average(np.arange(256), weights=squeezed[33]) == pytest.approx(80, abs=0.1)
    assert np.flatnonzero(slanted[13]).tolist() == [104, 105, 106] and slanted.max() == 0.5


def test_characters_share_their_words_true_width():
    widths, error = fit_widths(np.float32([[10, 30, 8, 0]]), np.int32([[0, 0, 2, -1]]), np.float32([[80, 80, 8, 0]]))
    np.testing.assert_allclose(widths, [[20, 60, 8, 0]], atol=0.01)
    assert float(error) == pytest.approx(2 * math.log(2) / 3, abs=1e-3)


def test_styles_by_one_writer_are_not_told_apart():
    vectors = np.float32([[1, 1], [1, 1], [1, -1]]) / 2  # Logits are 3 between the first two, and 0 with the third.
    expected = (2 * math.log(1 + math.exp(-3)) + math.log(1 + 2 * math.exp(-3))) / 3
    assert float(matching_loss(vectors, vectors, np.int32([7, 7, 8]))) == pytest.approx(expected, rel=1e-4)


def test_the_schedule_brings_the_critics_in_and_the_rate_down():
    schedule = LineObjective(TINY, 2).schedule
    assert [schedule(step, 0.02)["critics"] for step in (600, 900, 1200)] == [0, 0.5, 1]
    assert [schedule(9000, done)["rate"] for done in (0.3, 0.6, 0.823, 1)] == pytest.approx([1, 1, 0.5, 0.03])
    assert [schedule(9000, done)["ctc"] for done in (0.4, 0.42)] == [0.5, 0.25]


def test_every_weight_of_every_network_gets_a_finite_gradient(batches):
    objective = LineObjective(TINY, batches.writer_count)
    batch = {
        name: tf.constant(value) for name, value in (batches.tables | batches.draw(np.random.default_rng(0))).items()
    }
    with tf.GradientTape(persistent=True) as tape:
        losses = objective.call(batch, objective.schedule(2000, 0.1))
    count = 0
    for name, network in objective.networks().items():
        gradients = tape.gradient(
            losses[name]["loss"], [w for layer in network.layers for w in layer.trainable_weights]
        )
        assert 0 < float(tf.linalg.global_norm(gradients)) < np.inf and all(g is not None for g in gradients)
        count += len(gradients)
    assert count == len(objective.trainable_weights)

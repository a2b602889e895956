import itertools
import math
from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf
from layer_checks import assert_saves_and_reloads

from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.errors import FontganError
from fontgan_tf.handwriting.ctc import ctc_losses
from fontgan_tf.handwriting.paper.backbones import VGG16, Bneck, MobileNetV3
from fontgan_tf.handwriting.paper.batches import PaperWordBatches
from fontgan_tf.handwriting.paper.critics import WordCritic, WordRecogniser
from fontgan_tf.handwriting.paper.objective import PaperWordObjective, hinge_loss, make_generator, texture_loss
from fontgan_tf.handwriting.paper.presets import PRESETS, preset_with
from fontgan_tf.handwriting.paper.transformer import DotProductAttention
from fontgan_tf.metrics.flops import count_flops
from fontgan_tf.storage.structure import built, named_weights
from fontgan_tf.training.earlier_runs import UNRECORDED

TINY = replace(
    PRESETS["quick"],
    backbone="vgg16",
    backbone_width=0.01,
    width=16,
    longest=4,
    classifier=True,
    critic_width=1,
    recogniser_width=2,
    batch=3,
)
RNG = np.random.default_rng(0)
INK = RNG.random((2, 32, 32, 1), np.float32)
IDS = np.int32([[5, 9], [7, 0]])
REFERENCES = RNG.random((2, 2, 32, 64, 1), np.float32)


@pytest.fixture(scope="module")
def batches():
    return PaperWordBatches(WordSource().load("paper")[0], TINY)


@pytest.mark.parametrize(
    ("make", "inputs"),
    [
        (lambda: make_generator(TINY), [IDS, REFERENCES]),
        (lambda: Bneck(4, 0.1, eca=True), [INK]),
        (lambda: Bneck(3, 0.1, eca=False), [INK]),
        (lambda: WordCritic(3, 1), [INK, IDS > 0]),
        (lambda: WordRecogniser(5, 2), [INK]),
    ],
)
def test_layers_save_and_reload(make, inputs, tmp_path):
    layer = make()
    assert_saves_and_reloads(layer, inputs, tmp_path)
    assert len(named_weights(layer)) == len(layer.weights)


def test_backbones_have_the_published_sizes():
    """Those of keras.applications without the top, less the first convolution's two other colours."""
    vgg, mobile = VGG16(), MobileNetV3(eca=False)
    assert (vgg(INK).shape, mobile(INK).shape) == ((2, 1, 1, 512), (2, 1, 1, 576))
    assert vgg.count_params() == 14_714_688 - 2 * 9 * 64
    assert mobile.count_params() == 939_120 - 2 * 9 * 16
    assert MobileNetV3.from_config(mobile.get_config()).blocks[0].attention


def test_a_word_is_the_same_whatever_its_padding():
    generator = built(make_generator(TINY))
    for adain in generator.decoder.adains:  # They start as the identity.
        adain.affine.bias.assign(RNG.random(adain.affine.bias.shape))
    short, long = (np.asarray(generator(np.pad(IDS, ((0, 0), (0, n))), REFERENCES)) for n in (0, 3))
    assert short.shape == (2, 32, 32, 1) and short[1, :, :16].std() > 0.01
    np.testing.assert_allclose(long[:, :, :32], short, atol=1e-4)
    assert not long[0, :, 32:].any() and not long[1, :, 16:].any()


def test_attention_agrees_with_keras():
    x, memory = RNG.random((2, 3, 8), np.float32), RNG.random((2, 2, 8), np.float32)
    ours, theirs = DotProductAttention(8, 2), keras.layers.MultiHeadAttention(2, 4)
    found, _ = ours(x, memory, present=IDS > 0), theirs(x, memory)
    theirs.set_weights(ours.get_weights())
    np.testing.assert_allclose(found, theirs(x, memory, attention_mask=(IDS > 0)[:, None]), atol=1e-5)


def test_ctc_is_the_sum_over_every_alignment():
    logits, frames = RNG.normal(size=(2, 4, 3)).astype(np.float32), (4, 3)
    chances = np.exp(logits) / np.exp(logits).sum(-1, keepdims=True)
    expected = []
    for own, text, count in zip(chances, ([1, 1], [2]), frames, strict=True):
        paths = itertools.product(range(3), repeat=count)
        spelling = [path for path in paths if [c for c, _ in itertools.groupby(path) if c] == text]
        expected.append(-math.log(sum(own[range(count), path].prod() for path in spelling)))
    np.testing.assert_allclose(ctc_losses(logits, np.int32([[1, 1], [2, 0]]), np.int32(frames)), expected, rtol=1e-5)


def test_the_hinge_ignores_scores_past_its_margin():
    assert float(hinge_loss(np.float32([2, 0.5]), np.float32([-3, 1]))) == pytest.approx(0.5 / 2 + 2 / 2)


def test_texture_tells_the_lean_of_strokes_and_not_their_order_or_padding():
    keras.utils.set_random_seed(0)
    recogniser, rows, columns = WordRecogniser(5, 4), *np.mgrid[:32, :48]
    leaning, other_leaning = (np.float32((columns + rows // 2 + shift) % 8 < 2) for shift in (0, 4))

    def texture(*words, padding=16):
        ink = np.pad(words, ((0, 0), (0, 0), (0, padding)))[None, ..., None]
        return np.asarray(recogniser.texture(ink, np.tile(np.arange(3 + padding // 16) < 3, (1, len(words), 1))))

    both = texture(leaning, leaning[::-1])
    assert both.shape == (1, recogniser.texture_size)
    np.testing.assert_allclose(texture(leaning[::-1], leaning, padding=48), both, atol=1e-4)
    same_lean, other_lean = (np.abs(texture(ink) - texture(leaning)).mean() for ink in (other_leaning, leaning[::-1]))
    assert other_lean > 3 * same_lean


def test_the_texture_loss_is_in_units_of_the_difference_between_hands():
    wanted = np.float32([[1, 10], [3, 12]])
    for scale in (1, 100):
        assert float(texture_loss(scale * (wanted + 1.1), scale * wanted)) == pytest.approx(1, rel=1e-4)


def test_preset_paper_has_none_of_quicks_departures_and_quicks_backbones_are_of_a_size():
    assert replace(PRESETS["paper"], **UNRECORDED["config"]) == PRESETS["paper"]
    vgg, mobile = (make_generator(preset_with("quick", name)).encoder.backbone for name in ("vgg16", "mobilenetv3"))
    assert vgg(INK).shape[:3] == mobile(INK).shape[:3]
    assert vgg.count_params() == pytest.approx(mobile.count_params(), rel=0.05)


def test_flops_are_counted_for_each_kind_of_product():
    def products():
        x = tf.nn.conv2d(tf.ones((2, 4, 4, 3)), tf.ones((3, 3, 3, 5)), 2, "SAME")
        x = tf.nn.depthwise_conv2d(x, tf.ones((3, 3, 5, 1)), [1] * 4, "SAME")
        return tf.einsum("nhwc,cd->nhwd", x, tf.ones((5, 7))) @ tf.ones((7, 2))

    assert count_flops(products) == 2 * 8 * (27 * 5 + 9 * 5 + 5 * 7 + 7 * 2)


def test_a_batch_pairs_real_words_with_their_text_and_writer(batches):
    batch, corpus = batches.draw(np.random.default_rng(3)), batches.corpus
    words = np.searchsorted(corpus.starts, batch["places"][..., 0])
    assert set(corpus.splits) == {"train"}
    assert (corpus.writers[words] == np.unique(corpus.writers)[batch["writers"], None]).all()
    assert np.array_equal(batch["real_ids"], make_generator(TINY).alphabet.encode(corpus.texts[words[:, 0]], 4))
    assert np.array_equal(batch["fake_ids"] > 0, batch["real_ids"] > 0)
    shown, word = batches.tables["columns"][batch["places"][0, 1]].T, corpus.ink(words[0, 1])
    assert np.array_equal(shown[:, : word.shape[1]], word) and not shown[:, word.shape[1] :].any()


def test_each_network_learns_and_the_cycle_loss_leaves_the_encoder_alone(batches):
    objective = PaperWordObjective(TINY, batches.writer_count)
    batch = batches.tables | batches.draw(np.random.default_rng(0))
    with tf.GradientTape(persistent=True) as tape:
        losses = objective.call({name: tf.constant(value) for name, value in batch.items()}, objective.schedule(1, 0))
        terms = losses["generator"]
        judged, with_texture = terms["adversarial"], terms["adversarial"] + terms["texture"]
        fake = tf.constant(INK.repeat(2, axis=2))
        tape.watch(fake)
        cycle = objective._cycle(fake, objective.generator.encoder(REFERENCES))
    for name, network in objective.networks().items():
        gradients = tape.gradient(losses[name]["loss"], network.layers[0].trainable_weights)
        assert 0 < float(tf.linalg.global_norm(gradients)) < np.inf and all(g is not None for g in gradients)
    to_decoder = [tape.gradient(loss, objective.generator.decoder.ink.kernel) for loss in (judged, with_texture)]
    assert not np.allclose(*to_decoder) and np.any(tape.gradient(terms["loss"], objective.regressor.kernel))
    to_image, *to_encoder = tape.gradient(cycle, [fake, *objective.generator.encoder.trainable_weights])
    assert np.any(to_image) and all(gradient is None for gradient in to_encoder)


@pytest.mark.parametrize("change", [{"batch": 1}, {"longest": 5}, {"heads": 3}, {"dropout": 1.0}])
def test_impossible_settings_are_refused(change):
    with pytest.raises(FontganError, match=next(iter(change))):
        replace(TINY, **change)

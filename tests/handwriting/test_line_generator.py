"""The few-shot generator, drawing with it, and its SavedModel."""

from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from layer_checks import assert_saves_and_reloads
from typer.testing import CliRunner

from fontgan_tf import FontganError, Hand, export_handwriting
from fontgan_tf.cli.main import app
from fontgan_tf.handwriting import Alphabet, LineGenerator
from fontgan_tf.handwriting.fewshot import windows
from fontgan_tf.handwriting.fewshot.widths import spread
from fontgan_tf.handwriting.fewshot.windows import NOISE
from fontgan_tf.handwriting.paper.generator import PaperGenerator
from fontgan_tf.handwriting.scribe import Scribe, load_scribe
from fontgan_tf.storage.structure import built
from fontgan_tf.storage.weights import load_model, save_model

TINY = {"width": 8, "heads": 2, "depth": 1, "bottlenecks": 2, "channels": (2, 4, 4, 4, 4), "style_width": 4}
STRIPS = Hand.built_in().references[0]


@pytest.fixture(scope="module")
def tiny():
    return built(LineGenerator(**TINY))


def test_alphabet_pads_and_names_what_it_lacks():
    alphabet = Alphabet("ab")
    assert alphabet.encode(["ba", "a"], 3).tolist() == [[2, 1, 0], [1, 0, 0]]
    with pytest.raises(FontganError, match="'c'"):
        alphabet.encode(["abc"])


def test_shipped_weights_give_the_recorded_line():
    golden, generator = np.load(Path(__file__).parents[1] / "data" / "handwriting_golden.npz"), load_scribe().generator
    strips, noise = (np.float32([array, array]) for array in (golden["strips"][..., None] / 255, golden["noise"]))
    logits, widths = generator(generator.alphabet.encode([str(golden["text"])] * 2), strips, noise)
    np.testing.assert_allclose(tf.sigmoid(logits)[0, :, :, 0], golden["ink"] / 255, atol=0.01)
    np.testing.assert_allclose(widths[0], golden["widths"], atol=0.01)


def test_saves_and_reloads(tmp_path):
    inputs = [np.int32([[1, 2], [3, 0]]), np.float32(STRIPS[:2, None, ..., None] / 255), np.ones((2, 2, NOISE), "f")]
    assert_saves_and_reloads(LineGenerator(**TINY), inputs, tmp_path)


def test_the_alphabet_is_stored_with_the_weights(tmp_path):
    save_model(built(LineGenerator(" жук", **TINY)), tmp_path / "g.npz", {"preset": "fewshot"})
    assert load_model(tmp_path / "g.npz", LineGenerator)[0].alphabet.characters == " жук"


def test_spread_gives_each_character_its_width():
    shares = np.asarray(spread(np.float32([[24, 48, 0]]), np.float32([16]), 30))[0]
    np.testing.assert_allclose(shares.reshape(30, 3, 3).sum((0, 2)) * 4, [24, 48, 0], atol=0.1)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 3000))
def test_windows_cover_a_line_in_pairs_with_little_to_spare(length):
    widths = np.random.default_rng(length).uniform(2, 30, length).astype(np.float32)
    plan = windows.painting_windows(widths)
    count, columns = plan.canvas.shape
    needed = widths.sum() + 2 * windows.MARGIN
    assert count % 2 == 0
    assert needed <= count * (columns - 20) * 4 <= needed + count * 68
    assert set(np.asarray(plan.characters)[np.asarray(plan.widths) > 0]) == set(range(length))


def test_windows_join_without_seams():
    scribe = Scribe(load_scribe().generator, exact=True)
    generator, style, text = scribe.generator, scribe.encode(STRIPS[None]), "mmmmm woman wwwww "
    ids, widths = scribe.alphabet.encode([text] * 2), np.float32([scribe.advances(text, style)] * 2)
    (drawn,) = scribe.draw_at([text[:-1]], [widths[0, :-1]], style, np.random.default_rng(0), noise_gain=0)
    widths[:, -1] = 2 * windows.MARGIN
    letters = generator.speller(ids, style.memories[[0, 0]], np.zeros((2, len(text), NOISE), np.float32))
    whole = generator.painter(letters, spread(widths, np.float32([40 + windows.MARGIN] * 2), 160), style.vector[None])
    assert np.abs(np.asarray(tf.sigmoid(whole))[0, :, 40 : 40 + drawn.shape[1], 0] * 255 - drawn).max() < 8


def test_the_quickest_arithmetic_draws_the_same_ink():
    text = ["Sphinx of black quartz, judge my vow 1234567890"]
    (quick,), (exact,) = (s.draw(text, STRIPS) for s in (load_scribe(), Scribe(load_scribe().generator, exact=True)))
    assert ((quick > 127) & (exact > 127)).sum() > 0.97 * ((quick > 127) | (exact > 127)).sum()
    assert quick.mean() == pytest.approx(exact.mean(), rel=0.01)


def test_a_long_text_is_drawn_to_its_end():
    long, empty = load_scribe().draw(["abcdefghij" * 25, ""], STRIPS)
    assert long.shape[1] > 3000 and empty.max() < 20
    assert all(part.max() > 200 for part in np.array_split(long[:, 16:-16], 60, axis=1))


def test_texts_are_cut_apart_where_they_end_whatever_the_threads(monkeypatch):
    scribe, texts = load_scribe(), ["long " * 100, "", "a", "more " * 50]
    together = scribe.draw(texts, STRIPS)
    style = scribe.encode(STRIPS[None])
    assert [image.shape[1] for image in together] == [np.ceil(scribe.advances(t, style).sum()) + 32 for t in texts]
    monkeypatch.setattr("fontgan_tf.runtime.cores.worker_count", lambda: 1)
    np.testing.assert_array_equal(np.hstack(scribe.draw(texts, STRIPS)), np.hstack(together))


def test_saved_model_equals_the_model_at_any_length(tiny, tmp_path):
    export_handwriting(tmp_path / "model", tiny)
    signatures = tf.saved_model.load(str(tmp_path / "model")).signatures
    texts, plain = ["a", "", "it’s 漢字 " + "long " * 60], ["a", "", "it's ?? " + "long " * 60]
    found = signatures["write"](texts=tf.constant(texts), references=STRIPS[:1])
    assert [text.decode() for text in found["unknown"].numpy()] == ["", "", "漢字"]

    scribe = Scribe(tiny, exact=True)
    style = scribe.encode(STRIPS[None, :1])
    widths = [scribe.advances(text, style) for text in plain]
    expected = scribe.draw_at(plain, widths, style, Silence())
    for ink, width, image in zip(found["ink"].numpy(), found["widths"], expected, strict=True):
        np.testing.assert_allclose(ink[:, :width].astype(int), image, atol=2)
        assert not ink[:, width:].any()

    again = signatures["write_in_style"](texts=tf.constant(texts), **signatures["encode_style"](references=STRIPS[:1]))
    np.testing.assert_array_equal(again["ink"], found["ink"])


class Silence:
    """In place of a random generator: the SavedModel takes no noise."""

    standard_normal = staticmethod(np.zeros)


def test_the_papers_generator_exports_from_a_run(tmp_path):
    model = PaperGenerator("vgg16", 0.125, width=16, heads=2, depth=1, references=2, longest=2)
    save_model(built(model), tmp_path / "generator.npz", {"preset": "quick"})
    model, _ = load_model(tmp_path / "generator.npz", PaperGenerator)
    CliRunner().invoke(app, ["export", "handwriting", f"{tmp_path}/model", f"--run={tmp_path}"], catch_exceptions=False)
    references = STRIPS[:3, 16:48, :32]
    loaded = tf.saved_model.load(str(tmp_path / "model"))
    found = loaded.write(["longer"], references)
    expected = model(model.alphabet.encode(["longer"] * 2), np.float32([references[..., None] / 255] * 2))
    assert found["widths"].numpy().tolist() == [96]
    np.testing.assert_allclose(found["ink"][0], np.asarray(expected)[0, :, :, 0] * 255, atol=1)

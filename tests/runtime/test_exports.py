"""The LiteRT and ONNX exports, each run by its own runtime."""

import json

import keras
import numpy as np
import onnxruntime
import pytest
from ai_edge_litert.interpreter import Interpreter
from typer.testing import CliRunner

from fontgan_tf import Hand
from fontgan_tf.cli.main import app
from fontgan_tf.glyphs import FewShotGenerator, PaperGlyphGenerator
from fontgan_tf.handwriting import LineGenerator, PaperGenerator
from fontgan_tf.handwriting.fewshot.widths import spread
from fontgan_tf.storage.structure import built
from fontgan_tf.storage.weights import load_model, save_model

pytestmark = [pytest.mark.parametrize("format", ["litert", "onnx"]), pytest.mark.slow]
STRIPS = Hand.built_in().references[0]


def exported(product, model, format, tmp_path):
    """The model with random weights, and a function that runs one function of its export."""
    rng = np.random.default_rng(0)
    keras.utils.set_random_seed(0)
    for weight in built(model).trainable_weights:
        weight.assign_add(rng.normal(0, 0.05, weight.shape).astype(np.float32))
    save_model(model, tmp_path / "generator.npz", {"preset": "tiny"})
    arguments = ["export", product, f"{tmp_path}/model", f"--run={tmp_path}", f"--format={format}"]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0

    def run(function, **inputs):
        if format == "litert":
            return Interpreter(f"{tmp_path}/model/{function}.tflite").get_signature_runner()(**inputs)
        session = onnxruntime.InferenceSession(tmp_path / "model" / f"{function}.onnx")
        return dict(zip((each.name for each in session.get_outputs()), session.run(None, inputs), strict=True))

    return load_model(tmp_path / "generator.npz", type(model))[0], run


@pytest.mark.parametrize("make", [lambda: FewShotGenerator(12, 8, 4, 1), lambda: PaperGlyphGenerator(64, 2, 1)])
def test_a_glyph_generator_takes_any_number_of_glyphs(make, format, tmp_path):
    model, run = exported("font", make(), format, tmp_path)
    for counts in (3, 1), (1, 4):
        content, references = (
            np.random.default_rng(count).random((count, 128, 128, 1), np.float32) for count in counts
        )
        expected = model.transfer(np.concatenate([content] * 2), references)[: len(content)]
        np.testing.assert_allclose(
            run("transfer", content=content, references=references)["glyphs"], expected, atol=1e-3
        )
    style = run("encode_style", references=references)["style"]
    np.testing.assert_allclose(style, model.encode_style(references), atol=1e-4)
    expected = model.sample(references, style)
    np.testing.assert_allclose(run("sample", content=references, style=style)["glyphs"], expected, atol=1e-3)


def test_the_line_generator_writes_any_length(format, tmp_path):
    model = LineGenerator(width=8, heads=2, depth=1, bottlenecks=2, channels=(16,) * 5, style_width=4)
    model, run = exported("handwriting", model, format, tmp_path)
    alphabet = json.loads((tmp_path / "model" / "alphabet.json").read_text("utf-8"))
    assert "NON-COMMERCIAL" in (tmp_path / "model" / "NOTICE.txt").read_text()
    for text in "éa", "a longer line":
        ids = np.int32([alphabet[character] for character in text])
        ink = run("write", ids=ids, references=STRIPS)["ink"]
        memory, style, _ = model.encode_style(STRIPS[None])
        ids_twice, memory, style = np.stack([ids] * 2), np.concatenate([memory] * 2), np.stack([style] * 2)
        widths = model.widths(ids_twice, style)
        letters = model.speller(ids_twice, memory, np.zeros((2, len(ids), 32), np.float32))
        logits = model.painter(letters, spread(widths, np.float32([16, 16]), ink.shape[1] // 4), style)
        assert 0 <= ink.shape[1] - np.sum(widths[0]) - 32 < 4
        np.testing.assert_allclose(ink, keras.ops.sigmoid(logits)[0, :, :, 0] * 255, atol=1)
    np.testing.assert_allclose(
        run("write_in_style", ids=ids, **run("encode_style", references=STRIPS))["ink"] * 1.0, ink, atol=1
    )


def test_the_papers_word_generator_writes_any_length(format, tmp_path):
    model = PaperGenerator("vgg16", 0.125, width=16, heads=2, depth=1, references=2, longest=2)
    model, run = exported("handwriting", model, format, tmp_path)
    references, ids = np.ascontiguousarray(STRIPS[:3, 16:48, :32]), model.alphabet.encode(["longer"] * 2)
    expected = model(ids, np.float32([references[..., None] / 255] * 2))[0, :, :, 0] * 255
    np.testing.assert_allclose(run("write", ids=ids[0], references=references)["ink"], expected, atol=1)

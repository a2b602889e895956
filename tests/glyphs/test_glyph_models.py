import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from layer_checks import assert_saves_and_reloads
from typer.testing import CliRunner

from fontgan_tf.cli.main import app
from fontgan_tf.glyphs import FewShotGenerator, PaperGlyphGenerator, export_glyph_generator
from fontgan_tf.glyphs.fewshot import critics, decoder, encoders
from fontgan_tf.glyphs.network import GlyphNetwork
from fontgan_tf.glyphs.paper import discriminators, parts
from fontgan_tf.storage.structure import built

GOLDEN = np.load(Path(__file__).parents[1] / "data" / "glyph-golden.npz")
CONTENT, REFERENCES = (GOLDEN[key][..., None] / np.float32(255) for key in ("content", "refs"))
GLYPHS, SMALL, CODES, STYLES = (2, 128, 128, 1), (2, 16, 16, 1), (2, 16, 16, 12), (2, 4)
CELLS = [(2, 5, 8), (2, 5), (2,)]

LAYERS = {
    "content encoder": (lambda: encoders.ContentEncoder(12, 1), [SMALL]),
    "style encoder": (lambda: encoders.StyleEncoder(8, 4), [GLYPHS]),
    "styled block": (lambda: decoder.StyledBlock(12), [CODES, STYLES]),
    "attention": (lambda: decoder.ReferenceAttention(12, 8), [CODES, *CELLS]),
    "decoder": (lambda: decoder.Decoder(12, 8, 1), [CODES, STYLES, *CELLS]),
    "few-shot": (lambda: FewShotGenerator(12, 8, 4, 1), [GLYPHS, (1, *GLYPHS), (1, 2), (1,), (1, 4)]),
    "face critic": (lambda: critics.FaceCritic(3, 1), [SMALL, SMALL, (2,)]),
    "recogniser": (lambda: critics.Recogniser(5, 1), [SMALL]),
    "aligner": (lambda: critics.Aligner(1), [SMALL, SMALL]),
    "residual block": (lambda: parts.ResidualBlock(12, adain="he_normal"), [CODES, STYLES]),
    "paper content": (lambda: parts.PaperContentEncoder(2, 1), [SMALL]),
    "paper style": (lambda: parts.PaperStyleEncoder(2, 4), [SMALL]),
    "paper decoder": (lambda: parts.PaperDecoder(3, 1), [CODES, STYLES]),
    "paper": (lambda: PaperGlyphGenerator(32, 2, 1, 4), [GLYPHS, GLYPHS]),
    "domain discriminator": (lambda: discriminators.DomainDiscriminator(1, 2), [SMALL]),
    "content discriminator": (lambda: discriminators.ContentDiscriminator(2), [CODES]),
}


@pytest.mark.parametrize("name", LAYERS)
def test_saves_and_reloads(name, tmp_path):
    make, shapes = LAYERS[name]
    rng = np.random.default_rng(0)
    assert_saves_and_reloads(make(), [rng.random(shape, np.float32) for shape in shapes], tmp_path)


def test_the_shipped_generator_gives_its_recorded_output():
    np.testing.assert_allclose(
        GlyphNetwork.load().generator.transfer(CONTENT, REFERENCES)[..., 0], GOLDEN["ink"], atol=0.01
    )


def test_the_training_call_draws_each_style_as_inference_does():
    generator, content = GlyphNetwork.load().generator, CONTENT[:2]
    presence = np.float32([[1, 1, 0], [1, 1, 1]])
    references = REFERENCES[:6].reshape(2, 3, 128, 128, 1)
    logits, _, _ = generator(np.concatenate([content] * 2), references, presence, np.float32([1, 0]), np.zeros((2, 32)))
    ink = 1 / (1 + np.exp(-np.asarray(logits)))
    np.testing.assert_allclose(ink[:2], generator.transfer(content, REFERENCES[:2]), atol=1e-3)
    np.testing.assert_allclose(ink[2:], generator.sample(content, generator.encode_style(REFERENCES[3:6])), atol=1e-3)


def test_the_two_directions_share_one_block_in_each_half():
    one = built(PaperGlyphGenerator(32, 2, 2))
    other = built(PaperGlyphGenerator(32, 2, 2, opposite=one))
    shared = [*one.content_encoder.blocks[-1].weights, *one.decoder.blocks[0].weights]
    assert set(map(id, one.weights)) & set(map(id, other.weights)) == set(map(id, shared))


RUN_EXPORTS = """
import sys
sys.modules["fontgan_tf"] = None
import numpy as np, tensorflow as tf
for folder in sys.argv[1:]:
    model, given, found = tf.saved_model.load(folder), np.load(folder + ".npz"), {}
    for n, k in ((1, 1), (3, 5)):
        content, references = tf.constant(given["content"][:n]), tf.constant(given["references"][:k])
        found[f"transfer{n}"] = model.signatures["serving_default"](content=content, references=references)["glyphs"]
        style = model.signatures["encode_style"](references=references)["style"]
        found[f"sample{n}"] = model.sample(content, style)["glyphs"]
    np.savez(folder + ".npz", **found)
"""


def test_saved_models_equal_the_models_without_this_package(tmp_path):
    generators = {"shipped": GlyphNetwork.load().generator, "paper": built(PaperGlyphGenerator(64, 2, 1))}
    assert CliRunner().invoke(app, ["export", "font", str(tmp_path / "shipped")]).exit_code == 0
    export_glyph_generator(generators["paper"], tmp_path / "paper")
    for name in generators:
        np.savez(tmp_path / f"{name}.npz", content=CONTENT, references=REFERENCES)
    subprocess.run([sys.executable, "-c", RUN_EXPORTS, *(tmp_path / name for name in generators)], check=True)

    for name, generator in generators.items():
        found = np.load(tmp_path / f"{name}.npz")
        for n, k in ((1, 1), (3, 5)):
            style = generator.encode_style(REFERENCES[:k])
            np.testing.assert_allclose(
                found[f"transfer{n}"], generator.transfer(CONTENT, REFERENCES[:k])[:n], atol=1e-3
            )
            np.testing.assert_allclose(found[f"sample{n}"], generator.sample(CONTENT, style)[:n], atol=1e-3)

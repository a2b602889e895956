"""examples/own_idea.py, and the commands that use a generator other than the shipped fewshot."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from fontTools.ttLib import TTFont
from keras import ops
from made_fonts import make_font
from tiny_training import TINY_FEWSHOT, TINY_PAPER, TINY_UNPAIRED, seeded_step, tiny_corpus
from typer.testing import CliRunner

from fontgan_tf import FontganError, FontStyle, read_samples
from fontgan_tf.cli import export
from fontgan_tf.datasets import bundled, font_sets
from fontgan_tf.datasets.fonts import font_table
from fontgan_tf.glyphs import FewShotGenerator, glyph_recipe, load_glyph_generator
from fontgan_tf.glyphs.network import PAPER_WEIGHTS
from fontgan_tf.own_code import import_file
from fontgan_tf.storage.structure import named_weights

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_idea.py"
CHARACTERS = "我家道事起看想得永人多此"


def fontgan(*arguments):
    return subprocess.run([sys.executable, "-m", "fontgan_tf.cli", *arguments], capture_output=True, text=True)


@pytest.mark.slow
def test_the_example_trains_scores_exports_and_makes_a_font(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path / "data"))
    for name in ("fifty_test", "unseen_test"):
        monkeypatch.setattr(bundled, name, _part(name))
    for name in ("gb2312", "common3000"):
        monkeypatch.setattr(font_sets, name, lambda: CHARACTERS)
    for name, weight in (("light", 40), ("heavy", 120)):
        make_font(tmp_path / "fonts" / f"{name}.ttf", CHARACTERS, name, weight=weight)
    import_file(EXAMPLE)
    example = sys.modules["fontgan_imported"]
    example.main(["run", "--fonts", "fonts", "--steps", "2"])

    generator, notes = load_glyph_generator("run")
    assert type(generator) is example.DeeperGenerator and notes["generator_updates"] == 2
    own, shipped = named_weights(generator), named_weights(load_glyph_generator(PAPER_WEIGHTS)[0])
    assert len(own) == len(shipped) + 2
    assert max(np.abs(own[name].numpy() - weight.numpy()).max() for name, weight in shipped.items()) < 0.005
    assert all(point["generator/added"] > 0 for point in json.loads(Path("run/log.json").read_text()))
    assert set(json.loads(Path("run/metrics.json").read_text())["fonts"]["styles"]) == {"light", "heavy"}
    content = np.float32(tiny_corpus().pixels[:4, ..., None] / 255)
    served = tf.saved_model.load("run/saved_model").signatures["transfer"](content=content, references=content)
    np.testing.assert_allclose(served["glyphs"], generator.transfer(content, content), atol=1e-3)

    refused = fontgan("export", "font", "exported", "--run", "run")
    assert refused.returncode == 2 and refused.stderr.startswith("error: ")  # and not with TensorFlow's banner
    assert "DeeperGenerator" in refused.stderr and "--import" in refused.stderr
    made = fontgan("font", "-o", "Idea.ttf", "--chars", "天地玄黄", "--weights", "run", "--import", EXAMPLE)
    assert made.returncode == 0, made.stderr
    from_command, from_python = (TTFont(path) for path in ("Idea.ttf", "run/Idea.ttf"))
    outlines = [font["glyf"][font.getBestCmap()[ord("天")]].coordinates for font in (from_command, from_python)]
    assert len(outlines[0]) > 10 and outlines[0] == outlines[1]

    content_face, web = font_table.font_table()[0], next(row for row in font_table.font_table() if row.face.fifty)
    monkeypatch.setattr(font_table, "font_table", lambda: [content_face, web])
    make_font(web.folder / "font.ttf", CHARACTERS)
    (web.folder / font_table.CHECKSUM_FILE).write_text(web.sha256)
    assert example.fifty_styles().splits["test_characters"].num_examples == 6


def _part(name):
    small = getattr(bundled, name)().part(slice(2), slice(3))
    return lambda: small


@pytest.mark.parametrize(
    ("preset", "config"), [("paper", TINY_PAPER), ("unpaired", TINY_UNPAIRED), ("fewshot", TINY_FEWSHOT)]
)
def test_an_added_loss_reaches_the_generator_through_the_drawn_image(preset, config):
    def darkness(drawing):
        assert drawing.content.shape == drawing.drawn.shape == drawing.styled.shape
        return ops.mean(drawing.drawn)

    step, batches = seeded_step(glyph_recipe(preset, tiny_corpus(), config, added_loss=darkness))
    batch, objective = {**batches.tables, **batches.draw(np.random.default_rng(0))}, step.objective
    with tf.GradientTape() as tape:
        found = objective.call(batch, objective.schedule(1000, 0.5))["generator"]
    gradients = tape.gradient(found["added"], [weight.value for weight in objective.generator.decoder.weights])
    assert np.abs(gradients[-1]).max() > 0
    objective.added_loss = None
    without = objective.call(batch, objective.schedule(1000, 0.5))["generator"]["loss"]
    assert float(found["loss"] - without) == pytest.approx(float(found["added"]), abs=1e-4)


def test_a_start_or_a_class_of_another_kind_is_refused():
    with pytest.raises(FontganError, match="subclass of PaperGlyphGenerator"):
        glyph_recipe("quick", tiny_corpus(), generator_class=FewShotGenerator)
    with pytest.raises(FontganError, match="another kind or size"):
        glyph_recipe("paper", tiny_corpus(), TINY_PAPER, start_from="shipped").make_objective()


def test_a_style_of_the_papers_model_is_saved_with_it_and_cannot_be_tuned(tmp_path):
    samples = read_samples()
    style = FontStyle.from_samples(samples, weights=PAPER_WEIGHTS)
    style.save(tmp_path / "my.style")
    drawn = style.draw("天地")[1]
    np.testing.assert_array_equal(FontStyle.load(tmp_path / "my.style").draw("天地")[1], drawn)
    assert (drawn != FontStyle.from_samples(samples).draw("天地")[1]).any()
    with pytest.raises(FontganError, match="only a generator of preset fewshot"):
        FontStyle.from_samples(replace(samples, labels=list("我家道事起看想得")), weights=PAPER_WEIGHTS, tune=True)


def test_the_shipped_paper_model_is_exported(tmp_path):
    CliRunner().invoke(export.app, ["font", str(tmp_path / "paper"), "--paper"], catch_exceptions=False)
    test = bundled.fifty_test()
    content, references = (np.float32(ink[..., None] / 255) for ink in (test.content[:2], test.references[5]))
    served = tf.saved_model.load(tmp_path / "paper").signatures["transfer"](content=content, references=references)
    expected = load_glyph_generator(PAPER_WEIGHTS)[0].transfer(content, references)
    np.testing.assert_allclose(served["glyphs"], expected, atol=1e-3)

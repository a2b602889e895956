"""`fontgan font`, with the shipped network."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image
from typer.testing import CliRunner

from fontgan_tf import FontganError, FontStyle, read_samples
from fontgan_tf.cli.main import app
from fontgan_tf.datasets.characters import common3000
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.metrics.similarity import ssim


@pytest.fixture(autouse=True)
def in_folder_with_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("样本").mkdir()
    Path("样本/.DS_Store").write_bytes(b"\0")
    for character, image in zip(*kai().render("我家道"), strict=True):
        Image.fromarray(255 - thicken(image, 3)).save(f"样本/{character}.png")


def fontgan(*arguments):
    return CliRunner().invoke(app, ["font", *arguments], catch_exceptions=False)


def test_samples_give_a_font_and_a_saved_style_gives_it_again():
    common = ("--chars", "永和𠀀", "--name", "我的字")
    result = fontgan("样本", "-o", "字.ttf", "--drop", "道", "--save-style", "my.style", *common)
    assert "2 of them from your samples" in result.stdout and "missing: 𠀀" in result.stderr
    assert Path("字.specimen.html").exists() and Path("字.samples.png").exists()
    characters, images = Face("字.ttf").render("永和𠀀我家道")
    assert characters == "永和我家"
    assert stroke_width(images) == pytest.approx(stroke_width(read_samples("样本").images), rel=0.25)
    fontgan("my.style", "-o", "again.ttf", *common)
    assert Path("again.ttf").read_bytes() == Path("字.ttf").read_bytes()


def test_dropping_a_saved_styles_sample_has_its_character_generated():
    fontgan("样本", "--chars", "永", "--save-style", "my.style")
    result = fontgan("my.style", "-o", "mended.ttf", "--chars", "我", "--drop", "我", "--save-style", "mended.style")
    assert "2 of them from your samples" in result.stdout and Path("mended.samples.png").exists()
    assert set(FontStyle.load("mended.style").written) == set("家道")
    assert not np.array_equal(*(Face(name).render("我")[1] for name in ("MyFont.ttf", "mended.ttf")))
    with pytest.raises(FontganError, match="--drop 永: no sample"):
        fontgan("my.style", "--chars", "永", "--drop", "永")


def test_a_hand_is_composed_without_any_framework_and_the_next_characters_are_named():
    for character in common3000()[20:36]:
        Image.fromarray(255 - PenWriter(1).write(character)).save(f"{character}.png")
    samples = map(str, Path().glob("?.png"))
    command = [sys.executable, "-X", "importtime", "-m", "fontgan_tf.cli", "font", *samples, "--chars", "天地玄黄"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "composed of your strokes" in result.stdout and "write these too" in result.stdout
    assert not any(f" {name}" in result.stderr for name in ("keras", "tensorflow", "ai_edge_litert"))
    assert "calt" in {feature.FeatureTag for feature in TTFont("MyFont.ttf")["GSUB"].table.FeatureList.FeatureRecord}


def test_with_no_sample_the_built_in_one_is_used():
    fontgan("--chars", "永", "--latin", "serif")
    names = TTFont("MyFont.ttf")["name"]
    assert names.getDebugName(1) == "MyFont" and "Tinos" in names.getDebugName(0)


def test_seeds_give_styles_and_blends_lie_between():
    one, again, other = FontStyle.random(1), FontStyle.random(1), FontStyle.random(2)
    a, b, c, between = (style.draw("永和")[1] for style in (one, again, other, one.blend(other)))
    assert np.array_equal(a, b)
    assert ssim(a, c).mean() < min(ssim(between, a).mean(), ssim(between, c).mean())


def test_a_blend_holds_nobodys_own_glyphs():
    fontgan("--random", "--seed", "3", "--blend", "样本", "--chars", "永", "-o", "out", "--format", "svg")
    assert Path("out/uni6C38.svg").exists() and not Path("out/uni6211.svg").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing.png"], "nothing.png: cannot read it"),
        (["broken.ttf"], "broken.ttf: damaged"),
        (["broken.style"], "broken.style: damaged"),
        (["broken.ttf", "-o", "broken.ttf"], "would be overwritten"),
        (["样本", "-o", "a.doc"], "a.doc: cannot be saved"),
        (["样本", "-o", "样本"], "holds other files"),
        (["样本", "-o", "broken.ttf/a.ttf"], "cannot write it"),
        (["样本", "--name", "x" * 40], "1 to 31 characters"),
        (["样本", "--drop", "9"], "no sample"),
        (["--method", "strokes"], "no sample has a label"),
        (["样本", "--method", "strokes", "--tune"], "for the network"),
        (["--chars", "latin"], "fontgan template --chars latin"),
        (["样本", "--chars", "latin", "--save-style", "a.style"], "--save-style is for Chinese fonts"),
        (["样本", "--random"], "takes no samples"),
        (["样本", "--content-font", "broken.ttf"], "broken.ttf: damaged"),
    ],
)
def test_mistakes_are_named_and_leave_no_font(arguments, message):
    for name in ("broken.ttf", "broken.style"):
        Path(name).write_bytes(b"not what it says")
    with pytest.raises(FontganError, match=message):
        fontgan(*arguments)
    assert not Path("MyFont.ttf").exists()


def test_a_mistake_exits_2_before_any_framework_loads():
    command = [sys.executable, "-X", "importtime", "-m", "fontgan_tf.cli", "font", "样本", "--tune"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 2 and "error: tuning needs" in result.stderr
    assert " keras" not in result.stderr and " tensorflow" not in result.stderr

import json
import re
import subprocess
import sys
from dataclasses import asdict
from unittest.mock import Mock

import numpy as np
import pytest
from made_fonts import make_font
from PIL import Image
from tiny_training import tiny_corpus
from typer.testing import CliRunner

from fontgan_tf import FontganError
from fontgan_tf.datasets import bundled, glyph_corpus
from fontgan_tf.experiments import font_evaluation, font_report, font_transfer
from fontgan_tf.experiments.report import Table, write_report
from fontgan_tf.glyphs import exact
from fontgan_tf.glyphs.network import PAPER_WEIGHTS
from fontgan_tf.glyphs.paper.config import POOLED
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.glyphs.shipped import load_glyph_generator
from fontgan_tf.metrics import pretrained, similarity
from fontgan_tf.training import loop
from fontgan_tf.training.earlier_runs import as_started

TINY = [f"--set={each}" for each in ("size=32", "width=2", "blocks=1", "critic_scales=1", "batch=2")]
FIFTY = bundled.fifty_test().part(slice(None, None, 17), slice(4))
UNSEEN = bundled.unseen_test().part(slice(2), slice(4))
OFFLINE_KEYS = {"ssim", "psnr", "l1", "rmse", "style_match", "ocr"}


def offline(hub_model):
    raise FontganError(f"{hub_model}: cannot download it")


@pytest.fixture(autouse=True)
def small_and_offline(monkeypatch, tmp_path):
    monkeypatch.setattr(bundled, "fifty_test", lambda: FIFTY)
    monkeypatch.setattr(bundled, "unseen_test", lambda: UNSEEN)
    monkeypatch.setattr(pretrained, "_download", offline)
    monkeypatch.setattr(bundled, "quick_corpus", tiny_corpus)
    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path / "nothing-fetched"))
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(font_transfer.app, list(map(str, arguments)), catch_exceptions=False).output


@pytest.mark.slow
def test_the_default_command_scores_the_shipped_models(tmp_path):
    said, out = run(), tmp_path / "runs" / "font_transfer" / "shipped"
    assert "Preset fewshot, which is not the paper's model" in said and "--train paper" in said
    metrics = json.loads((out / "metrics.json").read_text())
    assert set(metrics["model"]) == set(metrics["copy_content"]) == set(metrics["paper"]) == OFFLINE_KEYS
    assert metrics["preset"] == "fewshot" and "download it" not in said and "Not measured: LPIPS" in said
    assert tuple(metrics["unseen"]["styles"]) == UNSEEN.styles and set(metrics["unseen"]["paper"]) == OFFLINE_KEYS
    assert metrics["model"]["l1"] < 0.7 * metrics["copy_content"]["l1"] and metrics["model"]["ocr"] > 0.9
    assert metrics["model"]["style_match"] > 0.8 and metrics["copy_content"]["style_match"] == pytest.approx(
        1 / 3, 0.01
    )
    figures = [f"figure-{number}{model}" for number in ("2a", "4", "5") for model in ("", "-fewshot")]
    assert sorted(path.stem for path in (out / "figures").iterdir()) == figures
    page = (out / "report.html").read_text("utf-8")
    assert re.findall(r'alt="(figure.*?)"', page) == figures

    paper, notes = load_glyph_generator(PAPER_WEIGHTS)
    drawn = np.array([exact.transfer(paper, FIFTY.content, references) for references in FIFTY.references])
    assert metrics["paper"]["ssim"] == pytest.approx(similarity.ssim(drawn, FIFTY.truth).mean(), abs=1e-4)
    first_output = np.array(Image.open(out / "figures" / "figure-5.png"))[2:130, 262:390]
    np.testing.assert_array_equal(255 - first_output, drawn[0, 0])
    opening = page[: page.index("<figure")]
    assert f"{notes['model']['size']} px" in opening and f"{notes['generator_updates']:,} generator updates" in opening
    assert opening.index(f"{metrics['paper']['psnr']:.2f}") < opening.index(f"{metrics['model']['psnr']:.2f}")
    assert set(re.findall(r'(?:src|href)="(.{5})', (out / "report.html").read_text("utf-8"))) == {"data:"}
    assert json.loads((out / "config.json").read_text())["machine"]["versions"]["keras"]
    assert (out / "saved_model" / "saved_model.pb").exists()


@pytest.mark.slow
def test_quick_trains_offline_and_its_folder_is_protected(tmp_path):
    assert "small bundled set" in run("--train=quick", "--steps=1", "--out=run", "--no-score", *TINY)
    assert not (tmp_path / "run" / "metrics.json").exists()
    make_font(tmp_path / "fonts" / "bars.ttf", "我家人多")
    evaluation = font_transfer.evaluate("run", fonts="fonts")
    metrics = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert metrics == {"version": 1, **evaluation.metrics} and "paper" not in metrics
    assert (metrics["fonts"]["glyphs"], list(metrics["fonts"]["styles"])) == (2, ["bars"])
    assert all(text in evaluation.report.read_text("utf-8") for text in ("Preset quick", "Your fonts"))
    assert (evaluation.saved_model / "saved_model.pb").exists()
    config = (tmp_path / "run" / "config.json").read_text()
    assert (json.loads(config)["steps"], json.loads(config)["model"]["width"]) == (1, 2)

    with pytest.raises(FontganError, match=r"model\.width was 2, is now 3"):
        run("--train=quick", "--out=run", *TINY, "--set=width=3")
    with pytest.raises(FontganError, match="holds a training run"):
        run("--out=run")
    assert (tmp_path / "run" / "config.json").read_text() == config


def test_a_run_is_scored_on_the_fonts_that_it_was_trained_on(tmp_path, monkeypatch):
    monkeypatch.setattr(glyph_corpus, "load_corpus", lambda *_: tiny_corpus())
    monkeypatch.setattr(loop, "train", lambda *_, **__: PAPER_WEIGHTS)
    monkeypatch.setattr(font_evaluation, "evaluate_models", lambda _, __, fonts, *___: trials.append(fonts) or Mock())
    trials = []
    make_font(tmp_path / "fonts" / "bars.ttf", "我家人多")
    make_font(tmp_path / "few" / "bars.ttf", "我家")
    run("--train=quick", "--fonts=fonts", "--out=one", *TINY)
    assert "cannot be scored" in run("--train=quick", "--fonts=few", "--out=other", *TINY)
    assert (trials[0].test.characters, trials[1]) == ("人多", None)
    with pytest.raises(FontganError, match="few: its fonts cannot be scored"):
        run("--fonts=few")


def test_an_earlier_run_of_quick_keeps_its_length():
    recorded = {name: value for name, value in asdict(PRESETS["quick"].config).items() if name not in POOLED}
    config, steps = as_started(PRESETS["quick"].config, {"preset": "quick", "model": recorded | {"batch": 4}})
    assert (config.batch, config.face_domains, steps) == (4, False, 5400)
    assert as_started(config, {"preset": "quick", "model": asdict(config)}) == (config, None)


def test_a_length_is_stated_in_generator_updates_whether_or_not_the_run_counted_them():
    notes = {"preset": "paper", "steps": 11121, "minutes": 3, "hardware": "a GPU", "model": {"generator_every": 3}}
    assert "3,707 generator updates" in font_report.describe_model(notes)
    assert "5,000 generator updates" in font_report.describe_model(notes | {"generator_updates": 5000})


def test_the_written_truth_scores_perfectly_as_images(tmp_path):
    run("--write-test=test")
    said = run("--images=test/truth")
    metrics = json.loads((tmp_path / "runs" / "font_transfer" / "images" / "metrics.json").read_text())
    assert metrics["model"] == metrics["real"] | {"psnr": 100} and set(metrics["model"]) == OFFLINE_KEYS
    assert "vgg16.tv_in1k: cannot download it" in said and "unseen faces are not scored" in said

    (tmp_path / "test" / "unseen" / "truth").rename(tmp_path / "test" / "truth" / "unseen")
    assert "download it" not in run("--images=test/truth", "--no-lpips", "--no-fid", "--out=both")
    assert json.loads((tmp_path / "both" / "metrics.json").read_text())["unseen"]["model"]["ssim"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--train=paper", "fontgan data fetch"),
        ("--train=quick --fonts=absent", "absent: not a folder"),
        ("--train=quick --fonts=empty", "empty"),
        ("--train=quick --data=absent.bundle", "absent.bundle"),
        ("--train=quick --set=colour=1", "no such setting"),
        ("--train=quick --set=batch=0.5", "whole number"),
        ("--train=quick --set=size=100", "size must be 32, 64 or 128"),
        ("--train=fewshot --set=channels=10", "multiple of 12"),
        ("--steps=5", "--steps needs --train"),
        ("--images=empty", "empty: has no folder named after a style"),
        ("--images=empty --train=quick", "without --train"),
        ("--write-test=test --run=empty", "give it alone"),
        ("--lpips", "cannot download"),
        ("--inception=absent", "absent: cannot read"),
        ("--run=empty", "empty: not a training run"),
        ("--out=mine", "config.json is not from this experiment"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, message):
    for name in ("empty", "mine"):
        (tmp_path / name).mkdir()
    (tmp_path / "mine" / "config.json").write_text("{}")
    with pytest.raises(FontganError, match=message):
        run(*arguments.split())


def test_a_mistake_exits_2_in_one_line_without_loading_a_framework():
    command = [sys.executable, "-X", "importtime", "-m", font_transfer.__name__, "--train=paper"]
    done = subprocess.run(command, capture_output=True, text=True)
    said = [line for line in done.stderr.splitlines() if not line.startswith("import time")]
    assert done.returncode == 2 and len(said) == 1 and said[0].startswith("error: ")
    assert not re.search(r"\| +(keras|tensorflow)$", done.stderr, re.MULTILINE)


def test_text_in_a_report_stays_text(tmp_path):
    page = write_report(tmp_path, "<script>", ["<script>", Table(["<script>"], [["<script>"]])]).read_text("utf-8")
    assert "<script>" not in page and page.count("&lt;script&gt;") == 5

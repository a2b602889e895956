import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from tiny_training import tiny_corpus
from typer.testing import CliRunner

from fontgan_tf import FontganError
from fontgan_tf.datasets import bundled
from fontgan_tf.experiments import font_transfer
from fontgan_tf.experiments.report import Table, write_report

TINY = [f"--set={each}" for each in ("size=32", "width=2", "blocks=1", "critic_scales=1", "batch=2")]


@pytest.fixture(autouse=True)
def small_and_offline(monkeypatch, tmp_path):
    whole, styles = bundled.fifty_test(), slice(None, None, 17)
    part = replace(whole, styles=whole.styles[styles], references=whole.references[styles])
    part = replace(part, content=whole.content[:4], truth=whole.truth[styles, :4])
    monkeypatch.setattr(bundled, "fifty_test", lambda: part)
    monkeypatch.setattr(bundled, "quick_corpus", tiny_corpus)
    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path / "nothing-fetched"))
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(font_transfer.app, list(map(str, arguments)), catch_exceptions=False).output


def test_the_default_command_scores_the_shipped_model(tmp_path):
    said, out = run(), tmp_path / "runs" / "font_transfer" / "shipped"
    assert "Preset fewshot, which is not the paper's model" in said and "--train paper" in said
    metrics = json.loads((out / "metrics.json").read_text())
    assert set(metrics["model"]) == set(metrics["copy_content"]) == {"ssim", "psnr", "l1", "style_match", "ocr"}
    assert metrics["model"]["l1"] < 0.7 * metrics["copy_content"]["l1"] and metrics["model"]["ocr"] > 0.9
    assert metrics["model"]["style_match"] > 0.8 and metrics["copy_content"]["style_match"] == pytest.approx(
        1 / 3, 0.01
    )
    assert sorted(path.stem for path in (out / "figures").iterdir()) == ["figure-2a", "figure-4", "figure-5"]
    assert set(re.findall(r'(?:src|href)="(.{5})', (out / "report.html").read_text("utf-8"))) == {"data:"}
    assert json.loads((out / "config.json").read_text())["machine"]["versions"]["keras"]
    assert (out / "saved_model" / "saved_model.pb").exists()


def test_quick_trains_offline_and_its_folder_is_protected(tmp_path):
    assert "small bundled set" in run("--train=quick", "--steps=1", "--out=run", "--no-score", *TINY)
    assert not (tmp_path / "run" / "metrics.json").exists()
    assert "Preset quick" in run("--run=run")
    config = (tmp_path / "run" / "config.json").read_text()
    assert (json.loads(config)["steps"], json.loads(config)["model"]["width"]) == (1, 2)

    with pytest.raises(FontganError, match=r"model\.width was 2, is now 3"):
        run("--train=quick", "--out=run", *TINY, "--set=width=3")
    with pytest.raises(FontganError, match="holds a training run"):
        run("--out=run")
    assert (tmp_path / "run" / "config.json").read_text() == config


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

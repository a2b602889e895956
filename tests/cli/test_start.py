"""What a command loads once its models are converted."""

import subprocess
import sys

import pytest
from typer.testing import CliRunner

from fontgan_tf.cli.main import app


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("font -o a.ttf --chars 天", "font --random --seed 3 -o b.otf --chars 地玄黄宇宙"),
        ("write --text a -o a.png", "synth words.txt --styles 9 -o words"),
    ],
)
def test_other_jobs_after_a_first_one_import_no_framework(first, later, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("apple\n" + "long words " * 15)
    assert CliRunner().invoke(app, first.split(), catch_exceptions=False).exit_code == 0
    command = [sys.executable, "-X", "importtime", "-m", "fontgan_tf.cli", *later.split()]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "ai_edge_litert" in imported and "keras" not in imported and "tensorflow" not in imported
    assert "XNNPACK" not in imported

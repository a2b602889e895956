"""`fontgan write` and `fontgan synth`."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from fontgan_tf import FontganError, Hand
from fontgan_tf.cli.main import app

SMALL = ("--size", "a5", "--dpi", "72")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fontgan(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_a_scan_gives_a_page_and_a_sheet_and_names_what_it_could_not_write(tmp_path):
    words = [np.pad(word, ((0, 0), (12, 12))) for word in Hand.built_in("neat").words]
    lines = [np.hstack(words[start : start + 12])[:, :800] for start in (0, 12, 24)]
    Image.fromarray(255 - np.pad(np.vstack(lines), 60)).save("scan.png")
    result = fontgan("write", "scan.png", "--text", "5 m й", "-o", "page.png", *SMALL)
    assert "й (U+0439)" in result.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["page.png", "page.references.png", "scan.png"]
    with pytest.raises(FontganError, match="is an input too"):
        fontgan("write", "scan.png", "--text", "a", "-o", "scan.png")


def test_a_page_of_chinese_notes_gives_a_hand_that_can_be_kept(tmp_path):
    notes = (
        "春天来了，河边的柳树发了芽。孩子们在草地上放风筝，老人坐在门前说话。我和哥哥沿着小路走到山顶，看见远处的村庄。"
    )
    fontgan("write", "--text", notes, "--hand", "ballpoint", "--ink", "red", "--size", "a5", "-o", "notes.png")
    (tmp_path / "said.txt").write_text(notes, "utf-8")
    (tmp_path / "a.md").write_text("# 秋天\n\n树叶黄了。", "utf-8")
    job = ("--text-file", "a.md", "--paper", "squared", *SMALL)
    result = fontgan("write", "notes.png", "--sample-text", "said.txt", "--save-hand", "my.style", "-o", "a.png", *job)
    fontgan("write", "my.style", "-o", "b.png", *job)
    first, second = (np.asarray(Image.open(name).convert("RGB")).astype(int) for name in ("a.png", "b.png"))
    assert np.array_equal(first, second) and (first[..., 0] - first[..., 2]).max() > 60
    assert "IAM" not in result.output


def test_any_usual_text_file_gives_the_same_page(tmp_path):
    text, pages = "The café isn’t far, and it’s “open”\n\nTea is €5\n", set()
    for encoding, end in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]:
        (tmp_path / "a.txt").write_text(text, encoding, newline=end)
        fontgan("write", "--text-file", "a.txt", "-o", "page.png", *SMALL)
        pages.add((tmp_path / "page.png").read_bytes())
    assert len(pages) == 1


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "a.txt").write_text("naïve", "mac_roman")
    with pytest.raises(FontganError, match=r"a\.txt: .*--encoding"):
        fontgan("write", "--text-file", "a.txt", "-o", "page.svg")
    fontgan("write", "--text-file", "a.txt", "--encoding", "mac_roman", "-o", "page.svg", *SMALL)
    fontgan("synth", "a.txt", "--encoding", "mac_roman", "-o", "set", "--styles", "1")
    assert all("naïve" in (tmp_path / name).read_text("utf-8") for name in ("page.svg", "set/metadata.csv"))


def test_synth_writes_each_word_in_each_style(tmp_path):
    (tmp_path / "words.txt").write_text("one\r\ntwo\r\n", "utf-16")
    fontgan("synth", "words.txt", "-o", "set", "--styles", "2")
    assert len(list(tmp_path.glob("set/*/*.png"))) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--text or --text-file"),
        (("--text", " \n"), "is empty"),
        (("--text", "да a"), r"most of the text .* cannot write д \(U\+0434\)"),
        (("--text", "a", "--hand", "neat", "--hand", "fine"), "--hand fine: a hand for that script is given"),
        (("--text", "a", "--save-hand", "my.hand"), "need a sample"),
        (("--text", "a", "a.jpg", "--save-hand", "my.txt"), r"my\.txt: the name must end in \.hand"),
        (("--text", "a", "a.jpg", "--sample-text", "said.txt"), r"said\.txt: cannot read"),
        (("--text", "a\f" * 1001), "limit is 1,000"),
        (("--text-file", "missing.txt"), "missing.txt"),
        (("--text", "a", "missing.jpg"), "missing.jpg"),
        (("--text", "a", "-o", "page.docx"), r"page\.docx: the name must end in"),
        (("--text", "a", "-o", f"{__file__}/page.png"), "not a folder that you can write to"),
        (("--text", "a", "--ink", "blurple"), "blurple"),
        (("--text", "a", "--line-height", "nan"), "line height must be from 4 to 30"),
        (("--text", "a", "--hand", "mine"), "choose from casual"),
    ],
)
def test_mistakes_are_named_and_write_nothing(arguments, message, tmp_path):
    with pytest.raises(FontganError, match=message):
        fontgan("write", "-o", "page.pdf", *arguments)
    assert not list(tmp_path.iterdir())


def test_help_lists_every_built_in_hand():
    shown = " ".join(fontgan("write", "--help").stdout.replace("│", "").split())
    assert all(", ".join(Hand.built_in_names(script)) in shown for script in ("latin", "chinese"))


def test_a_refusal_imports_no_framework():
    command = [sys.executable, "-X", "importtime", "-m", "fontgan_tf.cli", "write", "no.jpg", "--text=a", "-o", "a.pdf"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2 and "error: no.jpg" in result.stderr
    assert "keras" not in result.stderr and "tensorflow" not in result.stderr

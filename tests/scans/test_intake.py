import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import kai
from fontgan_tf.scans import character_samples, intake, pictures
from fontgan_tf.scans.character_samples import read_character_samples
from fontgan_tf.scans.line_samples import read_line_samples


def glyph(character="永"):
    return Image.fromarray(255 - kai().render(character)[1][0])


def test_folders_are_listed_in_natural_order_without_hidden_files_or_repeats(tmp_path):
    folder = tmp_path / "我的 字"
    for name in ("10.png", "2.png", "sub/1.png", ".DS_Store", "._2.png", "Thumbs.db", ".git/3.png", "__MACOSX/2.png"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    (folder / "loop").symlink_to(folder)
    listed = intake.list_files([folder, str(folder / "10.png")])
    assert list(listed.items()) == [(folder / "2.png", False), (folder / "10.png", True), (folder / "sub/1.png", False)]


def spoil(path, how):
    if how == "blank":
        Image.new("L", (128, 128), 250).save(path)
    elif how == "transparent":
        Image.new("RGBA", (128, 128)).save(path)
    elif how == "tiny":
        Image.new("L", (1, 1)).save(path)
    elif how == "truncated":
        glyph().save(path)
        path.write_bytes(path.read_bytes()[:-400])
    elif how != "missing":
        path.write_text(how)


@pytest.mark.parametrize("read", [read_character_samples, read_line_samples])
@pytest.mark.parametrize(
    ("name", "how", "reason"),
    [
        ("bad.png", "missing", "No such file"),
        ("bad.png", "blank", "blank"),
        ("bad.png", "transparent", "blank"),
        ("bad.png", "tiny", "1 x 1"),
        ("bad.png", "truncated", "truncated"),
        ("bad.jpg", "truncated", "truncated"),
        ("bad.pdf", "truncated", "truncated"),
        ("bad.png", "", "not an image"),
        ("bad.eps", "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
    ],
)
def test_a_bad_file_is_an_error_if_named_and_listed_if_in_a_folder(tmp_path, read, name, how, reason):
    glyph().save(tmp_path / "good.png")
    spoil(tmp_path / name, how)
    with pytest.raises(FontganError, match=f"{name}: .*{reason}"):
        read([tmp_path / "good.png", tmp_path / name])
    if how != "missing":
        samples = read(tmp_path)
        assert set(samples.sources) == {str(tmp_path / "good.png")}
        assert [(source, reason in why) for source, why in samples.rejected] == [(str(tmp_path / name), True)]


def test_a_folder_with_nothing_usable_is_an_error(tmp_path):
    with pytest.raises(FontganError, match="holds no files"):
        read_character_samples([tmp_path])
    spoil(tmp_path / "bad.png", "blank")
    with pytest.raises(FontganError, match=r"bad\.png: blank"):
        read_character_samples([tmp_path])


@pytest.mark.parametrize("suffix", [".pdf", ".tif"])
def test_every_page_is_read_and_a_blank_one_is_only_listed(tmp_path, suffix):
    path = tmp_path / f"pages{suffix}"
    glyph().save(path, save_all=True, append_images=[Image.new("L", (128, 128), 255), glyph("我")])
    samples = read_character_samples([path])
    assert samples.sources == [f"{path}, page 1", f"{path}, page 3"]
    assert [name for name, _ in samples.rejected] == [f"{path}, page 2"]


@pytest.mark.parametrize("side", [13_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    glyph().save(path := tmp_path / "huge.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(FontganError, match=r"huge\.png: larger than the limit of 150 megapixels"):
        read_character_samples([path])


@pytest.mark.parametrize(
    ("module", "limit"), [(intake, "MAX_FILES"), (pictures, "MAX_PAGES"), (character_samples, "MAX_SAMPLES")]
)
def test_counts_are_limited(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    for name in ("a.tif", "b.tif"):
        glyph().save(tmp_path / name, save_all=True, append_images=[glyph()])
    with pytest.raises(FontganError, match="more than the limit of 1"):
        read_character_samples([tmp_path])


def test_noise_is_refused(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (600, 600), np.uint8)).save(tmp_path / "noise.png")
    with pytest.raises(FontganError, match="no bare paper"):
        read_character_samples([tmp_path / "noise.png"])


def test_progress_counts_the_files(tmp_path):
    for name in ("a.png", "b.png"):
        glyph().save(tmp_path / name)
    reports = []
    read_character_samples([tmp_path], progress=lambda stage, done, total: reports.append((done, total)))
    assert reports == [(0, 2), (1, 2), (2, 2)]


def test_no_framework_is_imported():
    code = (
        "import sys; from fontgan_tf.scans import character_samples, line_samples, script;"
        "sys.exit(bool({'tensorflow', 'keras', 'jax'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

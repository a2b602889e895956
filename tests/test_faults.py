"""A full disk, Ctrl-C, tampered files, and names that look like markup or paths."""

import os
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import keras
import numpy as np
import oversized
import pytest
import tensorflow as tf
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from fontgan_tf import FontganError, MadeFont, command, files
from fontgan_tf.experiments.report import write_report
from fontgan_tf.fonts.face import kai
from fontgan_tf.fonts.glyph import STANDARD_EM
from fontgan_tf.glyphs import FewShotGenerator, PaperGlyphGenerator
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.pages.formats import saver_for
from fontgan_tf.pages.page import Page, PageSetup, TextRun
from fontgan_tf.runtime.export import export_model
from fontgan_tf.scans.template.printing import write_template
from fontgan_tf.storage.archive import Format
from fontgan_tf.storage.structure import built
from fontgan_tf.storage.weights import load_model, pack
from fontgan_tf.storage.weights_format import WEIGHTS

resource = pytest.importorskip("resource")

INK = kai().render("永")[1]
GLYPHS = {"永": STANDARD_EM.trace(INK, 0.2, 3)[0]}
FONT = MadeFont(GLYPHS)
PAGES = [Page(INK[0], [[TextRun("a", 1, 9, 9)]], PageSetup("a5", dpi=72))] * 2


def save_model(path):
    layer = keras.layers.Dense(64)
    layer.build((None, 64))
    export_model(layer, {"run": (lambda x: {"y": layer(x)}, {"x": ((None, 64), "float32")})}, path)


WRITERS = {
    **dict.fromkeys(["a.ttf", "a.otf", "a.woff2", "pictures"], FONT.save),
    "a.html": FONT.save_specimen,
    **dict.fromkeys(["a.png", "a.svg", "a.pdf"], lambda path: saver_for(path)(PAGES, path)),
    "sheet.pdf": lambda path: write_template(path, 1, "a4"),
    "a.style": lambda path: Format("thing", 1).write(path, {}, {"ink": INK}),
    "report": lambda path: write_report(path, "A report", []),
    "model": save_model,
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def full_disk():
    """The kernel refuses to write past the 300th byte of a file. Output is captured in memory meanwhile."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_is_named_and_leaves_the_earlier_output(tmp_path, capsys, name):
    WRITERS[name](tmp_path / name)
    earlier = contents(tmp_path)
    with pytest.raises(FontganError, match=f"{name}.*: cannot write it"), full_disk():
        WRITERS[name](tmp_path / name)
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize("renames_before", [0, 1, 2, 3])
def test_ctrl_c_while_a_folder_is_swapped_leaves_the_earlier_one(tmp_path, monkeypatch, renames_before):
    FONT.save(tmp_path / "pictures", "svg")
    earlier, rename, calls = contents(tmp_path), Path.rename, iter(range(9))

    def interrupted(path, target):
        if next(calls) == renames_before:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        FONT.save(tmp_path / "pictures", "png")
    assert contents(tmp_path) == earlier


TERMINATED = """
import signal, sys
from pathlib import Path
import numpy as np
from fontgan_tf.files import atomic_folder
from fontgan_tf.pages.formats import saver_for
from fontgan_tf.pages.page import Page, PageSetup

def pages():
    yield from [Page(np.zeros((9, 9), np.uint8), [], PageSetup("a5", dpi=72))] * 4
    assert len(list(Path().glob(".partial-*"))) >= 4  # the folder and three pages; the fourth is being saved
    signal.raise_signal(signal.SIGTERM)

with atomic_folder("folder", "marker"):
    saver_for("a.png")(pages(), Path("a.png"))
"""


def test_sigterm_ends_the_process_and_leaves_no_partial_file(tmp_path):
    assert subprocess.run([sys.executable, "-c", TERMINATED], cwd=tmp_path).returncode == -signal.SIGTERM
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("error", "is_memory"),
    [
        (MemoryError(), True),
        (ImportError("libtensorflow_cc.so.2: failed to map segment from shared object"), True),
        (tf.errors.AbortedError(None, None, "Status: 1, message: could not create a primitive, in file x.cc"), True),
        (tf.errors.ResourceExhaustedError(None, None, "OOM when allocating tensor with shape[9]"), True),
        (ImportError("No module named 'x'"), False),
    ],
)
def test_running_out_of_memory_is_one_line_however_it_is_reported(capsys, error, is_memory):
    def app():
        raise RuntimeError("in a layer") from error

    with pytest.raises(SystemExit if is_memory else RuntimeError):
        command.run(app)
    assert capsys.readouterr().err.startswith("error: out of memory") == is_memory


def test_tensorflow_is_never_shown_the_path_of_a_saved_model(tmp_path, monkeypatch):
    """On Windows it fails on any that is not ASCII."""
    save, shown = tf.saved_model.save, []
    monkeypatch.setattr(
        tf.saved_model, "save", lambda model, path, *rest: shown.append(path) or save(model, path, *rest)
    )
    save_model(tmp_path / "张三" / "模型")
    assert shown[0].startswith("ram://") and shown[0].isascii() and not tf.io.gfile.glob(f"{shown[0]}/*")
    model = tf.saved_model.load(str(tmp_path / "张三" / "模型"))
    assert model.run(np.ones((2, 64), "float32"))["y"].shape == (2, 64)


def test_on_windows_data_sets_are_built_under_an_ascii_path(tmp_path, monkeypatch):
    from fontgan_tf.datasets.preparing import tfds_home

    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.delenv("FONTGAN_DATA", raising=False)
    homes = []
    for user in "ann", "张三", "李四":
        monkeypatch.setattr("platformdirs.user_cache_dir", lambda name, user=user: f"/users/{user}")
        homes.append(tfds_home())
    assert homes[0] == Path("/users/ann/tfds") and len(set(homes)) == 3 and all(str(home).isascii() for home in homes)
    monkeypatch.setenv("FONTGAN_DATA", "/数据")
    with pytest.raises(FontganError, match="set FONTGAN_DATA"):
        tfds_home()


def test_a_private_file_stays_private_and_a_pipe_is_not_replaced(tmp_path):
    (tmp_path / "a.ttf").touch(0o600)
    FONT.save(tmp_path / "a.ttf")
    assert (tmp_path / "a.ttf").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FontganError, match="not a file"), files.atomic_file(tmp_path / "pipe"):
        pass


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", "../x", '"><img src=x>', "{{ 7 * 7 }}", "a) show (b"])
def test_a_name_stays_text_in_name_tables_and_the_specimen(tmp_path, name):
    font, folder = MadeFont(GLYPHS, name, copyright=name, licence=name, missing=name), tmp_path / "in" / "here"
    for file in ("a.ttf", "a.otf"):
        font.save(folder / file)
        names = TTFont(folder / file)["name"]
        assert names.getDebugName(1) == name and names.getDebugName(6).replace("-", "").isalnum()
    font.save_specimen(folder / "a.html")
    page = BeautifulSoup((folder / "a.html").read_text("utf-8"), "html.parser")
    assert page.h1.text == page.title.text == name and not page.select("script, img")
    assert {path.parent for path in tmp_path.rglob("*.*")} == {folder}


@pytest.mark.parametrize("suffix", [".ttf", ".html", ".pdf", ".svg"])
def test_a_file_name_in_another_encoding_can_be_written(tmp_path, suffix):
    if sys.platform != "linux":
        pytest.skip("other systems' file names are Unicode")
    WRITERS["a" + suffix](path := tmp_path / os.fsdecode("字体".encode("gbk") + suffix.encode()))
    assert path.stat().st_size > 300


def test_a_members_path_is_only_a_name(tmp_path):
    (folder := tmp_path / "in").mkdir()
    oversized.archive(folder / "a", "thing", members={"../x.npy": oversized.npy((1,), b"\7")})
    assert Format("thing", 1).read(folder / "a")[1] == {"../x": [7]}
    assert set(tmp_path.rglob("*")) == {folder, folder / "a"}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    arrays.arrays(
        st.sampled_from(["?", "u1", "<f2", ">i4", "U3"]).map(np.dtype), arrays.array_shapes(min_dims=0, min_side=0)
    ),
    st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA]),
)
def test_any_array_comes_back_from_an_archive(tmp_path_factory, array, compression):
    kind, path = Format("thing", 1, compression), tmp_path_factory.getbasetemp() / "arrays"
    kind.write(path, {}, {"a": array, "b": array.T})
    for stored, given_array in zip(kind.read(path)[1].values(), (array, array.T), strict=True):
        np.testing.assert_array_equal(stored, given_array, strict=True)


PLANTED = {"module": "planted", "class_name": "Planted", "config": {}, "registered_name": "Planted"}


@pytest.fixture(scope="module")
def tiny():
    return pack(built(PaperGlyphGenerator(32, 2, 1)))


@pytest.mark.parametrize(
    ("header", "config", "message"),
    [
        ({"class": "planted.Planted"}, {}, "found a planted.Planted"),
        ({}, {"dtype": PLANTED}, "'dtype' is not one that a model stores"),
        ({}, {"opposite": PLANTED}, "'opposite' is not one that a model stores"),
        ({}, {"colour": 3}, "settings are damaged"),
        ({}, {"width": "wide"}, "settings are damaged"),
        ({}, {"width": 4096}, "do not fit"),  # which would take 180 GB
        ({"config": None}, {}, "describes no model"),
        ({"notes": None}, {}, "header is incomplete"),
    ],
)
def test_tampered_weights_are_refused_and_import_nothing(tmp_path, monkeypatch, tiny, header, config, message):
    (tmp_path / "planted.py").write_text("class Planted: pass")
    monkeypatch.syspath_prepend(tmp_path)
    description, weights = tiny.description, tiny.arrays
    changed = {**description, "config": description["config"] | config, "notes": {}, **header}
    WEIGHTS.write(tmp_path / "g.npz", changed, weights)
    with pytest.raises(FontganError, match=rf"g\.npz: .*{message}"):
        load_model(tmp_path / "g.npz", PaperGlyphGenerator)
    assert "planted" not in sys.modules


def test_a_style_that_does_not_fit_its_model_is_refused():
    description, stored = GlyphStyle.random(0, built(FewShotGenerator(16, 16, 4, 1))).pack()
    GlyphStyle.unpack(description, stored, "my.style")
    for change in {"vector": np.full(4, np.nan, np.float32)}, {"references": INK}:
        with pytest.raises(FontganError, match=r"my\.style: damaged"):
            GlyphStyle.unpack(description, stored | change, "my.style")

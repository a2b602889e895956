"""Fetching, against stand-ins for npm, apt-get and dpkg-deb that serve packages from a folder."""

import hashlib
import io
import os
import shutil
import tarfile

import pytest
from made_fonts import make_font
from typer.testing import CliRunner

from fontgan_tf.cli.data import app
from fontgan_tf.datasets.font_sets import PEN_WRITERS, font_set
from fontgan_tf.datasets.fonts import fetching, font_table
from fontgan_tf.datasets.fonts.font_table import FaceRecord, FontSource, is_fetched
from fontgan_tf.errors import FontganError

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")

REAL_TABLE = font_table.font_table()
CLIENT = """#!/bin/sh
for wanted; do :; done
echo "$wanted" >> "{shelf}/log"
{cat} "{shelf}/$wanted" > download.{suffix} 2> /dev/null || {{ echo "E: no $wanted" >&2; exit 1; }}
"""


def pack(path, files):
    with tarfile.open(path, "w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """The folder of packages that the stand-ins serve. They are the only programs on the path."""
    shelf, programs, cat = tmp_path / "shelf", tmp_path / "bin", shutil.which("cat")
    shelf.mkdir()
    programs.mkdir()
    scripts = {
        name: CLIENT.format(shelf=shelf, cat=cat, suffix=end) for name, end in (("npm", "tgz"), ("apt-get", "deb"))
    }
    for name, script in (scripts | {"dpkg-deb": f'#!/bin/sh\n{cat} "$2"\n'}).items():
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path / "data"))

    made = {"a.woff2": "我", "b.woff2": "家", "song.ttf": "道", "hand.woff": "abc"}
    a, b, song, hand = (make_font(tmp_path / name, text).read_bytes() for name, text in made.items())
    pack(shelf / "web@1", {"package/dist/b.woff2": b, "package/dist/a.woff2": a, "package/LICENSE": b"terms"})
    pack(shelf / "fonts-song=2", {"./usr/share/fonts/song.ttf": song})
    pack(shelf / "hand@3", {"package/hand.woff": hand})
    rows = [
        (FaceRecord("web", fifty=True), "npm", "web", "1", "dist/*.woff2", a + b),
        (FaceRecord("song"), "apt", "fonts-song", "2", "usr/share/fonts/song.ttf", song),
        (FaceRecord("hand", "latin"), "npm", "hand", "3", "hand.woff", hand),
    ]
    table = (
        font_table.font_table()[0],
        *(FontSource(*row, "OFL", hashlib.sha256(data).hexdigest()) for *row, data in rows),
    )
    for module in (font_table, fetching):
        monkeypatch.setattr(module, "font_table", lambda: table)
    return shelf


def requests(shelf):
    return sorted((shelf / "log").read_text().split())


def test_a_subset_then_the_rest_and_nothing_twice(shelf):
    assert fetching.fetch(["fifty"]).fetched == ["web"]
    assert (is_fetched("fifty"), is_fetched("corpus"), fetching.latin_hands()) == (True, False, [])
    assert fetching.open_face("web").render("我家")[0] == "我家"
    assert (font_table.sources("fifty")[1].folder / "NOTICE.txt").read_text() == "terms"
    assert "2 faces fetched and 2 already there" in CliRunner().invoke(app, ["fetch"]).output
    assert [path.name for path in fetching.latin_hands()] == ["hand.woff"]
    assert requests(shelf) == ["fonts-song=2", "hand@3", "web@1"]
    assert font_set("corpus").name == "corpus"


def test_what_is_missing_is_named_and_a_second_run_resumes(shelf):
    (shelf / "web@1").rename(shelf / "away")
    error = CliRunner().invoke(app, ["fetch"]).exception
    assert isinstance(error, FontganError)
    assert "web: npm failed: E: no web@1" in str(error)
    with pytest.raises(FontganError, match=r"\(web\); run `fontgan data fetch fifty`"):
        font_set("fifty")
    with pytest.raises(FontganError, match="fontgan data fetch"):
        fetching.open_face("web")
    (shelf / "away").rename(shelf / "web@1")
    assert fetching.fetch().fetched == ["web"]


def test_a_missing_client_stops_only_its_own_faces(shelf):
    (shelf.parent / "bin" / "apt-get").unlink()
    report = fetching.fetch()
    assert (report.missing, sorted(report.fetched)) == ({"song": "apt-get is not installed"}, ["hand", "web"])


@pytest.mark.parametrize(
    ("files", "reason"),
    [({"package/hand.woff": b"other"}, "checksum"), ({"package/x": b""}, "holds no hand.woff"), (None, "damaged")],
)
def test_a_wrong_download_is_not_kept(shelf, files, reason):
    if files:
        pack(shelf / "hand@3", files)
    else:
        (shelf / "hand@3").write_bytes((shelf / "hand@3").read_bytes()[:300])
    assert reason in fetching.fetch(["latin"]).missing["hand"]
    assert not (shelf.parent / "data").exists()


def test_another_debian_version_is_taken_reported_and_built_under_another_name(shelf, tmp_path):
    (shelf / "fonts-song=2").unlink()
    pack(shelf / "fonts-song", {"./usr/share/fonts/song.ttf": make_font(tmp_path / "new.ttf", "道永").read_bytes()})
    assert fetching.fetch(["corpus"]).other_version == ["song"]
    assert font_set("corpus").name.startswith("corpus_")


def test_a_damaged_copy_is_fetched_again(shelf):
    fetching.fetch(["latin"])
    fetching.latin_hands()[0].write_bytes(b"rot")
    assert fetching.fetch(["latin"]).fetched == ["hand"]


def test_the_corpus_has_pen_writers_and_the_fifty_styles_have_none(shelf):
    fetching.fetch(["corpus"])
    pens = [face for face in font_set("corpus").training_faces if face.record.role == "pen"]
    assert len({face.record.name for face in pens}) == len({face.index for face in pens}) == PEN_WRITERS
    assert pens[-1].open().write("十").any()
    assert [face.record.name for face in font_set("fifty").faces] == ["kai", "web"]


def test_unknown_names_are_refused(shelf):
    for call in (lambda: fetching.fetch(["sixty"]), lambda: fetching.open_face("sixty")):
        with pytest.raises(FontganError, match="sixty"):
            call()


def test_the_real_table_is_complete():
    table = font_table.font_table()
    assert [len(font_table.sources(subset)) for subset in font_table.SUBSETS] == [51, 74, 66]
    assert len({source.face.name for source in table}) == len(table)
    assert all(len(source.sha256) == 64 and source.licence for source in table)
    assert table[0].face == FaceRecord("kai", "source")
    assert not any(source.face.fifty for source in table if source.face.role == "test")

"""The TFDS builder and `load_corpus`, on generated fonts and a dozen characters."""

from dataclasses import replace

import numpy as np
import pytest
import tensorflow_datasets as tfds
from fontTools.ttLib import TTCollection, TTFont
from made_fonts import make_font
from typer.testing import CliRunner

from fontgan_tf.cli.data import app
from fontgan_tf.datasets import font_glyphs, font_sets
from fontgan_tf.datasets.font_sets import font_set
from fontgan_tf.datasets.fonts import font_table
from fontgan_tf.datasets.fonts.fetching import FetchReport
from fontgan_tf.datasets.fonts.held_out import held_out_test
from fontgan_tf.datasets.glyph_corpus import FaceRecord, load_corpus
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import Face, kai

TRAINED, HELD_OUT = "我家道事起看想得永", "人多此"


@pytest.fixture
def fonts(tmp_path, monkeypatch):
    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path / "data"))
    for name in ("gb2312", "common3000"):
        monkeypatch.setattr(font_sets, name, lambda: TRAINED + HELD_OUT)
    make_font(tmp_path / "字体" / "楷.ttf", TRAINED[:5] + HELD_OUT)
    return tmp_path / "字体"


def test_a_folder_gives_its_training_glyphs_pixel_for_pixel(fonts, caplog):
    corpus = load_corpus(fonts)
    assert not [record for record in caplog.records if record.levelname == "WARNING" and record.name == "absl"]
    assert (corpus.faces, corpus.characters) == ((FaceRecord("kai", "source"), FaceRecord("楷")), TRAINED)
    assert (corpus.pixels.shape, corpus.rows.dtype) == ((14, 128, 128), np.int32)
    np.testing.assert_array_equal(corpus.pixels[corpus.rows[0]], kai().render(TRAINED)[1])
    np.testing.assert_array_equal(corpus.pixels[corpus.rows[1, :5]], Face(fonts).render(TRAINED)[1])
    assert (corpus.rows[1, 5:] == -1).all()
    assert "train 14, test_characters 6" in CliRunner().invoke(app, ["build", str(fonts)]).output


def test_a_changed_font_is_drawn_again_and_a_broken_one_loses_nothing(fonts, monkeypatch):
    first = load_corpus(fonts).fingerprint
    make_font(fonts / "楷.ttf", TRAINED[:5] + HELD_OUT, weight=90)
    second = load_corpus(fonts).fingerprint
    assert second != first
    make_font(fonts / "blank.ttf", {"我": [], "a": [(0, 0, 500, 500)]})  # Opens, and fails in the middle of the build.
    with pytest.raises(FontganError, match=r"blank\.ttf: draws no Chinese"):
        load_corpus(fonts)
    (fonts / "blank.ttf").unlink()
    monkeypatch.delattr(font_glyphs, "render_pngs")
    assert load_corpus(fonts).fingerprint == second


def test_test_faces_have_their_own_split_and_are_not_loaded(fonts, monkeypatch):
    content, web = font_table.font_table()[:2]
    table = [content]
    for record in (FaceRecord("seen", fifty=True), FaceRecord("unseen", "test")):
        table.append(replace(web, face=record))
        make_font(table[-1].folder / "font.ttf", TRAINED + HELD_OUT)
        (table[-1].folder / font_table.CHECKSUM_FILE).write_text(web.sha256)
    monkeypatch.setattr(font_table, "font_table", lambda: table)
    monkeypatch.setattr(font_sets, "PEN_WRITERS", 0)
    assert [face.name for face in load_corpus("corpus").faces] == ["kai", "seen"]
    builder = font_glyphs.build(font_set("corpus"))
    found = {
        split: {(row["face"].decode(), chr(row["codepoint"])) for row in data.as_numpy_iterator()}
        for split, data in builder.as_dataset().items()
    }
    assert found == {
        "train": {(face, character) for face in ("kai", "seen") for character in TRAINED},
        "test_characters": {(face, character) for face in ("kai", "seen") for character in HELD_OUT},
        "test_faces": {("unseen", character) for character in TRAINED + HELD_OUT},
    }


def test_the_faces_of_a_folder_are_found_and_named(fonts):
    make_font(fonts / "kai.OTF", "我")
    make_font(fonts / "nested" / "楷.ttf", "我")
    make_font(fonts / ".git" / "hidden.ttf", "我")
    for number, text in enumerate(("abc", "我", "家")):
        make_font(fonts / "web" / f"{number}.woff2", text, name="Web")
    collection = TTCollection()
    collection.fonts = [TTFont(fonts / "楷.ttf"), TTFont(fonts / "nested" / "楷.ttf")]
    collection.save(fonts / "pair.ttc")
    found = {face.record.name: (len(face.paths), face.index) for face in font_set(fonts).faces}
    assert found == dict.fromkeys(["kai", "kai-2", "楷", "楷-2", "pair"], (1, 0)) | {"pair-2": (1, 1), "Web": (3, 0)}


def test_mistakes_are_named(fonts, tmp_path):
    (tmp_path / "empty").mkdir()
    (fonts / "broken.ttf").write_bytes(b"not a font")
    make_font(tmp_path / "latin" / "abc.ttf", "abc")
    messages = {
        "fifty": "run `fontgan data fetch fifty`",
        tmp_path / "empty": "empty: holds no font",
        tmp_path / "absent": "absent: no such folder",
        tmp_path / "latin": r"abc\.ttf: has no Chinese",
        fonts: r"broken\.ttf: damaged",
        fonts / "楷.ttf": "not a glyph bundle",
    }
    for source, message in messages.items():
        with pytest.raises(FontganError, match=message):
            load_corpus(source)
    assert not (tmp_path / "data").exists()


def test_worker_processes_draw_the_same_and_pass_on_a_message(fonts, monkeypatch):
    jobs = [(face, TRAINED) for face in font_set(fonts).faces]
    alone = list(font_sets.map_faces(font_glyphs.render_pngs, jobs))
    monkeypatch.setattr(font_sets, "_PARALLEL_GLYPHS", 0)
    assert list(font_sets.map_faces(font_glyphs.render_pngs, jobs)) == alone
    (fonts / "楷.ttf").write_bytes(b"gone")
    with pytest.raises(FontganError, match="楷"):
        list(font_sets.map_faces(font_glyphs.render_pngs, jobs))


def test_tfds_load_fetches_builds_and_cites(fonts, tmp_path, monkeypatch):
    content, web = font_table.font_table()[:2]
    style = replace(web, face=FaceRecord("seen", fifty=True))
    monkeypatch.setattr(font_table, "font_table", lambda: [content, style])
    monkeypatch.setattr(font_glyphs, "fetch", lambda *_: FetchReport(missing={"seen": "npm is not installed"}))
    with pytest.raises(FontganError, match="seen: npm is not installed"):
        tfds.load("font_glyphs/fifty", data_dir=tmp_path / "tfds")

    def fetch(subsets, _):
        assert subsets == ["fifty"]
        make_font(style.folder / "font.ttf", TRAINED + HELD_OUT)
        (style.folder / font_table.CHECKSUM_FILE).write_text(web.sha256)
        return FetchReport(fetched=["seen"])

    monkeypatch.setattr(font_glyphs, "fetch", fetch)
    options = {"split": "test_characters", "as_supervised": True, "with_info": True, "batch_size": -1}
    (images, codepoints), info = tfds.load("font_glyphs/fifty", data_dir=tmp_path / "tfds", **options)
    assert images.shape == (6, 128, 128, 1) and set(map(chr, codepoints.numpy())) == set(HELD_OUT)
    assert "@software{fontgan_tf" in info.citation and "2004.03338" in info.citation


def test_a_folder_is_tested_on_the_held_out_characters_that_each_face_draws(fonts):
    make_font(fonts / "rare.ttf", "永" + "多下")
    make_font(fonts / "trained-only.ttf", TRAINED)
    test = held_out_test(font_set(fonts))
    assert (test.styles, test.characters) == (("rare", "楷"), "人多此下")
    assert test.present.tolist() == [[False, True, False, True], [True, True, True, False]]
    np.testing.assert_array_equal(test.truth[1, :3], Face(fonts / "楷.ttf").render(HELD_OUT)[1])
    np.testing.assert_array_equal(test.references[0], Face(fonts / "rare.ttf").render("永" * 8)[1])
    np.testing.assert_array_equal(test.content, kai().render("人多此下")[1])

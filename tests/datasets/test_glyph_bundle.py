import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_fonts import make_font
from typer.testing import CliRunner

from fontgan_tf.cli.data import app
from fontgan_tf.datasets.characters import NEVER_TRAINED, common3000, gb2312
from fontgan_tf.datasets.font_sets import font_set
from fontgan_tf.datasets.fonts.glyph_bundle import FORMAT, Polygons, write_bundle
from fontgan_tf.datasets.fonts.glyph_packing import SamplingRule, pack_glyphs
from fontgan_tf.datasets.glyph_corpus import FaceRecord, load_corpus
from fontgan_tf.errors import FontganError


@pytest.fixture(scope="module")
def fonts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    for name, weight in (("bold", 130), ("secret", 90), ("thin", 40)):
        make_font(folder / f"{name}.ttf", common3000()[:60], weight=weight)
    found = font_set(folder)
    faces = [replace(f, record=FaceRecord("secret", "test")) if f.record.name == "secret" else f for f in found.faces]
    return replace(found, faces=tuple(faces), characters=common3000()[:60])


@pytest.fixture(scope="module")
def bundle(fonts, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "glyphs.bundle"
    assert pack_glyphs(fonts, path, 1, SamplingRule(90, seed=3)) == 90
    return path


def test_a_bundle_holds_only_training_glyphs_and_they_match_the_fonts(fonts, bundle):
    corpus = load_corpus(bundle)
    assert [face.name for face in corpus.faces] == ["kai", "bold", "thin"]
    assert set(corpus.characters) == set(fonts.characters) - set(NEVER_TRAINED) != set(fonts.characters)
    for face, rows in zip(fonts.training_faces, corpus.rows, strict=True):
        truth = face.open().render(np.array(list(corpus.characters))[rows >= 0])[1]
        assert np.abs(corpus.pixels[rows[rows >= 0]] / 255 - truth / 255).mean(axis=(1, 2)).max() < 0.01


def test_the_recorded_rule_makes_the_same_bytes_and_another_seed_does_not(fonts, bundle, tmp_path):
    recorded = FORMAT.read(bundle, arrays=False)[0]["rule"]
    assert list(recorded)[2:] == ["common_weight", "source_turns", "simplified_turns", "pen_turns"]
    rule = SamplingRule(recorded["glyphs"], recorded["seed"])
    pack_glyphs(fonts, tmp_path / "again", 1, rule)
    pack_glyphs(fonts, tmp_path / "other", 1, replace(rule, seed=4))
    assert (tmp_path / "again").read_bytes() == bundle.read_bytes()
    assert load_corpus(tmp_path / "other").fingerprint != load_corpus(bundle).fingerprint


def test_the_size_limit_holds_and_a_refusal_keeps_the_earlier_file(fonts, bundle, tmp_path):
    limit, path = bundle.stat().st_size * 0.9, tmp_path / "small"
    count = pack_glyphs(fonts, path, limit / 1e6, SamplingRule(90, seed=3))
    assert 0.8 * limit < path.stat().st_size <= limit
    for max_mb, rule in (
        (0.001, SamplingRule()),
        (0, SamplingRule()),
        (1, SamplingRule(0)),
        (1, SamplingRule(seed=-1)),
    ):
        with pytest.raises(FontganError):
            pack_glyphs(fonts, path, max_mb, rule)
    with pytest.raises(FontganError, match="is a folder"):
        pack_glyphs(fonts, tmp_path, 1, SamplingRule())
    assert len(load_corpus(path).pixels) == count < 90
    assert list(tmp_path.iterdir()) == [path]


def test_the_command_writes_a_bundle_that_loads_without_a_framework(fonts, tmp_path):
    folder, path = fonts.faces[1].paths[0].parent, tmp_path / "out.bundle"
    assert "40 glyphs" in CliRunner().invoke(app, ["bundle", str(folder), "-o", str(path), "--glyphs", "40"]).output
    script = (
        "import sys; from fontgan_tf.datasets.glyph_corpus import load_corpus; load_corpus(sys.argv[1]);"
        "assert not {'tensorflow', 'keras', 'freetype', 'joblib', 'contourpy'} & set(sys.modules), 'heavy import'"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 600))
def test_the_rule_takes_available_glyphs_and_always_their_content(seed, count):
    available = np.random.default_rng(seed).random((4, 200)) < [[1], [0.9], [0.5], [0.1]]
    faces = [FaceRecord("kai", "source"), FaceRecord("a"), FaceRecord("b", region="JP"), FaceRecord("c")]
    chosen = SamplingRule(seed=seed).ranks(faces, gb2312()[2900:3100], available) < count
    assert chosen.sum() == min(count, available.sum())
    assert (chosen <= available).all()
    assert (chosen <= chosen[0]).all()


def test_the_rule_shares_glyphs_out_as_it_says():
    faces = [FaceRecord("kai", "source"), FaceRecord("s", "source"), FaceRecord("a"), FaceRecord("b", region="JP")]
    chosen = SamplingRule().ranks(faces, gb2312()[:6000], np.ones((4, 6000), bool)) < 3000
    np.testing.assert_allclose(chosen[1:].sum(axis=1) / chosen[3].sum(), [5, 2, 1], rtol=0.02)
    assert chosen[1:, :3000].sum() / chosen[1:, 3000:].sum() == pytest.approx(3, rel=0.2)


corner = st.integers(0, 128)
boxes = st.tuples(corner, corner, corner, corner).map(lambda box: (*sorted(box[:2]), *sorted(box[2:])))


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(boxes, min_size=1, max_size=40))
def test_any_rectangles_come_back_exactly(tmp_path_factory, boxes):
    path, count = tmp_path_factory.mktemp("box") / "bundle", len(boxes)
    points = np.array([[(a, c), (b, c), (b, d), (a, d)] for a, b, c, d in boxes], np.int16).reshape(-1, 2) * 4
    polygons = Polygons(np.ones(count, int), np.full(count, 4), points)
    write_bundle(path, polygons, np.ones((1, count), bool), [FaceRecord("kai")], gb2312()[:count], {})
    expected = np.zeros((count, 128, 128), np.uint8)
    for glyph, (left, right, top, bottom) in zip(expected, boxes, strict=True):
        glyph[top:bottom, left:right] = 255
    np.testing.assert_array_equal(load_corpus(path).pixels, expected)


@pytest.mark.parametrize("name", ["present", "counts", "sizes", "steps", "long_steps"])
def test_tables_that_disagree_are_refused(bundle, tmp_path, name):
    header, arrays = FORMAT.read(bundle)
    FORMAT.write(tmp_path / "bad", header, arrays | {name: arrays[name][:-1]})
    with pytest.raises(FontganError, match="bad: a damaged glyph bundle"):
        load_corpus(tmp_path / "bad")


def test_the_fingerprint_sees_one_pixel_but_not_the_order(bundle):
    corpus = load_corpus(bundle)
    last = len(corpus.pixels) - 1
    reordered = replace(corpus, pixels=corpus.pixels[::-1], rows=np.where(corpus.rows < 0, -1, last - corpus.rows))
    assert reordered.fingerprint == corpus.fingerprint
    touched = corpus.pixels.copy()
    touched[7, 50, 63] ^= 128
    assert replace(corpus, pixels=touched).fingerprint != corpus.fingerprint

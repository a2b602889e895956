"""Pen writers, on medians that are made up here."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from fontgan_tf.datasets.characters import NEVER_TRAINED, common3000
from fontgan_tf.datasets.font_sets import FaceFiles, FontSet
from fontgan_tf.datasets.fonts.glyph_packing import SamplingRule, pack_glyphs
from fontgan_tf.datasets.glyph_corpus import FaceRecord, load_corpus
from fontgan_tf.datasets.pens import writers as pen_writers
from fontgan_tf.datasets.pens.habits import invent_habits
from fontgan_tf.datasets.pens.skeletons import Kind, Skeleton, Split
from fontgan_tf.datasets.pens.stroke_medians import gather_medians
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import KAI_FILE
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.strokes import stroke_width

CHARACTERS = common3000()[:40]
BARS = [[[150, y], [850, y]] for y in (750, 400, 50)]
CROSS = [[[100, 400], [400, 400]], [[250, 750], [250, 50]]]
TWO_CROSSES = CROSS + [[[x + 480, y] for x, y in stroke] for stroke in CROSS]


def medians_file(path, medians):
    files = {f"{character}.json": json.dumps({"medians": strokes}).encode() for character, strokes in medians.items()}
    path.write_bytes(gather_medians(files))
    return path


@pytest.fixture(scope="module")
def bars(tmp_path_factory):
    return medians_file(tmp_path_factory.mktemp("pens") / "medians", dict.fromkeys(CHARACTERS, BARS))


def with_habits(path, **changes):
    writer = PenWriter(path, 1)
    writer.habits = replace(writer.habits, **changes)
    return writer


def test_a_brush_entry_and_shoulder_go_and_the_hook_stays():
    brushed = [[212, 728], [262, 688], [712, 688], [762, 638], [762, 88], [662, 138]]
    skeleton = Skeleton.of([brushed])
    np.testing.assert_allclose(skeleton.points * 1024, [-300 - 300j, 250 - 300j, 250 + 300j, 150 + 250j])
    np.testing.assert_allclose(skeleton.hooks * 1024, [0, 0, 0, -100 - 50j])
    assert (skeleton.corners.tolist(), skeleton.kinds.tolist()) == ([False, True, True, False], [Kind.HOOKED])


def test_strokes_are_told_apart():
    steps = [(400, 30), (0, -400), (-300, -300), (300, -300), (200, 200), (70, -70)]
    strokes = [[[500, 400], [500 + x, 400 + y]] for x, y in steps] + [[[0, 400], [400, 400], [400, 0]]]
    assert Skeleton.of(strokes).kinds.tolist() == list(Kind)[:-1]


def test_components_are_found_and_touching_strokes_are_not_parted():
    assert Skeleton.of(TWO_CROSSES).splits == (Split(0, 2, 4, stacked=False),)
    assert Skeleton.of([[[y, 900 - x] for x, y in s] for s in TWO_CROSSES]).splits == (Split(0, 2, 4, stacked=True),)
    assert not Skeleton.of(CROSS + [[[x + 300, y] for x, y in stroke] for stroke in CROSS]).splits


@pytest.mark.parametrize("seed", range(4))
def test_glyphs_follow_the_convention_at_any_size(bars, seed):
    writer = PenWriter(bars, seed)
    glyphs = writer.render(CHARACTERS)[1]
    corners = np.array([ink_box(glyph) for glyph in glyphs]).reshape(-1, 2, 2)
    assert np.median(np.ptp(corners, axis=1).max(axis=1)) == pytest.approx(100, abs=4)
    assert np.median(corners.mean(axis=1), axis=0) == pytest.approx([64, 64], abs=3)  # fitted on 8 of the 40
    halved = writer.write(CHARACTERS[0], 256).reshape(128, 2, 128, 2).mean(axis=(1, 3))
    assert np.abs(halved - glyphs[0]).mean() < 0.5


def test_a_glyph_depends_on_writer_and_character_alone(bars):
    glyphs = PenWriter(bars, 5).render(CHARACTERS[:6])[1]
    np.testing.assert_array_equal(PenWriter(bars, 5).render(CHARACTERS[5] + "a")[1], glyphs[5:])
    assert len({glyph.tobytes() for glyph in glyphs}) == 6


def test_a_writer_is_more_like_itself_than_like_others(bars):
    glyphs = np.array([PenWriter(bars, seed).render(CHARACTERS[:12])[1] for seed in range(8)], np.float32)
    blurred = ndimage.gaussian_filter(glyphs, (0, 0, 3, 3))
    distances = np.square(blurred[:, None, 8:] - blurred[None, :, :8].mean(axis=2, keepdims=True)).sum(axis=(3, 4))
    assert (distances.argmin(axis=1) == np.arange(8)[:, None]).mean() > 0.6  # Chance is 1 in 8.


def test_the_pen_lifts_unless_the_gap_is_within_reach(bars):
    for reach, pieces in ((0, 3), (2, 1)):
        glyph = with_habits(bars, reaches=np.full((len(Kind),) * 2, reach)).write(CHARACTERS[0])
        assert ndimage.label(glyph > 127)[1] == pieces


def test_width_and_pressure_set_the_line(bars):
    pen = replace(invent_habits(0).pen, response=1, grain=0)
    for width, pressure in ((0.04, 1), (0.08, 1), (0.08, 0.5)):
        writer = with_habits(bars, pen=pen, width=width, pressures=np.full((len(Kind), 3), pressure))
        expected = width * pressure * writer.frame.scale
        assert stroke_width(writer.render(CHARACTERS[:8])[1]) == pytest.approx(expected, rel=0.15)


points = st.tuples(st.integers(0, 1024), st.integers(-124, 900))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(points, min_size=1, max_size=8), min_size=1, max_size=8), st.integers(0, 119))
def test_any_strokes_leave_ink_inside_the_box(tmp_path_factory, strokes, seed):
    path = medians_file(tmp_path_factory.mktemp("any") / "medians", {CHARACTERS[0]: BARS, "永": strokes})
    glyph = PenWriter(path, seed).write("永")
    assert glyph.any()
    assert glyph.sum() == glyph[1:-1, 1:-1].sum()


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "medians").write_text("永[[[1,2],[3", "utf-8")
    for name, message in (("medians", "medians: has no usable strokes for 永"), ("absent", "absent: cannot read")):
        with pytest.raises(FontganError, match=message):
            PenWriter(tmp_path / name, 0).write("永")


def test_writers_bring_their_own_characters_to_a_bundle_and_none_held_out(bars, tmp_path, monkeypatch):
    monkeypatch.setattr(pen_writers, "REPERTOIRE", 30)
    pens = [FaceFiles(FaceRecord(f"pen{seed}", "pen"), (bars,), seed) for seed in range(2)]
    fonts = FontSet("made", (FaceFiles(FaceRecord("kai", "source"), (KAI_FILE,)), *pens), CHARACTERS)
    pack_glyphs(fonts, tmp_path / "bundle", 1, SamplingRule())
    corpus = load_corpus(tmp_path / "bundle")
    assert [face.role for face in corpus.faces] == ["source", "pen", "pen"]
    assert pens[0].open().repertoire != pens[1].open().repertoire
    for pen, rows in zip(pens, corpus.rows[1:], strict=True):
        writer, bundled = pen.open(), np.array(list(corpus.characters))[rows >= 0]
        assert set(bundled) == writer.repertoire - set(NEVER_TRAINED) != writer.repertoire
        assert np.abs(corpus.pixels[rows[rows >= 0]] / 255 - writer.render(bundled)[1] / 255).mean() < 0.01

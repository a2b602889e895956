"""Pen writers, on Kai's strokes and on made-up ones."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from fontgan_tf.datasets.characters import NEVER_TRAINED, common3000, gb2312
from fontgan_tf.datasets.font_sets import FaceFiles, FontSet
from fontgan_tf.datasets.fonts.glyph_packing import SamplingRule, pack_glyphs
from fontgan_tf.datasets.glyph_corpus import FaceRecord, load_corpus
from fontgan_tf.datasets.pens import writers as pen_writers
from fontgan_tf.datasets.pens.habits import invent_habits
from fontgan_tf.datasets.pens.skeletons import Kind, Skeleton, Split
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.fonts.face import KAI_FILE
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.strokes.kai import EM, kai_strokes

CHARACTERS = common3000()[:40]
CROSS = [[[100, 400], [400, 400]], [[250, 750], [250, 50]]]
TWO_CROSSES = CROSS + [[[x + 480, y] for x, y in stroke] for stroke in CROSS]


def skeleton(strokes):
    """From 1,024 units to the em, with y growing upwards."""
    return Skeleton.of([(np.array(stroke) - (512, 388)) * (1, -1) * EM / 1024 + 64 for stroke in strokes])


def with_habits(**changes):
    writer = PenWriter(1)
    writer.habits = replace(writer.habits, **changes)
    return writer


def test_a_hook_and_its_corners_are_found():
    hooked = skeleton([[[212, 688], [762, 688], [762, 88], [662, 138]]])
    np.testing.assert_allclose(hooked.hooks * 1024, [0, 0, 0, -100 - 50j])
    assert (hooked.corners.tolist(), hooked.kinds.tolist()) == ([False, True, True, False], [Kind.HOOKED])
    assert Skeleton.of(kai_strokes("丁")).kinds.tolist() == [Kind.HORIZONTAL, Kind.HOOKED]


def test_strokes_are_told_apart():
    steps = [(400, 30), (0, -400), (-300, -300), (300, -300), (200, 200), (70, -70)]
    strokes = [[[500, 400], [500 + x, 400 + y]] for x, y in steps] + [[[0, 400], [400, 400], [400, 0]]]
    assert skeleton(strokes).kinds.tolist() == list(Kind)[:-1]


def test_components_are_found_and_touching_strokes_are_not_parted():
    assert skeleton(TWO_CROSSES).splits == (Split(0, 2, 4, stacked=False),)
    assert skeleton([[[y, 900 - x] for x, y in s] for s in TWO_CROSSES]).splits == (Split(0, 2, 4, stacked=True),)
    assert not skeleton(CROSS + [[[x + 300, y] for x, y in stroke] for stroke in CROSS]).splits


@pytest.mark.parametrize("seed", range(4))
def test_glyphs_follow_the_convention_at_any_size(seed):
    writer = PenWriter(seed)
    glyphs = writer.render(common3000()[:400])[1][:60]
    corners = np.array([ink_box(glyph) for glyph in glyphs]).reshape(-1, 2, 2)
    assert np.median(np.ptp(corners, axis=1).max(axis=1)) == pytest.approx(100, abs=4)
    assert np.median(corners.mean(axis=1), axis=0) == pytest.approx([64, 64], abs=3)
    halved = writer.write(CHARACTERS[0], 256).reshape(128, 2, 128, 2).mean(axis=(1, 3))
    assert np.abs(halved - writer.write(CHARACTERS[0])).mean() < 0.5


def test_a_glyph_depends_on_writer_and_character_alone():
    characters, glyphs = PenWriter(5).render(sorted(PenWriter(5).repertoire)[:6])
    np.testing.assert_array_equal(PenWriter(5).render(characters[5] + "a")[1], glyphs[5:])
    assert len({glyph.tobytes() for glyph in glyphs}) == 6


def test_a_writer_is_more_like_itself_than_like_others():
    glyphs = np.array([list(map(PenWriter(seed).write, "清情请晴倩猜精睛靖蜻婧腈")) for seed in range(8)], np.float32)
    blurred = ndimage.gaussian_filter(glyphs, (0, 0, 3, 3))
    distances = np.square(blurred[:, None, 8:] - blurred[None, :, :8].mean(axis=2, keepdims=True)).sum(axis=(3, 4))
    assert (distances.argmin(axis=1) == np.arange(8)[:, None]).mean() > 0.6  # Chance is 1 in 8.


def test_the_pen_lifts_unless_the_gap_is_within_reach():
    for reach, pieces in ((0, 3), (2, 1)):
        writer = with_habits(reaches=np.full((len(Kind),) * 2, reach))
        glyph, lines = writer.write("三", variant=3), writer.centre_lines("三", 3)
        assert ndimage.label(glyph > 127)[1] == len(lines) == pieces
        assert glyph[tuple(np.concatenate(lines).astype(int).T[::-1])].min() > 127
        assert (glyph != writer.write("三")).any()


def test_width_and_pressure_set_the_line():
    pen = replace(invent_habits(0).pen, response=1, grain=0)
    for width, pressure in ((0.04, 1), (0.08, 1), (0.08, 0.5)):
        writer = with_habits(pen=pen, width=width, pressures=np.full((len(Kind), 3), pressure))
        expected = width * pressure * writer.frame.scale
        assert stroke_width(writer.write("三")) == pytest.approx(expected, rel=0.15)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.sampled_from(gb2312()), st.integers(0, 119))
def test_any_character_leaves_ink_inside_the_box(character, seed):
    glyph = PenWriter(seed).write(character)
    assert glyph.any()
    assert glyph.sum() == glyph[1:-1, 1:-1].sum()


def test_writers_bring_their_own_characters_to_a_bundle_and_none_held_out(tmp_path, monkeypatch):
    monkeypatch.setattr(pen_writers, "_known", lambda: list(CHARACTERS))
    monkeypatch.setattr(pen_writers, "REPERTOIRE", 30)
    pens = [FaceFiles(FaceRecord(f"pen{seed}", "pen"), (), seed) for seed in range(2)]
    fonts = FontSet("made", (FaceFiles(FaceRecord("kai", "source"), (KAI_FILE,)), *pens), CHARACTERS)
    pack_glyphs(fonts, tmp_path / "bundle", 1, SamplingRule())
    corpus = load_corpus(tmp_path / "bundle")
    assert [face.role for face in corpus.faces] == ["source", "pen", "pen"]
    assert pens[0].open().repertoire != pens[1].open().repertoire
    for pen, rows in zip(pens, corpus.rows[1:], strict=True):
        writer, bundled = pen.open(), np.array(list(corpus.characters))[rows >= 0]
        assert set(bundled) == writer.repertoire - set(NEVER_TRAINED) != writer.repertoire
        assert np.abs(corpus.pixels[rows[rows >= 0]] / 255 - writer.render(bundled)[1] / 255).mean() < 0.01

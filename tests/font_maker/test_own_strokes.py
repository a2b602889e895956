"""Fonts that are composed of a writer's own strokes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from made_fonts import make_font as write_font
from scan_scenes import NOTES, notes_page, picture

from fontgan_tf import FontganError, FontStyle, Samples, make_font, preview_font, read_samples
from fontgan_tf.datasets.characters import common3000
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.font_maker import drawing
from fontgan_tf.font_maker.style_file import FONT_STYLE
from fontgan_tf.fonts.face import KAI_FILE, kai
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.scans.notes.habits import PageHabits
from fontgan_tf.strokes.kai import has_strokes

WRITTEN = common3000()[20:44]
TWICE, NEW, WITHOUT_STROKES = WRITTEN[-1], "的", "珺"
HABITS = PageHabits(size=0.6, size_spread=0.1, pitch=1.1, drift=0.04, ink=(20, 30, 110))


def samples_of(characters, images):
    return Samples(np.array(images), list(characters), list(characters), habits=HABITS)


@cache
def handwriting():
    writer = PenWriter(1)
    return samples_of(WRITTEN + TWICE, [*map(writer.write, WRITTEN), writer.write(TWICE, variant=1) // 2])


@cache
def hand():
    return FontStyle.from_samples(handwriting())


def extent(picture):
    return np.ptp(np.reshape(ink_box(picture), (2, 2)), axis=0).max()


@pytest.fixture
def no_network(monkeypatch):
    monkeypatch.setattr(GlyphStyle, "from_references", lambda *_: pytest.fail("the network was loaded"))


def test_labelled_handwriting_is_composed_and_needs_no_network(no_network):
    font = make_font(FontStyle.from_samples(handwriting()), "天地玄黄" + TWICE)
    assert font.composed == "天地玄黄".translate(dict.fromkeys(map(ord, WRITTEN))) and set(font.own) == set(WRITTEN)
    assert "Arphic" in font.copyright


def test_notes_in_a_hand_as_neat_as_kai_are_composed(no_network, tmp_path):
    picture(notes_page(NOTES[:2])).save(tmp_path / "notes.png")
    assert FontStyle.from_samples(read_samples(tmp_path / "notes.png")).composer


def test_print_unlabelled_writing_and_a_few_samples_stay_with_the_network():
    printed = samples_of(*kai().render(WRITTEN))
    unlabelled, few = replace(handwriting(), labels=[None] * 25), handwriting().without(range(8, 25))
    for samples in printed, replace(printed, images=thicken(printed.images, 5)), unlabelled, few:
        assert FontStyle.from_samples(samples).composer is None
    assert FontStyle.from_samples(replace(handwriting(), font=kai())).composer is None
    assert FontStyle.from_samples(few, method="strokes").composer
    assert FontStyle.from_samples(handwriting(), method="network").composer is None
    assert FontStyle.from_samples(handwriting(), content_font=KAI_FILE).composer is None
    with pytest.raises(FontganError, match="one of auto, strokes, network; got 'best'"):
        FontStyle.from_samples(few, method="best")


def test_the_ways_to_write_a_character_are_its_copies_and_then_composed_ones_that_all_differ(no_network):
    ways = hand().glyphs(TWICE * 4, range(4))
    assert np.array_equal(ways[:2], hand().copies[TWICE])
    assert len({way.tobytes() for way in ways}) == 4
    assert not hand().glyphs("𠀀", [0]).any() and hand().glyphs("", []).shape == (0, 128, 128)


def test_written_composed_and_drawn_glyphs_share_a_pen_and_a_size():
    assert not has_strokes(WITHOUT_STROKES)
    heavy = samples_of("春", thicken(PenWriter(1).write("春")[None], 3))
    style = hand().with_own_glyphs(heavy)
    for glyph in style.glyphs(TWICE + TWICE + "春" + WITHOUT_STROKES, [0, 1, 0, 0]):
        assert glyph.max() == 255 and stroke_width(glyph) == pytest.approx(style.width, rel=0.15)
        assert extent(glyph) == pytest.approx(100, rel=0.2)


def test_a_written_character_whose_strokes_are_unknown_needs_no_network(no_network):
    style = hand().with_own_glyphs(samples_of(WITHOUT_STROKES, kai().render(WITHOUT_STROKES)[1]))
    assert WITHOUT_STROKES in make_font(style, WITHOUT_STROKES).own
    assert stroke_width(style.copies[WITHOUT_STROKES]) == pytest.approx(style.width, rel=0.1)


def test_a_font_that_a_hand_completes_lends_it_no_strokes(tmp_path, no_network):
    style = hand().with_own_glyphs(read_samples(write_font(tmp_path / "part.ttf", "我家道")))
    assert style.composer is hand().composer and preview_font(style, "我玄").composed == "玄"


def test_a_hand_that_writes_close_fills_more_of_the_em():
    styles = (replace(hand(), habits=replace(HABITS, pitch=pitch)) for pitch in (1.5, 0.5))
    apart, close = (np.ptp(preview_font(style, "玄").glyphs["玄"].outline.points[:, 1]) for style in styles)
    assert 1.02 < close / apart < 1.08


def test_a_small_wide_bracket_does_not_run_into_its_neighbours():
    squat = np.zeros((1, 128, 128), np.uint8)
    squat[0, 50:75, 30:90] = kai().render("《", 25)[1][0].repeat(6, axis=1)[:, 70:130]
    font = preview_font(hand().with_own_glyphs(samples_of("《", squat)), "《")
    assert 0 < font.glyphs["《"].outline.points[:, 0].min() < font.glyphs["《"].outline.points[:, 0].max() < 1000


def test_common_and_repeated_characters_have_alternates_and_a_preview_has_the_same(no_network):
    font, preview = make_font(hand(), NEW + "玄"), preview_font(hand(), NEW)
    assert (len(font.alternates[NEW]), len(font.alternates[TWICE]), "玄" in font.alternates) == (2, 2, False)
    assert np.array_equal(preview.alternates[NEW][1].outline.points, font.alternates[NEW][1].outline.points)


def test_the_characters_worth_writing_are_ten_of_the_font_that_were_not_written():
    wanted = make_font(hand(), common3000()[:60]).worth_writing
    assert len(set(wanted)) == 10 and set(wanted) <= set(common3000()[:60]) - set(WRITTEN)


@pytest.mark.parametrize(("failures", "redrawn", "suspects"), [(2, "玄", ""), (99, "", "玄")])
def test_a_glyph_that_fails_the_check_is_composed_again_or_listed(monkeypatch, failures, redrawn, suspects):
    doubts = iter([1] * failures)
    monkeypatch.setattr(drawing, "check_composed", lambda *_: next(doubts, -1))
    font = preview_font(hand(), "玄")
    assert (font.redrawn, font.suspects, "玄" in font.glyphs) == (redrawn, suspects, True)


def test_a_saved_style_is_small_and_gives_the_same_font(tmp_path, no_network):
    hand().save(path := tmp_path / "my.style")
    loaded = FontStyle.load(path)
    assert path.stat().st_size < 500_000 and loaded.habits == HABITS and len(loaded.written[TWICE]) == 2
    assert make_font(loaded, "天地的").to_bytes() == make_font(hand(), "天地的").to_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        {"composer": None},
        {"composer": {"characters": "A"}},
        {"habits": {"size": 1}},
        {"habits": vars(HABITS) | {"size": 0}},
        {"width": 10**400},
    ],
)
def test_a_damaged_style_is_refused(tmp_path, damage):
    hand().save(path := tmp_path / "my.style")
    header, arrays = FONT_STYLE.read(path)
    FONT_STYLE.write(path, header | damage, arrays)
    with pytest.raises(FontganError, match=r"my\.style: damaged"):
        FontStyle.load(path)


def test_a_dropped_character_leaves_the_glyphs_and_the_strokes():
    style = hand().without_characters(TWICE)
    assert TWICE not in style.written and TWICE not in {fit.character for fit in style.composer.fits}
    assert make_font(hand().without_characters(WRITTEN), "天").own == ""


def test_a_hand_blends_through_the_network_and_is_itself_at_its_own_end():
    other = FontStyle.random(2)
    assert hand().blend(other, 0).composer is hand().composer and not hand().blend(other, 0).written
    between = hand().blend(other)
    assert between.composer is None and between.width == pytest.approx((hand().width + other.width) / 2)
    assert between.draw("永")[1].any()

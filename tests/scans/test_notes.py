"""Ordinary pages, read with nothing typed."""

import numpy as np
import pytest
import scan_scenes as scenes
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf import FontganError, read_samples, script_of
from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.face import HANZI, KAI_FILE, kai
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.cleaning.blobs import Blobs
from fontgan_tf.scans.cleaning.stationery import without_stationery
from fontgan_tf.scans.notes.strays import without_strays

LINES = ("今天早上去公园看花，", "中午坐在树下吃饭。")
TEXT = "".join(HANZI.findall("".join(LINES)))


def read(folder, image, text=None):
    image.save(folder / "page.jpg", quality=90)
    return read_samples(folder / "page.jpg", text)


def extent(image):
    left, top, right, bottom = ink_box(image)
    return max(right - left, bottom - top)


def assert_clean(samples, text=TEXT):
    """Every hanzi is there, in order, and none has more ink than its strokes or is larger than a character."""
    hanzi = samples.hanzi()
    assert hanzi.labels == list(text)
    rng = np.random.default_rng(0)
    amounts = hanzi.images.sum(axis=(1, 2)) / [scenes.penned(character, 100, rng).sum() for character in text]
    assert amounts.max() < 1.3 * np.median(amounts) and amounts.min() > 0.7 * np.median(amounts)
    assert max(map(extent, hanzi.images)) < 128


@pytest.mark.parametrize(
    ("paper", "pitch", "vertical", "tilt"),
    [("ruled", 1.02, False, 5), ("dotted", 1.05, False, 93), ("squared", 1.6, False, -8), ("ruled", 1.1, True, 184)],
)
def test_a_photo_is_labelled_whatever_its_paper_and_way_up(tmp_path, paper, pitch, vertical, tilt):
    page = scenes.notes_page(LINES, 40, pitch, paper=paper, vertical=vertical)
    assert_clean(read(tmp_path, scenes.photograph(page, tilt=tilt)))


def test_the_walls_of_composition_paper_go_even_in_a_black_and_white_scan(tmp_path):
    page = scenes.picture(scenes.notes_page(LINES, 48, 1.4, 1.8, "composition", scenes.BLACK))
    assert_clean(read(tmp_path, page.convert("L").point(lambda value: 255 * (value > 150))))


def test_traditional_characters_keep_their_forms(tmp_path):
    lines = ("我們在樹下讀書", "聽見風聲與鳥語")
    assert_clean(read(tmp_path, scenes.picture(scenes.notes_page(lines))), "".join(lines))


def test_small_close_writing_over_a_watermark_is_cut_and_smooth(tmp_path):
    page = scenes.notes_page(LINES, 22, 0.98, 1.4, "plain", scenes.BLACK)
    scenes.stamp(page, kai().render("样", 150)[1][0], 60, -5, (0.85, 0.85, 0.82))
    samples = read(tmp_path, scenes.picture(page))
    assert_clean(samples)
    assert np.mean((samples.images > 40) & (samples.images < 215)) < 0.6 * np.mean(samples.images >= 215)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    page = scenes.notes_page(("我读了《森林报》，", "一共有35页。很好"), pitch=1.1, lead=1.7)
    return read(tmp_path_factory.mktemp("plain"), scenes.picture(page))


def test_marks_and_digits_keep_their_size_and_place(plain):
    glyphs = plain.labelled()
    assert set("《》，。3") <= glyphs.keys()
    for mark, printed in zip(*kai().render("《》，。"), strict=True):
        np.testing.assert_allclose(ink_box(glyphs[mark]), ink_box(printed), atol=14)


def test_a_pages_habits_are_measured(plain):
    habits = plain.habits
    assert habits.size == pytest.approx(1 / 1.7, rel=0.1)
    assert habits.pitch == pytest.approx(1.1, rel=0.1)
    assert 0.01 < habits.drift < 0.08 and 0.02 < habits.size_spread < 0.15
    np.testing.assert_allclose(habits.ink, np.multiply(scenes.BLUE, 255), atol=30)
    assert plain.without([0]).habits is habits


def test_print_and_a_teachers_ink_are_left_out(tmp_path):
    page = scenes.notes_page(("", *LINES, "下午又去湖边划船", ""), colour=scenes.BLACK)
    rng = np.random.default_rng(1)
    for place, character in enumerate("很好"):
        scenes.stamp(page, scenes.penned(character, 48, rng), 300 + 52 * place, 425, scenes.RED)
    image = scenes.picture(page)
    ImageDraw.Draw(image).text((80, 125), "第三课练习题", "black", ImageFont.truetype(KAI_FILE, 50))
    ImageDraw.Draw(image).text((420, 30), "Date 12", "black", ImageFont.load_default(40))
    samples = read(tmp_path, image)
    assert "".join(samples.labels).replace("，", "").replace("。", "") == TEXT + "下午又去湖边划船"
    assert {reason for _, reason in samples.rejected} == {"printed", "in another pen"}


def test_a_full_stop_is_taken_off_a_character_but_its_own_dots_are_not():
    bird, heart = kai().render("用心")[1]
    stopped = np.pad(bird, ((0, 0), (0, 20)))
    stopped[104:112, 128:136] = 255
    assert ink_box(without_strays(stopped, "用")) == ink_box(bird)
    np.testing.assert_array_equal(without_strays(heart, "心"), heart)


def test_bars_that_line_up_are_not_taken_for_ruling():
    darkness = np.pad(np.hstack([glyph[:, 12:-12] for glyph in kai().render("一二一三一王一")[1]]), 150)
    writing = np.pad(np.ones((128, 7 * 104), bool), 150)
    np.testing.assert_array_equal(without_stationery(darkness, 100, writing)[0], darkness)
    ruled = darkness.copy()
    ruled[290:293] = 120
    assert Blobs(without_stationery(ruled, 100, writing)[0] > 60).count == Blobs(darkness > 60).count


def test_the_script_is_told_from_the_writing(tmp_path):
    font = str(ASSETS / "fonts" / "latin" / "Schoolbell-Regular.ttf")
    scenes.picture(scenes.text_page(["the apples are ready"], font=font)[0]).save(tmp_path / "latin.png")
    scenes.picture(np.rot90(scenes.notes_page(LINES[:1]))).save(tmp_path / "chinese.png")
    assert [script_of(tmp_path / f"{name}.png") for name in ("latin", "chinese")] == ["latin", "chinese"]


def test_a_picture_with_no_writing_has_no_script(tmp_path):
    scenes.photograph(scenes.blank(60, 40)).resize((400, 300), Image.BICUBIC).save(tmp_path / "desk.png")
    with pytest.raises(FontganError, match=r"desk\.png"):
        script_of(tmp_path / "desk.png")

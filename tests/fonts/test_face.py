import random
from contextlib import suppress

import numpy as np
import pytest
from fontTools.ttLib import TTCollection, TTFont
from made_fonts import TOFU, bars, make_font

from fontgan_tf.datasets.characters import common3000, gb2312
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts import font_file
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.ink.glyph_frame import frame_glyphs, ink_box

TEXT = "我家道事起看想得"


@pytest.fixture
def ttf(tmp_path):
    return make_font(tmp_path / "字体" / "plain.ttf", TEXT)


def test_outlines_land_where_the_convention_puts_them(tmp_path):
    glyphs = {character: bars(character) for character in TEXT} | {"口": [(100, 400, 500, 800)]}
    face = Face(make_font(tmp_path / "a.ttf", glyphs))
    drawn, pixels = face.render("口我")
    expected = np.zeros((128, 128), np.uint8)
    expected[14:64, 14:64] = 255  # 800 units are 100 px, and the font's top left is the picture's.
    assert drawn == "口我"
    np.testing.assert_array_equal(pixels[0], expected)
    np.testing.assert_allclose(face.frame.to_pixels([100, -800]), [14, 14])
    assert ink_box(face.render("口", size=256)[1][0]) == (28, 28, 128, 128)
    np.testing.assert_array_equal(Face(face.paths).render("口")[1][0], expected)
    assert (face.name, face.notice, face.units_per_em) == ("Made", "No rights\nFree to use", 1000)


@pytest.mark.parametrize("suffix", [".otf", ".woff", ".woff2"])
def test_every_format_draws_the_same(ttf, suffix):
    drawn, pixels = Face(make_font(ttf.with_suffix(suffix), TEXT)).render(TEXT)
    assert drawn == TEXT
    np.testing.assert_allclose(pixels, Face(ttf).render(TEXT)[1], atol=1)


def test_a_collection_is_read_by_index(ttf, tmp_path):
    collection = TTCollection()
    collection.fonts = [TTFont(make_font(tmp_path / "bold.ttf", "永", weight=120)), TTFont(ttf)]
    collection.save(tmp_path / "both.ttc")
    assert Face(tmp_path / "both.ttc").characters == {"永"}
    np.testing.assert_array_equal(Face(tmp_path / "both.ttc", 1).render(TEXT)[1], Face(ttf).render(TEXT)[1])
    with pytest.raises(FontganError, match=r"both\.ttc"):
        Face(tmp_path / "both.ttc", 2)


def test_a_split_web_font_is_one_face(ttf, tmp_path):
    for number in range(3):
        make_font(tmp_path / "web" / f"{number}.woff2", TEXT[number::3])
    (tmp_path / "web" / "._0.woff2").write_bytes(b"resource fork")
    np.testing.assert_array_equal(Face(tmp_path / "web").render(TEXT)[1], Face(ttf).render(TEXT)[1])


def test_missing_empty_and_placeholder_glyphs_are_never_drawn(tmp_path):
    filler = [(100, 100, 900, 300), (100, 500, 900, 700)]
    glyphs = {character: bars(character) for character in TEXT + "永"} | dict.fromkeys("一是人了不在", filler)
    glyphs |= {"有": [], "大": TOFU, "中": [(9000, 0, 9500, 500)], "国": [(0, 0, 200, 200)]}
    face = Face(make_font(tmp_path / "a.ttf", glyphs, aliases=dict.fromkeys("和为这上他", "国") | {"詠": "永"}))
    assert face.render("一是有大中国和缺我永詠")[0] == "我永詠"
    assert [face.render(character)[0] for character in "一和有缺"] == [""] * 4
    assert face.render("")[1].shape == (0, 128, 128)


def test_characters_past_the_first_plane_and_latin_fonts(tmp_path):
    assert Face(make_font(tmp_path / "a.ttf", "我𠮷")).render("𠮷")[0] == "𠮷"
    assert ink_box(Face(make_font(tmp_path / "b.ttf", "abc")).render("a")[1][0]) == (14, 14, 114, 114)


def test_a_character_map_in_gbk_is_read(ttf):
    font = TTFont(ttf)
    table = font["cmap"].getcmap(3, 1)
    table.platEncID, table.cmap = 3, {int.from_bytes(chr(c).encode("gbk")): name for c, name in table.cmap.items()}
    font["cmap"].tables = [table]
    font.save(ttf.with_name("gbk.ttf"))
    np.testing.assert_array_equal(Face(ttf.with_name("gbk.ttf")).render(TEXT)[1], Face(ttf).render(TEXT)[1])


def test_a_corrupt_subtable_gives_way_to_a_sound_one(tmp_path):
    path = make_font(tmp_path / "a.ttf", TEXT + "𠮷")
    data = bytearray(path.read_bytes())
    format_12 = data.index(b"\0\x0c\0\0\0\0", TTFont(path).reader.tables["cmap"].offset)
    data[format_12 + 12] = 0x7F  # the number of groups
    path.write_bytes(data)
    assert Face(path).render(TEXT + "𠮷")[0] == TEXT


@pytest.mark.parametrize("length", [None, 0, 11, 400])
def test_a_missing_or_cut_file_is_named(ttf, length):
    path = ttf.with_name("broken.ttf")
    if length is not None:
        path.write_bytes(ttf.read_bytes()[:length])
    with pytest.raises(FontganError, match=r"broken\.ttf"):
        Face(path).render(TEXT)


def test_an_oversized_file_is_refused(ttf, monkeypatch):
    monkeypatch.setattr(font_file, "MAX_FONT_BYTES", 100)
    with pytest.raises(FontganError, match="at most"):
        Face(ttf)


@pytest.mark.parametrize("suffix", [".ttf", ".otf", ".woff2"])
def test_random_damage_gives_ink_or_a_message(tmp_path, suffix):
    path = make_font(tmp_path / f"a{suffix}", TEXT)
    sound, rng = path.read_bytes(), random.Random(0)
    for _ in range(60):
        data = bytearray(sound)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        with suppress(FontganError):
            drawn, pixels = Face(path).render(TEXT)
            assert pixels.any(axis=(1, 2)).sum() == len(drawn)


def test_kai_draws_all_of_gb2312_and_carries_its_licence():
    assert kai().drawn(gb2312()) == gb2312()
    assert "ARPHIC PUBLIC LICENSE" in kai().notice


def test_fonts_and_pictures_follow_one_convention():
    sample = common3000()[:400]
    from_pictures = frame_glyphs(kai().render(sample, size=200)[1])
    assert np.abs(from_pictures / 255 - kai().render(sample)[1] / 255).mean() < 0.01

import random
from contextlib import suppress

import numpy as np
import pytest
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from made_fonts import TOFU, bars, editing, make_collection, make_font

from fontgan_tf.datasets.characters import common3000, gb2312
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts import font_file
from fontgan_tf.fonts.face import HANZI, KAI_FILE, WIDER_KAI_FILE, Face, kai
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
    make_collection(tmp_path / "both.ttc", [make_font(tmp_path / "bold.ttf", "永", weight=120), ttf])
    assert Face(tmp_path / "both.ttc").characters == {"永"}
    np.testing.assert_array_equal(Face(tmp_path / "both.ttc", 1).render(TEXT)[1], Face(ttf).render(TEXT)[1])
    with pytest.raises(FontganError, match=r"both\.ttc"):
        Face(tmp_path / "both.ttc", 2)


@pytest.fixture
def pan_cjk(tmp_path):
    """As in real families of this kind, the Japanese face comes first and claims the Simplified code page too."""
    members = []
    for name, weight in ("JP", 400), ("SC Black", 900), ("SC", 400), ("TC", 400), ("Mono TC", 400):
        members.append(make_font(tmp_path / f"{name}.ttf", "骨", f"Pan {name}"))
        with editing(members[-1]) as font:
            font["OS/2"].usWeightClass, font["OS/2"].ulCodePageRange1 = weight, 1 << 18
    return make_collection(tmp_path / "Pan.TTC", members)


@pytest.mark.parametrize(
    ("choice", "index"), [("", 2), ("#0", 0), ("#4", 4), ("#TC", 3), ("#pan-mono-tc", 4), ("#Black", 1), ("#Pan", 2)]
)
def test_a_path_chooses_a_face_by_number_or_name_and_simplified_is_the_default(pan_cjk, choice, index):
    face = Face(f"{pan_cjk}{choice}")
    assert (face.paths, face.index) == ((pan_cjk,), index)


@pytest.mark.parametrize("choice", ["5", "KR", "-"])
def test_a_face_that_is_not_there_is_refused_with_those_that_are(pan_cjk, choice):
    with pytest.raises(FontganError, match=rf"Pan\.TTC: has no face #{choice}; it has #0 Pan JP, #1 Pan SC Black"):
        Face(f"{pan_cjk}#{choice}")


def test_a_file_may_have_a_hash_in_its_name(pan_cjk):
    assert Face(make_font(pan_cjk.with_name("Pan.TTC#1.ttf"), "骨", "Single")).name == "Single"


@pytest.mark.parametrize("sign", ["design language", "Chinese name", "code page"])
def test_a_simplified_face_is_found_without_its_region_in_its_name(ttf, tmp_path, sign):
    with editing(simplified := make_font(tmp_path / "b.ttf", "骨")) as font:
        if sign == "design language":
            font["meta"] = newTable("meta")
            font["meta"].data["dlng"] = "zh-Hans"
        elif sign == "Chinese name":
            font["name"].setName("宋体", 1, 3, 1, 0x804)
        else:
            font["OS/2"].ulCodePageRange1 = 1 << 18
    assert Face(make_collection(tmp_path / "both.ttc", [ttf, simplified])).index == 1


@pytest.mark.parametrize(
    ("version", "flags", "restricted", "read_only"),
    [
        (4, 0x0, False, False),
        (4, 0x2, True, False),
        (4, 0x4, False, True),
        (4, 0x108, False, False),
        (4, 0x208, True, False),
        (1, 0x200, False, False),
        (1, 0x1, False, False),
        (1, 0x3, True, False),
        (2, 0x6, False, True),
        (2, 0xE, False, False),
    ],
)
def test_embedding_flags_are_read_as_opentype_defines_them(ttf, version, flags, restricted, read_only):
    with editing(ttf) as font:
        font["OS/2"].version, font["OS/2"].fsType = version, flags
    assert (bool(Face(ttf).restriction), Face(ttf).read_only) == (restricted, read_only)


@pytest.mark.parametrize(
    ("tag", "outlines", "kind"),
    [("CBDT", False, "colour bitmap"), ("sbix", True, "colour bitmap"), ("EBDT", False, "bitmap")],
)
def test_a_bitmap_font_is_refused_as_what_it_is(ttf, tag, outlines, kind):
    with editing(ttf) as font:
        font[tag] = DefaultTable(tag)
        font[tag].data = bytes(8)
        if not outlines:
            del font["glyf"], font["loca"]
    with pytest.raises(FontganError, match=rf"plain\.ttf: is a {kind} font"):
        Face(ttf)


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


def test_the_wider_kai_fills_the_gaps_and_nothing_else():
    codes = (bytes([row, cell]) for row in range(0xA4, 0xFA) for cell in range(0x40, 0xFF))
    big5 = "".join(filter(HANZI.match, (code.decode("big5", "ignore") for code in codes)))
    assert len(big5) >= 13_051 and kai().drawn(big5 + "喆堃玥〇︵") == big5 + "喆堃玥〇︵"
    plain, wider = Face(KAI_FILE), Face(WIDER_KAI_FILE)
    assert kai().frame == plain.frame and not plain.drawn(wider.characters)
    assert np.subtract(*(ink_box(image) for image in kai().render("國国")[1])) == pytest.approx(0, abs=5)
    assert "Changed on" in TTFont(WIDER_KAI_FILE)["name"].getDebugName(10) and "ARPHIC PUBLIC LICENSE" in wider.notice
    assert "Goetje" in kai().copyright("国國") and "Goetje" not in kai().copyright("国")


def test_a_supplement_is_opened_only_for_a_gap(ttf, tmp_path):
    face = Face(ttf, supplement=tmp_path / "absent.ttf")
    assert face.render("我 家\n")[0] == "我家"
    with pytest.raises(FontganError, match=r"absent\.ttf"):
        face.render("國")


def test_fonts_and_pictures_follow_one_convention():
    sample = common3000()[:400]
    from_pictures = frame_glyphs(kai().render(sample, size=200)[1])
    assert np.abs(from_pictures / 255 - kai().render(sample)[1] / 255).mean() < 0.01

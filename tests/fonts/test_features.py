"""Alternates, vertical text and kerning, as HarfBuzz applies them."""

import io
import string
from functools import cache

import numpy as np
import ots
import pytest
import uharfbuzz
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otBase
from hypothesis import given, settings
from hypothesis import strategies as st
from made_fonts import editing, make_font, make_gb1_font

from fontgan_tf.fonts.face import Face, commonest_hanzi
from fontgan_tf.fonts.features import REACH
from fontgan_tf.fonts.font import Font
from fontgan_tf.fonts.glyph import Glyph
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.fonts.symbols import Symbols
from fontgan_tf.ink.outline import Outline

FORMATS = ["ttf", "otf", "woff2"]
FORMS = {"天": 3, "地": 2, "人": 1, "a": 5}


def block(top):
    return Glyph(
        Outline(np.array([(100, -top), (900, -top), (900, 0), (100, 0)]), np.ones(4, bool), np.array([4])), 1000
    )


def blocks(forms, **options):
    """A font in which form n of a character is 500 + n units high."""
    alternates = {each: [block(500 + n) for n in range(1, count)] for each, count in forms.items()}
    return Font(dict.fromkeys(forms, block(500)), alternates=alternates, **options)


@cache
def marks():
    return Symbols(Lettering("hand", 50)).draw("，。！（）《「『」』“”‘’…—Dont ")


def engine(data):
    if data.startswith(b"wOF2"):
        font = TTFont(io.BytesIO(data), recalcBBoxes=False)
        font.flavor = None
        font.save(stream := io.BytesIO())
        data = stream.getvalue()
    return uharfbuzz.Font(uharfbuzz.Face(data))


def shape(font, text, direction="ltr", language="zh", **features):
    """Each glyph's name, its advance, and its ink's left, top, right and bottom from the pen's place."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.direction, buffer.language = direction, language
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer, features)
    shaped = []
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        ink = font.get_glyph_extents(info.codepoint)
        left, top = ink.x_bearing + place.x_offset, ink.y_bearing + place.y_offset
        box = left, top, left + ink.width, top + ink.height
        shaped.append((font.glyph_to_string(info.codepoint), place.x_advance - place.y_advance, box))
    return shaped


def turns(font, text, direction="ltr", **features):
    return [top - bottom - 500 for _, _, (_, top, _, bottom) in shape(font, text, direction, **features)]


@cache
def rotating(format):
    return engine(blocks(FORMS).to_bytes(format))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("天地人人人a", min_size=1, max_size=40), st.sampled_from(FORMATS), st.sampled_from(["ltr", "ttb"]))
def test_a_character_takes_the_form_after_its_last_one_nearby(text, format, direction):
    expected = []
    for place, character in enumerate(text):
        last = text.rfind(character, max(place - REACH, 0), place)
        expected.append(0 if last < 0 else (expected[last] + 1) % FORMS[character])
    assert turns(rotating(format), text, direction) == expected
    assert turns(rotating(format), text, calt=False) == [0] * len(text)


def test_the_thousand_commonest_rotate_and_their_table_does_not_overflow(tmp_path, monkeypatch):
    monkeypatch.setattr(otBase, "have_uharfbuzz", False)  # whose packer fontTools prefers, and users do not have
    blocks(dict.fromkeys(text := commonest_hanzi()[:1500], 5)).save(path := tmp_path / "many.ttf")
    assert not ots.sanitize(str(path), capture_output=True).stderr
    assert (
        turns(engine(path.read_bytes()), "".join(each * 5 for each in text[::111])) == [0, 1, 2, 3, 4] * 10 + [0] * 20
    )
    assert len(TTFont(path).reader["GSUB"]) < 100_000


@pytest.mark.parametrize("format", FORMATS)
def test_punctuation_takes_its_vertical_place(tmp_path, format):
    Font(marks() | {"天": block(800)}).save(path := tmp_path / f"a.{format}")
    assert not ots.sanitize(str(path), capture_output=True).stderr
    assert ("VORG" in TTFont(path)) == (format == "otf")
    text = "天，。！（）《“”…—"
    shaped = shape(engine(path.read_bytes()), text, "ttb")
    boxes = {character: box for character, (_, _, box) in zip(text, shaped, strict=True)}
    assert {advance for _, advance, _ in shaped} == {1000}
    assert boxes["天"] == (-400, -80, 400, -880)
    assert all(boxes[stop][0] > 0 and boxes[stop][1] == pytest.approx(-100, abs=15) for stop in "，。！")
    assert all(boxes[opening][1] < -400 and boxes[opening][2] - boxes[opening][0] > 550 for opening in "（《“")
    assert all(boxes[closing][3] > -500 for closing in "）”")
    assert all(boxes[line][2] - boxes[line][0] < 150 < boxes[line][1] - boxes[line][3] for line in "…—")


@pytest.mark.parametrize("lettering", [Lettering("hand", 40, 0.2), Lettering("serif", 60), Lettering("sans", 90)])
def test_the_letters_of_a_chinese_font_are_kerned(lettering):
    font = engine(Font(Symbols(lettering).draw(string.ascii_letters + ".,") | {"天": block(800)}).to_bytes())
    for pair, least, most in ("To", -220, -40), ("P.", -150, -20), ("nn", -15, 15), ("天T", 0, 0):
        assert least <= shape(font, pair)[0][1] - shape(font, pair, kern=False)[0][1] <= most, pair


def test_quotes_are_narrow_in_english_and_wide_in_chinese():
    font = engine(Font(marks() | {"天": block(800)}).to_bytes())
    assert shape(font, "Don’t")[3][1] < 300
    assert [advance < 500 for _, advance, _ in shape(font, "t “no” t")[2::3]] == [True, True]
    assert [advance for _, advance, _ in shape(font, "天“no”，")[1::3]] == [1000, 1000]


@pytest.mark.parametrize("format", FORMATS)
def test_single_quotes_in_a_column_are_corner_brackets_only_round_chinese(format):
    font = engine(Font(marks() | {"天": block(800)}).to_bytes(format))
    [(_, advance, (left, top, _, bottom))] = shape(font, "’", "ttb")  # all that a browser shapes of a sideways "Don’t"
    assert advance == shape(font, "Don’t")[3][1] and left > 0 > top > bottom > -advance
    assert shape(font, "天‘", "ttb")[1][1] < 400 and shape(font, "’，", "ttb")[0][1] < 400  # round a sideways word
    for text in "‘天’", "‘天。’", "‘乙’":
        opening, *_, closing = shape(font, text, "ttb")
        assert all(advance == 1000 and box[2] - box[0] > 550 for _, advance, box in (opening, closing)), text


OWN_GLYPHS = {"我": [(200, 0, 800, 800)], "家": [(100, 0, 900, 700)], "道": [(100, 0, 900, 600)]}
OWN_RULES = """
languagesystem DFLT dflt; languagesystem hani dflt; languagesystem hani ZHT;
feature calt { script hani; language ZHT; sub u06211' u06211 by u05BB6; } calt;
feature liga { sub u05BB6 u05BB6 by u09053; } liga;
feature vert { sub u09053 by u06211; } vert;
feature zero { sub u06211 by u09053; } zero;
feature kern { pos u09053 u06211 -50; } kern;
"""


@pytest.mark.parametrize(("kind", "format"), [("ttf", "ttf"), ("ttf", "woff2"), ("otf", "otf"), ("otf", "ttf")])
def test_a_completed_font_keeps_its_own_rules_beside_the_new_ones(tmp_path, kind, format):
    with editing(source := make_font(tmp_path / f"part.{kind}", OWN_GLYPHS)) as font:
        addOpenTypeFeaturesFromString(font, OWN_RULES)
    font = blocks(FORMS, base=Face(source))
    font.glyphs |= marks()
    font.save(path := tmp_path / f"whole.{format}")
    assert not ots.sanitize(str(path), capture_output=True).stderr
    before, after = engine(source.read_bytes()), engine(path.read_bytes())
    for options in {}, {"language": "zh-tw"}, {"zero": True}:
        now, then = ([glyph[1:] for glyph in shape(each, "我我家家道我", **options)] for each in (after, before))
        assert now == then and len(now) == 5
        assert turns(after, "天地天天地", **options) == [0, 0, 1, 2, 1]
    own, added, comma = shape(after, "道天，", "ttb")
    assert own[1:] == (1000, (-300, -80, 300, -880)) and added[2][3] == -880 and comma[2][0] > 0


def test_a_completed_font_goes_on_using_its_vertical_presentation_forms(tmp_path):
    source = make_font(tmp_path / "part.ttf", "我（︵、︑")
    files = source.read_bytes(), blocks(FORMS, base=Face(source)).to_bytes()
    assert [[name for name, _, _ in shape(engine(file), "（、", "ttb")] for file in files] == [["u0FE35", "u0FE11"]] * 2


def test_a_font_with_numbered_glyphs_takes_alternates(tmp_path):
    base = Face(make_gb1_font(tmp_path / "gb.otf", {"我": 3809, "家": 2091}))
    assert turns(engine(blocks(FORMS, base=base).to_bytes("otf")), "天天地天") == [0, 1, 0, 2]

"""Writing new fonts, and completing others."""

import io
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import ots
import pytest
import uharfbuzz
from fontTools import subset
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.scaleUpem import scale_upem
from hypothesis import given, settings
from hypothesis import strategies as st
from made_fonts import make_font
from PIL import Image

from fontgan_tf import FontganError
from fontgan_tf.datasets.characters import gb2312
from fontgan_tf.fonts import tables
from fontgan_tf.fonts.completion import em_of
from fontgan_tf.fonts.face import KAI_FILE, Face, kai
from fontgan_tf.fonts.font import Font
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.fonts.glyph import STANDARD_EM, Glyph
from fontgan_tf.ink.outline import Outline

TEXT = "永国藏一"
IMAGES = kai().render(TEXT)[1]
GLYPHS = dict(zip(TEXT, STANDARD_EM.trace(IMAGES, 0.2, 3), strict=True)) | {" ": Glyph(Outline(), 250)}
FORMATS = ["ttf", "otf", "woff2"]


def opened(font, format="ttf"):
    return TTFont(io.BytesIO(font.to_bytes(format)))


def drawn(path, characters, frame):
    file, images = FontFile(path), np.zeros((len(characters), 128, 128), np.uint8)
    for character, canvas in zip(characters, images, strict=True):
        file.draw(file.glyph_ids[character], frame, canvas)
    return images


def overlap(one, other):
    return ((one > 127) & (other > 127)).sum() / ((one > 127) | (other > 127)).sum()


def sanitised(path):
    result = ots.sanitize(str(path), capture_output=True)
    return result.returncode == 0 and not result.stderr


def pen_of(font, character, pen):
    font.getGlyphSet()[font.getBestCmap()[ord(character)]].draw(pen)
    return pen


@pytest.mark.parametrize("format", FORMATS)
def test_the_file_is_sound_and_draws_what_was_traced(tmp_path, format):
    Font(GLYPHS, licence="Free").save(path := tmp_path / f"字体 1.{format}")
    assert sanitised(path)
    assert overlap(drawn(path, TEXT, STANDARD_EM.frame), IMAGES) >= 0.97
    Font(dict(reversed(GLYPHS.items())), licence="Free").save(again := tmp_path / "again" / path.name)
    assert again.read_bytes() == path.read_bytes()


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    st.sets(st.characters(min_codepoint=0x21, exclude_categories=["C", "Z"]), min_size=1, max_size=3),
    st.integers(0, 2**32 - 1),
    st.sampled_from([3, 8, 16]),
    st.sampled_from(FORMATS),
)
def test_any_blots_under_any_characters_make_a_sound_font(tmp_path_factory, characters, seed, cells, format):
    noise = np.random.default_rng(seed).integers(0, 256, (len(characters), cells, cells), np.uint8)
    noise[:, 0, 0] = 255
    smooth = np.array([Image.fromarray(each).resize((128, 128), Image.Resampling.BICUBIC) for each in noise], int)
    images, text = ((smooth - 128) * 16 + 128).clip(0, 255).astype(np.uint8), sorted(characters)
    path = tmp_path_factory.getbasetemp() / f"blots.{format}"
    Font(dict(zip(text, STANDARD_EM.trace(images, 0.2, 3), strict=True))).save(path)
    assert sanitised(path)
    assert overlap(drawn(path, text, STANDARD_EM.frame), images) >= 0.95


def test_woff2_holds_the_same_font_in_less_room():
    font = Font(GLYPHS)
    packed, plain = opened(font, "woff2"), opened(font)
    assert packed.reader.tables["glyf"].transformed and len(font.to_bytes("woff2")) < 0.7 * len(font.to_bytes())
    assert all(packed.reader[tag] == plain.reader[tag] for tag in plain.reader.tables.keys() - {"glyf", "loca", "head"})
    assert all(pen_of(packed, c, RecordingPen()).value == pen_of(plain, c, RecordingPen()).value for c in GLYPHS)


@pytest.mark.parametrize(("format", "outer_sign"), [("ttf", -1), ("otf", 1)])
def test_it_has_what_systems_need(format, outer_sign):
    font = opened(Font(GLYPHS | {"𠮷": GLYPHS["永"]}, "Mine"), format)
    os2, head, hhea = font["OS/2"], font["head"], font["hhea"]
    assert font.getGlyphOrder() == [".notdef", "uni0020", "uni4E00", "uni56FD", "uni6C38", "uni85CF", "u20BB7"]
    assert (os2.fsType, os2.fsSelection, os2.ulCodePageRange1) == (0, 0x40, 1 | 1 << 18)
    assert (os2.sTypoAscender, os2.sTypoDescender, os2.sTypoLineGap) == (hhea.ascent, hhea.descent, hhea.lineGap)
    rows = font["BASE"].table.HorizAxis
    places = [each.Coordinate for each in rows.BaseScriptList.BaseScriptRecord[0].BaseScript.BaseValues.BaseCoord]
    assert dict(zip(rows.BaseTagList.BaselineTag, places, strict=True)) == {"ideo": -120, "romn": 0}
    assert hhea.ascent == os2.usWinAscent >= head.yMax and hhea.descent == -os2.usWinDescent <= head.yMin
    assert {(name.platformID, name.nameID) for name in font["name"].names} >= {(3, key) for key in range(1, 7)}
    assert {name.platformID for name in font["name"].names} == {3}
    assert os2.xAvgCharWidth == round((6 * 1000 + 250) / 7)
    assert {table.format for table in font["cmap"].tables} == {4, 12}
    assert {table.format for table in opened(Font(GLYPHS), format)["cmap"].tables} == {4}
    assert np.sign(pen_of(font, "国", AreaPen()).value) == outer_sign
    left, bottom, right, top = pen_of(font, "国", BoundsPen(None)).bounds
    assert ((left + right) / 2, (bottom + top) / 2) == pytest.approx((500, 380), abs=40)
    assert font["hmtx"]["uni56FD"] == (1000, font["glyf"]["uni56FD"].xMin if format == "ttf" else round(left))


@pytest.mark.parametrize("format", ["ttf", "otf"])
def test_harfbuzz_shapes_it(format):
    buffer = uharfbuzz.Buffer()
    buffer.add_str("永 一")
    buffer.guess_segment_properties()
    uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face(Font(GLYPHS).to_bytes(format))), buffer)
    assert [info.codepoint for info in buffer.glyph_infos] == [4, 1, 2]
    assert [position.x_advance for position in buffer.glyph_positions] == [1000, 250, 1000]


@pytest.mark.parametrize(
    ("characters", "pages"), [(gb2312()[:300], {0, 18}), ("國學說人", {0, 18, 20}), ("あ人", {0, 17, 18})], ids=range(3)
)
def test_code_pages_follow_the_characters(characters, pages):
    bits = opened(Font(dict.fromkeys(characters, GLYPHS["一"])))["OS/2"].ulCodePageRange1
    assert {bit for bit in range(32) if bits >> bit & 1} == pages


def test_characters_too_scattered_for_format_4_are_all_mapped():
    font = opened(Font(GLYPHS))
    names = {chr(code): "uni4E00" for code in range(0x3400, 0x9FFF, 3)} | {" ": "uni0020"}
    tables.set_character_map(font, names)
    font.save(stream := io.BytesIO())
    assert TTFont(stream).getBestCmap().keys() == set(map(ord, names))


def test_a_chinese_name_goes_beside_a_distinct_ascii_one():
    one, other = (opened(Font(GLYPHS, name))["name"] for name in ("我的手写", "你的手写"))
    assert {str(one.getName(1, 3, 1, language)) for language in (0x804, 0x1004, 0x404, 0xC04, 0x1404)} == {"我的手写"}
    assert str(one.getName(1, 3, 1, 0x409)) == Font({}, "我的手写").english_name() == Font({}).english_name("我的手写")
    assert Font({}, "Café").english_name() is None
    assert str(one.getName(1, 3, 1, 0x409)).isascii()
    assert one.getDebugName(6) != other.getDebugName(6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(min_size=1, max_size=40) | st.sampled_from(["<script>", "../x", "a/b (c) [d]%"]))
def test_any_name_gives_a_legal_postscript_name_or_a_refusal(name):
    try:
        font = opened(Font({"一": GLYPHS["一"]}, name), "otf")
    except FontganError as error:
        assert "1 to 31 characters" in str(error)
        return
    postscript = font["name"].getDebugName(6)
    assert postscript.isascii() and postscript.replace("-", "", 1).isalnum() and len(postscript) < 64
    assert font["CFF "].cff.fontNames == [postscript]
    assert tables.checked_name(name) in map(str, font["name"].names)


def test_folders_hold_a_picture_of_each_glyph_and_replace_only_their_own_kind(tmp_path):
    font, folder = Font(GLYPHS, licence="Free"), tmp_path / "out"
    font.save(folder)
    ink = 255 - np.array(Image.open(folder / "uni6C38.png"))
    assert ink.sum() / 0.256**2 == pytest.approx(IMAGES[0].sum() / STANDARD_EM.frame.scale**2, rel=0.02)
    font.save(folder, "svg")
    assert {file.name for file in folder.glob("[!.]*")} == {"FONT-NOTICE.txt", *(f"uni{ord(c):04X}.svg" for c in TEXT)}
    assert ElementTree.parse(folder / "uni6C38.svg").getroot()[0].get("d") == GLYPHS["永"].outline.svg_path()
    with pytest.raises(FontganError, match="holds other files"):
        font.save(tmp_path)
    with pytest.raises(FontganError, match=r"a\.pdf: cannot be saved as pdf"):
        font.save(tmp_path / "a.pdf")


def incomplete(path, units):
    font = TTFont(make_font(path, {"我": [(100, 0, 900, 800)], "家": [(100, 0, 900, 700)], "永": []}))
    addOpenTypeFeaturesFromString(font, "feature liga { sub u06211 by u05BB6; } liga;")
    scale_upem(font, units)
    font.save(path)
    return path


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("kind", "units"), [("ttf", 2048), ("otf", 1000), ("otf", 2000)])
def test_completion_adds_glyphs_and_leaves_the_rest(tmp_path, kind, units, format):
    face = Face(source := incomplete(tmp_path / f"part.{kind}", units))
    glyphs = dict(zip(TEXT, em_of(face).trace(IMAGES, 0.2, 3), strict=True))
    Font(glyphs, base=face, licence="Added").save(path := tmp_path / f"whole.{format}")
    before, after = TTFont(source), TTFont(path)
    assert ots.sanitize(str(path), capture_output=True).returncode == 0
    assert overlap(drawn(path, TEXT, face.frame), IMAGES) >= 0.95
    assert after.getGlyphSet()[after.getBestCmap()[ord("永")]].width == units == after["head"].unitsPerEm
    assert after.reader["GSUB"] == before.reader["GSUB"]
    assert (after["name"].getDebugName(1), after["name"].getDebugName(13)) == ("Made", "Free to use\n\nAdded")
    if (kind, format) == ("otf", "ttf"):
        assert "glyf" in after and overlap(*(drawn(each, "我家", face.frame) for each in (path, source))) > 0.99
    else:
        assert pen_of(after, "我", RecordingPen()).value == pen_of(before, "我", RecordingPen()).value


def test_a_real_font_keeps_its_bytes_under_a_new_name(tmp_path):
    font, subsetter = TTFont(KAI_FILE), subset.Subsetter(subset.Options(notdef_outline=True))
    subsetter.populate(text="我家道")
    subsetter.subset(font)
    font.save(source := tmp_path / "part.ttf")
    before, after = TTFont(source), opened(Font(GLYPHS, "Whole", base=Face(source)))
    assert after.reader["glyf"].startswith(before.reader["glyf"])
    assert after["name"].getDebugName(6) == "Whole-Regular"


def test_a_variable_font_is_not_completed(tmp_path):
    font = TTFont(path := make_font(tmp_path / "var.ttf", "我"))
    font["fvar"] = newTable("fvar")
    font.save(path)
    with pytest.raises(FontganError, match=r"var\.ttf: only a whole, static"):
        em_of(Face(path))


def test_writing_a_font_imports_no_framework():
    code = "import sys, fontgan_tf.font_maker.making; assert not {'keras', 'tensorflow', 'jax'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

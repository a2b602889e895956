"""A Latin font from the template's pages or from files of letters."""

import io
import string
import subprocess
import sys
from functools import cache
from itertools import pairwise

import latin_scenes
import numpy as np
import ots
import pytest
import scan_scenes as scenes
import uharfbuzz
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw
from scipy import ndimage, spatial

from fontgan_tf import FontganError
from fontgan_tf.font_maker.latin import CHARACTERS, make_latin_font, read_latin_samples
from fontgan_tf.font_maker.latin_checking import spoilt_copies
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.fonts.drawing import Bitmap
from fontgan_tf.fonts.tables import glyph_name
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.template import layout
from fontgan_tf.scans.template.printing import write_template

WRITTEN = "".join(layout.LATIN_PAGES.values())
PARAGRAPH = (
    "Don’t jump, quick fox of Tokyo! “Wavy” fjords (off/jiffy), AVOID Mississippi; 1,234.50 "
    "Příliš žluťoučký kůň, zażółć gęślą jaźń, Größe fïxé"
)


@cache
def font_of(text=WRITTEN, slant=0.0):
    rng = np.random.default_rng(0)
    inks = (
        latin_scenes.letter(each, 56 * rng.uniform(0.95, 1.05), slant=slant, turn=rng.uniform(-3, 3)) for each in text
    )
    return make_latin_font(Samples(np.array([ink[24:152, 20:148] for ink in inks]), list(text), list(text)))


def top_and_bottom(glyph):
    return -np.quantile(np.concatenate(glyph.outline.polygons(1))[:, 1], [0, 1])


def set_text(font, data, text):
    """Each glyph of the text as HarfBuzz sets it, and points all round its ink."""
    engine, buffer = uharfbuzz.Font(uharfbuzz.Face(data)), uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(engine, buffer)
    named = {glyph_name(each): glyph for each, glyph in font.glyphs.items()}
    for each, forms in font.alternates.items():
        named |= {f"{glyph_name(each)}.alt{number}": glyph for number, glyph in enumerate(forms, 1)}
    glyphs = [named[engine.glyph_to_string(info.codepoint)] for info in buffer.glyph_infos]
    starts = np.cumsum([0, *(place.x_advance for place in buffer.glyph_positions)])
    bitmaps = (Bitmap.of_outline(glyph.outline) if glyph.outline else None for glyph in glyphs)
    return glyphs, [
        each and np.argwhere(each.ink.T > 127) * 6 + each.corner + (x, 0)
        for each, x in zip(bitmaps, starts, strict=False)
    ]


@pytest.mark.parametrize("slant", [0.0, 0.35])
def test_letters_never_touch_and_only_spaces_look_like_word_gaps(tmp_path, slant):
    font = font_of(slant=slant)
    font.save(path := tmp_path / "Mine.ttf")
    assert not ots.sanitize(str(path), capture_output=True).stderr
    glyphs, inks = set_text(font, path.read_bytes(), PARAGRAPH)
    inked = [place for place, each in enumerate(PARAGRAPH) if each != " "]
    gaps = {(a, b): spatial.KDTree(inks[a]).query(inks[b])[0].min() for a, b in pairwise(inked)}
    in_words = [gap for (a, b), gap in gaps.items() if b == a + 1 and PARAGRAPH[a : b + 1].replace("’", "").isalpha()]
    assert min(gaps.values()) >= 20
    assert 1.5 * max(in_words) < min(gap for (a, b), gap in gaps.items() if b > a + 1)
    start = PARAGRAPH.index("ississ")
    assert len({id(glyphs[start + place]) for place in (1, 2, 4)}) == 3
    assert max(font.glyphs[quote].advance for quote in "‘’'") < font.glyphs["n"].advance * 0.7


def test_a_full_template_borrows_nothing_and_claims_no_chinese():
    font = font_of()
    assert set(font.glyphs) == {*CHARACTERS, " ", "\u00a0"} and font.borrowed == ""
    assert {len(font.alternates[each]) for each in string.ascii_letters + string.digits + "éŁ"} == {2}
    saved = TTFont(io.BytesIO(font.to_bytes("otf")))
    assert all(map(str, saved["name"].names))
    assert not any(word in str(record) for record in saved["name"].names for word in ("Arphic", "Apache", "IAM"))
    assert saved["OS/2"].ulCodePageRange1 == 0b10010011 and saved["OS/2"].sTypoAscender == saved["hhea"].ascent


@pytest.mark.parametrize("slant", [0.0, 0.35])
def test_accents_sit_on_the_writers_letters(slant):
    glyphs = font_of(slant=slant).glyphs
    pieces = {"é": 2, "ï": 3, "ǖ": 4, "Ř": 2, "ő": 3, "ș": 2, "ť": 2, "ı": 1, "ç": 1, "ę": 1, "ø": 1, "ł": 1, "đ": 1}
    bitmaps = {each: Bitmap.of_outline(glyphs[each].outline) for each in [*pieces, "e"]}
    assert {each: ndimage.label(bitmaps[each].ink > 127)[1] for each in pieces} == pieces
    assert bitmaps["é"].weight == pytest.approx(bitmaps["e"].weight, rel=0.12)
    points = glyphs["ō"].outline.points
    upright, is_accent = points[:, 0] + slant * points[:, 1], -points[:, 1] > top_and_bottom(glyphs["o"])[0] + 10
    assert np.median(upright[is_accent]) == pytest.approx(np.median(upright[~is_accent]), abs=60)
    assert top_and_bottom(glyphs["ç"])[1] < -150 and top_and_bottom(glyphs["É"])[0] > 800


def test_what_was_not_written_is_borrowed_and_named():
    font = font_of("acenoHh")
    assert font.own == "acenoHh" and "x" in font.borrowed and "é" in font.composed
    assert "Apache" in font.licence and font.copyright.startswith(("Schoolbell", "Coming Soon"))
    assert top_and_bottom(font.glyphs["x"]) == pytest.approx(top_and_bottom(font.glyphs["n"]), abs=40)


def test_a_photographed_page_gives_three_of_each_letter(tmp_path):
    write_template(tmp_path / "sheet.pdf", chars="latin")
    text = layout.LATIN_PAGES[32]
    page = latin_scenes.filled_page(tmp_path / "sheet.pdf", 0, text.replace("k", " "), slant=0.2)
    scenes.photograph(scenes.bend(page, 10), tilt=185).save(tmp_path / "photo.jpg", quality=90)
    samples = read_latin_samples([tmp_path / "photo.jpg"])
    assert "".join(samples.labels) == text.replace("k", "") and samples.rejected == []
    truths = [latin_scenes.letter(each, 56, slant=0.2) for each in samples.labels[:75]]
    assert scenes.likeness(samples.images[:75], truths).min() > 0.7


@pytest.mark.parametrize("resized", [False, True])
def test_cropped_files_find_their_size_and_place(tmp_path, resized):
    names = {"a": "a", "a (2)": "a", "n2": "n", "07_x": "x", "h": "h", "g/1": "g", "g/scan": "g", "H_": "H", "7": "7"}
    for name, character in (names | {"comma": ",", "U+0027": "'", "é": "é", "notes": "w"}).items():
        ink = latin_scenes.letter(character, 90)
        crop = Image.fromarray(ink).crop(ink_box(ink))
        crop = crop.resize((crop.width * 100 // crop.height, 100)) if resized else crop
        (path := tmp_path / "v2" / f"{name}.png").parent.mkdir(exist_ok=True, parents=True)
        Image.fromarray(255 - np.pad(crop, 12)).save(path)
    samples = read_latin_samples(tmp_path)
    assert sorted(samples.labels) == sorted([*names.values(), *",'é"])
    assert ["named after a letter" in reason for _, reason in samples.rejected] == [True]
    font = make_latin_font(samples)
    reach = {each: top_and_bottom(font.glyphs[each]) for each in "anhgH7,'é"}
    assert [reach[each][1] for each in "anhH7é"] == pytest.approx([0] * 6, abs=15)
    assert reach["H"][0] == pytest.approx(700, abs=30) and 330 < reach["n"][0] < 560 < reach["h"][0]
    assert reach["g"][0] == pytest.approx(reach["n"][0], abs=50) and reach["g"][1] < -150
    assert reach[","][1] < 0 < reach[","][0] < 150 and reach["'"][1] > 350
    assert len(font.alternates["a"]) == 1


def test_a_copy_that_is_crossed_out_or_another_letter_is_left_out(tmp_path):
    for name, written in {"a": "aaa", "k": "kko", "o": "ooo"}.items():
        for number, character in enumerate(written):
            picture = Image.fromarray(255 - latin_scenes.letter(character, 60, turn=4 * number))
            if (name, number) == ("a", 1):
                ImageDraw.Draw(picture).line([(70, 85), (78, 122), (88, 85), (98, 122), (108, 85), (70, 110)], 0, 5)
            picture.save(tmp_path / f"{name}-{number}.png")
    samples = read_latin_samples(tmp_path)
    assert "".join(samples.labels) == "aakkooo"
    assert [source[-7:] for source, _ in samples.rejected] == ["a-1.png", "k-2.png"]


def test_the_one_sound_copy_beside_two_crossed_out_ones_is_the_one_kept():
    labels = list("ccceeeiiiaaa")
    inks = [Image.fromarray(latin_scenes.letter(each, 60, turn=2 * (n % 3))) for n, each in enumerate(labels)]
    for ink in inks[:2]:
        ImageDraw.Draw(ink).line([(62 + 5 * n, 75 + 50 * (n % 2)) for n in range(11)], 255, 3)
    assert set(spoilt_copies(labels, list(map(np.array, inks)))) == {0, 1}


def test_samples_with_no_letters_are_refused():
    with pytest.raises(FontganError, match=r"one\.png: no Latin letter.*template --chars latin"):
        make_latin_font(Samples(np.full((2, 128, 128), 255, np.uint8), ["永", "7"], ["one.png", "two.png"]))


def test_it_imports_no_network():
    code = (
        "import sys, fontgan_tf.font_maker.latin; "
        "assert not {'keras', 'tensorflow', 'ai_edge_litert', 'fontgan_tf.handwriting'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

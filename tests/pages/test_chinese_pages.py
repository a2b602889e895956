"""Chinese and mixed pages, from each kind of hand."""

import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import cv2
import numpy as np
import pypdfium2
import pytest

from fontgan_tf import Document, FontganError, FontStyle, Hand, PageSetup, PageWriter, Samples
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.face import KAI_FILE
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.metrics import ocr
from fontgan_tf.metrics.ocr import read_glyphs
from fontgan_tf.pages.chinese.built_in import built_in_hand
from fontgan_tf.scans.notes.habits import PageHabits
from fontgan_tf.scans.template.layout import PAGES

SMALL = PageSetup("a5", dpi=150, indent=0)
SENTENCE = "晚饭以后我们沿着湖边散步"


@pytest.fixture(scope="module")
def style():
    hanzi = PAGES[0][:60]
    images = np.stack([PenWriter(2).write(character) for character in hanzi])
    return FontStyle.from_samples(Samples(images, list(hanzi), list(hanzi)), method="strokes")


@pytest.fixture(params=["built in", "font", "strokes"])
def hand(request):
    if request.param == "strokes":
        return Hand.from_style(request.getfixturevalue("style"))
    return Hand.from_samples(KAI_FILE) if request.param == "font" else Hand()


def page_of(text, setup=SMALL, hand=None, seed=0):
    (page,) = PageWriter(hand).pages(text, setup, seed)
    return page


def inked(page):
    left, top, right, bottom = ink_box(page.ink)
    return page.ink[top - 4 : bottom + 4, left - 4 : right + 4]


def test_a_line_is_legible(hand):
    assert ocr.character_error_rate(ocr.read_lines([inked(page_of(SENTENCE, hand=hand))]), [SENTENCE]) < 0.1


@pytest.mark.parametrize("setup", [SMALL, replace(SMALL, paper="squared", vertical=True)])
def test_ascii_marks_among_hanzi_are_written_full_width_and_copied_as_typed(setup):
    typed = '他说:"好!"比分3:2,见图.png(附件).'
    page = page_of(typed, setup)
    assert np.array_equal(page.ink, page_of("他说：“好！”比分3:2，见图.png（附件）。", setup).ink)
    assert page.text.replace("\n", "") == typed


@pytest.mark.parametrize("name", Hand.built_in_names("chinese"))
def test_an_exclamation_mark_shows_its_dot(name):
    page = page_of("！", SMALL, Hand.built_in(name))
    assert cv2.connectedComponents((page.ink > 40).view(np.uint8))[0] - 1 == 2


def test_no_two_copies_of_a_character_are_alike(hand):
    def likenesses(variation):
        page = page_of("\n".join("湖" * 8), replace(SMALL, variation=variation), hand)
        scale = page.setup.pixels_per_mm
        rows = [
            page.ink[round((y - 8.5) * scale) : round((y + 0.5) * scale), 100:200] for y in page.sheet.baselines[:8]
        ]
        pairs = combinations(rows, 2)
        return [cv2.matchTemplate(np.pad(a, 6), b, cv2.TM_CCORR_NORMED).max() for a, b in pairs]

    assert max(likenesses(1)) < 0.93 and min(likenesses(0)) > 0.99


def test_letters_and_digits_have_the_hands_pen(hand):
    hanzi, letters = (
        stroke_width(inked(page_of(text, PageSetup(dpi=300), hand))[:, 130:]) for text in (SENTENCE, "第 A4 2024")
    )
    assert letters == pytest.approx(hanzi, rel=0.3)


def test_size_spacing_and_ink_follow_the_writers_page(style):
    habits = PageHabits(0.52, 0.1, 1.05, 0.03, (10, 90, 20)), PageHabits(0.7, 0.1, 1.25, 0.03, (9, 9, 9))
    small, large = (page_of(SENTENCE[:9], hand=Hand.from_style(replace(style, habits=each))) for each in habits)
    assert small.setup.colour == (10, 90, 20)
    assert inked(large).shape[1] / inked(small).shape[1] == pytest.approx(0.7 * 1.25 / 0.52 / 1.05, rel=0.05)
    assert len(inked(large)) > 1.2 * len(inked(small))


def test_a_saved_hand_writes_the_same_page(style, tmp_path):
    hand = Hand.from_style(style)
    hand.save(tmp_path / "my.style")
    again = Hand.from_samples(tmp_path / "my.style")
    assert np.array_equal(page_of(SENTENCE, hand=hand).ink, page_of(SENTENCE, hand=again).ink)
    with pytest.raises(FontganError, match="no such hand to save"):
        hand.save(tmp_path / "my.hand")
    with pytest.raises(FontganError, match=r"my\.style: has only Chinese"):
        page_of("Hello", hand=again)


def test_only_latin_from_the_network_is_non_commercial(tmp_path):
    def terms(hand, text):
        return PageWriter(hand).write(text, tmp_path / "a.png", SMALL).non_commercial

    latin, font = Hand.built_in("neat"), Hand.from_samples(ASSETS / "fonts/latin/Schoolbell-Regular.ttf")
    assert terms(latin, "我用 Python 写字") and terms(Hand(), "The word 字 is short")
    assert not (terms(Hand(), "我用 Python 写字") or terms(latin, "“你好！”") or terms(font, "Hello 你好"))


def test_a_chinese_page_loads_no_network(tmp_path):
    program = "import sys, fontgan_tf; fontgan_tf.PageWriter().write('第1页 OK', 'a.pdf'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert not {"ai_edge_litert", "tensorflow", "keras"} & set(modules)


def test_a_few_unwritable_characters_are_boxed_and_many_refused(tmp_path):
    assert PageWriter().write("喆说😀①℃й", tmp_path / "a.png", SMALL).unwritable == ["😀", "й"]
    for text in ("Привет, мир", "你 안녕하세요"):
        with pytest.raises(FontganError, match="most of the text cannot be written"):
            page_of(text)


@pytest.mark.parametrize("options", [{}, {"paper": "squared"}, {"vertical": True}, {"scanned": True}])
def test_the_pdfs_text_can_be_found_where_it_is_written(tmp_path, options):
    text, setup = "他说：“第2页𠀀，國。”", replace(SMALL, **options)
    PageWriter().write(text, tmp_path / "a.pdf", setup)
    page = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0]
    found = page.get_textpage()
    assert found.get_text_bounded() == text
    found.count_rects(*found.search("他说").get_next())
    left, bottom, right, top = np.array(found.get_rect(0)) * setup.dpi / 72
    ink = page_of(text, setup).ink[::-1]
    assert ink[int(bottom) : int(top), int(left) : int(right)].sum() > 0.8 * page_of("他说", setup).ink.sum()


def test_columns_run_from_the_right_with_their_own_punctuation():
    setup = replace(SMALL, vertical=True, variation=0)
    first, second = (ink_box(page_of(text, setup).ink) for text in ("一", "\n一"))
    assert first[0] > second[2] > 0.7 * 874 and first[2] - first[0] > 3 * (first[3] - first[1])
    assert np.array_equal(page_of("“好”", setup).ink, page_of("『好』", setup).ink)
    for mark, check in {
        "。": lambda left, top, right, bottom: left > (first[0] + first[2]) / 2,
        "——": lambda left, top, right, bottom: bottom - top > 8 * (right - left),
    }.items():
        assert check(*ink_box(page_of(f"一{mark}", setup).ink * (np.arange(1240) > first[3] + 8)[:, None]))


def test_a_strike_out_crosses_its_words_and_an_underline_runs_below():
    plain = page_of("一二三四五六").ink
    _, top, _, bottom = ink_box(plain)
    struck, underlined = (
        ink_box(page_of(Document.from_markdown(text)).ink - plain)
        for text in ("一二~~三四~~五六", "一二<u>三四</u>五六")
    )
    assert top < struck[1] < struck[3] < bottom <= underlined[1] + 2
    assert struck[2] - struck[0] == pytest.approx(len(inked(page_of("一二三四五六")).T) / 3, rel=0.25)


@pytest.mark.parametrize("vertical", [False, True])
def test_a_plotters_strokes_lie_on_the_ink_in_writing_order(hand, vertical):
    page = page_of("十川。A", replace(SMALL, single_line=True, vertical=vertical), hand)
    x, y = (np.concatenate(page.strokes) * page.setup.pixels_per_mm).astype(int).T
    assert (cv2.dilate(page.ink, np.ones((5, 5)))[y, x] > 100).mean() > 0.95
    across, down = (stroke[-1] - stroke[0] for stroke in page.strokes[:2])
    assert across[0] > 2 * abs(across[1]) or len(page.strokes[0]) > len(page.strokes[1])  # unless the two are joined
    assert down[1] > 0 and page.strokes[-1][0, int(vertical)] > page.strokes[0][:, int(vertical)].max()


def test_a_plotters_svg_has_nothing_but_strokes(tmp_path):
    setup = replace(SMALL, single_line=True, ruled=True)
    PageWriter(Hand.from_samples(KAI_FILE)).write("永十", tmp_path / "a.svg", setup)
    (group,) = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert group.get("fill") == "none" and len(group) == 5 + 2
    assert all(re.fullmatch(r"M\d+ \d+l[-\d ]+", path.get("d")) for path in group)
    with pytest.raises(FontganError, match=r"must end in \.svg"):
        PageWriter().write("永", tmp_path / "a.pdf", setup)


def test_built_in_hands_keep_strokes_from_running_through_those_that_they_touch():
    wanted = [(character, way) for character in "天田石" for way in range(6)]
    for name in Hand.built_in_names("chinese"):
        assert read_glyphs(np.array(built_in_hand(name).draw(wanted))) == [character for character, _ in wanted]

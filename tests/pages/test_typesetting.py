"""From a text to lines, with scripts that only measure."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontgan_tf import Document
from fontgan_tf.pages.script import Cluster
from fontgan_tf.pages.typesetter import Typesetter

NEVER_FIRST, NEVER_LAST = "，。、；：！？”’）》」』】·", "“‘（《「『【"


class Even:
    """A letter is 10 wide, and a wide character 20."""

    space = 10.0

    def measure(self, text, wide):
        return [Cluster(character, 20.0 if wide else 10.0) for character in text]


LETTERS, HANZI = Even(), Even()


def set_text(text, width=100, rows=3, hanzi=HANZI, variation=0, **options):
    document = (Document(text) if isinstance(text, str) else text).cleaned()
    typesetter = Typesetter(LETTERS, hanzi, width, np.random.default_rng(0), variation=variation, **options)
    return [page for page, _ in typesetter.pages(document, rows)]


def lines_of(text, **options):
    return [line for page in set_text(text, **options) for line in page]


def words(text):
    return [[[word.text for word in line.words] for line in page] for page in set_text(text, hanzi=None)]


def shown(text, **options):
    return ["".join(word.text for word in line.words) for line in lines_of(text, **options)]


def starts(text, **options):
    return [line.words[0].left for line in lines_of(text, width=400, **options)]


def test_wrapping_paragraphs_and_page_breaks():
    assert words("one two three\n\nfour\fsix") == [[["one", "two"], ["three"], []], [["four"]], [["six"]]]
    assert words("a\r\nb\rc\fd") == [[["a"], ["b"], ["c"]], [["d"]]]
    assert words("a\nb\nc\n\fd") == [[["a"], ["b"], ["c"]], [["d"]]]


def test_latin_indents_dashes_and_no_break_spaces():
    assert starts("\tab") == [40]
    assert words("abcdef—ghijk") == [[["abcdef—"], ["ghijk"]]]
    assert words("abcdef 10\u00a0kg") == [[["abcdef"], ["10\u00a0kg"]]]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("一二三四五。六", ["一二三四", "五。六"]),
        ("一二三四《五》", ["一二三四", "《五》"]),
        ("一二三四。”五", ["一二三", "四。”五"]),
        ("一二三四——五", ["一二三四", "——五"]),
        ("一二三四……五", ["一二三四", "……五"]),
        ("一二三四五,六", ["一二三四", "五，六"]),
        ("一二三四2024年", ["一二三四", "2024年"]),
        ("一二三it’s四", ["一二三", "it’s四"]),
    ],
)
def test_chinese_lines_break_by_the_rules(text, lines):
    assert shown(text, indent=0) == lines


def test_chinese_prose_is_indented_unless_the_text_sees_to_that():
    assert starts("亲爱的妈妈：\n你好。\nDear all") == [0, 40, 0]
    assert starts("标题\n\u3000\u3000一。\n  二。\n      三。") == [0, 40, 40, 60]
    assert starts("你好。", indent=0) == [0]


def test_titles_alignment_and_lists():
    document = Document.from_markdown('# 春天\n\n<p align="right">小明</p>\n\n- 一个\n\n正文')
    assert starts(document) == [(400 / 1.25 - 40) / 2, 360, 0, 40]


def test_a_cell_takes_a_hanzi_and_one_stop_may_hang():
    first, second = lines_of("一12二三四。五", cell=25, width=125, indent=0)
    assert [word.left for word in first.words] == [0, 25, 50, 75, 100, 125] and second.words[0].text == "五"


def test_quotation_marks_go_with_their_paragraph():
    chinese, latin = lines_of("他说“OK”\nShe said “字” twice", width=400)
    assert [word.script is HANZI for word in chinese.words] == [True, True, True, False, True]
    assert [word.text for word in latin.words if word.script is HANZI] == ["字"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text()
    | st.text("ab1 —…\n\t\f\u00a0\u3000\u0301é永和。（”", max_size=400)
    | st.integers(1, 900).map("w".__mul__),
    st.sampled_from([{"hanzi": None}, {}, {"cell": 25}]),
)
def test_any_text_is_set_once_in_order_inside_the_margins(text, options):
    clean, lines = Document(text).cleaned().text, lines_of(text, width=200, variation=2, **options)
    assert "".join("".join(word.text for line in lines for word in line.words).split()) == "".join(clean.split())
    for line in lines:
        assert all(clean.startswith(word.text, word.start) for word in line.words)
        assert all(before.right <= after.left + 1e-6 for before, after in pairwise(line.words))
        assert all(word.left >= 0 and word.right <= 200.001 + options.get("cell", 0) / 2 for word in line.words)


@pytest.mark.parametrize("options", [{}, {"cell": 20}])
@pytest.mark.parametrize("seed", range(10))
def test_no_line_breaks_against_the_rules(seed, options):
    rng = np.random.default_rng(seed)
    phrases = [
        "永",
        "和九",
        "年，",
        "岁。",
        "“在",
        "癸。”",
        "《丑》",
        "暮——",
        "春……",
        "（之）",
        "初？！",
        "会·于",
        "兰 TF2 亭",
    ]
    lines = shown("".join(rng.choice(phrases, 300)), width=20 * rng.integers(6, 30), **options)
    for before, after in pairwise(lines):
        assert after[0] not in NEVER_FIRST and before[-1] not in NEVER_LAST
        assert before[-1] + after[0] not in ("——", "……", "TF", "F2")

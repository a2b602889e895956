"""From Latin text to letters and marks, without the network."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from fontgan_tf.handwriting.alphabet import LATIN
from fontgan_tf.pages.latin.marks import DOTLESS, SHAPES, Nib, add_marks
from fontgan_tf.pages.latin.signs import SIGNS
from fontgan_tf.pages.latin.spelling import clean, spell, unwritable

NIB = Nib(width=2.5, slant=0.0, top=40, baseline=56)


def letters(text):
    return [letter for _, own in spell(clean(text)) for letter in own]


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("it’s", "it's"),
        ("a–b—c", "a-b-c"),
        ("ﬁne…", "fine..."),
        ("Ａb", "Ab"),
        ("co\u00adop\u200b", "coop"),
        ("1½", "1 1/2"),
    ],
)
def test_typography_becomes_what_the_model_knows(typed, drawn):
    assert "".join(letter.character for letter in letters(typed)) == drawn


def test_accents_are_marks_on_plain_letters_however_they_were_typed():
    assert letters("É") == letters("E\u0301")
    assert [letter[:2] for letter in letters("Éïř")] == [("E", "\u0301"), ("i", DOTLESS + "\u0308"), ("r", "\u030c")]


def test_terminal_colour_codes_are_not_written():
    assert clean("\x1b[1;32mgreen\x1b[0m [0m") == "green [0m"


def test_only_what_cannot_be_written_is_named():
    assert unwritable(LATIN + "“Łódź”\n\t") == []
    assert unwritable("a漢 xᵏ й漢") == ["漢", "ᵏ", "й"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text() | st.text("ab1 —\u00a0\u0301é"))
def test_any_text_becomes_letters_and_marks_that_can_be_drawn(text):
    assert all(letter.character in LATIN and set(letter.marks) <= {*SHAPES, DOTLESS} for letter in letters(text))


@pytest.mark.parametrize(("mark", "pieces"), [("\u0301", 1), ("\u0302", 1), ("\u0308", 2)])
def test_an_accent_stands_clear_above_its_capital(mark, pieces):
    line = np.zeros((82, 100), np.uint8)
    line[24:56, 42:58] = 255
    add_marks(line, "E", mark, (40, 60), NIB, np.random.default_rng(0))
    assert ndimage.label(line > 127)[1] == 1 + pieces
    assert np.nonzero(line[:24] > 127)[1].mean() == pytest.approx(50, abs=2)


def test_an_i_loses_its_own_dot_only():
    line = np.zeros((82, 100), np.uint8)
    line[40:56, 49:52] = line[32:35, 49:52] = line[32:35, 70:73] = 255
    add_marks(line, "i", DOTLESS, (45, 55), NIB, np.random.default_rng(0))
    assert (line[33, 50], line[33, 71], line[41, 50]) == (0, 255, 255)


def test_school_symbols_and_the_rarer_latin_letters_are_written():
    assert unwritable(clean("πr² Δx ≤ 5 µm × ÷ ≠ ± → √ ¥ ₹ s⁻¹ H₂O § Đ đ Þ þ ð Ð ở ữ ▪ ◦ \uf0b7 10 Ω")) == []
    assert letters("\uf0b7") == letters("•")


def test_each_sign_is_its_own_shape_and_stays_in_its_room():
    drawings = set()
    for sign in SIGNS:
        line, width = np.zeros((82, 100), np.uint8), NIB.sign_width(sign)
        add_marks(line, " ", sign, (30, 30 + width), NIB, np.random.default_rng(0))
        columns = np.flatnonzero(line.max(axis=0) > 127)
        assert columns[0] >= 29 and columns[-1] <= 31 + width, sign
        drawings.add(line.tobytes())
    assert len(drawings) == len(SIGNS)


@pytest.mark.parametrize(("character", "stem"), [("Đ", 43), ("đ", 57)])
def test_a_bar_crosses_its_letters_stem(character, stem):
    plain = np.zeros((82, 100), np.uint8)
    plain[24:56, 42:45] = plain[24:56, 56:59] = 255
    line, (letter,) = plain.copy(), letters(character)
    add_marks(line, letter.character, letter.marks, (40, 60), NIB, np.random.default_rng(0))
    assert np.nonzero(line > plain)[1].mean() == pytest.approx(stem, abs=1.5)

"""The check for lost and gained strokes."""

import cv2
import numpy as np
import pytest

from fontgan_tf.datasets.characters import TEST
from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.glyph_frame import Frame
from fontgan_tf.ink.strokes import thicken
from fontgan_tf.strokes.checking import check_composed, check_drawn, content_lines
from fontgan_tf.strokes.kai import kai_strokes


def picture(character):
    return kai().render(character)[1][0]


def penned(strokes, width=5):
    lines = [np.rint(stroke).astype(np.int32) for stroke in strokes]
    return cv2.polylines(np.zeros((128, 128), np.uint8), lines, False, 255, width - 1, cv2.LINE_AA)


def test_weight_size_and_pen_do_not_count():
    for character in TEST[:20]:
        content = picture(character)
        others = thicken(content, 2), thicken(content, -1.5), Frame(0.8, 10, 15).apply(content)
        for glyph in *others, penned(kai_strokes(character)):
            assert check_drawn(character, glyph, content).doubt < 0


def test_nine_in_ten_glyphs_that_lack_a_stroke_are_flagged():
    rng, drawn, composed = np.random.default_rng(0), [], []
    for character in TEST[:60]:
        strokes = kai_strokes(character)
        lost = rng.integers(len(strokes))
        glyph = penned(strokes[:lost] + strokes[lost + 1 :])
        drawn.append(check_drawn(character, glyph, picture(character)).doubt > 0)
        composed.append(check_composed(character, glyph, strokes, 5) > 0)
        assert check_composed(character, penned(strokes), strokes, 5) < 0
    assert min(np.mean(drawn), np.mean(composed)) >= 0.9


@pytest.mark.parametrize(("whole", "less"), ["国囯", "玉王", "太大", "犬大"])
def test_a_dot_too_few_or_too_many_is_flagged(whole, less):
    assert check_drawn(whole, picture(less), picture(whole)).doubt > 0
    assert check_drawn(less, picture(whole), picture(less)).doubt > 0


def test_the_lost_stroke_is_pointed_out():
    assert check_drawn("鸟", picture("乌"), picture("鸟")).doubt > 0
    weakest = check_drawn("玉", picture("王"), picture("玉")).weakest
    assert weakest.mean(axis=0) == pytest.approx(kai_strokes("玉")[-1].mean(axis=0), abs=4)


def test_a_content_glyph_that_is_not_kais_is_checked_against_its_own_skeleton():
    jade, king = picture("玉")[:, ::-1].copy(), picture("王")[:, ::-1].copy()
    assert content_lines("玉", jade).strokes.shape[1] > len(kai_strokes("玉"))
    assert check_drawn("玉", thicken(jade, 1), jade).doubt < 0 < check_drawn("玉", king, jade).doubt


def test_a_composed_stroke_that_is_hidden_or_stray_is_flagged():
    strokes = kai_strokes("玉")
    hidden = [*strokes[:-1], strokes[-2][0] + np.array([[2, 0], [14, 0]])]
    assert check_composed("玉", penned(hidden), hidden, 5) > 0
    assert check_composed("玉", penned([*strokes, np.array([[20, 40], [28, 48]])]), strokes, 5) > 0


def test_blank_solid_and_speckled_pictures_fail_without_an_error():
    blank, rng = np.zeros((128, 128), np.uint8), np.random.default_rng(0)
    speck = np.pad([[255]], (60, 67)).astype(np.uint8)
    for glyph in blank, blank + 255, speck, rng.integers(256, size=blank.shape, dtype=np.uint8):
        assert check_drawn("永", glyph, picture("永")).doubt > 0
        assert not np.isnan(check_drawn("永", picture("永"), glyph).doubt)

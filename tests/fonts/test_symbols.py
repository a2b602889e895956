"""Letters and punctuation that suit a style."""

import numpy as np
import pytest
from scipy import ndimage

from fontgan_tf.fonts.face import kai
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.fonts.symbols import STANDARD_SYMBOLS, Symbols
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.ink.strokes import stroke_width


def ink(glyph):
    return rasterise(glyph.outline.polygons(0.5), (360, 300), 0.25, (20, 290))


def middle(glyph):
    points = glyph.font_points()
    return (points.min(axis=0) + points.max(axis=0)) / 2


def grid(upright, level):
    image = np.zeros((1, 128, 128), np.uint8)
    for start in (20, 60, 100):
        image[0, 14:114, start : start + upright] = image[0, start : start + level, 14:114] = 255
    return image


@pytest.mark.parametrize("lettering", [Lettering("hand", 22, 0.1), Lettering("serif", 50), Lettering("sans", 140)])
def test_every_standard_symbol_has_ink_and_sits_in_its_usual_place(lettering):
    glyphs = Symbols(lettering).draw(STANDARD_SYMBOLS)
    assert list(glyphs) == list(STANDARD_SYMBOLS)
    assert {character for character, glyph in glyphs.items() if not glyph.outline} == set(" \u00a0\u3000")
    assert {glyphs[character].advance for character in "，。、“”《》（）…—\u3000"} == {1000}
    assert all((middle(glyphs[mark]) < (400, 250)).all() for mark in "，。、")
    assert all(middle(glyphs[mark])[0] > 600 for mark in "（《「【“")
    assert all(middle(glyphs[mark])[0] < 400 for mark in "）》」】”！？：；")
    assert all(middle(glyphs[mark]) == pytest.approx((500, 380), abs=8) for mark in "…—·")
    assert ndimage.label(ink(glyphs["…"]) > 127)[1] == 3


@pytest.mark.parametrize(("family", "weight"), [("hand", 30), ("hand", 80), ("serif", 60), ("sans", 35), ("sans", 110)])
def test_letters_take_the_weight_of_the_hanzi(family, weight):
    glyphs = Symbols(Lettering(family, weight)).draw("Hamburg")
    assert stroke_width([ink(glyph) for glyph in glyphs.values()]) * 4 == pytest.approx(weight * 1.1, rel=0.1)


def test_family_and_slant_are_read_from_the_hanzi():
    assert Lettering.beside(kai().render("我家道事起看想得")[1], 8).family == "hand"
    assert Lettering.beside(grid(7, 3), 8).family == "serif"
    assert Lettering.beside(grid(7, 7), 8) == Lettering("sans", stroke_width(grid(7, 7)) * 8, 0)
    leaning = ndimage.affine_transform(grid(7, 7)[0], [[1, 0], [0.15, 1]], (0, -10), order=1)
    lettering = Lettering.beside(leaning[None], 8)
    assert lettering.slant == pytest.approx(0.15, abs=0.02)
    x, y = Symbols(lettering).draw("l")["l"].font_points().T
    assert np.polyfit(y, x, 1)[0] == pytest.approx(0.15, abs=0.05)


@pytest.mark.parametrize("lettering", [Lettering("hand", 35), Lettering("hand", 80), Lettering("serif", 50)])
def test_pinyin_has_the_letters_of_its_own_face(lettering):
    glyphs = Symbols(lettering).draw("auiāáǎàüǖǜǐńɑ")
    for letter, accented, pieces in ("a", "āáǎà", 2), ("u", "ü", 3), ("u", "ǖǜ", 4), ("i", "ǐ", 2):
        for character in accented:
            plain, marked = (ink(glyphs[each])[190:] for each in (letter, character))
            assert marked.sum(axis=1).cumsum() == pytest.approx(plain.sum(axis=1).cumsum(), abs=0.03 * plain.sum())
            assert ndimage.label(ink(glyphs[character]) > 127)[1] == pieces
    assert glyphs["ń"].outline and glyphs["ɑ"].outline


def test_a_written_mark_takes_the_place_of_the_borrowed_one():
    symbols, cross = Symbols(Lettering("sans", 50)), np.zeros((128, 128), np.uint8)
    cross[40:80, 57:63] = cross[57:63, 40:80] = 255
    borrowed, own = symbols.draw("。A"), symbols.draw("。A", {"。": cross, "A": cross})
    assert [len(own[character].outline.sizes) for character in "。A"] == [1, 1]
    assert middle(own["。"]) == pytest.approx(middle(borrowed["。"]), abs=5)
    assert np.ptp(own["A"].font_points()[:, 1]) == pytest.approx(700, abs=50)

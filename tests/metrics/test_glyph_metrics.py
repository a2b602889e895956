import numpy as np
import pytest

from fontgan_tf.fonts.face import kai
from fontgan_tf.metrics import ocr, similarity


def flat(*levels):
    return np.uint8(levels)[:, None, None] * np.ones((8, 8), np.uint8)


def test_pixel_measures_of_flat_images():
    glyphs, truth = flat(51, 255), flat(102, 255)
    np.testing.assert_allclose(similarity.l1(glyphs, truth), [0.2, 0], atol=1e-7)
    np.testing.assert_allclose(similarity.psnr(glyphs, truth), [20 * np.log10(5), 100], rtol=1e-6)
    luminance = (2 * 0.2 * 0.4 + 1e-4) / (0.2**2 + 0.4**2 + 1e-4)
    np.testing.assert_allclose(similarity.ssim(glyphs, truth), [luminance, 1])


def test_style_match_asks_for_the_nearest_true_glyph_of_the_same_character():
    truth = np.stack([flat(0, 200), flat(100, 100), flat(200, 0)])
    drawn = np.stack([flat(10, 90), flat(140, 120), flat(140, 40)])
    assert similarity.style_match(drawn, truth).tolist() == [[True, False], [True, True], [False, True]]


def test_ocr_reads_glyphs_and_lines():
    characters, glyphs = kai().render("永远快乐")
    assert ocr.glyphs_read_right(glyphs, "永远快车").tolist() == [True, True, True, False]
    assert ocr.read_lines([np.hstack(glyphs)]) == [characters]


def test_character_error_counts_edits():
    assert ocr.character_error_rate(["sitting", "", "ab"], ["kitten", "ab", "ab"]) == pytest.approx(5 / 10)

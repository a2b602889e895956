"""Kai's strokes, and their fit to ink whose strokes are known."""

import numpy as np
import pytest

from fontgan_tf.datasets.characters import gb2312
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import kai
from fontgan_tf.strokes.fitting import BLANK_MISFIT, fit
from fontgan_tf.strokes.kai import has_strokes, kai_shape, kai_strokes
from fontgan_tf.strokes.lines import CORNER, steps, to_complex, turns
from fontgan_tf.strokes.pen import draw_lines


def drawn(shape, width=4.0):
    return draw_lines(shape, np.broadcast_to(width, shape.shape), 128)


def distorted(character, seed):
    """Slanted, stretched and bent, with each stroke a little out of place."""
    rng, shape = np.random.default_rng(seed), (kai_shape(character) - 64 - 64j) / 50
    x, y = shape.real, shape.imag
    bend = np.tensordot(rng.uniform(-1, 1, (5, 2)) @ (1, 1j), [6 * x, 6 * y, 3 * x * y, 3 * x * x, 3 * y * y], 1)
    return 64 + 64j + 42 * shape + bend + rng.uniform(-1.5, 1.5, (len(shape), 1, 2)) @ (1, 1j)


def test_all_of_gb2312_and_some_names_have_strokes_and_other_characters_are_refused():
    assert all(map(has_strokes, gb2312() + "喆堃體"))
    assert not any(map(has_strokes, ["A", "。", "", "永永"]))
    with pytest.raises(FontganError, match="strokes of A"):
        kai_strokes("A")


def test_strokes_are_in_writing_order_and_lie_on_kai():
    across, down = kai_strokes("十")
    assert across[-1, 0] - across[0, 0] > 70 and down[-1, 1] - down[0, 1] > 70
    for character, glyph in zip(*kai().render("永国我"), strict=True):
        shape = kai_shape(character)
        assert (glyph[shape.imag.astype(int), shape.real.astype(int)] > 0).mean() > 0.85


def test_like_strokes_turn_at_the_same_point_whatever_their_legs_and_brush_marks_are_gone():
    for character in "口日目":
        assert np.flatnonzero(turns(kai_shape(character)[1]) > CORNER)[0] + 1 in (7, 8)
    assert turns(kai_shape("十")).max() < 0.2


def test_the_ear_keeps_the_notch_that_tells_it_from_a_seal():
    for character in "降陆陪阶随":
        ear = steps(kai_shape(character)[0])
        assert np.angle(ear[1:] / ear[:-1]).min() < -CORNER


def test_nearly_every_stroke_finds_its_own_ink():
    errors = []
    for seed, character in enumerate("永我家道事想得花明数说经"):
        truth = distorted(character, seed)
        found = fit(character, drawn(truth))
        errors += [np.abs(to_complex(line) - stroke).mean() for line, stroke in zip(found.lines, truth, strict=True)]
        assert found.misfit < 1.6 and found.pen_width == pytest.approx(4, abs=0.4)
    assert np.median(errors) < 1.5 and np.percentile(errors, 97) < 4


def test_another_character_fits_worse_and_blank_paper_worst():
    image = drawn(distorted("明", 0))
    assert min(fit(other, image).misfit for other in "永家道想") > 2 > 1.5 > fit("明", image).misfit
    assert fit("明", 0 * image).misfit == BLANK_MISFIT


def test_a_missing_stroke_has_the_worst_flaw_and_a_speck_is_ignored():
    shape = kai_shape("玉")
    assert fit("玉", drawn(shape[:-1])).flaws.argmax() == 4
    image = drawn(shape)
    specked = image.copy()
    specked[4:6, 4:6] = 255
    assert np.abs(fit("玉", specked).shape - fit("玉", image).shape).max() < 0.5


def test_a_taper_and_a_join_are_measured():
    shape = kai_shape("二")
    tapered = fit("二", drawn(shape, np.linspace(7, 3, shape.shape[1])))
    np.testing.assert_allclose(tapered.widths[1, [2, -3]] * tapered.pen_width, [6.5, 3.5], atol=0.5)
    shape = np.linspace([40 + 45j, 40 + 75j], [80 + 45j, 95 + 75j], 17).T
    joined = np.vstack([shape, np.linspace(shape[0, -1], shape[1, 0], 17)])
    assert not tapered.joins.any() and fit("二", drawn(joined)).joins[0]


def test_the_pen_draws_the_same_line_at_any_size():
    line = np.array([[20.25 + 40.5j, 100.25 + 40.5j]])
    np.testing.assert_allclose(drawn(line, 5.0)[:, 60], [0] * 38 + [255] * 5 + [0] * 85, atol=13)
    for size in (48, 400):
        area = draw_lines(line, np.full(line.shape, 5.0), size).sum() / 255 * (128 / size) ** 2
        assert area == pytest.approx(80 * 5 + np.pi * 2.5**2, rel=0.03)

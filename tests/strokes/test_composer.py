"""Composing, from invented writers whose every character is known."""

import json
import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from fontgan_tf.datasets.characters import gb2312
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.errors import FontganError
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.metrics.hand_match import describe_shapes, hand_match
from fontgan_tf.strokes import learning
from fontgan_tf.strokes.composer import Composer
from fontgan_tf.strokes.contacts import Contacts
from fontgan_tf.strokes.covers import cheapest_cover
from fontgan_tf.strokes.kai import kai_shape
from fontgan_tf.strokes.likeness import StrokeTraits

WRITTEN, UNSEEN = "永我家道事起看想得没花明数说经员部分理利族情府出", "作外物委河近周派突阿香草"
WRITERS = [PenWriter(seed) for seed in range(5)]


def composer_of(writer, characters=WRITTEN):
    return Composer.from_samples(characters, map(writer.write, characters))


@pytest.fixture(scope="module")
def composer():
    return composer_of(WRITERS[1])


def test_unseen_characters_come_out_in_the_writers_hand_and_pen():
    truth = np.array([list(map(writer.write, UNSEEN)) for writer in WRITERS])
    written = describe_shapes(truth)
    matches = []
    for number in range(len(WRITERS)):
        made = np.array(list(map(composer_of(WRITERS[number]).draw, UNSEEN)))
        matches.append(hand_match(describe_shapes(made), written, number))
        assert stroke_width(made) == pytest.approx(stroke_width(truth[number]), rel=0.1)
    assert np.mean(matches) > 0.7  # Chance is 0.2.


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.sampled_from(gb2312()), st.integers(0, 10**6))
def test_any_glyph_has_kais_strokes_inside_the_frame_and_no_other_ink(composer, character, variant):
    glyph, lines = composer.draw(character, variant), composer.centre_lines(character, variant)
    assert len(lines) == len(kai_shape(character))
    assert glyph.sum() == glyph[1:-1, 1:-1].sum()
    blots, count = ndimage.label(glyph > 127, np.ones((3, 3)))
    assert set(blots[tuple(np.concatenate(lines).astype(int).T[::-1])]) == set(range(1, count + 1))


def test_variants_repeat_exactly_and_differ_from_each_other_even_from_one_sample(composer):
    for hand in (composer, composer_of(WRITERS[1], "永")):
        glyphs = [hand.draw("的", variant) > 127 for variant in (*range(5), -1)]
        np.testing.assert_array_equal(hand.draw("的", 3) > 127, glyphs[3])
        assert min((one ^ other).sum() / one.sum() for one, other in combinations(glyphs, 2)) > 0.15


def test_a_larger_picture_is_the_same_glyph(composer):
    halved = composer.draw("湖", 2, size=256).reshape(128, 2, 128, 2).mean(axis=(1, 3))
    assert np.abs(halved - composer.draw("湖", 2)).mean() < 1


def cover_of(character, written, doubts=0):
    traits = StrokeTraits.joined([StrokeTraits.of(kai_shape(each)) for each in written])
    return cheapest_cover(StrokeTraits.of(kai_shape(character)), traits, np.zeros(len(traits.size)) + doubts).strokes


def test_a_cover_takes_whole_components_and_avoids_doubtful_ones():
    assert cover_of("清", "河情").tolist() == [0, 1, 2, *range(11, 19)]
    assert cover_of("清", "河河情", np.arange(27) == 1).tolist()[:3] == [8, 9, 10]


def test_a_stroke_is_kept_from_going_through_another_or_into_it():
    field, three = kai_shape("田"), kai_shape("三")
    np.testing.assert_array_equal(Contacts.of(three, 4).kept_by(three), three)
    poking = field.copy()
    poking[3] -= 12j * np.linspace(1, 0, field.shape[1])  # 由
    mended = Contacts.of(field, 4).kept_by(poking)
    assert mended[1, 4].imag - mended[3, 0].imag < 3 < 7 < poking[1, 4].imag - poking[3, 0].imag
    eye = kai_shape("面")
    merged = eye.copy()
    merged[7] += 1j * (eye[6] - eye[7]).imag.mean()
    mended = Contacts.of(eye, 4).kept_by(merged)
    assert (mended[7] - mended[6]).imag.mean() > 4


def test_a_wrongly_labelled_sample_barely_shows():
    images = [*map(WRITERS[1].write, WRITTEN), WRITERS[1].write("繁")]
    honest, misled = Composer.from_samples(WRITTEN, images[:-1]), Composer.from_samples(WRITTEN + "河", images)
    assert np.abs(misled.write("何").strokes - honest.write("何").strokes).mean() < 2.5


def test_the_most_wanted_characters_bring_components_that_are_missing(composer):
    wanted = composer.most_wanted(2, "明清情请钱银铁针钟钢跑跳路跟踢A")
    assert len(set(wanted) & set("钱银铁针钟钢")) == len(set(wanted) & set("跑跳路跟踢")) == 1
    assert composer.most_wanted(5, "明钱A") == "钱" and composer.most_wanted(5, "A") == ""


def test_a_packed_or_pickled_composer_draws_the_same(composer):
    header, arrays = composer.pack()
    for copy in (Composer.unpack(json.loads(json.dumps(header)), arrays), pickle.loads(pickle.dumps(composer))):
        np.testing.assert_array_equal(copy.draw("湖", 1), composer.draw("湖", 1))
    for name, array in arrays.items():
        for damaged in (array[1:], array * np.nan, array + 1000):
            with pytest.raises(ValueError, match=name):
                Composer.unpack(header, arrays | {name: damaged})
    with pytest.raises(ValueError, match="known characters"):
        Composer.unpack({"characters": "A"}, arrays)


def test_without_forgets_every_copy(composer):
    twice = Composer([*composer.fits, composer.fits[0]])
    assert "".join(fit.character for fit in twice.without("永").fits) == WRITTEN[1:]


def test_blank_and_unknown_samples_are_left_out_and_none_at_all_is_refused():
    ink = WRITERS[0].write("永")
    assert [fit.character for fit in Composer.from_samples("A永我", [ink, ink, 0 * ink]).fits] == ["永"]
    with pytest.raises(FontganError, match="needs a sample"):
        Composer.from_samples("A我", [ink, 0 * ink])


@pytest.mark.parametrize("kind", ["noise", "black", "dot", "rule"])
def test_any_picture_gives_a_composer_that_draws(kind):
    image = np.random.default_rng(0).integers(0, 256 if kind == "noise" else 1, (128, 128), np.uint8)
    image[{"noise": np.s_[:0], "black": np.s_[:], "dot": np.s_[60, 60], "rule": np.s_[60:63]}[kind]] = 255
    composer = Composer.from_samples("一我", [image, image])
    assert Composer.unpack(*composer.pack()).draw("湖").any()


def test_over_the_limit_repeats_go_first_and_then_the_earliest(monkeypatch):
    monkeypatch.setattr(learning, "MAX_STROKES", 7)
    monkeypatch.setattr(learning, "_MAX_WITH_REPEATS", 4)
    assert learning.within_limit("一一一二") == [1, 2, 3]
    assert learning.within_limit("四二三二一") == [2, 3, 4]

"""Fitting a writer's own Latin letters, and saving them."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
import scan_scenes as scenes
from PIL import ImageDraw

from fontgan_tf import FontganError
from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.face import kai
from fontgan_tf.handwriting.fewshot.word_alignment import align
from fontgan_tf.handwriting.scribe import load_scribe
from fontgan_tf.ink.line_frame import PlacedInk, frame_page
from fontgan_tf.ink.strokes import thicken
from fontgan_tf.metrics.ocr import character_error_rate, read_lines
from fontgan_tf.metrics.word_shapes import describe_words
from fontgan_tf.pages.latin.hand import HAND, LatinHand
from fontgan_tf.pages.latin.inking import HEADROOM, Inker
from fontgan_tf.pages.latin.references import words_to_fit
from fontgan_tf.pages.latin_script import single_line

FONT, OTHER_FONT = (ASSETS / "fonts" / "latin" / f"{name}-Regular.ttf" for name in ("Schoolbell", "Tinos"))
LINES = ["the great yellow birds sang", "early that day near their", "old garden gate by night"]
NEW = ["bag", "try", "get", "age", "dry", "rag"]


def typeset(words, font=FONT):
    pieces = [PlacedInk(scenes.written_word(word, font=font), 200 * place) for place, word in enumerate(words)]
    return [np.pad(word, ((0, 0), (20, 20))) for word in frame_page([pieces])[0]]


def written(hand, texts):
    inker, rng = Inker(load_scribe(), hand), np.random.default_rng(0)
    inks = inker.ink([single_line(inker, text, 0, rng) for text in texts], 1, 0, rng)
    return [ink[HEADROOM : HEADROOM + 64] for ink in inks]


@pytest.fixture(scope="module")
def hand(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "page.png"
    scenes.picture(scenes.text_page(LINES, font=FONT)[0]).save(path)
    return LatinHand.from_samples(path, text="\n".join(LINES), fit=False)


def test_new_words_take_letters_that_the_generator_would_never_draw():
    habits, labels = str.maketrans("gr", "qv"), " ".join(LINES).split()
    words, truth = (typeset([text.translate(habits) for text in texts]) for texts in (labels, NEW))
    fitted, plain = written(LatinHand(words, labels=labels), NEW), written(LatinHand(words), NEW)
    after, before = (1 - (describe_words(each) * describe_words(truth)).sum(axis=1) for each in (fitted, plain))
    assert after.mean() < 0.5 * before.mean()
    assert character_error_rate(read_lines(fitted), [text.translate(habits) for text in NEW]) < 0.12


def test_a_saved_hand_writes_the_same_with_no_fit_and_no_tensorflow(hand, tmp_path):
    assert sorted(hand.labels) == sorted(" ".join(LINES).split())
    hand.save(tmp_path / "my.hand")
    loaded = LatinHand.load(tmp_path / "my.hand")
    assert (loaded.labels, loaded.gaps, loaded.files) == (hand.labels, hand.gaps, [tmp_path / "my.hand"])
    loaded.own_letters(progress=lambda *_: pytest.fail("it was fitted again"))
    np.testing.assert_array_equal(*(written(each, ["Quite new, 42"])[0] for each in (hand, loaded)))
    code = "import sys; from fontgan_tf import Hand, PageWriter\n"
    code += "list(PageWriter(Hand.from_samples('my.hand')).pages('a')); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"tensorflow", "keras", "onnxruntime"} & set(modules.stdout.split())


@pytest.mark.parametrize("header", [{}, {"widths": [3], "gaps": [], "labels": ["a", "b"], "fit": None}])
def test_a_damaged_hand_is_refused(tmp_path, header):
    HAND.write(tmp_path / "bad.hand", header, {"words": np.ones((64, 3), np.uint8)})
    with pytest.raises(FontganError, match=r"bad\.hand: damaged"):
        LatinHand.load(tmp_path / "bad.hand")


def test_labels_stay_with_their_words_and_too_few_give_no_fit(hand):
    edited = hand.relabelled(2, " it’s ").without([0]) + LatinHand.built_in()
    assert edited.labels[:3] == [hand.labels[1], "it's", hand.labels[3]]
    assert edited.has_own_letters
    assert set(range(len(hand.words) - 1)) <= set(edited.used)
    assert hand.without(range(3, len(hand.words))).own_letters() is None


def test_a_long_sample_is_fitted_only_in_part_but_with_its_rare_characters():
    chosen = words_to_fit([np.ones((64, 100), np.uint8)] * 1002, ["there"] * 1000 + ["Quiz", "naïve"])
    assert list(chosen) == [*range(90), 1000]


def boxed_letters():
    page, places = scenes.text_page(["A B C D E F G H", "a b c d e f g h"] * 2, gap=70, pitch=90, font=FONT)
    picture = scenes.picture(page)
    for left, _, baseline in places:
        ImageDraw.Draw(picture).rectangle([left - 18, baseline - 48, left + 48, baseline + 18], outline=0, width=2)
    return picture


def spaced_letters():
    return scenes.picture(scenes.text_page(["a b c d e g h k", "m n o p q s u w"], gap=50, font=FONT)[0])


def hanzi():
    return scenes.picture(scenes.character_page("天地玄黄宇宙洪荒日月盈辰", 6, kai())[0])


@pytest.mark.parametrize("draw", [boxed_letters, spaced_letters, hanzi])
def test_a_sample_with_no_latin_words_is_refused(tmp_path, draw):
    draw().save(tmp_path / "sample.png")
    with pytest.raises(FontganError, match=r"sample\.png: .*no .*words"):
        LatinHand.from_samples(tmp_path / "sample.png")


def test_alignment_finds_each_letter_and_the_height():
    drawn, real = np.zeros((2, 64, 90), np.float32)
    for ink, lefts, top in ((drawn, (12, 40, 68), 20), (real, (12, 32, 70), 24)):
        for left, height in zip(lefts, (24, 10, 30), strict=True):
            ink[top : top + height, left : left + 6] = 1
    moved, edges = align(drawn, np.array([15.0, 43, 71]), real, 0, 6)
    assert edges == pytest.approx([15, 35, 73], abs=1)
    np.testing.assert_array_equal(moved, np.roll(real, -4, axis=0))


def test_word_shapes_see_letters_and_not_slant_pen_or_size():
    words = typeset(NEW)
    leaning = np.array([[1.2, -0.3, 8], [0, 0.9, 3]])
    altered = [thicken(cv2.warpAffine(word, leaning, (2 * word.shape[1], 64)), 1) for word in words]
    same, other = (describe_words(each) @ describe_words(words).T for each in (altered, typeset(NEW, OTHER_FONT)))
    assert same.diagonal().min() > max(0.93, other.max())


@pytest.mark.parametrize(("change", "kind"), [({"gaps": ["x"]}, np.uint8), ({"labels": [7]}, np.uint8), ({}, float)])
def test_a_hand_with_values_of_the_wrong_kind_is_refused(tmp_path, change, kind):
    header = {"widths": [3], "gaps": [], "labels": [None], "fit": None} | change
    HAND.write(tmp_path / "bad.hand", header, {"words": np.ones((64, 3), kind)})
    with pytest.raises(FontganError, match=r"bad\.hand: damaged"):
        LatinHand.load(tmp_path / "bad.hand")

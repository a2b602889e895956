"""No ink stands for a character that it is not, wherever the label came from."""

import subprocess
import sys

import numpy as np
import pytest
import scan_scenes as scenes
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from fontgan_tf import FontganError, Samples, read_samples
from fontgan_tf.fonts.face import kai
from fontgan_tf.scans.characters.checking import check_labels, read_alone
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.characters.transcript import label_from_text

TEXT = "春江潮水连海平明月共生"


def save(path, character, seed=0):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(255 - scenes.penned(character, 100, np.random.default_rng(seed))).save(path)


def test_files_that_were_all_given_one_name_get_their_own_labels(tmp_path):
    for number, character in enumerate("我字家道", 1):
        save(tmp_path / f"字 ({number}).png", character)
    samples = read_samples(tmp_path)
    assert samples.labels == list("我字家道")
    assert [reason for _, reason in samples.rejected] == [f"the label 字, since the ink reads as {c}" for c in "我家道"]


def test_a_folder_may_name_its_pictures(tmp_path):
    for character in "山河，":
        save(tmp_path / character / "drawing_01.png", character)
    glyphs = read_samples(tmp_path).labelled()
    assert glyphs.keys() == set("山河，")
    assert glyphs["，"].sum() < glyphs["山"].sum() / 4


@pytest.mark.parametrize(
    ("name", "written", "label"), [("，", "海", "海"), ("U+0041", "R", None), ("U+004F", "0", "O")]
)
def test_a_mark_or_letter_is_checked_too(tmp_path, name, written, label):
    save(tmp_path / f"{name}.png", written)
    assert read_samples(tmp_path).labels == [label]


def test_pages_may_come_in_another_order_than_their_text(tmp_path):
    for name, text in (("a", "天地玄黄宇宙"), ("b", "永和九年岁在")):
        scenes.picture(scenes.notes_page([text], 40)).save(tmp_path / f"{name}.png")
    samples = read_samples(tmp_path, "永和九年，岁在。天地玄黄宇宙")
    assert ("".join(samples.labels), samples.rejected) == ("天地玄黄宇宙永和九年岁在", [])


@pytest.fixture(scope="module")
def cuts():
    rng = np.random.default_rng(0)
    cuts = [Cut.of(scenes.penned(character, 80, rng), character, "page") for character in TEXT]
    read_alone(cuts)
    return cuts


def labelled_by(cuts, text):
    rejected = []
    for cut in cuts:
        cut.label = None
    label_from_text([Reading(cut.source, [cut]) for cut in cuts], text, rejected)
    check_labels(cuts, rejected)
    return [cut.label for cut in cuts], rejected


slips = st.lists(
    st.tuples(st.integers(0, len(TEXT)), st.integers(0, 2), st.text("天地朋王，a", max_size=2)), max_size=4
)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(slips)
def test_no_slip_in_the_text_gives_a_wrong_label(cuts, slips):
    text = TEXT
    for place, dropped, added in slips:
        text = text[:place] + added + text[place + dropped :]
    assert labelled_by(cuts, text)[0] == list(TEXT)


def test_a_wrong_text_of_the_right_length_is_listed(cuts):
    labels, rejected = labelled_by(cuts, "永和九年岁在癸丑暮春之")
    assert all(label in (character, None) for label, character in zip(labels, TEXT, strict=True))
    assert len(rejected) == len(TEXT) and labels.count(None) < 3


def test_the_text_settles_what_the_recogniser_doubts(cuts):
    unsure = Cut.of(cuts[0].ink, "unsure", "page")
    unsure.alone = {"春": 0.35, "舂": 0.3, "奉": 0.3}
    assert labelled_by([unsure, *cuts[1:]], "")[0][0] is None
    assert labelled_by([unsure, *cuts[1:]], TEXT)[0][0] == "春"


@pytest.mark.parametrize(("text", "labels"), [(TEXT, list(TEXT)), (TEXT[::-1], [None] * len(TEXT))])
def test_writing_that_cannot_be_read_takes_a_text_that_it_resembles(cuts, text, labels):
    unread = [Cut.of(cut.ink, cut.source, "page") for cut in cuts]
    for cut in unread:
        cut.alone = {"龘": 0.2}
    assert labelled_by(unread, text)[0] == labels


def test_a_few_unnamed_pictures_load_no_recogniser():
    code = "import sys, fontgan_tf; fontgan_tf.read_samples(); sys.exit('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_later_drawing_comes_before_an_earlier_one_and_both_before_a_pages_copies():
    def samples(*values, **more):
        return Samples(np.uint8(values)[:, None, None], ["永"] * len(values), ["a"] * len(values), **more)

    together = samples(1) + samples(2, 3, trust=[0.4, 0.9]) + samples(4, trust=[-1.0]) + samples(5)
    assert [int(image[0, 0]) for image in together.copies()["永"]] == [5, 1, 3, 2, 4]
    assert [int(image[0, 0]) for image in together.without([0, 4]).copies()["永"]] == [3, 2, 4]


def test_a_sample_can_be_given_another_label():
    samples = Samples(kai().render("己巳")[1], ["已", None], ["a", "b"])
    assert samples.relabelled(0, "己").relabelled(1, "巳").labels == ["己", "巳"]
    assert samples.relabelled(0, None).labels == [None, None]
    for index, label, message in ((2, "己", "no sample at index 2"), (0, "自己", "one character")):
        with pytest.raises(FontganError, match=message):
            samples.relabelled(index, label)

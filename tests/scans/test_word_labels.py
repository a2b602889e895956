"""Labelling Latin words by a transcription, by the printed passage, and by the recogniser alone."""

import string
from collections import Counter

import numpy as np
import pytest
import scan_scenes as scenes

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS
from fontgan_tf.scans.line_samples import read_line_samples
from fontgan_tf.scans.lines.labels import MAX_TEXT_LENGTH, label_words, read_words
from fontgan_tf.scans.lines.passage import PASSAGE

# The recogniser is never trusted with a first capital that looks like its small letter, so only a text labels these.
LINES = ["Carl and Molly walked with Oscar", "from Santa Clara towards Vienna", "while Wendy carried Simon's basket"]
WORDS = " ".join(LINES).split()
SMALL = [word for word in WORDS if word.islower()]


def readings_of(lines, folder):
    page = scenes.text_page(lines, font=ASSETS / "fonts" / "latin" / "ComingSoon-Regular.ttf")[0]
    scenes.picture(page).save(folder / "page.png")
    samples = read_line_samples([folder / "page.png"])
    return list(read_words([samples.words[index] for index in np.argsort(samples.places)]))


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    return readings_of(LINES, tmp_path_factory.mktemp("labels"))


def test_with_no_text_only_plain_words_that_are_read_surely_are_labelled(readings):
    assert label_words(readings) == [word if word in SMALL else None for word in WORDS]


@pytest.mark.parametrize(
    "typed",
    [WORDS, ["Dear", "all,", *WORDS, "Bye"], WORDS[8:] + WORDS[:8], [f"{word}," for word in WORDS]],
    ids=["as written", "shifted", "pages swapped", "with punctuation"],
)
def test_a_text_labels_every_word(readings, typed):
    assert label_words(readings, " ".join(typed)) == WORDS


def test_slips_and_missed_words_cost_only_themselves(readings):
    typed = " ".join(WORDS).replace("Molly", "Milly").replace("Clara ", "").replace("carried", "had also carted")
    assert label_words(readings, typed) == [None if word in ("Molly", "Clara") else word for word in WORDS]


def test_another_text_or_a_shuffled_one_changes_nothing(readings):
    for seed in range(5):
        shuffled = " ".join(np.random.default_rng(seed).permutation(WORDS))
        assert label_words(readings, shuffled) == label_words(readings)
    assert label_words(readings, "Cart end Dolly talked wish Oskar frog 第二 naïve " * 3) == label_words(readings)


@pytest.mark.parametrize("seed", range(8))
def test_a_spoilt_text_never_gives_a_wrong_label_nor_takes_a_right_one_away(readings, seed):
    rng = np.random.default_rng(seed)
    typed = list(" ".join(rng.permutation(WORDS) if seed % 2 else WORDS))
    for place in rng.choice(len(typed), 2 * seed):
        typed[place] = rng.choice(list("xqz "))
    for word, label in zip(WORDS, label_words(readings, "".join(typed)), strict=True):
        assert label == word or (label is None and word not in SMALL)


def test_a_copy_of_the_passage_needs_no_text(tmp_path):
    lines = ["Just before six on Friday we took", "the ferry from York Bridge with Zoe,", "Max and Uncle Victor."]
    assert " ".join(lines) in PASSAGE
    assert label_words(readings_of(lines, tmp_path)) == " ".join(lines).split()


def test_the_passage_has_every_letter_and_digit_and_the_common_joins():
    counts = Counter(PASSAGE)
    assert all(counts[capital] for capital in string.ascii_uppercase)
    assert min(counts[character] for character in string.ascii_lowercase + string.digits) >= 2
    joins = "th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se ha as ou io le ve co me de hi"
    assert [join for join in joins.split() if join not in PASSAGE] == []


def test_a_text_over_the_limit_is_refused(readings):
    with pytest.raises(FontganError, match="over the limit of 50,000"):
        label_words(readings, "a" * (MAX_TEXT_LENGTH + 1))

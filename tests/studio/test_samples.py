"""Giving samples, correcting them and taking them back."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scan_scenes import blank, picture

from fontgan_tf import Samples
from fontgan_tf.fonts.face import kai
from fontgan_tf.studio.state import KEPT_RANDOM_STYLES, State
from fontgan_tf.studio.tray import Drop, Kind, Tray


def drawn(character):
    return Image.fromarray(255 - kai().render(character)[1][0])


def named(characters):
    return [(f"{character}.png", drawn(character)) for character in characters]


def test_drops_add_up_and_a_bad_or_repeated_file_costs_only_itself(visitor, tmp_path):
    heic = (Path(__file__).parents[1] / "data/kai_sideways.heic").read_bytes()
    visitor.upload((".永.png", drawn("永")), ("a.png", b"text"), ("a.png", b"more text"), ("z.png", drawn("永")))
    visitor.upload(("again.png", drawn("永")))
    page = visitor.wait().look()
    assert page.select_one("#samples .problem").text == "again.png: you have given this file already"
    assert len(page.select(".tiles li")) == 1
    assert [note.text.split(":")[0] for note in page.select(".warning li")][1:] == ["a.png", "a (2).png"]
    visitor.upload(("photo.heic", heic))
    assert len(visitor.labels()) > 1 and not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_what_a_photo_says_serves_one_drop_and_outlasts_a_failed_one(visitor):
    visitor.choose(transcript="永")
    visitor.upload(("1.png", b""))
    assert visitor.wait().look().select_one("[name=transcript]").text.strip() == "永"
    visitor.upload(("1.png", drawn("永")))
    assert visitor.labels() == ["永"]
    visitor.act("start-again")
    visitor.upload(("2.png", drawn("家")))
    assert visitor.labels() == [""]
    visitor.choose(transcript="家")
    visitor.upload(("2.png", drawn("家")))
    assert visitor.labels() == ["家"]


def test_a_click_on_a_stale_page_means_the_sample_that_it_showed(visitor):
    visitor.upload(*named("永家"))
    stale = visitor.wait().look().select(".tiles button")[0]
    assert visitor.click(stale) == visitor.click(stale) == ""
    assert [tile["aria-pressed"] for tile in visitor.look().select(".tiles button")] == ["false", "true"]
    visitor.act("start-again")
    visitor.upload(*named("道事"))
    assert visitor.wait().click(stale) == "that sample is no longer here"
    assert "2 of 2 in use" in visitor.look().text


def test_every_change_of_the_samples_can_be_undone_and_typing_stays(visitor):
    visitor.choose(hand="cursive")
    visitor.upload(*named("永"))
    tile = visitor.wait().look().select_one(".tiles li")["id"]
    assert "one character" in visitor.act("relabel", tile, "水木")
    visitor.act("relabel", tile, " 水 ")
    visitor.act("start-again")
    visitor.choose(text="Typed since")
    for labels in [], ["水"], ["永"], [], []:
        assert visitor.labels() == labels
        visitor.act("undo")
    choices = visitor.session.state.choices
    assert (choices.style, choices.hand, choices.text) == ("built-in", "cursive", "Typed since")


def test_a_picture_with_no_writing_leaves_the_hand_as_it_was(visitor):
    visitor.upload(*named("永"), tab="pages")
    before = visitor.wait().session.state
    visitor.upload(("wall.png", picture(blank(300, 200))), tab="pages")
    assert "wall.png" in visitor.wait().look("pages").select_one("#samples .problem").text
    assert visitor.session.state == before


@pytest.mark.parametrize("label", ["", "永和"])
def test_a_drawing_needs_one_character(visitor, label):
    assert "one character" in visitor.upload(("blob", drawn("永")), use="drawing", target=label)
    assert visitor.labels() == []


def test_messages_are_chinese_and_name_no_file_of_ours(visitor, tmp_path):
    refusal = visitor.upload(("blob", picture(blank(90, 90))), use="drawing", target="永", lang="zh")
    visitor.upload(("<b>.png", b"x"), ("<b>.style", b"x"), ("<b>.ttf", b"x"))
    problems = [problem.text for problem in visitor.wait().look(lang="zh").select("#samples .problem")]
    assert len(problems) == 3 and all("<b>." in problem for problem in problems)
    for message in refusal, *problems:
        assert not re.search("[a-z]{2,} [a-z]{2,}|U\\+|/", message.partition("（")[0]), message


def test_a_random_style_that_is_being_blended_is_kept():
    state = State().with_random_style()
    state, newest = state.choosing(second_style=state.seeds[0]), []
    for _ in range(2 * KEPT_RANDOM_STYLES):
        state = state.with_random_style()
        newest.append(state.choices.style)
    assert list(state.seeds) == [state.choices.second_style, *newest[1 - KEPT_RANDOM_STYLES :]]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([True, False, "天", "地", None]))))
def test_the_samples_in_use_are_always_those_that_the_tiles_show(edits):
    tray = Tray()
    for start in 0, 3:
        images = np.arange(start, start + 3, dtype=np.uint8)[:, None, None] * np.ones((128, 128), np.uint8)
        samples = Samples(images, [None] * 3, ["page"] * 3)
        tray = tray.with_drop(Drop(Kind.CHARACTERS, "page", frozenset(str(start)), samples, labels=(None,) * 3))
    ids = [tile.id for tile in tray.tiles]
    for index, edit in edits:
        tray = (tray.with_sample if isinstance(edit, bool) else tray.with_label)(ids[index], edit)
    tiles, used = tray.tiles, tray.samples()
    assert [tile.id for tile in tiles] == ids
    shown = [(tile.image[0, 0], tile.label or None) for tile in tiles if not tile.left_out]
    assert shown == (list(zip(used.images[:, 0, 0], used.labels, strict=True)) if used else [])

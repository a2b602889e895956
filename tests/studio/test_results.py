"""Fonts and pages, and how each stays tied to what it was made from."""

import base64
import io
import threading
import zipfile
from dataclasses import replace

import pypdfium2
import pytest
from fontTools.ttLib import TTFont
from latin_scenes import letter
from made_fonts import make_font
from PIL import Image
from scan_scenes import blank, picture, text_page

from fontgan_tf import Hand
from fontgan_tf.fonts.face import kai
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.progress import silent
from fontgan_tf.studio import font_orders, session
from fontgan_tf.studio.choices import Choices
from fontgan_tf.studio.page_orders import PageTrial

MARKUP = "</textarea><img src=x>{{ 1 + 1 }}"


def is_old(page):
    return not page.select_one(".outdated").has_attr("hidden")


def characters_of(file):
    return set(map(chr, TTFont(file).getBestCmap()))


def previewed(page, part="#preview"):
    return base64.b64decode(page.select_one(f"{part} style").text.partition("base64,")[2].partition('"')[0])


def text_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return "".join(document[0].get_textpage().get_text_range().split())


def test_every_choice_has_a_control_that_shows_it_in_either_language(visitor):
    texts = dict.fromkeys(("text", "trial_text", "typed", "transcript"), f"\n{MARKUP}")
    visitor.choose(**texts, font_name=f'"{MARKUP}', paper="tianzige", vertical="on", seed=7, font_format="otf")
    pages = [visitor.look(tab, "zh") for tab in ("font", "pages")]
    controls = {control["name"]: control for page in pages for control in page.select("main [name]")}
    assert controls.keys() == vars(Choices()).keys() and not any(page.select("img[src=x]") for page in pages)
    assert {name: controls[name].text.removeprefix("\n") for name in texts} == texts
    assert controls["font_name"]["value"] == f'"{MARKUP}' and controls["seed"]["value"] == "7"
    assert controls["paper"].select_one("[selected]").text == "田字格" and controls["vertical"].has_attr("checked")
    assert pages[0].select_one("[name=font_format][checked]")["value"] == "otf"


def test_from_notes_to_a_font_that_is_mended_saved_and_opened_again(visitor, notes):
    visitor.upload(notes.upload)
    labels = visitor.labels()
    assert sum(map(str.__eq__, labels, notes.text)) >= 20 and len(labels) == len(notes.text)
    visitor.choose(characters="typed", typed="/你好永国.txt😀", font_name="../<b>我的", trial_text="我永")
    page = visitor.make()
    font = TTFont(visitor.download(page))
    assert set("你好永我A。") <= characters_of(visitor.download(page)) and "😀" in page.select_one(".listed").text
    assert "../<b>我的" in {record.toUnicode() for record in font["name"].names} and not is_old(page)
    assert 'lang="zh' in visitor.client.get("/specimen.html?lang=zh").text

    before = previewed(visitor.settled())
    visitor.click(page.select_one("[data-action=redraw][data-target=永]"))
    assert visitor.look().select_one("[name=prompt]")["value"] == "永"
    assert visitor.upload(("blob", Image.fromarray(255 - kai().render("永")[1][0])), use="drawing", target="永") == ""
    mended = visitor.settled()
    assert is_old(mended) and previewed(mended) != before and mended.select_one("[name=prompt]")["value"] in "你好国"

    saved = visitor.client.get("/my.style").content
    visitor.act("start-again")
    visitor.upload(("my.style", saved))
    assert previewed(visitor.settled()) == previewed(mended)

    # A blend of nothing is no blend, and a real one says why it has none of the user's glyphs.
    visitor.choose(second_style="built-in", percent=0)
    assert previewed(visitor.settled()) == previewed(mended)
    visitor.choose(percent=50)
    assert (
        visitor.look().select_one("[name=own_glyphs]").has_attr("disabled") and "match a blend" in visitor.look().text
    )


def test_a_doubtful_glyph_is_shown_as_it_was_made_and_can_be_redrawn_in_the_users_own_style(visitor, monkeypatch):
    made = font_orders.make_font
    monkeypatch.setattr(font_orders, "make_font", lambda *given, **named: replace(made(*given, **named), suspects="国"))
    visitor.upload(("永.png", Image.fromarray(255 - kai().render("永")[1][0])))
    visitor.choose(characters="typed", typed="国家")
    page = visitor.make()
    (button,) = page.select(".doubtful button:not([disabled])")
    assert "国" in characters_of(io.BytesIO(previewed(page, ".ready"))) and visitor.click(button) == ""
    assert visitor.look().select_one("[name=way][checked]")["value"] == "draw"
    visitor.choose(style="built-in")
    assert visitor.look().select_one(".doubtful button").has_attr("disabled")


@pytest.mark.parametrize("typed", ["😀", "abc", ""])
def test_a_font_of_no_hanzi_is_refused(visitor, typed):
    visitor.choose(characters="typed", typed=typed)
    assert "type the Chinese characters" in visitor.make().select_one("#build .problem").text


def test_a_font_is_completed_under_its_own_name_and_outlasts_a_cancelled_job(visitor, tmp_path):
    make_font(tmp_path / "part.ttf", "永和九年", name="Partial")
    visitor.upload(("part.ttf", (tmp_path / "part.ttf").read_bytes()))
    visitor.choose(characters="typed", typed="永国")
    first = visitor.make()
    assert first.select_one(".download")["download"].startswith("Partial")
    assert set("永和九年国") <= characters_of(visitor.download(first))

    visitor.choose(characters="gb2312")
    assert visitor.act("build") == "" and "busy" in visitor.act("build")
    visitor.click(visitor.look().select_one("#build [data-action=cancel]"))
    page = visitor.wait().look()
    assert (
        "Cancelled." in page.text and is_old(page) and visitor.download(page).read() == visitor.download(first).read()
    )
    assert len(list(visitor.session.workspace.outputs.iterdir())) == 1


def test_letters_alone_make_a_latin_font(visitor):
    visitor.upload(*((f"{each}.png", Image.fromarray(255 - letter(each, 60))) for each in "aehnt"))
    page = visitor.make()
    assert set("aehntZé") <= (found := characters_of(visitor.download(page))) and "，" not in found
    assert "Z" in page.select_one(".listed").text and "a" not in page.select_one(".listed").text
    visitor.choose(trial_text="the 春")
    assert [each.text for each in visitor.settled().select("#preview del")] == ["春"]


def test_pages_are_marked_old_by_any_change_that_matters_and_by_no_other(visitor):
    visitor.choose(text="春眠不觉晓", paper="squared")
    assert text_of(visitor.download(page := visitor.make("pages"))) == "春眠不觉晓" and not is_old(page)
    for name, value in {"text": "处处", "hand": "running", "ink": "red", "page_format": "png", "seed": 1}.items():
        was = getattr(visitor.session.state.choices, name)
        visitor.choose(**{name: value})
        assert is_old(visitor.look("pages"))
        visitor.choose(**{name: was})
    visitor.choose(font_name="Another", trial_text="永")
    assert not is_old(visitor.look("pages"))


def test_write_waits_for_a_photo_that_is_being_read(visitor, notes, monkeypatch):
    let_go, read_drop = threading.Event(), session.read_drop
    monkeypatch.setattr(session, "read_drop", lambda *arguments: let_go.wait() and read_drop(*arguments))
    visitor.choose(text="今天下雨")
    visitor.upload(notes.upload, tab="pages")
    visitor.act("write")
    let_go.set()
    page = visitor.wait().look("pages")
    assert page.select_one("[name=hand] [selected]").text == "My samples" and not is_old(page)
    visitor.act("start-again")
    assert is_old(visitor.look("pages"))


def test_many_pages_have_names_that_sort_and_every_unwritable_character_is_named(visitor):
    faces = "".join(map(chr, range(0x1F600, 0x1F619)))
    visitor.choose(text="\f".join(["春眠不觉晓"] * 13 + [faces]), page_format="svg", size="a5", paper="plain")
    page = visitor.make("pages")
    names = zipfile.ZipFile(visitor.download(page)).namelist()
    assert names == sorted(names) and names[0] == "page-01.svg" and len(names) == 14
    assert page.select_one(".ready .listed").text.split() == list(faces)


def test_pages_on_the_users_own_sheet(visitor):
    visitor.choose(text="春眠", paper="own-sheet", page_format="png")
    assert "photo of your sheet" in visitor.settled("pages").select_one("#preview .problem").text
    visitor.upload(("sheet.png", picture(blank(420, 594) * (1, 0.95, 0.7))), use="sheet")
    address = visitor.settled("pages").select_one("#preview img")["src"]
    red, _, blue, _ = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).getpixel((200, 400))
    assert red > blue + 40


def test_own_latin_letters_are_fitted_saved_and_opened_again(visitor):
    lines = ["the quick brown foxes jumped", "over seven lazy sleeping dogs"]
    visitor.choose(text="jump", transcript=" ".join(lines))
    visitor.upload(("lines.png", picture(text_page(lines)[0])), tab="pages")
    assert sorted(visitor.labels()) == sorted(" ".join(lines).split())
    tile = visitor.look().select_one(".tiles li:has([value=the])")["id"]
    assert visitor.act("relabel", tile, "then") == "" and "then" in visitor.labels()
    visitor.act("undo")
    draft = PageTrial.of(visitor.session.state, None).preview(silent)
    fitted = visitor.settled("pages").select_one("#preview img")["src"]
    assert fitted != draft

    saved = visitor.client.get("/my.hand").content
    visitor.act("start-again")
    visitor.upload(("my.hand", saved))
    assert visitor.settled("pages").select_one("#preview img")["src"] == fitted
    assert "non-commercial" in visitor.make("pages").select_one(".ready").text


def test_the_tray_shows_which_of_many_words_are_used(visitor, tmp_path):
    words = Hand.built_in().words
    LatinHand((words * 215)[:215]).save(tmp_path / "many.hand")
    visitor.upload(("many.hand", (tmp_path / "many.hand").read_bytes()))
    page = visitor.wait().look("pages")
    used = len(page.select(".tiles li:not(.spare)"))
    assert 10 < used < 80 and f"{used} of 215 in use" in page.text

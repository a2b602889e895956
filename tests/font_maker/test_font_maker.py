"""From samples to a font. A stand-in network keeps most of these quick; tests/cli/test_font.py uses the real one."""

import re
import sys
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from made_fonts import editing, make_collection
from made_fonts import make_font as write_font
from PIL import Image

from fontgan_tf import FontganError, FontStyle, Samples, make_font, preview_font, read_samples
from fontgan_tf.datasets.characters import common3000
from fontgan_tf.font_maker import learning, specimen
from fontgan_tf.font_maker.drawing import TYPICAL
from fontgan_tf.font_maker.own_glyphs import beside_neighbours
from fontgan_tf.font_maker.style_file import FONT_STYLE
from fontgan_tf.fonts import building
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.fonts.glyph import STANDARD_EM
from fontgan_tf.fonts.symbols import STANDARD_SYMBOLS
from fontgan_tf.glyphs.character_sets import read_characters
from fontgan_tf.ink.glyph_frame import Frame, ink_box
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.scans.characters.cuts import DELIBERATE


def pictures(text):
    return kai().render(text)[1]


def samples_of(text):
    return Samples(pictures(text), list(text), list(text))


def shape(image):
    small = np.asarray(Image.fromarray(image).resize((16, 16), box=ink_box(image)), float).ravel()
    return (small - small.mean()) / small.std() / 16


def spoilt(images):
    images = images.copy()
    images[..., 38:90, 38:90] = 0
    return images


@dataclass(frozen=True, eq=False)
class Copier:
    """Copies the content, and spoils some characters until it is given other references."""

    references: np.ndarray = field(default_factory=lambda: pictures("我家"))
    spoils: str = ""
    always_spoils: str = ""
    vector: float = 0
    attends, network = True, None

    @classmethod
    def from_references(cls, images, network=None):
        return cls(images[:8])

    def with_references(self, images):
        return replace(self, references=images, spoils="")

    def draw(self, content):
        bad = list(map(shape, pictures(self.spoils + self.always_spoils)))
        return np.array([spoilt(x) if any(shape(x) @ each > 0.85 for each in bad) else x for x in content])


@pytest.fixture(autouse=True)
def stand_in_network(monkeypatch):
    monkeypatch.setattr(learning, "GlyphStyle", Copier)


def copying(**options):
    return FontStyle(Copier(**options), stroke_width(pictures(TYPICAL)), "hand")


def ink(font, character):
    frame = STANDARD_EM.frame
    polygons = font.glyphs[character].outline.polygons(0.2)
    return rasterise(polygons, (128, 128), frame.scale, (frame.offset_x, frame.offset_y))


def differs(one, other):
    return np.abs(one.astype(int) - other).sum() / other.sum()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_character_list_reads_the_same_in_any_usual_encoding(tmp_path, encoding):
    (path := tmp_path / "常用 字.txt").write_bytes("永 和\r\n九\t永\u3000年喆\r\n".encode(encoding))
    assert read_characters(str(path)) == read_characters(path) == "永和九年喆"


def test_character_sets_by_name_and_as_text():
    assert [len(read_characters(name)) for name in ("GB2312", "common3000", "Big-5")] == [6763, 3000, 13051]
    assert set("國學說龍龘") <= set(read_characters("big5"))
    assert read_characters("永\ufe0f\u200b和, ok" * 2000) == "永和,ok"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("常用字.txt", "常用字.txt: cannot read it"),
        ("gbk", "no Chinese"),
        ("", "no Chinese"),
        ("latin", "make_latin_font"),
    ],
)
def test_a_mistyped_character_set_is_not_taken_for_text(source, message):
    with pytest.raises(FontganError, match=message):
        read_characters(source)


def test_a_font_has_its_characters_symbols_and_notices_and_names_what_is_missing():
    stages = []
    font = make_font(copying(), "永和𠀀あ😀", progress=lambda *report: stages.append(report))
    assert set(font.glyphs) == set("永和あ" + STANDARD_SYMBOLS)
    assert font.missing == "𠀀😀"
    assert differs(ink(font, "永"), pictures("永")[0]) < 0.08
    assert "Arphic" in font.copyright and kai().notice in font.licence and "Apache" in font.licence
    # There is a report for each core's share.
    assert (stages[0], stages[-1]) == (("Drawing", 0, 3), ("Drawing", 3, 3)) and stages == sorted(set(stages))
    with pytest.raises(FontganError, match="has none of these characters: 𠀀"):
        make_font(copying(), "𠀀")


def test_a_letter_brings_its_other_case():
    font = make_font(copying(), "你nǐß")
    assert {"ǐ", "Ǐ"} <= font.glyphs.keys() and not font.missing


def test_another_content_font_brings_its_characters_and_notice(tmp_path):
    font = make_font(copying(), "國永", content_font=write_font(tmp_path / "tc.ttf", "國學"))
    assert "國" in font.glyphs and font.missing == "永"
    assert "Free to use" in font.licence and "Arphic" not in font.licence + font.copyright


def test_spoilt_glyphs_are_redrawn_and_the_rest_listed_as_text(tmp_path):
    font = make_font(copying(spoils="事", always_spoils="重"), "事重永和九年大小山水", name="<script>")
    assert (font.redrawn, font.suspects) == ("事", "重")
    assert shape(ink(font, "事")) @ shape(pictures("事")[0]) > 0.95
    font.save_specimen(tmp_path / "page.html")
    page = BeautifulSoup((tmp_path / "page.html").read_text("utf-8"), "html.parser")
    assert page.h1.text == "<script>" and page.script is None
    assert [pair.text for pair in page.select(".pair")] == ["重"]
    assert font.worth_writing[0] == "重" and len(font.worth_writing) == 10


def test_the_specimen_has_all_its_words_in_each_language(tmp_path):
    words = tomllib.loads(Path(specimen.__file__).with_suffix(".toml").read_text("utf-8"))
    assert words["en"].keys() == words["zh"].keys()
    font = make_font(copying(always_spoils="重"), "重😀")
    font.save_specimen(tmp_path / "page.html", language="zh")
    page = BeautifulSoup((tmp_path / "page.html").read_text("utf-8"), "html.parser")
    assert page.html["lang"] == "zh" and "缺字：1 个" in page.text
    assert not re.search("[A-Za-z]", "".join(each.text for each in page.select("h2, .note")))
    with pytest.raises(FontganError, match="one of en, zh; got 'fr'"):
        font.save_specimen(tmp_path / "page.html", language="fr")


def test_a_style_that_spoils_dense_characters_draws_them_from_plainer_references():
    style = copying(spoils="藏鹰疆魔警餐繁器工")
    dense, sparse = style.source.drawer.first_tries(pictures("藏工"))
    assert np.array_equal(dense, pictures("藏")[0])
    assert np.array_equal(sparse, spoilt(pictures("工"))[0])


@pytest.mark.parametrize("width", [4, 8])
def test_the_drawing_is_brought_to_the_samples_stroke_width(width):
    assert stroke_width(replace(copying(), width=width).draw(common3000()[500:530])[1]) == pytest.approx(width, rel=0.1)


def test_a_style_that_draws_small_is_enlarged(monkeypatch):
    monkeypatch.setattr(Copier, "draw", lambda _, content: np.stack([Frame(0.7, 19, 19).apply(x) for x in content]))
    assert ink_box(ink(make_font(copying(), "永"), "永")) == pytest.approx(ink_box(pictures("永")[0]), abs=5)


def test_a_thin_pen_is_thickened_for_the_network_only():
    thin = replace(samples_of("我家道事"), images=thicken(pictures("我家道事"), -2.5))
    style = FontStyle.from_samples(thin)
    assert style.width == stroke_width(thin.images) < 3.5 < stroke_width(style.network.references)
    assert np.array_equal(style.own["我"], thin.images[0])


def test_own_glyphs_go_in_unless_switched_off():
    mirrored = pictures("我永")[:, :, ::-1]
    style = copying().with_own_glyphs(Samples(mirrored, ["我", "𠀀"], ["a", "b"]))
    font, plain = make_font(style, "我和"), make_font(style.with_own_glyphs(None), "我和")
    assert (font.own, plain.own, "𠀀" in plain.glyphs) == ("我𠀀", "", False)
    assert differs(ink(font, "𠀀"), mirrored[1]) < 0.08
    assert differs(ink(plain, "我"), pictures("我")[0]) < 0.08 < 0.8 < differs(ink(font, "我"), pictures("我")[0])


def test_a_sample_is_changed_only_if_it_would_stand_out():
    (drawn,) = pictures("永")
    assert np.array_equal(beside_neighbours(drawn[:, ::-1], drawn[:, ::-1].copy()), drawn[:, ::-1])
    placed = beside_neighbours(Frame(0.6, 5, 5).apply(thicken(drawn, 4)), drawn)
    assert ink_box(placed) == pytest.approx(ink_box(drawn), abs=9)
    assert stroke_width(placed) == pytest.approx(stroke_width(drawn), rel=0.14)


def test_a_font_among_the_samples_is_completed(tmp_path):
    source = write_font(tmp_path / "part.ttf", "我家道A")
    font = make_font(FontStyle.from_samples(read_samples(source)), "我永")
    assert "永" in font.glyphs and not set("我家道A") & set(font.glyphs)
    font.save(tmp_path / "whole.ttf")
    assert Face(tmp_path / "whole.ttf").drawn("我家永A。") == "我家永A。"


def test_a_new_drawing_mends_a_completed_fonts_glyph_and_a_cut_from_a_page_does_not(tmp_path):
    partial = read_samples(write_font(tmp_path / "part.ttf", "我家道"))
    drawn = Samples(pictures("我家")[:, :, ::-1], ["我", "家"], ["我.png", "page.jpg"], trust=[DELIBERATE, 0.9])
    font = make_font(FontStyle.from_samples(drawn + partial), "永")
    assert font.own == "我"
    font.save(tmp_path / "whole.ttf")
    mended, kept = Face(tmp_path / "whole.ttf").render("我家")[1]
    assert differs(kept, partial.labelled()["家"]) < 0.2 < 0.8 < differs(mended, partial.labelled()["我"])


def test_a_later_drawing_replaces_an_earlier_one():
    first, later = samples_of("永"), replace(samples_of("永"), images=pictures("永")[:, :, ::-1])
    for style in copying().with_own_glyphs(first + later), copying().with_own_glyphs(first).with_own_glyphs(later):
        assert differs(ink(make_font(style, "永"), "永"), later.images[0]) < 0.3


def flagged(path, flags):
    with editing(write_font(path, "我家道")) as font:
        font["OS/2"].fsType = flags
    return path


@pytest.mark.parametrize(("flags", "restriction"), [(0x2, "Restricted License"), (0x200, "Bitmap embedding only")])
def test_a_restricted_font_gives_its_style_but_never_its_glyphs(tmp_path, monkeypatch, flags, restriction):
    style = FontStyle.from_samples(read_samples(source := flagged(tmp_path / "own.ttf", flags)))
    with pytest.raises(FontganError, match=rf"own\.ttf: cannot be completed, .*{restriction}"):
        make_font(style, "永")
    with pytest.raises(FontganError, match=rf"own\.ttf: cannot be a content font, .*{restriction}"):
        make_font(copying(), "我", content_font=source)
    assert make_font(style.with_own_glyphs(None), "我").own == ""
    monkeypatch.setattr(Copier, "pack", lambda _: ({}, {}), raising=False)
    style.with_own_glyphs(replace(samples_of("永"), font=style.base)).save(tmp_path / "my.style")
    assert FONT_STYLE.read(tmp_path / "my.style")[0]["own"] == "永"


@pytest.mark.parametrize(("flags", "editable"), [(0x4, False), (0x8, True)])
def test_the_specimen_obeys_the_embedding_flags_and_gives_the_english_name(tmp_path, flags, editable):
    font = make_font(FontStyle.from_samples(read_samples(flagged(tmp_path / "a.ttf", flags))), "永", name="手写")
    font.save_specimen(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert ("contenteditable" in page) == editable and f"“{font.english_name()}”" in page


def test_a_font_that_would_have_too_many_glyphs_is_refused_before_drawing(tmp_path, monkeypatch):
    style, stages = FontStyle.from_samples(read_samples(write_font(tmp_path / "part.ttf", "我家道"))), []
    monkeypatch.setattr(building, "MAX_GLYPHS", 4 + len(STANDARD_SYMBOLS) + 41)
    with pytest.raises(FontganError, match=r"part\.ttf: has 4 glyphs, and \d+ more would pass the limit"):
        make_font(style, "我永和", progress=lambda *report: stages.append(report))
    assert not stages
    assert make_font(style, "我永𠀀").to_bytes()


def test_a_face_of_a_collection_is_chosen_wherever_a_font_is_given(tmp_path):
    members = [write_font(tmp_path / f"{region}.ttf", "我家道骨", f"Pan {region}") for region in ("JP", "SC", "TC")]
    path = make_collection(tmp_path / "Pan.ttc", members)
    for choice, name in ("", "Pan SC"), ("#2", "Pan TC"), ("#jp", "Pan JP"):
        assert make_font(copying(), "骨", content_font=f"{path}{choice}").copyright.startswith(name)
        assert read_samples(f"{path}{choice}").font.name == name


def test_small_characters_stay_small(tmp_path):
    for character, image in zip(*kai().render("口日", 256), strict=True):
        Image.fromarray(255 - image).save(tmp_path / f"{character}.png")
    samples = read_samples(tmp_path)
    heights = [np.ptp(ink_box(image)[1::2]) for image in (samples.labelled()["日"], pictures("日")[0])]
    assert heights[0] == pytest.approx(heights[1], abs=3)


def test_an_earlier_contact_sheet_is_no_sample(tmp_path):
    Image.fromarray(255 - pictures("永")[0]).save(tmp_path / "永.png")
    samples_of("我家道事").contact_sheet().save(tmp_path / "My.samples.png")
    assert read_samples(tmp_path).labels == ["永"]


def test_punctuation_and_dropped_samples_are_no_references():
    samples = samples_of("我，家A道").without([2])
    assert samples.labels == list("我，A道")
    assert len(FontStyle.from_samples(samples).network.references) == 2


@pytest.mark.parametrize(("text", "message"), [("一", "too little"), ("，", "too little"), ("，A", "--chars latin")])
def test_samples_that_show_no_style_are_refused(text, message):
    with pytest.raises(FontganError, match=message):
        FontStyle.from_samples(samples_of(text))


def test_tuning_is_on_from_fifty_labelled_samples(monkeypatch):
    tuned = []
    tuning = SimpleNamespace(tune=lambda style, content, *_, **__: tuned.append(len(content)) or style)
    monkeypatch.setitem(sys.modules, "fontgan_tf.glyphs.tuning", tuning)
    for count, tune in [(49, None), (50, None), (51, False), (8, True)]:
        FontStyle.from_samples(samples_of(common3000()[:count]), tune=tune)
    notes = replace(samples_of(common3000()[:60]), trust=[0.9] * 60)
    FontStyle.from_samples(notes)
    FontStyle.from_samples(notes, tune=True)
    assert tuned == [50, 8, 60]
    with pytest.raises(FontganError, match="at least 8 labelled hanzi; the samples have 2"):
        FontStyle.from_samples(samples_of("我家"), tune=True)


def test_a_preview_has_only_its_text_as_the_font_will_and_never_reads_it_as_a_file(tmp_path):
    preview, font = preview_font(copying(), "永，a\n𠀀永"), make_font(copying(), "永和")
    assert set(preview.glyphs) == set("永，a ") and preview.missing == "𠀀"
    assert all(np.array_equal(preview.glyphs[c].outline.points, font.glyphs[c].outline.points) for c in "永，a")
    (path := tmp_path / "list.txt").write_text("和", "utf-8")
    assert set(preview_font(copying(), str(path)).glyphs) == set(f"{path} ")


def test_samples_add_up_in_order():
    both = samples_of("永和") + replace(samples_of("九"), rejected=[("x.png", "blank")])
    assert both.labels == both.sources == list("永和九") and both.rejected == [("x.png", "blank")]
    assert np.array_equal(both.images, pictures("永和九"))

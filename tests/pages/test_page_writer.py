"""Pages and recogniser data from the shipped model."""

import csv
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scipy.signal import correlate

from fontgan_tf import FontganError, Hand, PageSetup, PageWriter, synthesise
from fontgan_tf.ink.slant import measure_slant
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.metrics import ocr
from fontgan_tf.pages.latin.hand import LatinHand

SMALL = PageSetup("a5", dpi=100)
NATIVE = PageSetup(dpi=175)  # A pixel of the page is a pixel of the generator.
SENTENCE = "We walked quickly over the bridge"


@pytest.fixture(scope="module")
def writer():
    return PageWriter()


def cut(page, left, right, baseline):
    x0, x1, y = (round(mm * page.setup.pixels_per_mm) for mm in (left, right, baseline))
    return page.ink[y - 44 : y + 20, x0 - 6 : x1 + 6]


def first_line(writer, text=SENTENCE):
    (page,) = writer.pages(text, NATIVE)
    runs = page.lines[0]
    return cut(page, runs[0].left, runs[-1].right, runs[0].baseline)


@pytest.mark.parametrize(("name", "extra", "fading"), [("fine", 0, 0.5), ("italic", 0, 1), ("neat", 3.5, 1)])
def test_pen_and_slant_follow_the_hand_and_the_line_is_legible(name, extra, fading):
    words = [thicken(np.pad(word, ((0, 0), (3, 3))), extra) for word in Hand.built_in(name).words]
    line = first_line(PageWriter(Hand(LatinHand([np.uint8(word * fading) for word in words]))))
    assert stroke_width(line) == pytest.approx(stroke_width(words), rel=0.15)
    assert measure_slant(line) == pytest.approx(measure_slant(np.hstack(words)), abs=0.2)
    assert np.percentile(line[line > 40], 75) > 230
    assert ocr.character_error_rate(ocr.read_lines([line]), [SENTENCE]) < 0.1


def test_a_repeated_word_is_never_stamped(writer):
    def likenesses(variation):
        (page,) = writer.pages("garden " * 10, PageSetup(dpi=175, variation=variation))
        runs = [run for line in page.lines for run in line if run.text == "garden"]
        images = [cut(page, *run[1:]).astype(float) for run in runs]
        return [correlate(a, b).max() / np.linalg.norm(a) / np.linalg.norm(b) for a, b in combinations(images, 2)]

    assert max(likenesses(1)) < 0.9 < np.median(likenesses(0))


def test_a_capital_gets_its_accent(writer):
    plain, accented = (np.flatnonzero((next(writer.pages(t, NATIVE)).ink > 127).any(1))[0] for t in ("E", "É"))
    assert 5 < plain - accented < 14


def test_the_seed_decides_the_bytes(writer, tmp_path):
    def pdf(seed):
        return writer.write("Hello", tmp_path / "a.pdf", SMALL, seed).files[0].read_bytes()

    assert pdf(1) == pdf(1) != pdf(2)


def test_pdf_text_is_the_users_own(writer, tmp_path):
    written = writer.write("“Hi” (a\\b) <b>\fPříliš й😀", tmp_path / "a.pdf", SMALL)
    pages = [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(tmp_path / "a.pdf")]
    assert pages == ["“Hi” (a\\b) <b>", "Příliš й😀"]
    assert (written.pages, written.unwritable) == (2, ["й", "😀"])


def test_each_pdf_page_shows_its_own_picture(writer, tmp_path):
    setup = PageSetup("a5", ruled=True, ink="red", dpi=100)
    writer.write("One\fTwo", tmp_path / "a.pdf", setup)
    for stored, page in zip(pypdfium2.PdfDocument(tmp_path / "a.pdf"), writer.pages("One\fTwo", setup), strict=True):
        (image,) = stored.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        assert image.get_bounds() == pytest.approx((0, 0, *stored.get_size()), abs=0.01)
        np.testing.assert_array_equal(image.get_bitmap().to_pil().convert("RGB"), page.image().convert("RGB"))


def test_svg_has_outlines_and_keeps_markup_as_text(writer, tmp_path):
    writer.write("<script>&\x01</script>", tmp_path / "a.svg", SMALL)
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert "".join(root.itertext()).strip() == "<script>&</script>"
    assert root.findall("{*}path")[-1].get("d").count("M") >= 15


def test_png_pages_have_their_colours_and_names(writer, tmp_path):
    written = writer.write("One\fTwo", tmp_path / "a.png", PageSetup("a5", ruled=True, ink="#ff0000", dpi=100))
    assert [file.name for file in written.files] == ["a.png", "a-2.png"]
    image = Image.open(written.files[1]).convert("RGB")
    assert image.size == (583, 827)
    assert {(255, 0, 0), (255, 255, 255), (170, 198, 226)} <= {colour for _, colour in image.getcolors()}


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_cancelling_leaves_the_earlier_output(writer, tmp_path, name):
    def cancel(stage, done, total):
        if done == total:
            raise KeyboardInterrupt

    (tmp_path / name).write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        writer.write("One\fTwo", tmp_path / name, SMALL, progress=cancel)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_pages_are_drawn_only_when_asked_for(writer):
    seen = []
    next(writer.pages("a\f" * 900, SMALL, progress=lambda stage, done, total: seen.append(done)))
    assert seen == [0, 2]


def test_synthetic_data_has_true_labels_and_distinct_styles(tmp_path):
    made = synthesise(["garden", "", ' a,  "b" ', "漢"], tmp_path / "set", 3, [Hand.built_in("neat")], height=48)
    with (tmp_path / "set" / "metadata.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (made.images, made.skipped) == (6, ["漢"])
    assert [(row["text"], row["style"]) for row in rows] == [(t, s) for s in "012" for t in ("garden", 'a, "b"')]
    gardens = [255 - np.asarray(Image.open(tmp_path / "set" / row["file_name"])) for row in rows[::2]]
    assert {len(image) for image in gardens} == {48}
    assert len({image.tobytes() for image in gardens}) == 3
    assert np.ptp([stroke_width(image) for image in gardens]) > 0.5
    assert ocr.character_error_rate(ocr.read_lines(gardens), ["garden"] * 3) < 0.2


def test_no_label_is_a_spreadsheets_formula(tmp_path):
    formulas, plain = ["=1+1", "+49 30", "@home", "-A1"], ["-5", "-", "007", "a=b"]
    synthesise(formulas + plain, tmp_path, 1)
    with (tmp_path / "metadata.csv").open(encoding="utf-8", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == [f" {each}" for each in formulas] + plain


def test_synthetic_data_never_replaces_another_folder(tmp_path):
    (tmp_path / "metadata.csv").write_text("mine")
    with pytest.raises(FontganError, match="holds other files"):
        synthesise(["a"], tmp_path)


def test_each_page_is_shown_as_it_is_saved(writer, tmp_path):
    shown = []
    written = writer.write("one\ftwo", tmp_path / "page.png", SMALL, on_page=shown.append)
    assert [page.text.strip() for page in shown] == ["one", "two"]
    assert np.array_equal(Image.open(written.files[1]), shown[1].image())


def test_words_can_be_left_out_of_a_hand():
    hand = Hand.built_in(Hand.built_in_names()[1])
    fewer = hand.without([0, 2])
    assert len(fewer.words) == len(hand.words) - 2 and np.array_equal(fewer.words[1], hand.words[3])
    for indices, message in ([len(hand.words)], "no word at index"), (range(len(hand.words)), "at least one word"):
        with pytest.raises(FontganError, match=message):
            hand.without(indices)

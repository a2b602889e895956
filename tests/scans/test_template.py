import hashlib

import numpy as np
import pypdfium2
import pytest
import scan_scenes as scenes
from typer.testing import CliRunner

from fontgan_tf.cli.main import app
from fontgan_tf.datasets.characters import NEVER_TRAINED, gb2312
from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import HANZI, kai
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.scans.character_samples import read_character_samples
from fontgan_tf.scans.lines.passage import PASSAGE
from fontgan_tf.scans.template import cell_list, layout
from fontgan_tf.scans.template.printing import write_template

PER_MM = 5


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    write_template(path := tmp_path_factory.mktemp("template") / "sheet.pdf", len(layout.PAGES))
    return path


def read(folder, image):
    image.convert("RGB").save(folder / "photo.jpg", quality=90)
    return read_character_samples([folder / "photo.jpg"])


def test_the_command_writes_the_same_pages_every_time(tmp_path):
    for name in ("a.pdf", "b.pdf"):
        result = CliRunner().invoke(app, ["template", "-o", str(tmp_path / name), "--pages", "2", "--paper", "letter"])
        assert result.exit_code == 0
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as document:
        np.testing.assert_allclose([page.get_size() for page in document], [(612, 792)] * 2, atol=0.01)


@pytest.mark.parametrize(
    ("name", "pages", "paper", "message"),
    [("a.pdf", 0, "a4", "1 to 6"), ("a.pdf", 7, "a4", "1 to 6"), ("a.pdf", 1, "a3", "a3"), ("a.png", 1, "a4", "PDF")],
)
def test_bad_options_are_refused(tmp_path, name, pages, paper, message):
    with pytest.raises(FontganError, match=message):
        write_template(tmp_path / name, pages, paper)
    assert not list(tmp_path.iterdir())


def test_the_passage_is_printed_whole(tmp_path):
    assert CliRunner().invoke(app, ["template", "--passage", "-o", str(tmp_path / "a.pdf")]).exit_code == 0
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as document:
        [page] = document
        assert " ".join(PASSAGE.split()) in " ".join(page.get_textpage().get_text_bounded().split())


def test_the_characters_are_distinct_and_none_is_held_out():
    characters = "".join(layout.PAGES)
    assert len(set(characters)) == len(characters) == len(layout.PAGES) * len(layout.CELLS)
    assert not set(characters) & set(NEVER_TRAINED)
    assert len(HANZI.findall(layout.PAGES[0])) == 72


def test_sheets_already_printed_stay_readable():
    geometry = [array.tolist() for array in (layout.MARKS, layout.CELLS, layout.BARS, layout.ANCHOR)]
    printed = repr((layout.PAGES[:6], geometry, [layout.encode(page) for page in range(1, 7)]))
    later = repr((layout.LATIN_PAGES, layout.CHOSEN_PAGE, layout.CHOSEN_CELLS, layout.LIST_BOX.tolist()))
    assert hashlib.sha256(later.encode()).hexdigest()[:12] == "e59b8e9c19bc"
    assert (layout.VERSION, hashlib.sha256(printed.encode()).hexdigest()[:12]) == (1, "329fffe0f623")


def test_a_misread_bar_is_never_another_page():
    for page in range(1, len(layout.PAGES) + 1):
        bars = np.array(layout.encode(page))
        assert layout.decode(bars.tolist()) == (page, layout.VERSION)
        assert all(layout.decode((bars ^ flip).tolist()) is None for flip in np.eye(len(bars), dtype=bool))


@pytest.mark.parametrize(
    ("number", "tilt", "colour", "one_bit"),
    [(1, 8, scenes.BLACK, False), (2, 170, scenes.BLUE, True), (3, -75, (0.5, 0.5, 0.5), True)],
)
def test_a_bent_photographed_sheet_is_read_cell_for_cell(pdf, tmp_path, number, tilt, colour, one_bit):
    skipped = layout.PAGES[number - 1][4::5]
    page = scenes.filled_template(pdf, number, skip=skipped, colour=colour, per_mm=PER_MM, one_bit=one_bit)
    samples = read(tmp_path, scenes.photograph(scenes.bend(page, 2.5 * PER_MM), number, tilt, perspective=0.07))
    assert samples.labels == [character for character in layout.PAGES[number - 1] if character not in skipped]
    assert samples.rejected == []
    hanzi = [bool(HANZI.match(label)) for label in samples.labels]
    assert scenes.likeness(samples.images, kai().render(samples.labels)[1])[hanzi].min() > 0.85


def test_pages_of_a_pdf_come_in_any_order_and_other_cells_keep_their_place(pdf, tmp_path):
    write_template(tmp_path / "letter.pdf", 1, "letter")
    latin = scenes.picture(scenes.filled_template(pdf, 4, per_mm=PER_MM)).rotate(180)
    first = scenes.picture(scenes.filled_template(tmp_path / "letter.pdf", 1, per_mm=PER_MM))
    latin.save(tmp_path / "scan.pdf", save_all=True, append_images=[first])
    samples = read_character_samples([tmp_path / "scan.pdf"])
    assert "".join(samples.labels) == layout.PAGES[3] + layout.PAGES[0]
    for character, glyph in zip(*kai().render("，。“gA.永"), strict=True):
        found, expected = np.array(ink_box(samples.images[samples.labels.index(character)])), np.array(ink_box(glyph))
        np.testing.assert_allclose(found, expected, atol=12)
        np.testing.assert_allclose(found[2:] - found[:2], expected[2:] - expected[:2], atol=4)


@pytest.mark.parametrize(
    ("name", "tilt", "one_bit"), [("王喆堃", 100, False), (gb2312()[3000:3054], -6, True)], ids=["name", "full"]
)
def test_cells_for_a_name_read_back_with_no_option(tmp_path, name, tilt, one_bit):
    result = CliRunner().invoke(app, ["template", "-o", str(tmp_path / "a.pdf"), "--chars", name])
    assert result.exit_code == 0
    page = scenes.filled_template(tmp_path / "a.pdf", 2, characters=name, per_mm=PER_MM, one_bit=one_bit)
    samples = read(tmp_path, scenes.photograph(scenes.bend(page, 2.5 * PER_MM), 0, tilt, perspective=0.07))
    assert samples.labels == list(name) and samples.rejected == []
    assert scenes.likeness(samples.images, kai().render(name)[1]).min() > 0.85
    page[200 * PER_MM : 250 * PER_MM] = 1
    with pytest.raises(FontganError, match="QR code"):
        read(tmp_path, scenes.picture(page))


@pytest.mark.parametrize(
    ("options", "count"), [({"chars": "latin"}, 3), ({"chars": gb2312()[:55] + " 𠮷", "pages": 0}, 2)]
)
def test_the_characters_decide_the_pages(tmp_path, options, count):
    write_template(tmp_path / "a.pdf", **options)
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as document:
        assert len(document) == count


@pytest.mark.parametrize("count", [1, 7, 20, layout.CHOSEN_CELLS])
def test_any_list_of_cells_fits_its_place_and_reads_back(count):
    characters = "".join(map(chr, np.random.default_rng(count).integers(0x20000, 0x2A000, count)))
    modules = np.pad(cell_list.modules(characters), 4)
    assert len(modules) * layout.LIST_MODULE <= np.ptp(layout.LIST_BOX.reshape(2, 2), axis=0).min()
    assert cell_list.read_characters(np.kron(modules, np.full((8, 8), 255)).astype(np.uint8)) == characters


def test_spoilt_cells_are_listed(pdf, tmp_path):
    page = scenes.filled_template(pdf, 1, skip="道", per_mm=PER_MM)
    centres = np.array(page.shape[1::-1]) / 2 + (layout.CELLS + layout.CELL / 2 - layout.MARKS[2] / 2) * PER_MM
    scenes.draw_lines(page, [centres[:2], [centres[3], centres[3] + 6]], scenes.BLACK, 4)
    samples = read(tmp_path, scenes.picture(page))
    assert [name[-1] for name, _ in samples.rejected] == list("永我道")
    assert len(samples.labels) == len(layout.CELLS) - 3


def test_an_empty_sheet_a_missing_corner_and_a_newer_layout_are_refused(pdf, tmp_path, monkeypatch):
    write_template(tmp_path / "empty.pdf")
    with pytest.raises(FontganError, match="nothing is written"):
        read_character_samples([tmp_path / "empty.pdf"])
    page = scenes.filled_template(pdf, 1, per_mm=PER_MM)
    with pytest.raises(FontganError, match="four corner squares"):
        read(tmp_path, scenes.picture(page[: -40 * PER_MM]))
    monkeypatch.setattr(layout, "PAGES", ())
    with pytest.raises(FontganError, match="newer fontgan-tf"):
        read(tmp_path, scenes.picture(page))

import numpy as np
import pytest
import scan_scenes as scenes
from PIL import Image, ImageOps

from fontgan_tf import Hand
from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.face import kai
from fontgan_tf.scans.character_samples import read_character_samples

TEXT = "春江潮水连海平一二三川北小回明月共生"
PITCH = 130


def read(folder, image, text=None, name="page.jpg"):
    image.convert("RGB").save(folder / name, quality=90)
    return read_character_samples([folder / name], text)


def assert_says(samples, text):
    assert len(samples.images) == len(text)
    assert scenes.likeness(samples.images, kai().render(text)[1]).min() > 0.85


def printed_lines(kind, page, corners):
    height, width = page.shape[:2]
    across = [[(0, y), (width, y)] for y in range(PITCH, height, PITCH)]
    return {
        "plain": [],
        "ruled": across,
        "squared": across + [[(x, 0), (x, height)] for x in range(PITCH, width, PITCH)],
        "boxes": [scenes.rice_grid(*(corner + 6), PITCH - 14)[0] for corner in corners],
        "rice": [line for corner in corners for line in scenes.rice_grid(*corner, PITCH)],
    }[kind]


@pytest.mark.parametrize(
    ("seed", "kind", "ink", "guide"),
    [
        (0, "plain", scenes.BLUE, scenes.BLACK),
        (1, "ruled", scenes.BLUE, scenes.BLUE),
        (2, "squared", scenes.BLACK, scenes.BLACK),
        (3, "boxes", scenes.BLACK, (0.3, 0.3, 0.3)),
        (4, "rice", scenes.BLACK, (0.9, 0.3, 0.3)),
        (5, "rice", scenes.RED, (0.95, 0.6, 0.6)),
    ],
)
def test_a_photo_is_read_in_order_whatever_the_paper(tmp_path, seed, kind, ink, guide):
    page, corners = scenes.character_page(TEXT, 5, colour=ink, seed=seed)
    scenes.draw_lines(page, printed_lines(kind, page, corners), guide)
    samples = read(
        tmp_path, scenes.photograph(page, seed, tilt=5 * seed - 12), "春江潮水连海平，\n一二三川 北小回明月共生。"
    )
    assert_says(samples, TEXT)
    assert samples.labels == list(TEXT)
    assert samples.sources[6].endswith("page.jpg, line 2, character 2")


@pytest.mark.parametrize("tilt", [90, 184, -95])
def test_a_page_is_turned_upright(tmp_path, tilt):
    samples = read(tmp_path, scenes.photograph(scenes.character_page(TEXT, 6)[0], tilt=tilt, perspective=0.02))
    assert_says(samples, TEXT)
    assert samples.labels == list(TEXT)


@pytest.mark.parametrize("turns", [0, 1])
def test_a_page_of_latin_writing_is_refused(tmp_path, turns):
    lines = ["Good news from the garden", "the apples are ready to pick"]
    page = scenes.text_page(lines, font=str(ASSETS / "fonts" / "latin" / "Schoolbell-Regular.ttf"))[0]
    with pytest.raises(FontganError, match=r"page\.jpg: looks like Latin writing.*fontgan write"):
        read(tmp_path, scenes.picture(np.rot90(page, turns)))


@pytest.mark.parametrize("count", [1, 6])
def test_images_of_latin_words_are_refused(tmp_path, count):
    for number, word in enumerate(sorted(Hand.built_in("cursive").words, key=np.size)[-count:]):
        ImageOps.invert(Image.fromarray(np.pad(word, 8))).reduce(2).save(tmp_path / f"{number}.png")
    with pytest.raises(FontganError, match="looks like Latin writing"):
        read_character_samples([tmp_path])


def test_hanzi_that_resemble_letters_are_not_refused(tmp_path):
    for number, glyph in enumerate(kai().render("一乙丁十口工人了")[1]):
        Image.fromarray(255 - glyph).save(tmp_path / f"{number}.png")
    assert len(read_character_samples([tmp_path]).images) == 8


def test_text_turns_a_page_that_has_too_few_characters_to_tell(tmp_path):
    samples = read(tmp_path, scenes.picture(np.rot90(scenes.character_page("春江潮", 3)[0])), "春江潮")
    assert_says(samples, "春江潮")


def test_a_rubbing_in_columns_is_read_from_the_right(tmp_path):
    page = scenes.character_page(TEXT, 6, vertical=True)[0]
    assert_says(read(tmp_path, ImageOps.invert(scenes.picture(page)), TEXT), TEXT)


def test_red_characters_beside_black_ones_are_kept(tmp_path):
    black, red = (
        scenes.character_page(text, 4, colour=c)[0]
        for text, c in (("春江潮水", scenes.BLACK), ("明月共生", scenes.RED))
    )
    assert_says(read(tmp_path, scenes.picture(np.vstack([black[: 2 * PITCH], red[PITCH:]]))), "春江潮水明月共生")


def nested_square(module):
    return np.kron(np.pad(np.pad(np.ones((3, 3)), 1), 1, constant_values=1), np.full((module, module), 255))


def test_printed_marks_and_qr_codes_are_left_out(tmp_path):
    page, corners = scenes.character_page(TEXT, 6)
    code = np.kron(np.random.default_rng(0).integers(0, 2, (29, 29)), np.full((4, 4), 255))
    for view in (code, code[::-1], code[:, ::-1]):
        view[:32, :32] = np.pad(nested_square(4), (0, 4))
    scenes.stamp(page, code, 7 * PITCH, 10)
    scenes.stamp(page, nested_square(12), 20, PITCH + 20)
    for corner in corners:
        scenes.stamp(page, nested_square(3), *(corner + PITCH - 10))
    assert_says(read(tmp_path, scenes.picture(page)), TEXT)


def test_a_character_at_the_edge_and_a_small_mark_are_left_out(tmp_path):
    page = scenes.character_page(TEXT, 6)[0]
    scenes.stamp(page, kai().render("国", 96)[1][0], -45, 2 * PITCH)
    scenes.stamp(page, kai().render("口", 48)[1][0], 3 * PITCH, 30)
    assert_says(read(tmp_path, scenes.picture(page), name="字.jpg"), TEXT)


def test_a_script_that_cannot_be_read_is_cut_by_its_gaps(tmp_path):
    glyphs = kai().render("春江潮海连明共藏鹤露舞寒", 96)[1]
    # Mirrored halves, one above the other, make forms as dense as seal script's that are no characters.
    forms = [np.vstack([one[:48, ::-1], other[48:, ::-1]]) for one, other in zip(glyphs, glyphs[::-1], strict=True)]
    page = scenes.blank(6 * PITCH, 5 * PITCH)
    for index, form in enumerate(forms):
        scenes.stamp(page, form, (1 + index % 4) * PITCH, (1 + index // 4) * PITCH)
    samples = read(tmp_path, ImageOps.invert(scenes.picture(page)))
    assert samples.labels == [None] * len(forms)
    assert scenes.likeness(samples.images, forms).min() > 0.85


def test_text_runs_on_over_pages_and_passes_over_labelled_files(tmp_path):
    scenes.picture(scenes.character_page("春江潮", 3, size=60, pitch=90)[0]).save(tmp_path / "1.png")
    scenes.picture(scenes.character_page("永", 1)[0]).save(tmp_path / "2_永.png")
    scenes.picture(scenes.character_page("明月", 2, size=160, pitch=200)[0]).save(tmp_path / "3.png")
    samples = read_character_samples([tmp_path], "春江潮明月")
    assert_says(samples, "春江潮永明月")
    assert samples.labels == list("春江潮永明月")


def test_empty_ruled_paper_is_refused(tmp_path):
    page = scenes.blank(900, 900)
    scenes.draw_lines(page, printed_lines("squared", page, []), scenes.BLUE)
    with pytest.raises(FontganError, match="blank"):
        read(tmp_path, scenes.photograph(page))

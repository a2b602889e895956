from pathlib import Path

import numpy as np
import pytest
import scan_scenes as scenes
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.glyph_frame import frame_glyphs, ink_box
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.scans.character_samples import read_character_samples
from fontgan_tf.scans.characters.labels import label_from_name

TEXT = "我家道事起看想得"


def read(folder, images, suffix=".png", names=None, **options):
    folder.mkdir(exist_ok=True)
    for name, image in zip(names or range(len(images)), images, strict=True):
        image.save(folder / f"{name}{suffix}", **options)
    return read_character_samples([folder])


def on_white(glyphs):
    return [Image.fromarray(255 - glyph) for glyph in glyphs]


def extent(image):
    left, top, right, bottom = ink_box(image)
    return max(right - left, bottom - top)


def test_rendered_glyphs_pass_through_unchanged(tmp_path):
    text, glyphs = kai().render(TEXT + "一口川，")
    samples = read(tmp_path, on_white(glyphs), names=[f"{index}_{character}" for index, character in enumerate(text)])
    assert samples.labels == list(text)
    np.testing.assert_array_equal(samples.images, glyphs)
    assert samples.contact_sheet().width > 12 * 128


def test_another_size_is_brought_to_the_convention(tmp_path):
    glyphs = np.pad(kai().render(TEXT + "口", 400)[1], ((0, 0), (90, 10), (0, 50)))
    assert scenes.ssim(read(tmp_path, on_white(glyphs)).images, frame_glyphs(glyphs)) > 0.98


def layered(glyph, colour):
    image = Image.new("RGBA", glyph.shape, colour)
    image.putalpha(Image.fromarray(glyph))
    return image


def dyed(glyph, colour=scenes.BLACK):
    page = scenes.blank(*glyph.shape)
    scenes.stamp(page, glyph, 0, 0, colour)
    return page


def specked(glyph):
    glyph = glyph.copy()
    glyph[[2, 3, 125, 60], [3, 120, 9, 1]] = 255
    return Image.fromarray(255 - glyph)


SIDEWAYS = Image.Exif()
SIDEWAYS[0x0112] = 6
COPIES = {
    "transparent.png": lambda glyph: layered(glyph, "black"),
    "transparent white.png": lambda glyph: layered(glyph, "white"),
    "transparent grey.png": lambda glyph: layered(glyph, "black").convert("LA"),
    "transparent palette.png": lambda glyph: layered(glyph, "navy").quantize(),
    "inverted.png": Image.fromarray,
    "inverted.jpg": Image.fromarray,
    "16-bit.png": lambda glyph: Image.fromarray((255 - glyph).astype(np.uint16) * 257),
    "12-bit.tif": lambda glyph: Image.fromarray((255 - glyph).astype(np.uint16) * 16),
    "float.tif": lambda glyph: Image.fromarray(1 - glyph / np.float32(255)),
    "cmyk.jpg": lambda glyph: Image.fromarray(255 - glyph).convert("CMYK"),
    "palette.gif": lambda glyph: Image.fromarray(255 - glyph).convert("P"),
    "one bit.bmp": lambda glyph: Image.fromarray(glyph < 128),
    "sideways.jpg": lambda glyph: Image.fromarray(np.rot90(255 - glyph)),
    "sideways.tif": lambda glyph: Image.fromarray(np.rot90(255 - glyph)),
    "sideways transparent.png": lambda glyph: layered(np.rot90(glyph), "black"),
    "sideways 16-bit.png": lambda glyph: Image.fromarray(np.rot90(255 - glyph).astype(np.uint16) * 257),
    "shaded.png": lambda glyph: scenes.picture(scenes.shade(dyed(glyph), np.random.default_rng(glyph.sum()))),
    "red.webp": lambda glyph: scenes.picture(dyed(glyph, scenes.RED)),
    "grey.avif": lambda glyph: Image.fromarray(255 - glyph),
    "pencil.png": lambda glyph: scenes.picture(0.8 * dyed(glyph, (0.65, 0.65, 0.65))),
    "specks.png": specked,
}


@pytest.mark.parametrize("kind", COPIES)
def test_copies_as_people_save_them_give_the_same_samples(tmp_path, kind):
    glyphs = kai().render(TEXT)[1]
    options = {"exif": SIDEWAYS} if "sideways" in kind else {}
    images = read(tmp_path, [COPIES[kind](glyph) for glyph in glyphs], Path(kind).suffix, **options).images
    assert scenes.ssim(images, glyphs) > 0.95
    assert stroke_width(images) == pytest.approx(stroke_width(glyphs), rel=0.12)
    assert not images[:, :4].any()


def test_a_sideways_heic_gives_the_same_samples():
    samples = read_character_samples([Path(__file__).parents[1] / "data" / "kai_sideways.heic"])
    assert scenes.likeness(samples.images, kai().render("我家道事")[1]).min() > 0.97


@pytest.mark.parametrize("light", [False, True])
def test_heavy_dense_characters_keep_their_polarity(tmp_path, light):
    glyphs = thicken(kai().render("赢国量藏")[1], 9)
    images = read(tmp_path, [Image.fromarray(glyph if light else 255 - glyph) for glyph in glyphs], ".jpg").images
    assert scenes.likeness(images, glyphs).min() > 0.97


def test_characters_with_separate_parts_stay_whole_when_cropped_tight(tmp_path):
    glyphs = kai().render("川三八小林品器心儿回", 300)[1]
    images = read(tmp_path, [Image.fromarray(255 - glyph).crop(ink_box(glyph)) for glyph in glyphs], ".jpg").images
    assert scenes.likeness(images, glyphs).min() > 0.95


@pytest.mark.parametrize(
    ("ink", "guide"),
    [(scenes.BLACK, scenes.RED), (scenes.RED, scenes.GREEN), (scenes.RED, (0.95, 0.5, 0.5)), (scenes.BLACK, [0.4] * 3)],
)
def test_the_guides_of_a_practice_cell_drop_out(tmp_path, ink, guide):
    glyphs = kai().render("永国十", 260)[1]
    pages = [dyed(np.pad(glyph, 20), ink) for glyph in glyphs]
    for page in pages:
        scenes.draw_lines(page, scenes.rice_grid(8, 8, 284), guide)
    assert scenes.likeness(read(tmp_path, list(map(scenes.picture, pages)), ".jpg").images, glyphs).min() > 0.95


def test_a_dim_close_up_of_a_practice_cell_gives_its_character(tmp_path):
    glyph = thicken(kai().render("永", 360)[1][0], 12)
    page = dyed(np.pad(glyph, 20), (0.25, 0.25, 0.25))
    scenes.draw_lines(page, scenes.rice_grid(2, 2, 395, 8), scenes.RED, 4)
    samples = read(tmp_path, [scenes.picture(0.2 * scenes.shade(page, np.random.default_rng(0), 0.2))], ".jpg")
    assert scenes.likeness(samples.images, [glyph]).min() > 0.9


def test_a_desk_and_a_neighbours_stroke_are_left_out(tmp_path):
    glyph = kai().render("小", 240)[1][0]
    crowded = dyed(np.pad(glyph, 20))
    scenes.stamp(crowded, glyph, 232, 0)
    photo = scenes.photograph(dyed(np.pad(glyph, 80)), tilt=0, perspective=0)
    images = read(tmp_path, [photo, scenes.picture(crowded)], ".jpg").images
    assert scenes.likeness(images, [glyph, glyph]).min() > 0.95


def test_each_scale_is_fitted_alone_and_small_characters_stay_small(tmp_path):
    small, large = (kai().render("我家道口", size)[1] for size in (100, 256))
    images = read(tmp_path, on_white([*np.pad(small, ((0, 0), (78, 78), (78, 78))), *large])).images
    sizes = np.array([extent(image) for image in images]).reshape(2, 4)
    np.testing.assert_allclose(np.median(sizes, axis=1), 100, atol=2)
    assert (sizes[:, 3] < 75).all()


@pytest.mark.parametrize(
    ("name", "label"),
    [
        *((name, "永") for name in ("永", "uni6C38", "U+6C38", "u6c38", "012_永", "永-2", "永 (1)")),
        ("U+20BB7", "𠮷"),
        ("U+0041", "A"),
        *((name, None) for name in ("7", "a", "图1", "样本", "IMG_6038", "6C38", "U+D800", "uni0000", "U+FFFFFF")),
    ],
)
def test_labels_from_names(name, label):
    assert label_from_name(Path(f"{name}.png")) == label


def test_a_solid_block_or_a_shadow_is_no_character(tmp_path):
    Image.fromarray(np.pad(np.zeros((60, 60), np.uint8), 34, constant_values=255)).save(tmp_path / "block.png")
    scenes.picture(scenes.shade(scenes.blank(128, 128), np.random.default_rng(0))).save(tmp_path / "shadow.png")
    Image.fromarray(np.uint8(np.hypot(*np.indices((128, 128)) - 64) > 12) * 255).save(tmp_path / "blot.png")
    for name, reason in (("block.png", "solid block"), ("blot.png", "solid block"), ("shadow.png", "blank")):
        with pytest.raises(FontganError, match=reason):
            read_character_samples([tmp_path / name])

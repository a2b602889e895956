import numpy as np
import pytest
import scan_scenes as scenes
from PIL import Image, ImageOps
from scipy import ndimage

from fontgan_tf.errors import FontganError
from fontgan_tf.ink.line_frame import CENTRE_ROW, INK_SPREAD, PlacedInk, frame_page, trim
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.scans.line_samples import read_line_samples

LINES = [
    "bright children imagine living inside pictures",
    "while their friends sing quiet hymns",
    "nobody knows which morning brings rain again",
    "little birds finish eating first",
]
PITCH, GAP = 70, 30


def expected(lines=LINES):
    rows = [[scenes.written_word(word) for word in line.split()] for line in lines]
    return [trim(word) for word in frame_page([[PlacedInk(w, 300 * i) for i, w in enumerate(row)] for row in rows])[0]]


def read(folder, image):
    image.convert("RGB").save(folder / "page.jpg", quality=90)
    return read_line_samples([folder / "page.jpg"])


def identify(words, truths):
    """For each word, the index of the truth that it is a clean copy of, at the same size and height, or -1."""

    def blurred(images):
        resized = [np.asarray(Image.fromarray(image).resize((100, 64)), float) for image in images]
        return ndimage.gaussian_filter(resized, (0, 2, 1.5)).reshape(len(images), -1)

    scores = np.corrcoef(blurred(words), blurred(truths))[: len(words), len(words) :]
    scores *= np.abs(np.log([[word.shape[1] / truth.shape[1] for truth in truths] for word in words])) < 0.15
    return np.where(scores.max(axis=1) > 0.8, scores.argmax(axis=1), -1)


def assert_read(samples, truths, share=0.85):
    found = identify(samples.words, truths)
    assert (found[:8] >= 0).all()
    assert len(set(found[found >= 0])) >= share * len(truths)


def ruled(page):
    height, width = page.shape[:2]
    lines = [[(0, y + 1), (width, y + 1)] for y in range(PITCH, height, PITCH)] + [[(PITCH, 0), (PITCH, height)]]
    scenes.draw_lines(page, lines, (0.4, 0.5, 0.75))
    return page


def test_words_follow_the_convention(tmp_path):
    samples = read(tmp_path, scenes.photograph(scenes.text_page(LINES)[0]))
    assert_read(samples, expected(), 0.95)
    assert all(w.dtype == np.uint8 and len(w) == 64 and w[:, 0].any() and w[:, -1].any() for w in samples.words)
    rows = np.hstack(samples.words).sum(axis=1)
    assert np.sqrt(np.average((np.arange(64) - CENTRE_ROW) ** 2, weights=rows)) == pytest.approx(INK_SPREAD, rel=0.1)
    assert not rows[:4].any()
    scale = expected()[0].shape[1] / scenes.written_word("bright").shape[1]
    assert np.median(samples.gaps) == pytest.approx(GAP * scale, rel=0.2)
    assert stroke_width(samples.words) == pytest.approx(stroke_width(expected()), rel=0.2)
    assert sum(source.endswith("page.jpg, line 1") for source in samples.sources) == 6
    assert samples.contact_sheet().height > 64


def test_curved_ruled_lines_are_followed(tmp_path):
    page = scenes.bend(ruled(scenes.text_page(LINES)[0]), PITCH / 2)
    assert_read(read(tmp_path, scenes.photograph(page, 1, tilt=-9)), expected())


def test_highlighter_underlines_and_show_through_drop_out(tmp_path):
    page, places = scenes.text_page(LINES)
    page *= 1 - 0.2 * (1 - np.roll(page[:, ::-1], PITCH // 2, axis=0))
    scenes.draw_lines(page, [[(a, y - 12), (b, y - 12)] for a, b, y in places[::3]], (1, 0.65, 0.8), 34)
    scenes.draw_lines(page, [[(a, y + 12), (b, y + 14)] for a, b, y in places[1::4]], scenes.BLUE, 3)
    assert_read(read(tmp_path, scenes.photograph(page, 2)), expected())


@pytest.mark.parametrize("tilt", [88, -93, 180])
def test_a_page_is_turned_upright(tmp_path, tilt):
    assert_read(read(tmp_path, scenes.photograph(scenes.text_page(LINES)[0], 3, tilt)), expected())


def test_half_cut_lines_are_left_out_of_light_writing(tmp_path):
    page = scenes.text_page(LINES)[0][2 * PITCH - 10 : 5 * PITCH - 10]
    samples, truths = read(tmp_path, ImageOps.invert(scenes.picture(page))), expected(LINES[1:3])
    assert sorted(identify(samples.words, truths)) == list(range(len(truths)))


def test_a_blotted_word_is_not_among_the_first(tmp_path):
    page, places = scenes.text_page(LINES)
    left, right, baseline = places[1]
    scenes.draw_lines(
        page, [[(x, baseline + 5), (x + 9, baseline - 28)] for x in np.arange(left, right, 9)], scenes.BLUE, 5
    )
    found = identify(read(tmp_path, scenes.picture(page)).words, expected())
    assert (found[:20] >= 0).all()


def test_word_images_share_a_scale(tmp_path):
    for word in ("was", "flight", "morning", "typed", "."):
        image = Image.fromarray(scenes.written_word(word, 60))
        ImageOps.invert(image.crop(image.getbbox())).save(tmp_path / f"word {word}.png")
    samples = read_line_samples([tmp_path])
    words = dict(zip(samples.sources, samples.words, strict=True))
    heights = {name: words[str(tmp_path / f"word {name}.png")].any(axis=1).sum() for name in ("was", "flight")}
    assert len(words) == 4
    assert heights["was"] < 0.7 * heights["flight"]
    assert [name for name, _ in samples.rejected] == [str(tmp_path / "word ..png")]
    assert samples.gaps == []


@pytest.mark.parametrize("paper", [ruled, np.copy])
def test_empty_paper_is_refused(tmp_path, paper):
    with pytest.raises(FontganError, match=r"page\.jpg: (blank|no handwritten words)"):
        read(tmp_path, scenes.photograph(paper(scenes.blank(800, 600))))

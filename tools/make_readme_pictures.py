"""Draws the README's pictures: a simulated photo of notes with the font and the page made from it, and Figure 5.

The notes are set in Long Cang, which no shipped model saw. It needs `fontgan data fetch corpus`.
"""

import io
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from fontgan_tf import FontStyle, Hand, PageSetup, PageWriter, make_font, read_samples
from fontgan_tf.datasets.fonts.fetching import open_face
from fontgan_tf.fonts.face import KAI_FILE

ROOT = Path(__file__).parents[1]
NOTES = (
    "今天早上我们一起去公园看花，那里有很多小朋友在草地上放风筝。中午大家坐在树下吃饭，下午又去湖边划船，"
    "直到太阳落山才回家。晚上我读了一本新书，还给远方的老师写了一封信，问她最近身体好不好。"
)
VERSE = "空潭映疏影\n细雨润青苔\n竹径松涛静\n柴门客未来"  # It shares no hanzi with the notes.
LETTER = "秋天到了，院子里的苹果已经熟透，满树都是红的。周末请带上篮子，和孩子们一块儿来摘吧！我们九点在村口等你。"
CAPTIONS = "simulated photo 模拟照片", "its font, new characters 字体（未写过的字）", "a page from it 手写页面"
SIDE, GAP, TOP, COLUMNS, PITCH = 440, 20, 36, 10, 76


def photo_of_notes() -> Image.Image:
    sys.path.append(str(ROOT / "tests"))
    scenes = import_module("scan_scenes")
    page, corners = scenes.character_page(NOTES, COLUMNS, open_face("longcang"), 80, PITCH, scenes.BLUE)
    rules = [[(0, top + PITCH + 2), (page.shape[1], top + PITCH + 2)] for _, top in corners[::COLUMNS]]
    scenes.draw_lines(page, rules, (0.6, 0.6, 0.65), 1)
    return scenes.photograph(page, tilt=3, quality=85)


def verse_in(style: FontStyle) -> Image.Image:
    panel = Image.new("RGB", (SIDE, SIDE), "white")
    typeface = ImageFont.truetype(io.BytesIO(make_font(style, VERSE).to_bytes("ttf")), SIDE // 6)
    ImageDraw.Draw(panel).text((SIDE / 2, SIDE / 2), VERSE, "black", typeface, "mm", SIDE // 16)
    return panel


def page_in(style: FontStyle) -> Image.Image:
    setup = PageSetup("a5", paper="squared", line_height=19, margin=8)
    page = next(PageWriter(Hand.from_style(style)).pages(LETTER, setup)).image().convert("RGB")
    return page.crop((0, 0, page.width, page.width))


def main() -> None:
    assert set(VERSE).isdisjoint(NOTES)
    photo = photo_of_notes()
    with tempfile.TemporaryDirectory() as folder:
        photo.save(path := Path(folder, "notes.jpg"), quality=90)
        style = FontStyle.from_samples(read_samples(path))
    picture = Image.new("RGB", (3 * SIDE + 2 * GAP, TOP + SIDE), "white")
    for index, (panel, caption) in enumerate(zip((photo, verse_in(style), page_in(style)), CAPTIONS, strict=True)):
        left = index * (SIDE + GAP)
        panel.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
        picture.paste(panel, (left + (SIDE - panel.width) // 2, TOP))
        ImageDraw.Draw(picture).text((left + SIDE / 2, 4), caption, "black", ImageFont.truetype(KAI_FILE, 20), "ma")
    picture.quantize(128).save(ROOT / "docs" / "pictures" / "notes-to-font.png", optimize=True)

    figure = Image.open(ROOT / "experiments" / "font-paper-shipped" / "figures" / "figure-5.png")
    first_rows = figure.crop((0, 0, figure.width, figure.height // 4)).reduce(2)
    first_rows.quantize(16).save(ROOT / "docs" / "pictures" / "figure-5.png", optimize=True)


if __name__ == "__main__":
    main()

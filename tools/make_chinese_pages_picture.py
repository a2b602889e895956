"""Draws docs/pictures/chinese-pages.png: the built-in Chinese hands, each on a kind of paper."""

from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from fontgan_tf import Document, Hand, PageSetup, PageWriter

ESSAY = Document.from_markdown(
    "# 故乡的小河\n\n我家门前有一条小河。每年3月，河边的柳树就~~长~~发了芽，"
    "远远望去，像一片<u>淡绿色的云</u>。奶奶说：“春天来了。”"
)
VERSE = Document("白日依山尽，\n黄河入海流。")
POEM = Document("床前明月光，\n疑是地上霜。\n举头望明月，\n低头思故乡。\n——《静夜思》")
A5 = partial(PageSetup, "a5", margin=6, dpi=120)
# The hand, text and paper of each page, the corner of it that is shown, and where that goes, in millimetres.
TILES = (
    ("gel", ESSAY, A5(paper="ruled"), (0, 4, 148, 43), (0, 0)),
    ("ballpoint", ESSAY, A5(paper="squared", ink="black"), (0, 4, 148, 51), (0, 42)),
    ("fountain", VERSE, A5(paper="tianzige", line_height=10.8, indent=0), (6, 4, 76, 29), (150, 0)),
    ("running", POEM, A5(paper="ruled", vertical=True, indent=0, ink="black"), (78, 0, 148, 60), (150, 29)),
)
SIZE = (220, 89)


def main() -> None:
    def pixels(lengths: tuple[int, ...]) -> Any:
        return tuple(round(length * A5().pixels_per_mm) for length in lengths)

    picture = Image.new("RGB", pixels(SIZE), "white")
    for hand, text, setup, shown, place in TILES:
        page = next(PageWriter(Hand.built_in(hand)).pages(text, setup))
        picture.paste(page.image().convert("RGB").crop(pixels(shown)), pixels(place))
    picture.quantize(64).save(Path(__file__).parents[1] / "docs" / "pictures" / "chinese-pages.png", optimize=True)


if __name__ == "__main__":
    main()

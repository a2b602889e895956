"""Draws docs/pictures/handwriting.png: a line in each of several built-in hands."""

from pathlib import Path

from PIL import Image

from fontgan_tf import Hand, PageSetup, PageWriter

LINES = (
    ("cursive", "blue", "Good news: the apples are nearly ready to pick."),
    ("casual", "black", "Meet us at the café on 23/09, with a ladder."),
    ("hasty", "blue", "Could you bring the baskets (and a flask of tea)?"),
    ("fine", "green", "“No two words are ever quite the same,” she said."),
    ("neat", "blue", "Last year we sold 140 jars at £3.50 — a record!"),
    ("marker", "red", "Don't forget to shut the garden gate."),
)
WIDTH = 128  # millimetres


def main() -> None:
    rows = []
    for row, (hand, ink, text) in enumerate(LINES):
        setup = PageSetup(ruled=True, ink=ink, line_height=8, margin=10)
        (page,) = PageWriter(Hand.built_in(hand)).pages(text, setup, seed=row)
        top = round((page.sheet.baselines[0] - 6) * setup.pixels_per_mm)
        box = (0, top, round(WIDTH * setup.pixels_per_mm), top + round(9.5 * setup.pixels_per_mm))
        rows.append(page.image().convert("RGB").crop(box))
    picture = Image.new("RGB", (rows[0].width, sum(row.height for row in rows)))
    for index, image in enumerate(rows):
        picture.paste(image, (0, index * image.height))
    picture.quantize(64).save(Path(__file__).parents[1] / "docs" / "pictures" / "handwriting.png", optimize=True)


if __name__ == "__main__":
    main()

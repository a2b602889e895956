"""Draws docs/pictures/fonts.png: samples of three faces that the model never saw, and the font made from each.

Needs `fontgan data fetch corpus`.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from score_fonts import FACES, write_samples

from fontgan_tf import FontStyle, make_font, read_samples
from fontgan_tf.datasets.characters import REFERENCES
from fontgan_tf.datasets.fonts.fetching import open_face

TEXT = "春眠不觉晓，处处闻啼鸟。"
ROW, SAMPLE, TOP, TEXT_LEFT = 108, 48, 30, 250


def main() -> None:
    picture = Image.new("L", (TEXT_LEFT + 12 * 64, TOP + ROW * len(FACES)), 255)
    pen, caption = ImageDraw.Draw(picture), ImageFont.load_default(16)
    pen.text((12, 6), "eight samples", 110, caption)
    pen.text((TEXT_LEFT, 6), "the TTF made from them", 110, caption)
    for row, name in enumerate(FACES):
        top = TOP + row * ROW
        with tempfile.TemporaryDirectory() as folder:
            write_samples(open_face(name), len(REFERENCES), Path(folder))
            font = make_font(FontStyle.from_samples(read_samples(folder)), TEXT)
            for index, character in enumerate(REFERENCES):
                sample = Image.open(Path(folder, f"{character}.png")).resize((SAMPLE, SAMPLE))
                picture.paste(sample, (8 + index % 4 * SAMPLE, top + index // 4 * SAMPLE))
        typeface = ImageFont.truetype(io.BytesIO(font.to_bytes("ttf")), 64)
        pen.text((TEXT_LEFT, top + SAMPLE), TEXT, 0, typeface, anchor="lm")
    picture.save(Path(__file__).parents[1] / "docs" / "pictures" / "fonts.png", optimize=True)


if __name__ == "__main__":
    main()

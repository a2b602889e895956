"""Template pages filled in with the letters of a font, each a little different from the last."""

import numpy as np
import pypdfium2
import scan_scenes as scenes
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.fonts.latin.faces import LATIN_FOLDER
from fontgan_tf.scans.template import layout

HAND = LATIN_FOLDER / "Schoolbell-Regular.ttf"
CAPITAL, BASELINE = 9.0, 14.0  # in millimetres; the second from the top of a cell


def letter(character, capital, font=HAND, slant=0.0, turn=0.0):
    """Ink on a square three capitals high, centred on a baseline two capitals from the top."""
    side = round(3 * capital)
    size = 100 * capital / -ImageFont.truetype(font, 100).getbbox("H", anchor="ls")[1]
    image = Image.new("L", (side, side))
    ImageDraw.Draw(image).text((side / 2, 2 * capital), character, 255, ImageFont.truetype(font, size), anchor="ms")
    image = image.transform(image.size, Image.AFFINE, (1, slant, -slant * side / 2, 0, 1, 0), Image.BICUBIC)
    return np.asarray(image.rotate(turn, Image.BICUBIC))


def filled_page(pdf, index, characters, font=HAND, slant=0.0, per_mm=5, seed=0):
    """Page `index` of a PDF, with these characters in its cells. A space leaves a cell empty."""
    with pypdfium2.PdfDocument(pdf) as document:
        printed = document[index].render(scale=2 * per_mm * 25.4 / 72, grayscale=True).to_pil()
    page = np.asarray(printed.reduce(2).convert("RGB"), np.float32) / 255
    origin, rng = np.array(page.shape[1::-1]) / 2 - layout.MARKS[2] / 2 * per_mm, np.random.default_rng(seed)
    for character, corner in zip(characters, layout.CELLS, strict=False):
        capital = CAPITAL * rng.uniform(0.93, 1.07)
        ink = letter(character, capital * per_mm, font, slant, rng.uniform(-3, 3))
        place = corner + np.array([layout.CELL / 2 - 1.5 * capital, BASELINE - 2 * capital]) + rng.uniform(-0.8, 0.8, 2)
        scenes.stamp(page, ink, *(origin + place * per_mm), scenes.BLUE)
    return page

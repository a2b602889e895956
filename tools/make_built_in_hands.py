"""Renders the built-in hands, and gathers their fonts' notices. Run `fontgan data fetch latin` first."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.datasets.fonts.fetching import face_files
from fontgan_tf.datasets.fonts.font_table import NOTICE_FILE, sources
from fontgan_tf.files import ASSETS
from fontgan_tf.ink.line_frame import PlacedInk, frame_page
from fontgan_tf.pages.latin.built_in import HANDS_FILE, FramedWords, save_hands

FONTS = {
    "casual": "caveat",
    "cursive": "homemade-apple",
    "neat": "handlee",
    "round": "indie-flower",
    "italic": "marck-script",
    "hasty": "reenie-beanie",
    "fine": "oooh-baby",
    "marker": "mansalva",
}
LINES = (
    "Early that morning we walked down to the harbour",
    "and found a small boat waiting by the old wall.",
    "It took us over the water, past green islands,",
    "before anyone else in town had even opened a window.",
    "Some of them would have liked to come along",
)
SIZE = 160


def render(font_file: Path) -> FramedWords:
    font = ImageFont.truetype(font_file, SIZE, layout_engine=ImageFont.Layout.BASIC)
    page = []
    for line in LINES:
        x, words = 0.0, []
        for word in line.split():
            left, top, right, bottom = map(int, font.getbbox(word))
            image = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(image).text((-left, -top), word, 255, font)
            words.append(PlacedInk(np.asarray(image), round(x) + left, top))
            x += font.getlength(word + " ")
        page.append(words)
    return frame_page(page)


def main() -> None:
    fonts = {source.face.name: source for source in sources("latin")}
    save_hands(HANDS_FILE, {name: render(face_files(fonts[font])[0]) for name, font in FONTS.items()})
    notices = [
        f"== The built-in hand '{name}' is rendered from {fonts[font].package} {fonts[font].version} ==\n\n"
        + (fonts[font].folder / NOTICE_FILE).read_text("utf-8")
        for name, font in FONTS.items()
    ]
    (ASSETS / "licenses" / "built-in-hands.txt").write_text("\n\n".join(notices), "utf-8")


if __name__ == "__main__":
    main()

"""Everything that the user can type, tick or pick on the page."""

from dataclasses import dataclass, replace
from typing import Any, Self

from fontgan_tf.errors import FontganError, Message

MINE, BUILT_IN, NOTHING = "mine", "built-in", ""
"""A style is named by one of these, or by a random style's seed in digits."""
LATIN, TYPED, OWN_SHEET = "latin", "typed", "own-sheet"

OPTIONS: dict[str, dict[str, str]] = {
    "way": {"photos": Message("Photos"), "draw": Message("Draw")},
    "characters": {
        "gb2312": Message("Simplified: all 6,763"),
        "common3000": Message("Simplified: the commonest 3,000"),
        "big5": Message("Traditional (Big5)"),
        TYPED: Message("Only those I type"),
        LATIN: Message("A Latin font, with no hanzi"),
    },
    "font_format": {"ttf": "TTF", "otf": "OTF", "woff2": "WOFF2"},
    "ink": {
        "": Message("As in my sample, or blue"),
        "blue": Message("Blue"),
        "black": Message("Black"),
        "red": Message("Red"),
        "green": Message("Green"),
    },
    "paper": {
        "plain": Message("Plain"),
        "ruled": Message("Ruled"),
        "squared": Message("Squared, for compositions"),
        "tianzige": Message("Tianzige (田字格)"),
        OWN_SHEET: Message("A photo of my own sheet"),
    },
    "size": {"a4": "A4", "a5": "A5", "letter": "Letter"},
    "look": {"clean": Message("Clean"), "scanned": Message("Scanned"), "transparent": Message("Transparent")},
    "page_format": {"pdf": "PDF", "png": "PNG", "svg": "SVG"},
}
"""The values that a choice may take, with their labels."""

HAND_NAMES = {
    "casual": Message("Casual"),
    "cursive": Message("Cursive"),
    "neat": Message("Neat"),
    "round": Message("Round"),
    "italic": Message("Italic"),
    "hasty": Message("Hasty"),
    "fine": Message("Fine"),
    "marker": Message("Marker"),
    "gel": Message("Gel pen"),
    "ballpoint": Message("Ballpoint"),
    "fountain": Message("Fountain pen"),
    "running": Message("Running hand"),
}

RANGES = {"percent": (0, 100, 5), "line_height": (6, 16, 0.5), "variation": (0, 2, 0.1), "seed": (0, 99, 1)}
"""Each slider's least value, greatest value and step."""


@dataclass(frozen=True)
class Choices:
    """A field for each control of the page, under the control's name."""

    way: str = "photos"
    transcript: str = ""
    prompt: str = "永"

    trial_text: str = "春眠不觉晓，处处闻啼鸟。\nHello 2048!"
    style: str = BUILT_IN
    second_style: str = NOTHING
    percent: float = 50
    own_glyphs: bool = True
    font_name: str = ""
    characters: str = "gb2312"
    typed: str = ""
    tune: bool = True
    font_format: str = "ttf"

    hand: str = NOTHING
    text: str = "Dear friend,\nThe rain has stopped at last.\n\n春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"
    ink: str = ""
    paper: str = "ruled"
    size: str = "a4"
    look: str = "clean"
    vertical: bool = False
    markdown: bool = False
    line_height: float = 9
    variation: float = 1
    seed: float = 0
    page_format: str = "pdf"

    def updated(self, name: str, value: str) -> Self:
        """With one control's value, as the page sends it: text, which is empty for a box that is not ticked."""
        try:
            if name not in vars(self) or value not in OPTIONS.get(name, [value]):
                raise ValueError(value)
            if name in RANGES and not RANGES[name][0] <= float(value) <= RANGES[name][1]:
                raise ValueError(value)
        except ValueError:
            raise FontganError("the page offers no such choice; reload it") from None
        kind: Any = float if name in RANGES else type(getattr(self, name))
        return replace(self, **{name: kind(value)})

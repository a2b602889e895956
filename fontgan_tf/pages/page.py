"""The paper that is written on, and a written page."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor

from fontgan_tf.errors import FontganError

Colour = tuple[int, int, int]

PAPER_SIZES = {"a4": (210.0, 297.0), "a5": (148.0, 210.0), "letter": (215.9, 279.4)}
INKS = {"black": "#16161c", "blue": "#1a2f8f", "red": "#b01e23", "green": "#14643c"}
"""Pens' colours, which take the place of the harsh CSS colours of these names."""

MM_PER_INCH = 25.4
PITCH = 62.0
"""The generator's pixels from one line to the next."""

RULE_WIDTH = 0.2
PAPER, RULE, MARGIN_RULE = (255, 255, 255), (170, 198, 226), (232, 160, 160)
_LIMITS = {"line_height": (4, 30), "margin": (5, 50), "dpi": (72, 600), "variation": (0, 2)}
_SHADES = 32


@dataclass(frozen=True)
class PageSetup:
    """How pages look.

    Attributes:
        size: "a4", "a5" or "letter".
        ruled: Whether the paper has lines and a margin rule.
        ink: A colour's name, or such as "#1a2f8f".
        line_height: Millimetres from one line to the next. The writing's size follows it.
        margin: Millimetres on each side.
        dpi: The resolution of the ink.
        variation: How uneven the writing is: 0 for not at all, 1 for naturally, 2 for hurriedly.
    """

    size: str = "a4"
    ruled: bool = False
    ink: str = "blue"
    line_height: float = 9.0
    margin: float = 20.0
    dpi: int = 200
    variation: float = 1.0

    def __post_init__(self) -> None:
        if self.size.lower() not in PAPER_SIZES:
            raise FontganError(f"the paper size must be one of {', '.join(PAPER_SIZES)}, not {self.size!r}")
        for name, (least, most) in _LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise FontganError(f"the {name.replace('_', ' ')} must be from {least} to {most}, not {value}")
        _ = self.colour

    @property
    def colour(self) -> Colour:
        try:
            red, green, blue = ImageColor.getrgb(INKS.get(self.ink.lower(), self.ink))[:3]
        except ValueError as error:
            raise FontganError(f"the ink must be a colour, such as blue or #1a2f8f, not {self.ink!r}") from error
        return min(red, 255), min(green, 255), min(blue, 255)

    @property
    def millimetres(self) -> tuple[float, float]:
        return PAPER_SIZES[self.size.lower()]

    @property
    def pixels_per_mm(self) -> float:
        return self.dpi / MM_PER_INCH

    @property
    def unit(self) -> float:
        """The size in millimetres of one of the generator's pixels."""
        return self.line_height / PITCH

    @property
    def text_width(self) -> float:
        """In the generator's pixels."""
        return (self.millimetres[0] - 2 * self.margin) / self.unit

    @property
    def baselines(self) -> list[float]:
        """Each line's distance in millimetres from the top."""
        count = int((self.millimetres[1] - 2 * self.margin) / self.line_height)
        return [self.margin + self.line_height * (row + 0.8) for row in range(count)]

    @property
    def rules(self) -> list[tuple[Colour, tuple[float, float, float, float]]]:
        """The colour of each printed line, and its left, top, right and bottom in millimetres."""
        if not self.ruled:
            return []
        (width, height), x = self.millimetres, self.margin - 3
        across = [(RULE, (0.0, y, width, y + RULE_WIDTH)) for y in self.baselines]
        return [*across, (MARGIN_RULE, (x, 0.0, x + RULE_WIDTH, height))]


class TextRun(NamedTuple):
    """A piece of the user's text and where it is written, in millimetres."""

    text: str
    left: float
    right: float
    baseline: float


@dataclass(frozen=True)
class Page:
    """A written page: its uint8 `ink`, 255 on paper 0, and its words, line by line."""

    ink: np.ndarray
    lines: list[list[TextRun]]
    setup: PageSetup

    @property
    def text(self) -> str:
        return "\n".join("".join(run.text for run in line) for line in self.lines)

    def image(self) -> Image.Image:
        """The page in its colours, as a palette image."""
        grounds = [PAPER, RULE, MARGIN_RULE]
        indices = self.ink // (256 // _SHADES)
        for colour, box in self.setup.rules:
            left, top, right, bottom = np.array(box) * self.setup.pixels_per_mm
            rows = slice(round(top), round(top) + max(1, round(bottom - top)))
            columns = slice(round(left), round(left) + max(1, round(right - left)))
            indices[rows, columns] = indices[rows, columns] % _SHADES + _SHADES * grounds.index(colour)
        palette = np.concatenate([np.linspace(ground, self.setup.colour, _SHADES) for ground in grounds])
        image = Image.fromarray(indices)
        image.putpalette(np.rint(palette).astype(np.uint8).tobytes())
        return image

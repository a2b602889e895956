"""Where the lines of a page lie. Lengths are millimetres.

Text is always set on a *level* sheet, in straight rows from the top left. For vertical writing that sheet is afterwards
turned a quarter clockwise, which makes its rows columns from the right; for a photo it is bent onto the photo's lines.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fontgan_tf.pages.page_setup import Colour, PageSetup

if TYPE_CHECKING:
    from fontgan_tf.pages.photos.sheet_photo import SheetPhoto

PITCH = 62.0
"""Writing is measured in *units*, this many from one line to the next. One is a pixel of the Latin network."""

CELL_SHARE = 0.8
"""Of the line height, on composition paper. The rest is the gutter between two rows."""

RULE_WIDTH = 0.2
WHITE, BLUE, PINK, GREEN, PALE_GREEN = GROUNDS = (
    (255, 255, 255),
    (170, 198, 226),
    (232, 160, 160),
    (116, 184, 146),
    (178, 216, 194),
)
_FIRST_BASELINE = 0.8  # line heights below the margin


class Rule(NamedTuple):
    """A level or upright printed line, with dashes and gaps of the length `dash` unless that is 0."""

    colour: Colour
    left: float
    top: float
    right: float
    bottom: float
    dash: float = 0.0


@dataclass(frozen=True, eq=False)
class Sheet:
    """A level sheet.

    Attributes:
        size: Its width and height.
        left, length: Where its lines start, and how long they are.
        baselines: The distance from the top to the rule under each line, or to where one would be.
        pitch: The line height that the writing's size follows.
        cell: The side of the cells, or 0 if there are none.
        photo: What it is bent onto.
    """

    setup: PageSetup
    size: tuple[float, float]
    left: float
    length: float
    baselines: list[float]
    pitch: float
    cell: float = 0.0
    rules: tuple[Rule, ...] = ()
    photo: "SheetPhoto | None" = None

    @property
    def unit(self) -> float:
        """The millimetres in a unit of writing."""
        return self.pitch / PITCH

    @property
    def page_size(self) -> tuple[float, float]:
        """The width and height of the finished page."""
        width, height = self.photo.size if self.photo else self.size
        return (height, width) if self.setup.vertical else (width, height)

    def blank(self) -> np.ndarray:
        """The level sheet without ink."""
        width, height = (round(side * self.setup.pixels_per_mm) for side in self.size)
        return np.zeros((height, width), np.uint8)

    def lay(self, ink: np.ndarray) -> np.ndarray:
        """A picture of the level sheet as it lies on the finished page."""
        return self.turned(self.photo.bend(ink) if self.photo else ink)

    def place(self, points: np.ndarray) -> np.ndarray:
        """Where (..., 2) points of the level sheet lie on the finished page."""
        points = self.photo.place(points) if self.photo else np.asarray(points, float)
        return points[..., ::-1] * (-1, 1) + (self.page_size[0], 0) if self.setup.vertical else points

    def turned(self, picture: np.ndarray) -> np.ndarray:
        """A picture whose lines are rows, with those as columns if the writing is vertical."""
        return np.ascontiguousarray(np.rot90(picture, -1)) if self.setup.vertical else picture

    @cached_property
    def grounds(self) -> np.ndarray:
        """For each pixel of the finished page, the index in `GROUNDS` of what is printed there."""
        grounds, scale = self.blank(), self.setup.pixels_per_mm
        thickness = max(1, round(RULE_WIDTH * scale))
        for rule in self.rules:
            left, top, right, bottom = (round(side * scale) for side in rule[1:5])
            window = grounds[top : bottom + thickness, left : right + thickness]
            along = window.T if top == bottom else window
            along[np.arange(len(along)) // (rule.dash * scale or np.inf) % 2 == 0] = GROUNDS.index(rule.colour)
        return self.turned(grounds)


def plain_sheet(setup: PageSetup, width: float, height: float) -> Sheet:
    """A level sheet of this size with the margins and line height of `setup`, and nothing printed on it."""
    pitch, margin = setup.line_height, setup.margin
    # A row stands on its rule, but a column or a cell fills the space between two.
    first = 1.0 if setup.vertical or setup.ruling == "tianzige" else _FIRST_BASELINE
    baselines = [margin + pitch * (row + first) for row in range(int((height - 2 * margin) / pitch))]
    return Sheet(setup, (width, height), margin, width - 2 * margin, baselines, pitch)

"""The options of a page, as plain data."""

from dataclasses import dataclass
from typing import ClassVar

from PIL import ImageColor

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike
from fontgan_tf.ink.page_sizes import MM_PER_INCH, PAGE_SIZES

Colour = tuple[int, int, int]

INKS = {"black": "#16161c", "blue": "#1a2f8f", "red": "#b01e23", "green": "#14643c"}
"""Pens' colours, which take the place of the harsh CSS colours of these names."""

_USUAL_INK = "blue"
_LIMITS = {
    "line_height": (Message("line height"), 4, 30),
    "margin": (Message("margin"), 5, 50),
    "dpi": (Message("dpi"), 72, 600),
    "variation": (Message("variation"), 0, 2),
    "indent": (Message("indent"), 0, 8),
}


@dataclass(frozen=True)
class PageSetup:
    """How pages look.

    Attributes:
        size: "a4", "a5" or "letter".
        ruled: Short for `paper="ruled"`.
        ink: A colour's name, or such as "#1a2f8f". The default is the colour of Chinese samples, or else blue.
        line_height: Millimetres from one line to the next. The writing's size follows it.
        margin: Millimetres on each side.
        dpi: The resolution of the ink.
        variation: How uneven the writing is: 0 for not at all, 1 for naturally, 2 for hurriedly.
        paper: One of `PAPERS`. "squared" is composition paper and "tianzige" is 田字格; both take a hanzi to a cell.
        paper_photo: A photo of a sheet to write on. Its own lines or cells are followed, if it has any.
        vertical: Whether the lines are columns, from the right.
        indent: By how many hanzi a Chinese paragraph is indented, unless the text has indents of its own.
        transparent: Leaves out the white of the paper, or the photo.
        scanned: Gives the page the tint, grain and slight skew of a scan.
        single_line: Makes an SVG of the pen's paths alone, for a plotter.

    >>> PageSetup(paper="squared", ink="#102030").colour
    (16, 32, 48)
    """

    PAPERS: ClassVar = ("plain", "ruled", "squared", "tianzige")

    size: str = "a4"
    ruled: bool = False
    ink: str | None = None
    line_height: float = 9.0
    margin: float = 20.0
    dpi: int = 200
    variation: float = 1.0
    paper: str = "plain"
    paper_photo: PathLike | None = None
    vertical: bool = False
    indent: int = 2
    transparent: bool = False
    scanned: bool = False
    single_line: bool = False

    def __post_init__(self) -> None:
        if self.size.lower() not in PAGE_SIZES:
            raise FontganError(
                "the paper size must be one of {choices}, not {size!r}", choices=", ".join(PAGE_SIZES), size=self.size
            )
        if self.paper not in self.PAPERS:
            raise FontganError(
                "the paper must be one of {choices}, not {paper!r}", choices=", ".join(self.PAPERS), paper=self.paper
            )
        for name, (called, least, most) in _LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise FontganError(
                    "the {name} must be from {least} to {most}, not {value}",
                    name=called,
                    least=least,
                    most=most,
                    value=value,
                )
        if self.ruled and self.paper not in ("plain", "ruled"):
            raise FontganError("the paper cannot be both ruled and {paper}", paper=self.paper)
        if self.paper_photo and self.ruling != "plain":
            raise FontganError(
                "{path}: a photo brings its own lines, so it cannot also be {ruling}",
                path=self.paper_photo,
                ruling=self.ruling,
            )
        if self.scanned and self.transparent:
            raise FontganError("a page cannot be both scanned and transparent")
        _ = self.colour

    @property
    def ruling(self) -> str:
        """The one of `PAPERS` that `paper` and `ruled` ask for."""
        return "ruled" if self.ruled else self.paper

    @property
    def colour(self) -> Colour:
        """The ink's red, green and blue."""
        ink = _USUAL_INK if self.ink is None else self.ink
        try:
            red, green, blue = ImageColor.getrgb(INKS.get(ink.lower(), ink))[:3]
        except ValueError as error:
            raise FontganError(
                "the ink must be a colour, such as blue or #1a2f8f, not {ink!r}", ink=self.ink
            ) from error
        return min(red, 255), min(green, 255), min(blue, 255)

    @property
    def millimetres(self) -> tuple[float, float]:
        """The paper's width and height."""
        return PAGE_SIZES[self.size.lower()]

    @property
    def pixels_per_mm(self) -> float:
        """The resolution."""
        return self.dpi / MM_PER_INCH

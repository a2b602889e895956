"""A font that was made from a style, with what its maker should know about it."""

from dataclasses import dataclass, field

from fontgan_tf.files import PathLike, protecting
from fontgan_tf.font_maker.specimen import write_specimen
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.fonts.font import Font

MAX_SHOWN_SUSPECTS = 120


@dataclass(eq=False)
class MadeFont(Font):
    """What `make_font` returns. Each of these strings holds characters.

    Attributes:
        missing: asked for, but not in the content font.
        own: taken from the samples.
        composed: put together from the writer's strokes.
        redrawn: made again another way, since the first try lost or gained a stroke.
        suspects: those that fail the check of strokes even so, worst first.
        worth_writing: the ten whose samples would improve the font most.

    >>> from fontgan_tf import FontStyle, preview_font
    >>> preview_font(FontStyle.random(2), "永😀").missing
    '😀'
    """

    missing: str = ""
    own: str = ""
    composed: str = field(default="", kw_only=True)
    redrawn: str = ""
    suspects: str = ""
    worth_writing: str = field(default="", kw_only=True)
    content: Face = field(default_factory=kai, repr=False)

    @property
    def lists(self) -> dict[str, str]:
        """Those of the strings that the specimen shows, by name."""
        return {each: getattr(self, each) for each in ("missing", "suspects", "worth_writing", "redrawn", "own")}

    def save(self, path: PathLike, format: str | None = None) -> None:
        """As `Font.save`, but never over the content font or the font that is completed."""
        with protecting([*self.content.paths, *(self.base.paths if self.base else ())]):
            super().save(path, format)

    def save_specimen(
        self, path: PathLike, default_name: str | None = None, language: str = "en", saved_as: PathLike | None = None
    ) -> None:
        """Writes a self-contained web page that shows the font, its suspect glyphs and its licence.

        Args:
            default_name: for a font that has none.
            language: "en" or "zh".
            saved_as: the font's file, if it has been saved, which spares compiling it again.
        """
        models = dict(zip(*self.content.render(self.suspects[:MAX_SHOWN_SUSPECTS]), strict=True))
        write_specimen(self, path, self.lists, models, default_name, language, saved_as)

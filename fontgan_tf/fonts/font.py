"""A finished font, and the files it can be saved as."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, atomic_folder
from fontgan_tf.fonts import tables
from fontgan_tf.fonts.building import new_font
from fontgan_tf.fonts.completion import completed_font
from fontgan_tf.fonts.face import Face
from fontgan_tf.fonts.glyph import EM_TOP, UNITS_PER_EM, Glyph
from fontgan_tf.fonts.output import FOLDER_MARKER, FONT_FORMATS, output_format
from fontgan_tf.fonts.woff2 import woff2_bytes
from fontgan_tf.ink.raster import rasterise

DEFAULT_NAME = "My Font"
PNG_EM = 256
# The share of an em left round each picture, for strokes and descenders that reach past it.
PICTURE_MARGIN = 1 / 8


@dataclass(eq=False)
class Font:
    """Glyphs by character, with the notices that go with them."""

    glyphs: dict[str, Glyph]
    name: str | None = None
    """Without one, a new font is named after the file it is saved as, and a completed font keeps its own."""
    copyright: str = ""
    licence: str = ""
    base: Face | None = None
    """The font that the glyphs complete, in whose units they are."""

    def to_bytes(self, format: str = "ttf", default_name: str = DEFAULT_NAME) -> bytes:
        """The font as a "ttf", "otf" or "woff2" file. The same font always gives the same bytes."""
        if format not in FONT_FORMATS:
            raise FontganError(f"a font file's format is one of {', '.join(FONT_FORMATS)}; got {format!r}")
        name = None if self.name is None else tables.checked_name(self.name)
        if self.base is None:
            font = new_font(name or default_name, self.glyphs, cff=format == "otf")
        else:
            font = completed_font(self.base, self.glyphs, name, truetype=format == "ttf")
        tables.add_notice(font, tables.COPYRIGHT, self.copyright)
        tables.add_notice(font, tables.LICENCE, self.licence)
        if format == "woff2":
            return woff2_bytes(font)
        font.flavor = None
        font.save(stream := io.BytesIO())
        return stream.getvalue()

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Writes a .ttf, .otf or .woff2 file or, with `format` "png" or "svg", a folder of the glyphs as pictures."""
        format = output_format(path, format)
        if format in FONT_FORMATS:
            data = self.to_bytes(format, name_from(path))
            with atomic_file(path) as partial:
                partial.write_bytes(data)
            return
        write: Callable[[Glyph, Path], None] = self._write_png if format == "png" else self._write_svg
        with atomic_folder(path, FOLDER_MARKER) as folder:
            (folder / FOLDER_MARKER).write_text(f"{self.copyright}\n\n{self.licence}\n", "utf-8")
            for character, glyph in self.glyphs.items():
                if glyph.outline:
                    write(glyph, folder / f"{tables.glyph_name(character)}.{format}")

    @property
    def units(self) -> int:
        return self.base.units_per_em if self.base else UNITS_PER_EM

    def _view(self, glyph: Glyph) -> tuple[float, float, float, float]:
        """The left, top, width and height of a glyph's picture, in font units."""
        margin = self.units * PICTURE_MARGIN
        top = EM_TOP * self.units / UNITS_PER_EM
        return -margin, -top - margin, glyph.advance + 2 * margin, self.units + 2 * margin

    def _write_png(self, glyph: Glyph, path: Path) -> None:
        scale = PNG_EM / self.units
        left, top, width, height = (value * scale for value in self._view(glyph))
        ink = rasterise(glyph.outline.polygons(0.05 / scale), (round(height), round(width)), scale, (-left, -top))
        Image.fromarray(255 - ink).save(path, compress_level=3)

    def _write_svg(self, glyph: Glyph, path: Path) -> None:
        view = " ".join(f"{value:g}" for value in self._view(glyph))
        shape = f'<path d="{glyph.outline.svg_path()}"/>'
        path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{shape}</svg>\n', "utf-8")


def name_from(path: PathLike) -> str:
    """The family name for a font that was given none: its file's."""
    stem = "".join(filter(str.isprintable, Path(path).stem)).strip()
    return tables.checked_name(stem[: tables.MAX_NAME_LENGTH] or DEFAULT_NAME)

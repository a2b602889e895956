"""Which format a font is saved in, and whether it can be, found out before the minutes it takes to draw one."""

from pathlib import Path

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, check_writable

FONT_FORMATS = ("ttf", "otf", "woff2")
FOLDER_FORMATS = ("png", "svg")
FOLDER_MARKER = "FONT-NOTICE.txt"


def output_format(path: PathLike, format: str | None = None) -> str:
    """The format to write: `format`, or else the path's suffix. A path with no suffix is a folder of PNGs."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    format = (format or suffix or "png").lower()
    if format not in FONT_FORMATS + FOLDER_FORMATS or (suffix in FONT_FORMATS and suffix != format):
        raise FontganError(
            "{path}: cannot be saved as {format}; name a .ttf, .otf or .woff2 file, or a folder",
            path=path,
            format=format,
        )
    check_writable(path, FOLDER_MARKER if format in FOLDER_FORMATS else None)
    return format

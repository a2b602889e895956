"""Which format a font is saved in, and whether it can be, found out before the minutes it takes to draw one."""

import os
from pathlib import Path

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, naming_os_errors

FONT_FORMATS = ("ttf", "otf", "woff2")
FOLDER_FORMATS = ("png", "svg")
FOLDER_MARKER = "FONT-NOTICE.txt"


def output_format(path: PathLike, format: str | None = None) -> str:
    """The format to write: `format`, or else the path's suffix. A path with no suffix is a folder of PNGs."""
    target = Path(path)
    suffix = target.suffix.lower().removeprefix(".")
    format = (format or suffix or "png").lower()
    if format not in FONT_FORMATS + FOLDER_FORMATS or (suffix in FONT_FORMATS and suffix != format):
        raise FontganError(f"{path}: cannot be saved as {format}; name a .ttf, .otf or .woff2 file, or a folder")
    with naming_os_errors(path, "write"):
        if format in FONT_FORMATS and target.is_dir():
            raise FontganError(f"{path}: is a folder; name the font file itself")
        foreign = format in FOLDER_FORMATS and target.exists() and not (target / FOLDER_MARKER).exists()
        if foreign and any(target.iterdir()):
            raise FontganError(f"{path}: the folder holds other files; name a new or empty one")
        parent = next(folder for folder in target.resolve().parents if folder.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise FontganError(f"{path}: cannot write it: {parent} is not a folder that you can write to")
    return format

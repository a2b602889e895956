"""The file that a font style is saved in. Version 1 always has a network, and one copy of each written character."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from fontgan_tf.errors import FontganError, Message, UnknownModelError
from fontgan_tf.files import PathLike
from fontgan_tf.fonts.symbols import FAMILIES
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.scans.notes.habits import PageHabits
from fontgan_tf.storage.archive import Format

FONT_STYLE = Format(Message("font style"), 2, zipfile.ZIP_DEFLATED, max_gib=1)
_COMPOSER = "composer."
_MOST_HABIT = 1000  # Each is a ratio of lengths on one page.


def write_style(path: PathLike, fields: Mapping[str, Any], written: Mapping[str, Sequence[np.ndarray]]) -> None:
    """Saves a `FontStyle`'s fields, with these of its written copies."""
    network, arrays = fields["network"].pack() if fields["network"] else (None, {})
    composer, strokes = fields["composer"].pack() if fields["composer"] else (None, {})
    header = {
        "width": fields["width"],
        "family": fields["family"],
        "own": "".join(character * len(copies) for character, copies in written.items()),
        "network": network,
        "composer": composer,
        "habits": fields["habits"] and asdict(fields["habits"]),
    }
    own = np.array([copy for copies in written.values() for copy in copies], np.uint8).reshape(-1, SIZE, SIZE)
    arrays = {**arrays, **{_COMPOSER + name: array for name, array in strokes.items()}}
    FONT_STYLE.write(path, header, arrays | {"own": own})


def read_style(path: PathLike) -> dict[str, Any]:
    """The fields of the `FontStyle` that was saved there."""
    header, arrays = FONT_STYLE.read(path)
    try:
        return _fields(header, arrays, path)
    except UnknownModelError:
        raise
    except (FontganError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise FontganError("{path}: damaged, or saved by a newer fontgan-tf", path=path) from error


def _fields(header: Mapping[str, Any], arrays: dict[str, np.ndarray], path: PathLike) -> dict[str, Any]:
    width, family, own = float(header["width"]), header["family"], arrays["own"]
    pictures = own.dtype == np.uint8 and own.shape[1:] == (SIZE, SIZE)
    if not (pictures and 0 < width < SIZE and family in FAMILIES and (header["network"] or header["composer"])):
        raise ValueError("a value is out of range")
    written: dict[str, list[np.ndarray]] = {}
    for character, copy in zip(header["own"], own, strict=True):
        written.setdefault(character, []).append(copy)
    fields = {"network": None, "width": width, "family": family, "written": written}
    if header["network"]:
        fields["network"] = GlyphStyle.unpack(header["network"], arrays, path)
    if header.get("composer"):
        from fontgan_tf.strokes.composer import Composer

        strokes = {name.removeprefix(_COMPOSER): array for name, array in arrays.items() if name.startswith(_COMPOSER)}
        fields["composer"] = Composer.unpack(header["composer"], strokes)
    if habits := header.get("habits"):
        fields["habits"] = _habits(habits)
    return fields


def _habits(stored: Mapping[str, Any]) -> PageHabits:
    habits = PageHabits(**{**stored, "ink": tuple(stored["ink"])})
    sizes = all(0 < each < _MOST_HABIT for each in (habits.size, habits.pitch))
    spreads = all(0 <= each < _MOST_HABIT for each in (habits.size_spread, habits.drift))
    if not (sizes and spreads and len(bytes(habits.ink)) == len("RGB")):
        raise ValueError("a habit is out of range")
    return habits


def is_saved_style(path: PathLike) -> bool:
    """Whether a file is meant as a saved style. If so, one that is damaged or of another kind is refused."""
    is_style = (Path(path).suffix == ".style" and not Path(path).is_dir()) or zipfile.is_zipfile(path)
    if is_style:
        FONT_STYLE.read(path, arrays=False)
    return is_style

"""Telling what each of the user's files is, and which script it is in."""

import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, check_writable
from fontgan_tf.pages.latin.hand import HAND, LatinHand
from fontgan_tf.pages.text.breaking import is_chinese
from fontgan_tf.progress import Progress

if TYPE_CHECKING:
    from fontgan_tf.pages.chinese.hand import ChineseHand

LATIN_SUFFIX, CHINESE_SUFFIX = ".hand", ".style"
_PICTURES, _FONT, _SAVED = "pictures", "font", "saved"
_ASKED_ONE_BY_ONE = 8


def checked_suffix(path: PathLike) -> str:
    """The suffix of a name that a hand can be saved under. A file that has the name must be a saved hand itself."""
    if (suffix := Path(path).suffix.lower()) not in (LATIN_SUFFIX, CHINESE_SUFFIX):
        raise FontganError("{path}: the name must end in .hand for Latin, or .style for Chinese", path=path)
    check_writable(path)
    if Path(path).exists():
        from fontgan_tf.font_maker.style_file import FONT_STYLE

        (HAND if suffix == LATIN_SUFFIX else FONT_STYLE).read(path, arrays=False)
    return suffix


def read_hands(
    paths: Sequence[Path], text: str | None, progress: Progress, fit: bool
) -> tuple[LatinHand | None, "ChineseHand | None"]:
    """The hand for each script: from any number of pictures, or from one font or saved file."""
    if not paths:
        raise FontganError("no sample was given")
    found: dict[str, list[tuple[str, Path]]] = defaultdict(list)
    folders: dict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        if known := _by_name(path):
            found[known[0]].append((known[1], path))
        else:
            folders[path.parent].append(path)
    for pictures in folders.values():
        from fontgan_tf.scans.script import script_of

        # Many files from one folder are single words or characters, each of which says too little by itself.
        for group in [pictures] if len(pictures) > _ASKED_ONE_BY_ONE else [[picture] for picture in pictures]:
            found[script_of(group)] += [(_PICTURES, picture) for picture in group]
    for files in found.values():
        if len(files) > 1 and any(kind != _PICTURES for kind, _ in files):
            raise FontganError(
                "{path}: {other} gives the hand for that script already; leave one out",
                path=files[1][1],
                other=files[0][1],
            )
    pictured = [script for script, files in found.items() if files[0][0] == _PICTURES]
    if text and not pictured:
        raise FontganError("{path}: only pictures need a text that says what they show", path=paths[0])
    told = pictured[0] if len(pictured) == 1 else "chinese" if is_chinese(text or "") else "latin"
    latin, chinese = ((found[script], text if script == told else None, progress) for script in ("latin", "chinese"))
    return _latin(*latin, fit) if found["latin"] else None, _chinese(*chinese) if found["chinese"] else None


def _by_name(path: Path) -> tuple[str, str] | None:
    """Which hand a font or a saved file gives, and its kind. A font of any script writes a character at a time."""
    from fontgan_tf.fonts.collection import split_choice
    from fontgan_tf.fonts.face import FONT_SUFFIXES

    suffix = "" if path.is_dir() else split_choice(path)[0].suffix.lower()
    if suffix in FONT_SUFFIXES:
        return "chinese", _FONT
    if suffix == LATIN_SUFFIX:
        return "latin", _SAVED
    if suffix == CHINESE_SUFFIX or zipfile.is_zipfile(path):
        return "chinese", _SAVED
    return None


def _latin(files: list[tuple[str, Path]], text: str | None, progress: Progress, fit: bool) -> LatinHand:
    kinds, paths = zip(*files, strict=True)
    if kinds[0] == _SAVED:
        return LatinHand.load(paths[0])
    return LatinHand.from_samples(*paths, text=text, progress=progress, fit=fit)


def _chinese(files: list[tuple[str, Path]], text: str | None, progress: Progress) -> "ChineseHand":
    kinds, paths = zip(*files, strict=True)
    if kinds[0] == _FONT:
        from fontgan_tf.pages.chinese.font_hand import FontHand

        return FontHand(paths[0])
    from fontgan_tf.font_maker.style import FontStyle
    from fontgan_tf.pages.chinese.style_hand import StyleHand

    if kinds[0] == _SAVED:
        return StyleHand(FontStyle.load(paths[0]), [paths[0].absolute()])
    return StyleHand.from_samples(paths, text, progress)

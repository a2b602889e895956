"""Which face of a font collection a path means: `Fonts.ttc#2`, `Fonts.ttc#TC`, or by default the Simplified one."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from fontTools.ttLib import TTFont

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike
from fontgan_tf.fonts.font_file import face_count, naming_damage

_WITH_CHOICE = re.compile(r"(.+\.[to]tc)#(.+)", re.IGNORECASE)
_SIMPLIFIED_WORDS = {"sc", "cn", "gb", "hans", "简"}
_FAMILY, _FULL_NAME, _POSTSCRIPT_NAME = 1, 4, 6
_MAINLAND_LANGUAGE, _SIMPLIFIED_PAGE, _REGULAR_WEIGHT = 0x804, 1 << 18, 400
_MAX_FACES, _MAX_LISTED = 1000, 12


def split_choice(path: PathLike) -> tuple[Path, str | None]:
    """The file that a path names, and what follows its `#`. A file that has the whole name comes first."""
    match = _WITH_CHOICE.fullmatch(os.fspath(path))
    return (Path(match[1]), match[2]) if match and not os.path.lexists(path) else (Path(path), None)


def face_index(path: Path, choice: str | None = None) -> int:
    """The face with this number, counting from 0, or with this name or these words in its name.

    Of several, it is the one most plainly meant for Simplified Chinese, then the nearest to regular, then the first.
    """
    count = min(face_count(path), _MAX_FACES)
    if count == 1 and choice is None:
        return 0
    with naming_damage(path):
        faces = [_Member.read(path, index) for index in range(count)]
    chosen = faces if choice is None else _matching(faces, choice)
    if not chosen:
        listed = [f"#{face.index} {face.name}" for face in faces[:_MAX_LISTED]]
        more = Message(", and so on to #{last}", last=count - 1) if count > _MAX_LISTED else ""
        raise FontganError(
            "{path}: has no face #{choice}; it has {choices}{more}",
            path=path,
            choice=choice,
            choices=", ".join(listed),
            more=more,
        )
    return max(chosen, key=lambda face: face.rank).index


@dataclass(frozen=True)
class _Member:
    """A face of a collection, with the words of each name that it goes by, and its `rank` as the default."""

    index: int
    name: str
    aliases: list[list[str]]
    rank: tuple[int, ...]

    @classmethod
    def read(cls, path: Path, index: int) -> "_Member":
        with path.open("rb") as file:
            font = TTFont(file, fontNumber=index, lazy=True)
            table, os2, meta = font.get("name"), font.get("OS/2"), font.get("meta")
        name = (table and table.getBestFullName()) or path.stem
        records = [
            each for each in getattr(table, "names", []) if each.nameID in (_FAMILY, _FULL_NAME, _POSTSCRIPT_NAME)
        ]
        aliases = [_words(name), *(_words(record.toUnicode("replace")) for record in records)]
        design_languages = _words(meta.data.get("dlng", "")) if meta else []
        # The code page comes late, since a pan-CJK family claims it for its Japanese face too.
        rank = (
            any(_SIMPLIFIED_WORDS.intersection(words) for words in [design_languages, *aliases]),
            any(record.langID == _MAINLAND_LANGUAGE for record in records),
            getattr(os2, "ulCodePageRange1", 0) & _SIMPLIFIED_PAGE,
            -abs(getattr(os2, "usWeightClass", _REGULAR_WEIGHT) - _REGULAR_WEIGHT),
        )
        return cls(index, name, aliases, rank)


def _matching(faces: list[_Member], choice: str) -> list[_Member]:
    if choice.isdecimal():
        return [face for face in faces if face.index == int(choice)]
    words = _words(choice)
    named = [face for face in faces if words in face.aliases]
    return named or [face for face in faces if words and any(set(words) <= set(alias) for alias in face.aliases)]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())

"""The hand that pages are written in, for either script or both."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, protecting
from fontgan_tf.pages.chinese.built_in import SEEDS, built_in_hand
from fontgan_tf.pages.hand_files import LATIN_SUFFIX, checked_suffix, read_hands
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.progress import Progress, silent

if TYPE_CHECKING:
    from fontgan_tf.font_maker.style import FontStyle
    from fontgan_tf.pages.chinese.hand import ChineseHand


class Hand:
    """A style of handwriting. For a script that it lacks, `PageWriter` takes a built-in hand.

    Args:
        latin: How it writes Latin words with the handwriting network.
        chinese: How it writes hanzi, and letters too if there is no `latin`.

    >>> (Hand.built_in("cursive") + Hand.built_in("fountain")).scripts
    ('latin', 'chinese')
    """

    def __init__(self, latin: LatinHand | None = None, chinese: "ChineseHand | None" = None) -> None:
        self.latin, self.chinese = latin, chinese

    @classmethod
    def from_samples(
        cls, *paths: PathLike, text: str | None = None, progress: Progress = silent, fit: bool = True
    ) -> Self:
        """The hand in some files, each of which may be in either script.

        Args:
            paths: Photos, scans, PDFs, filled templates and folders of pictures; a font; or what `save` wrote.
            text: What the pictures say, where the recogniser cannot be left to read them.
            fit: Whether to fit a Latin writer's own letters now. Otherwise that waits until they are needed.
        """
        return cls(*read_hands([Path(path) for path in paths], text, progress, fit))

    @classmethod
    def from_style(cls, style: "FontStyle") -> Self:
        """The Chinese hand of a font's `style`."""
        from fontgan_tf.pages.chinese.style_hand import StyleHand

        return cls(chinese=StyleHand(style))

    @classmethod
    def built_in(cls, name: str | None = None) -> Self:
        """The hand that ships under this `name`, in either script, or the default Latin one."""
        if name in SEEDS:
            return cls(chinese=built_in_hand(name))
        if name is not None and name not in (latin := cls.built_in_names()):
            raise FontganError(
                "no built-in hand is named {name!r}; choose from {choices}",
                name=name,
                choices=", ".join([*latin, *SEEDS]),
            )
        return cls(LatinHand.built_in(name))

    @staticmethod
    def built_in_names(script: str = "latin") -> list[str]:
        """The names that `built_in` takes for a `script`, "latin" or "chinese". The first is its default."""
        if script not in ("latin", "chinese"):
            raise FontganError("the script must be latin or chinese, not {script!r}", script=script)
        return list(SEEDS) if script == "chinese" else LatinHand.built_in_names()

    def __add__(self, other: "Hand") -> Self:
        """This hand, with the other's for a script that it lacks."""
        return type(self)(self.latin or other.latin, self.chinese or other.chinese)

    @property
    def scripts(self) -> tuple[str, ...]:
        """Which of "latin" and "chinese" it has."""
        return ("latin",) * bool(self.latin) + ("chinese",) * bool(self.chinese)

    @property
    def words(self) -> list[np.ndarray]:
        """The pictures of the Latin sample's words."""
        return self.latin.words if self.latin else []

    @property
    def references(self) -> np.ndarray:
        """(sets, 4, 64, 256): what the handwriting network is shown of the Latin sample."""
        return self._latin().references

    @property
    def rejected(self) -> list[str]:
        """A message for each sample that could not be used."""
        return [message for part in (self.latin, self.chinese) if part for message in part.rejected]

    @property
    def files(self) -> list[Path]:
        """What it was made from, which no page in this hand may replace."""
        return [file for part in (self.latin, self.chinese) if part for file in part.files]

    def without(self, indices: Iterable[int]) -> Self:
        """This hand, less the `words` at these `indices`."""
        dropped = list(indices)
        return type(self)(self._latin().without(dropped) if dropped else self.latin, self.chinese)

    def sheet(self) -> Image.Image:
        """A picture of what the style is taken from."""
        parts = [part.sheet() for part in (self.latin, self.chinese) if part] or [LatinHand.built_in().sheet()]
        sheet = Image.new("RGB", (max(part.width for part in parts), sum(part.height for part in parts)), "white")
        for part, top in zip(parts, (0, parts[0].height), strict=False):
            sheet.paste(part, (0, top))
        return sheet

    def save(self, path: PathLike) -> None:
        """Stores the Latin hand if `path` ends in .hand, or the Chinese one if in .style, for `from_samples`."""
        suffix = checked_suffix(path)
        if not (part := self.latin if suffix == LATIN_SUFFIX else self.chinese):
            raise FontganError(
                "{path}: there is no such hand to save; Latin is saved as .hand, Chinese as .style", path=path
            )
        with protecting(self.files):
            part.save(path)

    def _latin(self) -> LatinHand:
        if not self.latin:
            raise FontganError("only a Latin hand has words and references")
        return self.latin

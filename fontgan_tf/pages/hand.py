"""The hand that pages are written in."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from fontgan_tf.files import PathLike
from fontgan_tf.pages.latin.hand import LatinHand


class Hand:
    """A style of handwriting.

    Args:
        latin: How it writes Latin text.
    """

    def __init__(self, latin: LatinHand) -> None:
        self.latin = latin

    @classmethod
    def from_samples(cls, *paths: PathLike) -> Self:
        """The hand in photos, scans or PDFs of a few lines, or in images of single words, or in folders of those."""
        return cls(LatinHand.from_samples(*paths))

    @classmethod
    def built_in(cls, name: str | None = None) -> Self:
        """One of the hands that ship with the package, or the default one."""
        return cls(LatinHand.built_in(name))

    @staticmethod
    def built_in_names() -> list[str]:
        """The names that `built_in` takes. The first is the default."""
        return LatinHand.built_in_names()

    @property
    def words(self) -> list[np.ndarray]:
        return self.latin.words

    @property
    def references(self) -> np.ndarray:
        return self.latin.references

    @property
    def rejected(self) -> list[str]:
        return self.latin.rejected

    @property
    def files(self) -> list[Path]:
        return self.latin.files

    def without(self, indices: Iterable[int]) -> Self:
        """This hand, less the words at the given places."""
        return type(self)(self.latin.without(indices))

    def sheet(self) -> Image.Image:
        """A picture of what the style is taken from."""
        return self.latin.sheet()

"""Word images of many writers, held in memory as one array of pixel columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from PIL import Image

from fontgan_tf.ink import line_frame

Frame = Literal["paper", "lines"]
"""How words are framed: stretched crops as in the paper, or by the convention of `ink.line_frame`."""

STRETCHED_HEIGHT = 32
STRETCHED_CHARACTER_WIDTH = 16
HEIGHTS: dict[Frame, int] = {"paper": STRETCHED_HEIGHT, "lines": line_frame.HEIGHT}
NO_GAP = -1


@dataclass(frozen=True)
class Word:
    """A word image, uint8 with ink 255 on paper 0, and its labels.

    Attributes:
        page: The form or font that it comes from. A page has one pen and one scale.
        split: `train` or `test`, or `font` for a font that serves as an extra training writer.
        gap: The paper between it and the word before it on its line, in pixels, or NO_GAP.
    """

    ink: np.ndarray
    text: str
    writer: str
    page: str
    split: str
    gap: int = NO_GAP


@dataclass(frozen=True)
class WordCorpus:
    """Words side by side in `columns`, (total width, height), with an entry for each in the other arrays."""

    columns: np.ndarray
    widths: np.ndarray
    texts: np.ndarray
    writers: np.ndarray
    pages: np.ndarray
    splits: np.ndarray
    gaps: np.ndarray

    @classmethod
    def of(cls, words: Sequence[Word]) -> "WordCorpus":
        return cls(
            columns=np.concatenate([word.ink.T for word in words]),
            widths=np.array([word.ink.shape[1] for word in words], np.int32),
            texts=np.array([word.text for word in words]),
            writers=np.array([word.writer for word in words]),
            pages=np.array([word.page for word in words]),
            splits=np.array([word.split for word in words]),
            gaps=np.array([word.gap for word in words], np.int32),
        )

    @classmethod
    def joined(cls, *parts: "WordCorpus") -> "WordCorpus":
        return cls(**{name: np.concatenate([part.arrays()[name] for part in parts]) for name in parts[0].arrays()})

    def __len__(self) -> int:
        return len(self.widths)

    @property
    def frame(self) -> Frame:
        return "paper" if self.columns.shape[1] == STRETCHED_HEIGHT else "lines"

    @cached_property
    def starts(self) -> np.ndarray:
        """Each word's first column."""
        return np.cumsum(self.widths) - self.widths

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def ink(self, index: int) -> np.ndarray:
        return self.columns[self.starts[index] : self.starts[index] + self.widths[index]].T

    def select(self, chosen: np.ndarray) -> "WordCorpus":
        """The words for which `chosen` is true."""
        labels = {name: values[chosen] for name, values in self.arrays().items() if name != "columns"}
        return WordCorpus(columns=self.columns[np.repeat(chosen, self.widths)], **labels)

    def in_frame(self, frame: Frame) -> "WordCorpus":
        """The same words in `frame`. Stretching loses their proportions, so there is no way back from `paper`."""
        if frame == self.frame:
            return self
        if frame == "lines":
            raise ValueError("stretched words cannot be put back on their lines")
        inks = [stretch(crop_to_ink(self.ink(index)), text) for index, text in enumerate(self.texts.tolist())]
        widths = np.array([ink.shape[1] for ink in inks], np.int32)
        return replace(self, columns=np.hstack(inks).T, widths=widths, gaps=np.full_like(self.gaps, NO_GAP))

    def spelt_with(self, alphabet: Iterable[str], longest: int) -> np.ndarray:
        """Whether each word has at most `longest` characters, all of them in `alphabet`."""
        known = set(alphabet)
        return np.array([len(text) <= longest and known.issuperset(text) for text in self.texts.tolist()], bool)


def groups(labels: np.ndarray) -> dict[str, np.ndarray]:
    """The positions of each distinct label, in order."""
    names, counts = np.unique(labels, return_counts=True)
    return dict(zip(names.tolist(), np.split(np.argsort(labels, kind="stable"), np.cumsum(counts)), strict=False))


def crop_to_ink(ink: np.ndarray) -> np.ndarray:
    """An image without the paper round its ink, unless it is all paper."""
    image = Image.fromarray(ink)
    return np.asarray(image.crop(image.getbbox()))


def stretch(ink: np.ndarray, text: str) -> np.ndarray:
    """A tight crop of a word in the paper's frame: 32 pixels high, and 16 wide for each character."""
    size = (STRETCHED_CHARACTER_WIDTH * len(text), STRETCHED_HEIGHT)
    return np.asarray(Image.fromarray(ink).resize(size, Image.Resampling.BILINEAR))

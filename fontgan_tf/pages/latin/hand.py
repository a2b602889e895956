"""A person's hand: sample words, what can be measured on them, and the references that the generator is shown."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.ink.line_frame import CENTRE_ROW, STRIP_COUNT, pack_strips, trim
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.pages.latin.built_in import built_in_names, built_in_words

REFERENCE_SETS = 4
"""The generator draws a little differently from each set of strips, and a page goes through them in turn."""

TRAINED_PENS = (2.3, 3.8)
"""The stroke widths in pixels that the generator draws best. Thinner it fades, and thicker it turns to capitals."""

_SLANTS = np.linspace(-0.6, 1.0, 33)


class LatinHand:
    """A style of Latin handwriting.

    Args:
        words: (64, W) uint8 images in the frame of `ink.line_frame`, the best first.
        gaps: The writer's gaps between words, in the same pixels.
        rejected: A message for each sample that could not be used.
        files: The samples, which no page in this hand may replace.
    """

    def __init__(
        self,
        words: Sequence[np.ndarray],
        gaps: Sequence[int] = (),
        rejected: Sequence[str] = (),
        files: Sequence[Path] = (),
    ) -> None:
        self.words = [trim(word) for word in words if word.any()]
        self.gaps, self.rejected, self.files = list(gaps), list(rejected), list(files)
        if not self.words:
            raise FontganError("a hand needs at least one word with ink")

    @classmethod
    def from_samples(cls, *paths: PathLike) -> Self:
        """The hand in photos, scans or PDFs of a few lines, or in images of single words, or in folders of those."""
        from fontgan_tf.scans.line_samples import read_line_samples
        from fontgan_tf.scans.sample_files import sample_files

        samples = read_line_samples(paths)
        rejected = [f"{name}: {reason}" for name, reason in samples.rejected]
        return cls(samples.words, samples.gaps, rejected, sample_files(paths))

    @classmethod
    def built_in(cls, name: str | None = None) -> Self:
        """One of the hands that ship with the package, or the default one."""
        return cls(*built_in_words(name))

    @staticmethod
    def built_in_names() -> list[str]:
        """The names that `built_in` takes. The first is the default."""
        return built_in_names()

    def without(self, indices: Iterable[int]) -> Self:
        """This hand, less the words at the given places."""
        dropped = set(indices)
        if unknown := dropped - set(range(len(self.words))):
            raise FontganError(f"there is no word at index {min(unknown)}; there are {len(self.words)}")
        kept = [word for index, word in enumerate(self.words) if index not in dropped]
        return type(self)(kept, self.gaps, self.rejected, self.files)

    @cached_property
    def strips(self) -> np.ndarray:
        """The best words in strips, as dark as the ink that the generator was trained on."""
        strips = pack_strips(self.words, self.gaps, REFERENCE_SETS * STRIP_COUNT)
        darkness = np.percentile(strips[strips > strips.max() // 5], 85)
        return np.minimum(strips * np.float32(255 / darkness), 255).astype(np.uint8)

    @cached_property
    def pen(self) -> float:
        """The stroke width in pixels."""
        return stroke_width(self.strips)

    @cached_property
    def references(self) -> np.ndarray:
        """(sets, 4, 64, 256): the strips, with a pen that the generator draws well."""
        strips = np.hstack([*self.strips])
        # Hairlines and narrow gaps are spared, so one pass falls short.
        for _ in range(3):
            width = stroke_width(strips)
            if abs(change := np.clip(width, *TRAINED_PENS) - width) > 0.05:
                strips = thicken(strips, change)
        # Each set gets some of the best strips and some of the later ones.
        dealt = np.stack(np.hsplit(strips, len(self.strips))).reshape(STRIP_COUNT, -1, *self.strips.shape[1:])
        return dealt.swapaxes(0, 1)

    def sheet(self) -> Image.Image:
        """A picture of the references, a set to a row."""
        return tile(self.references)


def measure_slant(line: np.ndarray) -> float:
    """The lean of a framed line's strokes, as x per y and positive to the right: the shear that lines them up best."""
    rows, columns = np.nonzero(line > line.max() // 2)
    upright = columns - _SLANTS[:, None] * (CENTRE_ROW - rows) + len(line)
    return float(_SLANTS[np.argmax([np.square(np.bincount(x.astype(int))).sum() for x in upright])])


def measure_body(line: np.ndarray) -> tuple[float, float]:
    """The top of the small letters of a framed line, and their baseline."""
    profile = line.sum(axis=1, dtype=np.float64)
    dense = np.flatnonzero(profile >= 0.45 * profile.max())
    return float(dense[0]), float(dense[-1] + 1)

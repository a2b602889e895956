"""Whatever the user brings, as one set of samples. No learning framework is imported here."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.fonts.collection import split_choice
from fontgan_tf.fonts.face import FONT_SUFFIXES, HANZI, Face, commonest_hanzi, kai
from fontgan_tf.ink.glyph_frame import SIZE, Frame, ink_box
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.character_samples import CharacterSamples, read_character_samples
from fontgan_tf.scans.characters.cuts import DELIBERATE

BUILT_IN = ASSETS / "samples" / "hanzi"
MAX_FROM_FONT = 1000
"""How many of a font's commonest hanzi serve as samples."""
# Labelled samples whose characters are, in Kai, smaller than usual by this much are shrunk to match.
_SMALL_CHARACTERS = 0.9
_SIZE_SAMPLE = 64


@dataclass(frozen=True, eq=False)
class Samples(CharacterSamples):
    """Characters in one style, with the `font` that was among the samples, if there was one.

    >>> samples = read_samples().relabelled(0, "我").without([7])
    >>> len(samples), list(samples.copies())
    (7, ['我'])
    """

    font: Face | None = None

    def __len__(self) -> int:
        return len(self.images)

    def __add__(self, other: "Samples") -> "Samples":
        """These samples and then the other's. Of two fonts, or two pages' habits, the first is kept."""
        return Samples(
            np.concatenate([self.images, other.images]),
            self.labels + other.labels,
            self.sources + other.sources,
            self.rejected + other.rejected,
            self.font or other.font,
            trust=self._trust() + other._trust(),
            habits=self.habits or other.habits,
        )

    def without(self, indices: Iterable[int]) -> "Samples":
        """These samples, less those at the given places."""
        dropped = set(indices)
        self._check_places(dropped)
        kept, trust = [index for index in range(len(self)) if index not in dropped], self._trust()
        labels, sources = [self.labels[index] for index in kept], [self.sources[index] for index in kept]
        return replace(self, images=self.images[kept], labels=labels, sources=sources, trust=[trust[i] for i in kept])

    def relabelled(self, index: int, label: str | None) -> "Samples":
        """These samples with another label, or none, for one. It is taken on the word of whoever looked at the ink."""
        self._check_places({index})
        if label is not None and (len(label) != 1 or not label.isprintable() or label.isspace()):
            raise FontganError("a label is one character; received {label!r}", label=label)
        return replace(self, labels=[*self.labels[:index], label, *self.labels[index + 1 :]])

    def hanzi(self) -> "Samples":
        """Without the letters, digits and punctuation. An unlabelled sample is taken to be a hanzi."""
        return self.without(index for index, label in enumerate(self.labels) if label and not HANZI.match(label))

    def copies(self) -> dict[str, list[np.ndarray]]:
        """Every image of each character that has a label, the best first.

        Characters written alone or in a template come first, the latest leading, so that a new drawing replaces an old
        one. Cuts from pages follow, the surest leading, and a font's own glyph is last.
        """
        copies: dict[str, list[np.ndarray]] = {label: [] for label in self.labels if label}
        for _, index in sorted(((trust, index) for index, trust in enumerate(self._trust())), reverse=True):
            if label := self.labels[index]:
                copies[label].append(self.images[index])
        return copies

    def labelled(self) -> dict[str, np.ndarray]:
        """The best image of each character that has a label."""
        return {label: images[0] for label, images in self.copies().items()}

    def _trust(self) -> list[float]:
        return self.trust or [DELIBERATE] * len(self)

    def _check_places(self, indices: set[int]) -> None:
        if unknown := indices - set(range(len(self))):
            raise FontganError(
                "there is no sample at index {index}; there are {count}", index=min(unknown), count=len(self)
            )


def read_samples(
    paths: PathLike | Iterable[PathLike] = (), text: str | None = None, progress: Progress = silent
) -> Samples:
    """Reads images, folders, photos, scans, PDFs and a font, in any mix; with no path, the built-in sample.

    Args:
        paths: the files and folders.
        text: what the pages say. It is not needed, but corrects the reading, and may have slips.
        progress: told of each file.

    >>> read_samples().images.shape
    (8, 128, 128)
    """
    files = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)] or [BUILT_IN]
    fonts = [path for path in files if split_choice(path)[0].suffix.lower() in FONT_SUFFIXES and not path.is_dir()]
    pictures = [path for path in files if path not in fonts]
    if len(fonts) > 1:
        raise FontganError(
            "{path}: only one font can be completed at a time, and {other} is a font too", path=fonts[1], other=fonts[0]
        )
    if text and not pictures:
        raise FontganError("{path}: a font needs no text to label it", path=fonts[0])
    parts = [_from_pictures(pictures, text, progress)] if pictures else []
    return reduce(add, [*parts, *map(_from_font, fonts)])


def _from_font(path: Path) -> Samples:
    face = Face(path)
    by_use = dict.fromkeys(commonest_hanzi() + "".join(sorted(filter(HANZI.match, face.characters))))
    drawn = face.drawn(by_use)[:MAX_FROM_FONT]
    if not drawn:
        raise FontganError("{path}: the font has no Chinese characters to take a style from", path=path)
    characters, images = face.render(drawn)
    sources = [f"{path}: {character}" for character in characters]
    return Samples(images, list(characters), sources, font=face, trust=[-1.0] * len(images))


def _from_pictures(paths: list[Path], text: str | None, progress: Progress) -> Samples:
    read = read_character_samples(paths, text, progress)
    samples = Samples(read.images, read.labels, read.sources, read.rejected, trust=read.trust, habits=read.habits)
    # Samples are framed as if they were of the usual size, which 口, 日 and 小 are not.
    hanzi = samples.hanzi()
    labels = hanzi.labels[:_SIZE_SAMPLE]
    if not labels or not all(labels):
        return samples
    usual = kai().render(filter(None, labels))[1]
    if len(usual) < len(labels):
        return samples
    now, wanted = (Frame.fit([box for box in map(ink_box, each) if box]) for each in (hanzi.images, usual))
    scale = now.scale / wanted.scale
    if scale > _SMALL_CHARACTERS:
        return samples
    frame = Frame(scale, SIZE / 2 * (1 - scale), SIZE / 2 * (1 - scale))
    return replace(samples, images=np.stack([frame.apply(image) for image in samples.images]))

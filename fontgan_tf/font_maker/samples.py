"""Whatever the user brings, as one set of samples. No learning framework is imported here."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.fonts.collection import split_choice
from fontgan_tf.fonts.face import FONT_SUFFIXES, HANZI, Face, commonest_hanzi, kai
from fontgan_tf.ink.glyph_frame import SIZE, Frame, ink_box
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.character_samples import CharacterSamples, read_character_samples

BUILT_IN = ASSETS / "samples" / "hanzi"
MAX_FROM_FONT = 1000
"""How many of a font's commonest hanzi serve as samples."""
# Labelled samples whose characters are, in Kai, smaller than usual by this much are shrunk to match.
_SMALL_CHARACTERS = 0.9
_SIZE_SAMPLE = 64


@dataclass(frozen=True, eq=False)
class Samples(CharacterSamples):
    """Characters in one style, with the `font` that was among the samples, if there was one."""

    font: Face | None = None

    def __len__(self) -> int:
        return len(self.images)

    def __add__(self, other: "Samples") -> "Samples":
        """These samples and then the other's. Of two fonts, the first is kept."""
        images, rejected = np.concatenate([self.images, other.images]), self.rejected + other.rejected
        font = self.font or other.font
        return Samples(images, self.labels + other.labels, self.sources + other.sources, rejected, font)

    def without(self, indices: Iterable[int]) -> "Samples":
        """These samples, less those at the given places."""
        dropped = set(indices)
        if unknown := dropped - set(range(len(self))):
            raise FontganError(f"there is no sample at index {min(unknown)}; there are {len(self)}")
        kept = [index for index in range(len(self)) if index not in dropped]
        labels, sources = [self.labels[index] for index in kept], [self.sources[index] for index in kept]
        return replace(self, images=self.images[kept], labels=labels, sources=sources)

    def hanzi(self) -> "Samples":
        """Without the letters, digits and punctuation. An unlabelled sample is taken to be a hanzi."""
        return self.without(index for index, label in enumerate(self.labels) if label and not HANZI.match(label))

    def labelled(self) -> dict[str, np.ndarray]:
        """The first image of each character that has a label."""
        images: dict[str, np.ndarray] = {}
        for label, image in zip(self.labels, self.images, strict=True):
            if label:
                images.setdefault(label, image)
        return images


def read_samples(
    paths: PathLike | Iterable[PathLike] = (), text: str | None = None, progress: Progress = silent
) -> Samples:
    """Reads images, folders, photos, scans, PDFs and a font, in any mix; with no path, the built-in sample.

    `text` is what a free page says, and labels its characters.
    """
    files = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)] or [BUILT_IN]
    fonts = [path for path in files if split_choice(path)[0].suffix.lower() in FONT_SUFFIXES and not path.is_dir()]
    pictures = [path for path in files if path not in fonts]
    if len(fonts) > 1:
        raise FontganError(f"{fonts[1]}: only one font can be completed at a time, and {fonts[0]} is a font too")
    if text and not pictures:
        raise FontganError(f"{fonts[0]}: a font needs no text to label it")
    parts = [_from_pictures(pictures, text, progress)] if pictures else []
    parts += map(_from_font, fonts)
    return Samples(
        np.concatenate([part.images for part in parts]),
        [label for part in parts for label in part.labels],
        [source for part in parts for source in part.sources],
        parts[0].rejected,
        parts[-1].font,
    )


def _from_font(path: Path) -> Samples:
    face = Face(path)
    by_use = dict.fromkeys(commonest_hanzi() + "".join(sorted(filter(HANZI.match, face.characters))))
    drawn = face.drawn(by_use)[:MAX_FROM_FONT]
    if not drawn:
        raise FontganError(f"{path}: the font has no Chinese characters to take a style from")
    characters, images = face.render(drawn)
    return Samples(images, list(characters), [f"{path}: {character}" for character in characters], font=face)


def _from_pictures(paths: list[Path], text: str | None, progress: Progress) -> Samples:
    read = read_character_samples(paths, text, progress)
    samples = Samples(read.images, list(read.labels), list(read.sources), list(read.rejected))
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

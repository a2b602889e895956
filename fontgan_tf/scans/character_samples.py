"""Images, photos, scans and PDFs of Chinese characters in, glyphs by the model's convention out."""

import re
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf.ink.sheets import tile
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.cuts import Cut, frame_cuts
from fontgan_tf.scans.intake import Paths, Rejection, read_each
from fontgan_tf.scans.levels import BLANK, stretch, to_ink
from fontgan_tf.scans.paper import find_paper
from fontgan_tf.scans.pictures import UnusableError


@dataclass(frozen=True)
class CharacterSamples:
    images: np.ndarray
    labels: list[str | None]
    sources: list[str]
    rejected: list[Rejection]

    def contact_sheet(self) -> Image.Image:
        return tile([self.images[start : start + 10] for start in range(0, len(self.images), 10)])


def read_character_samples(paths: Paths, text: str | None = None, progress: Progress = silent) -> CharacterSamples:
    rejected: list[Rejection] = []
    cuts = list(read_each(paths, _read, rejected, progress))
    return CharacterSamples(frame_cuts(cuts), [cut.label for cut in cuts], [cut.source for cut in cuts], rejected)


def label_of(path: Path) -> str | None:
    stem = unicodedata.normalize("NFC", path.stem)
    if code := re.fullmatch(r"(?:uni|u\+?)([0-9a-f]{4,6})", stem, re.IGNORECASE):
        return chr(min(int(code[1], 16), sys.maxunicode))
    return stem if len(stem) == 1 and not stem.isascii() else None


def _read(path: Path, name: str, picture: Image.Image) -> Cut:
    paper = find_paper(picture)
    ink = stretch(paper.darkness) if paper.is_drawn else to_ink(paper.darkness * paper.mask())
    if not ink.any():
        raise UnusableError(BLANK)
    cut = Cut.of(ink, name, path.parent)
    cut.label, cut.canvas = label_of(path), picture.size
    return cut

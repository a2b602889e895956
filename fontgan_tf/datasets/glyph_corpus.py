"""Training glyphs in memory, from fetched fonts, the user's fonts or a bundle."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from fontgan_tf.datasets.fonts.font_table import NAMED_SETS, FaceRecord
from fontgan_tf.datasets.fonts.glyph_bundle import read_bundle
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class GlyphCorpus:
    """Glyphs by face and character.

    Attributes:
        pixels: (N, 128, 128) uint8, ink 255 on paper 0, in no particular order. It may be read-only.
        rows: (faces, characters) int32 indices into `pixels`, -1 where a face lacks a character.
        faces: the content face, "kai", comes first and has every character that another has.
        characters: common ones first.
    """

    pixels: np.ndarray
    rows: np.ndarray
    faces: tuple[FaceRecord, ...]
    characters: str

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any pixel, face or character, but not with the order of `pixels`."""
        # A weighted sum of each glyph's 64-bit words runs at the speed of memory, ten times that of hashing them.
        words = np.ascontiguousarray(self.pixels).reshape(len(self.pixels), -1).view("<u8")
        weights = np.frombuffer(hashlib.shake_128().digest(words[0].nbytes), "<u8") | np.uint64(1)
        sums = np.where(self.rows >= 0, (words @ weights)[self.rows], 0)
        return hashlib.sha256(ascii((self.faces, self.characters)).encode() + sums.tobytes()).hexdigest()[:16]


def load_corpus(source: PathLike, progress: Progress = silent) -> GlyphCorpus:
    """The training part of a corpus: no held-out character and no test face.

    Args:
        source: "fifty", "corpus" or a folder of fonts, each built with TFDS on first use; or a bundle file, which
            needs no TensorFlow.

    >>> corpus = load_corpus("fifty")  # doctest: +SKIP
    >>> corpus.pixels[corpus.rows[0, corpus.characters.index("永")]].shape  # doctest: +SKIP
    (128, 128)
    """
    if source not in NAMED_SETS and not Path(source).is_dir():
        if not Path(source).exists():
            raise FontganError(f"{source}: no such folder of fonts or bundle, and not one of {', '.join(NAMED_SETS)}")
        return GlyphCorpus(*read_bundle(source, progress))

    from fontgan_tf.datasets.font_sets import font_set

    fonts = font_set(source)  # Refuses missing or broken fonts before TensorFlow is imported.

    from fontgan_tf.datasets.font_glyphs import read_training_glyphs

    faces = tuple(face.record for face in fonts.training_faces)
    return GlyphCorpus(*read_training_glyphs(fonts, progress), faces, fonts.training_characters)

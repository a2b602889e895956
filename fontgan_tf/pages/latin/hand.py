"""A person's Latin hand: sample words, the references that the generator is shown, and the writer's own letters."""

import zipfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike
from fontgan_tf.handwriting.alphabet import LOOKALIKES
from fontgan_tf.handwriting.fewshot.letter_fit import fit_letters
from fontgan_tf.handwriting.fewshot.own_letters import OwnLetters
from fontgan_tf.handwriting.scribe import Scribe, load_scribe
from fontgan_tf.ink.line_frame import HEIGHT, STRIP_COUNT, pack_strips, trim
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.pages.latin.built_in import built_in_names, built_in_words
from fontgan_tf.pages.latin.references import darkened, with_trained_pen, words_to_fit
from fontgan_tf.pages.latin.spelling import clean
from fontgan_tf.progress import Progress, silent
from fontgan_tf.storage.archive import Format

HAND = Format(Message("Latin hand"), 1, zipfile.ZIP_DEFLATED, max_gib=1)

REFERENCE_SETS = 4
"""The generator draws a little differently from each set of strips, and a page goes through them in turn."""

_LEAST_WORDS = 0.3  # the share of a sample's width that must read as words


class LatinHand:
    """A style of Latin handwriting. Given about ten labelled words, it writes in the writer's own letters.

    Args:
        words: (64, W) uint8 images in the frame of `ink.line_frame`, the best first.
        gaps: The writer's gaps between words, in the same pixels.
        rejected: A message for each sample that could not be used.
        files: The samples, which no page in this hand may replace.
        labels: What each word says, or None. They are taken on trust.

    >>> hand = LatinHand.built_in().relabelled(0, "first")
    >>> hand.labels[:2], hand.has_own_letters
    (['first', None], False)
    """

    def __init__(
        self,
        words: Sequence[np.ndarray],
        gaps: Sequence[int] = (),
        rejected: Sequence[str] = (),
        files: Sequence[Path] = (),
        labels: Sequence[str | None] = (),
    ) -> None:
        self.words = [trim(word) for word in words if word.any()]
        self.labels = [label for word, label in zip(words, labels or [None] * len(words), strict=True) if word.any()]
        self.gaps, self.rejected, self.files = list(gaps), list(rejected), list(files)
        if not self.words:
            raise FontganError("a hand needs at least one word with ink")
        self._fits: dict[str | None, OwnLetters] = {}  # by the digest of the weights

    @classmethod
    def from_samples(
        cls, *paths: PathLike, text: str | None = None, progress: Progress = silent, fit: bool = True
    ) -> Self:
        """The hand in photos, scans or PDFs of a few lines, or in images of single words, or in folders of those.

        Args:
            text: What they say. It is used only where the ink bears it out.
            fit: Whether to fit the writer's own letters now. Otherwise that waits until they are needed.
        """
        from fontgan_tf.scans.line_samples import read_line_samples
        from fontgan_tf.scans.lines.labels import MAX_READ_WORDS, check_text, label_words, read_words
        from fontgan_tf.scans.sample_files import sample_files

        check_text(text or "")
        samples = read_line_samples(paths, progress)
        order = np.argsort(samples.places)[:MAX_READ_WORDS].tolist()
        readings = list(read_words([samples.words[index] for index in order]))
        widths = [samples.words[index].shape[1] for index in order]
        if np.average([reading.is_word for reading in readings], weights=widths) < _LEAST_WORDS:
            raise FontganError(
                "{path}: shows no lines of Latin words, and single letters cannot give a hand; "
                "write a few lines, or copy the passage that `fontgan template --passage` prints",
                path=paths[0],
            )
        labels = dict(zip(order, label_words(readings, _plain(text or "")), strict=True))
        rejected = [Message("{where}: {reason}", where=where, reason=reason) for where, reason in samples.rejected]
        hand = cls(
            samples.words, samples.gaps, rejected, sample_files(paths), [*map(labels.get, range(len(samples.words)))]
        )
        if fit:
            hand.own_letters(progress=progress)
        return hand

    @classmethod
    def built_in(cls, name: str | None = None) -> Self:
        """One of the hands that ship with the package, or the default one."""
        return cls(*built_in_words(name))

    @staticmethod
    def built_in_names() -> list[str]:
        """The names that `built_in` takes. The first is the default."""
        return built_in_names()

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """A hand that `save` stored."""
        header, arrays = HAND.read(path)
        try:
            strip = arrays["words"].astype(np.uint8, casting="no").reshape(HEIGHT, -1)
            words = np.hsplit(strip, np.cumsum(header["widths"])[:-1])
            labels = [None if label is None else _plain(label) for label in header["labels"]]
            hand = cls(words, [*map(int, header["gaps"])], (), [Path(path).absolute()], labels)
            if fit := header["fit"]:
                hand._fits[fit["weights"]] = OwnLetters.unpack(fit, arrays)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise FontganError("{path}: damaged, or not a Latin hand file", path=path) from error
        return hand

    def save(self, path: PathLike) -> None:
        """Stores the words, their labels, and their own letters as fitted for the shipped weights."""
        fit, arrays = None, {"words": np.hstack(self.words)}
        if own := self.own_letters():
            fit, fitted = own.pack()
            fit, arrays = fit | {"weights": load_scribe().digest}, arrays | fitted
        widths = [word.shape[1] for word in self.words]
        HAND.write(path, {"widths": widths, "gaps": [*map(int, self.gaps)], "labels": self.labels, "fit": fit}, arrays)

    def __add__(self, other: Self) -> Self:
        """The words of both, for two samples by one writer."""
        parts = ("words", "gaps", "rejected", "files", "labels")
        return type(self)(*(getattr(self, part) + getattr(other, part) for part in parts))

    def without(self, indices: Iterable[int]) -> Self:
        """This hand, less the words at the given places."""
        dropped = {self._checked(index) for index in indices}
        kept = [index for index in range(len(self.words)) if index not in dropped]
        words, labels = [self.words[index] for index in kept], [self.labels[index] for index in kept]
        return type(self)(words, self.gaps, self.rejected, self.files, labels)

    def relabelled(self, index: int, label: str | None) -> Self:
        """This hand, with another label or none for the word at `index`."""
        labels = list(self.labels)
        labels[self._checked(index)] = " ".join(_plain(label or "").split()) or None
        return type(self)(self.words, self.gaps, self.rejected, self.files, labels)

    @property
    def has_own_letters(self) -> bool:
        """Whether enough words are labelled to fit the writer's letters."""
        return bool(words_to_fit(self.words, self.labels))

    @property
    def used(self) -> list[int]:
        """The indices of the words that the references or the fit take."""
        numbered = [np.uint8(number) * (word > 0) for number, word in enumerate(self.words[:255], 1)]
        shown = np.unique(pack_strips(numbered, self.gaps, REFERENCE_SETS * STRIP_COUNT))[1:] - 1
        return sorted({*shown.tolist(), *words_to_fit(self.words, self.labels)})

    def own_letters(self, scribe: Scribe | None = None, progress: Progress = silent) -> OwnLetters | None:
        """The writer's letters for a generator or the shipped one, if it has any. The first call fits them."""
        if not (chosen := words_to_fit(self.words, self.labels)):
            return None
        scribe = scribe or load_scribe()
        if not scribe.alphabet.covers("".join(chosen.values())):
            return None
        if scribe.digest is None or scribe.digest not in self._fits:
            inks = [np.pad(self.words[index], ((0, 0), (2, 2))) for index in chosen]  # so that none touches the next
            inks = [ink[:, 2:-2] for ink in with_trained_pen([darkened(ink) for ink in inks])]
            style = scribe.encode(self.references)
            self._fits[scribe.digest] = fit_letters(scribe, style, inks, list(chosen.values()), progress)
        return self._fits[scribe.digest]

    @cached_property
    def strips(self) -> np.ndarray:
        """The best words in strips, as dark as the ink that the generator was trained on."""
        return darkened(pack_strips(self.words, self.gaps, REFERENCE_SETS * STRIP_COUNT))

    @cached_property
    def pen(self) -> float:
        """The stroke width in pixels."""
        return stroke_width(self.strips)

    @cached_property
    def references(self) -> np.ndarray:
        """(sets, 4, 64, 256): the strips, with a pen that the generator draws well."""
        # Each set gets some of the best strips and some of the later ones.
        return np.reshape(with_trained_pen(self.strips), (STRIP_COUNT, -1, *self.strips.shape[1:])).swapaxes(0, 1)

    def sheet(self) -> Image.Image:
        """A picture of the references, a set to a row."""
        return tile(self.references)

    def _checked(self, index: int) -> int:
        if index not in range(len(self.words)):
            raise FontganError(
                "there is no word at index {index}; there are {count}", index=index, count=len(self.words)
            )
        return index


def _plain(text: str) -> str:
    """Typed text with the quotes and dashes that the generator has."""
    return clean(text).translate(str.maketrans(LOOKALIKES))

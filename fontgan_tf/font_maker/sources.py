"""What a user gives for one style: pictures and a font, a saved style, or both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import atomic_file
from fontgan_tf.font_maker.samples import Samples, read_samples
from fontgan_tf.font_maker.style import FontStyle
from fontgan_tf.font_maker.style_file import is_saved_style
from fontgan_tf.progress import Progress
from fontgan_tf.scans.intake import SAMPLES_SHEET


@dataclass(frozen=True)
class Sources:
    """A `saved` style with the `file` that it came from, and `samples`. Either may be None."""

    file: Path | None
    saved: FontStyle | None
    samples: Samples | None

    @classmethod
    def read(cls, paths: Sequence[Path], text: str | None, progress: Progress) -> "Sources":
        """With no path, the built-in sample."""
        files = [path for path in paths if is_saved_style(path)]
        if len(files) > 1:
            raise FontganError("{path}: a second saved style; to mix two, give one with --blend", path=files[1])
        rest = [path for path in paths if path not in files]
        samples = read_samples(rest, text, progress) if rest or not files else None
        return cls(files[0], FontStyle.load(files[0]), samples) if files else cls(None, None, samples)

    @property
    def written(self) -> str:
        """The characters that have a labelled sample."""
        return "".join(
            [*(self.samples.labelled() if self.samples else ()), *(self.saved.written if self.saved else ())]
        )

    def shown(self) -> Samples | None:
        """What the contact sheet shows: the samples, then the saved style's best of each character."""
        if not (self.saved and (own := self.saved.own)):
            return self.samples
        saved = Samples(np.array(list(own.values())), list(own), [f"{self.file}: {each}" for each in own])
        return self.samples + saved if self.samples else saved

    def without(self, captions: Sequence[str], sheet: Path) -> "Sources":
        """Less the samples that have these numbers or labels on the contact sheet."""
        shown, fresh = self.shown(), len(self.samples or ())
        labels = shown.labels if shown else []
        dropped = places_of(captions, labels, sheet)
        samples = self.samples and self.samples.without(index for index in dropped if index < fresh)
        unwritten = [labels[index] or "" for index in dropped if index >= fresh]
        saved = self.saved.without_characters(unwritten) if self.saved and unwritten else self.saved
        return Sources(self.file, saved, samples)


def places_of(captions: Sequence[str], labels: Sequence[str | None], sheet: Path) -> list[int]:
    """The index of each sample that has one of these numbers or labels on the contact sheet."""
    places = []
    for caption in captions:
        is_number = caption.isascii() and caption.isdigit() and 0 < int(caption) <= len(labels)
        found = [int(caption) - 1] if is_number else [n for n, label in enumerate(labels) if label == caption]
        if not found:
            raise FontganError(
                "--drop {caption}: no sample on {sheet} has that number or label", caption=caption, sheet=sheet
            )
        places += found
    return places


def save_contact_sheet(samples: Samples, path: Path, not_used: Callable[[str, str], None]) -> None:
    """Shows the user what was read, and tells `not_used` the name of whatever was not and the reason."""
    for rejection in samples.rejected:
        not_used(*rejection)
    with atomic_file(path, SAMPLES_SHEET) as partial:
        samples.contact_sheet().save(partial)

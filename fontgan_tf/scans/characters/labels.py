"""Which character each sample is: from its file's name, or from the text that the user typed."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.characters.resemblance import first_shifted, matches

# A name may be numbered or marked as a copy: 12_永, 永-2, 永 (1). 图1 is "picture 1", and 7.png or a.png a serial.
_NAME = re.compile(
    r"(?:[0-9]+[ ._-]+)?"
    r"(?:(?:uni|u\+?)(?P<code>[0-9a-f]{4,6})|(?P<character>[^\x00-\x7f]))"
    r"(?:[ ._-]+[0-9]+| ?\([0-9]+\))?",
    re.IGNORECASE,
)
_UNPRINTABLE = ("Cc", "Cs", "Cf", "Zs", "Zl", "Zp")
_CHECKED_AT_ONCE, _COMPARED = 500, 40
# In standard deviations above chance: a likeness that needs no second look, and a clear gain over a whole page.
_ALIKE, _CLEAR_GAIN = 2.0, 2.5


def label_from_name(path: Path) -> str | None:
    """The character that a file is named after, as in 永.png, uni6C38.png or U+6C38.png."""
    found = _NAME.fullmatch(unicodedata.normalize("NFC", path.stem).strip())
    if not found or int(found["code"] or "0", 16) > sys.maxunicode:
        return None
    character = found["character"] or chr(int(found["code"], 16))
    return None if unicodedata.category(character) in _UNPRINTABLE else character


def label_from_text(readings: Sequence[Reading], text: str) -> None:
    """Labels the unlabelled samples in order, or refuses. Spaces and punctuation in the text are not counted."""
    labels = [character for character in unicodedata.normalize("NFC", text) if character.isalnum()]
    waiting = [reading for reading in readings if reading.cuts[0].label is None]
    found = sum(len(reading.cuts) for reading in waiting)
    if found != len(labels):
        pages = [f"{page.name} has lines of {', '.join(map(str, page.lines))}" for page in waiting if page.lines]
        raise FontganError(
            "; ".join([f"the text has {len(labels)} characters but {found} unlabelled samples were found", *pages[:3]])
        )
    remaining = iter(labels)
    for reading in waiting:
        own = [next(remaining) for _ in reading.cuts]
        reading.cuts = _best_reading(reading, own).cuts
        for cut, label in zip(reading.cuts, own, strict=True):
            cut.label = label
    # One character cut in two and two joined into one leave the count right, and the labels between them wrong.
    cuts = [cut for reading in waiting for cut in reading.cuts]
    for start in range(0, len(cuts), _CHECKED_AT_ONCE):
        batch = slice(start, start + _CHECKED_AT_ONCE)
        shifted = first_shifted(matches([cut.ink for cut in cuts[batch]], labels[batch]))
        if shifted is not None:
            cut = cuts[start + shifted]
            raise FontganError(f"{cut.source}: from about here ({cut.label}) the samples are out of step with the text")


def _best_reading(reading: Reading, labels: list[str]) -> Reading:
    """A free page turned, or read in columns instead of rows, if it then clearly looks more like the text."""

    def likeness(candidate: Reading) -> float:
        inks = [cut.ink for cut in candidate.cuts[:_COMPARED]]
        return float(np.diagonal(matches(inks, labels[:_COMPARED])).mean())

    if reading.page is None or (present := likeness(reading)) > _ALIKE:
        return reading
    best = max((other for turns in range(4) for other in reading.page.readings(turns)), key=likeness)
    return best if likeness(best) - present > _CLEAR_GAIN / np.sqrt(min(len(labels), _COMPARED)) else reading

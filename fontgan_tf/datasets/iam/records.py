"""IAM's label files: words.txt, forms.txt, and the lists that give the standard split of its writers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

WORD_ID = re.compile(r"(?P<form>[a-z]\d\d-\d{3}[a-z]?)-(?P<line>\d\d)-(?P<position>\d\d)", re.ASCII)

# The file's own header lists a components column and a status `er`; its records have neither.
_RECORD = re.compile(
    WORD_ID.pattern + r"\s+(?P<status>ok|err?)\s+(?P<threshold>\d{1,3})\s+"
    r"(?P<left>-1|\d{1,4})\s+(?P<top>-1|\d{1,4})\s+(?P<width>-1|\d{1,4})\s+(?P<height>-1|\d{1,4})\s+\S+\s+(?P<text>.+)",
    re.ASCII,
)
_FORM = re.compile(r"(\S+)\s+(\d{1,6})(?:\s|$)", re.ASCII)
_SPLIT_ENTRY = re.compile(r"(\d{1,6}),")
_CROSSED_OUT = "#"


@dataclass(frozen=True)
class WordRecord:
    """One word of a form: where it is on the scanned page, and the grey level that parts its ink from its paper."""

    form: str
    line: int
    position: int
    threshold: int
    left: int
    top: int
    text: str

    @property
    def id(self) -> str:
        return f"{self.form}-{self.line:02d}-{self.position:02d}"


def parse_words(text: str) -> tuple[dict[str, WordRecord], dict[str, str], Counter[str]]:
    """Every record of words.txt.

    Returns:
        The usable records by id; the reason against each of the others, by id; and how many lines have no id of
        their own, by reason.
    """
    usable: dict[str, WordRecord] = {}
    unusable: dict[str, str] = {}
    nameless: Counter[str] = Counter()
    for line in _content(text):
        fields = _RECORD.fullmatch(line)
        if not fields:
            nameless["malformed record"] += 1
            continue
        numbers = {name: int(fields[name]) for name in ("line", "position", "threshold", "left", "top")}
        record = WordRecord(form=fields["form"], text=fields["text"], **numbers)
        if record.id in usable or record.id in unusable:
            nameless["repeated record"] += 1
        elif fields["status"] != "ok":
            unusable[record.id] = "marked as badly segmented"
        elif min(record.left, record.top) < 0 or min(int(fields["width"]), int(fields["height"])) < 1:
            unusable[record.id] = "no bounding box"
        elif record.text == _CROSSED_OUT:
            unusable[record.id] = "crossed out"
        else:
            usable[record.id] = record
    return usable, unusable, nameless


def parse_forms(text: str) -> dict[str, str]:
    """Each form's writer, from forms.txt."""
    return {found[1]: writer_id(found[2]) for line in _content(text) if (found := _FORM.match(line))}


def parse_split(text: str) -> set[str]:
    """The writers of a `gan.iam.*.gt.filter27` file, whose lines read `writer,id text`."""
    return {writer_id(found[1]) for line in _content(text) if (found := _SPLIT_ENTRY.match(line))}


def writer_id(number: str | int) -> str:
    """A writer's id as IAM spells it, with leading zeros, which a spreadsheet would have dropped."""
    return f"{int(number):03d}"


def _content(text: str) -> Iterator[str]:
    """The lines that are not blank or comments. Only a leading `#` makes a comment: `#` is also a transcription."""
    lines = (line.strip() for line in text.split("\n"))
    return (line for line in lines if line and not line.startswith("#"))

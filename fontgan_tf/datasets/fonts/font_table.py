"""The table of openly licensed fonts that make up the corpora, and where fetched ones are kept."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, data_home

CONTENT_FACE = "kai"
NAMED_SETS = ("fifty", "corpus")
SUBSETS = (*NAMED_SETS, "latin")
CHECKSUM_FILE = "SHA256"
NOTICE_FILE = "NOTICE.txt"


@dataclass(frozen=True)
class FaceRecord:
    """A face's part in a corpus.

    Attributes:
        role: "source" faces also serve as content, "train" faces only as styles, and "test" faces are never trained on.
            "pen" marks a synthetic pen writer, which is a style too.
        region: whose character forms it has: "SC" (Simplified), "TC" (Traditional) or "JP".
        fifty: whether it is one of the 50 styles.
    """

    name: str
    role: str = "train"
    region: str = "SC"
    fifty: bool = False


@dataclass(frozen=True)
class FontSource:
    """Where a face comes from. `file` may be a pattern, and `sha256` is that of its files joined in order of name."""

    face: FaceRecord
    client: str
    package: str
    version: str
    file: str
    licence: str
    sha256: str

    @property
    def folder(self) -> Path:
        return data_home() / "fonts" / self.face.name

    @property
    def is_fetched(self) -> bool:
        return self.client == "bundled" or (self.folder / CHECKSUM_FILE).is_file()


@cache
def font_table() -> tuple[FontSource, ...]:
    """Every CJK face, the content face first, then the Latin hands, whose role is "latin"."""
    with (ASSETS / "data" / "fonts.csv").open(encoding="utf-8", newline="") as file:
        return tuple(
            FontSource(FaceRecord(row.pop("name"), row.pop("role"), row.pop("region"), row.pop("fifty") == "1"), **row)
            for row in csv.DictReader(file)
        )


def sources(subset: str) -> list[FontSource]:
    """The fonts of "fifty" (Kai and the 50 styles), "corpus" (every CJK face) or "latin"."""
    if subset not in SUBSETS:
        raise FontganError(f"a set of fonts is one of {', '.join(SUBSETS)}; got {subset!r}")
    if subset == "fifty":
        return [source for source in font_table() if source.face.fifty or source.face.name == CONTENT_FACE]
    return [source for source in font_table() if (source.face.role == "latin") == (subset == "latin")]


def is_fetched(subset: str) -> bool:
    """Whether every font of "fifty", "corpus" or "latin" is there."""
    return all(source.is_fetched for source in sources(subset))

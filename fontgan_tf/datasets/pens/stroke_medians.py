"""The file that keeps what pen writers need of hanzi-writer-data: a line for each character, with its medians."""

import json
from collections.abc import Mapping
from pathlib import Path

from fontgan_tf.datasets.pens.skeletons import Skeleton
from fontgan_tf.errors import FontganError

MEDIANS_FILE = "medians-1.txt"  # The number is the format's version.


def gather_medians(files: Mapping[str, bytes]) -> bytes:
    """The content of that file, from the package's files by name, such as `永.json`."""
    lines = []
    for name, content in files.items():
        try:
            lines.append(name[0] + json.dumps(json.loads(content)["medians"], separators=(",", ":")) + "\n")
        except (KeyError, TypeError, ValueError) as error:
            raise FontganError(f"{name} of the download holds no stroke medians") from error
    return "".join(lines).encode()


class StrokeMedians:
    """Parses a character's line when it is first asked for."""

    def __init__(self, path: Path) -> None:
        self._lines = {line[:1]: line[1:] for line in path.read_text("utf-8", "replace").splitlines()}
        self._path = path
        self._skeletons: dict[str, Skeleton] = {}

    def __contains__(self, character: str) -> bool:
        return character in self._lines

    def skeleton(self, character: str) -> Skeleton:
        if character not in self._skeletons:
            try:
                self._skeletons[character] = Skeleton.of(json.loads(self._lines[character]))
            except (KeyError, TypeError, ValueError) as error:
                raise FontganError(
                    f"{self._path}: has no usable strokes for {character}; `fontgan data fetch corpus` repairs the file"
                ) from error
        return self._skeletons[character]

"""Going through the files and folders that the user names, and keeping account of what could not be used."""

import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from PIL import Image

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike, naming_os_errors
from fontgan_tf.files.provenance import is_output
from fontgan_tf.progress import Progress
from fontgan_tf.scans.pictures import WORKING_PIXELS, UnusableError, open_pictures

MAX_FILES = 20_000
SAMPLES_SHEET, REFERENCES_SHEET, SPECIMEN = _OUR_OUTPUTS = ".samples.png", ".references.png", ".specimen.html"
"""The endings of what the commands leave beside their output, which may be in the folder of samples."""
_SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}
_STAGE = Message("Reading samples")

Paths = PathLike | Iterable[PathLike]
Rejection = tuple[str, str]
"""The name of a file, page or cell, and why it gave no sample."""

Found = TypeVar("Found")


def list_files(paths: Paths) -> dict[Path, bool]:
    """Each file once, and whether it was named itself. A folder gives its visible files, in natural order."""
    files: dict[Path, bool] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        with naming_os_errors(path, "read"):
            path.stat()
            named = not path.is_dir()
            found = [path] if named else list(islice(_visible_files(path), MAX_FILES + 1))
        files |= {file: named or files.get(file, False) for file in found}
        if len(files) > MAX_FILES:
            raise FontganError("{path}: more than the limit of {limit:,} sample files", path=path, limit=MAX_FILES)
        if not found:
            raise FontganError("{path}: the folder holds no files", path=path)
    if not files:
        raise FontganError("no sample was given")
    return files


def read_each(
    paths: Paths,
    read: Callable[[Path, str, Image.Image], Found],
    rejected: list[Rejection],
    progress: Progress,
    pixels: int = WORKING_PIXELS,
) -> Generator[Found, None, None]:
    """What `read` makes of each picture, given its file and name.

    A file that is damaged, or on none of whose pages `read` succeeds, is an error if it was named and goes into
    `rejected` if it came from a folder. It is also an error if nothing at all can be used.
    """
    files = list_files(paths)
    successes = 0
    for done, (path, named) in enumerate(files.items()):
        progress(_STAGE, done, len(files))
        before = successes
        try:
            for name, picture in open_pictures(path, pixels):
                try:
                    found = read(path, name, picture)
                except UnusableError as error:
                    rejected.append((name, error.message))
                else:
                    successes += 1
                    yield found
        except UnusableError as error:
            rejected.append((str(path), error.message))
            before = successes
        if named and successes == before:
            raise FontganError("{where}: {reason}", where=rejected[-1][0], reason=rejected[-1][1])
    if not successes:
        raise FontganError("no file gave a sample; {where}: {reason}", where=rejected[0][0], reason=rejected[0][1])
    progress(_STAGE, len(files), len(files))


def _visible_files(folder: Path) -> Iterator[Path]:
    """Pages and folders that fontgan wrote are passed over, unless the folder holds nothing else."""
    paths = [
        path
        for path in sorted(folder.iterdir(), key=_natural_order)
        if not (path.name.startswith(".") or path.name.lower() in _SYSTEM_NAMES or path.name.endswith(_OUR_OUTPUTS))
    ]
    given = paths if is_output(folder) else [path for path in paths if not is_output(path)]
    for path in given or paths:
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _visible_files(path)


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    """Puts 2.png before 10.png."""
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name

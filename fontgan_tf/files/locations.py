"""Where the package's own files are, and how trouble with any file is reported."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import platformdirs

from fontgan_tf.errors import FontganError, Message

PathLike = str | os.PathLike[str]

ASSETS = Path(__file__).parents[1] / "assets"


def data_home() -> Path:
    """The folder of fetched fonts and built data sets: `FONTGAN_DATA`, or the user's cache."""
    return Path(os.environ.get("FONTGAN_DATA") or platformdirs.user_cache_dir("fontgan_tf"))


@contextmanager
def naming_os_errors(path: PathLike, verb: Literal["read", "write"]) -> Iterator[None]:
    """Reports a missing file, a full disk and the like as a FontganError about `path`."""
    try:
        yield
    except OSError as error:
        cause = Message(error.strerror or str(error))
        if verb == "read":
            raise FontganError("{path}: cannot read it: {cause}", path=path, cause=cause) from error
        raise FontganError("{path}: cannot write it: {cause}", path=path, cause=cause) from error

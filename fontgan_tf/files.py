"""Where the package's files are, and how users' files are read and written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from fontgan_tf.errors import FontganError

PathLike = str | os.PathLike[str]

ASSETS = Path(__file__).parent / "assets"
MAX_TEXT_BYTES = 20_000_000


def data_home() -> Path:
    """The folder of fetched fonts and built data sets: `FONTGAN_DATA`, or the user's cache."""
    return Path(os.environ.get("FONTGAN_DATA") or platformdirs.user_cache_dir("fontgan_tf"))


def read_text(path: PathLike, legacy: str) -> str:
    """A user's text file with plain line ends. It may have a byte-order mark, or be UTF-8 or the `legacy` encoding."""
    with naming_os_errors(path, "read"), Path(path).open("rb") as file:
        return decode_text(file.read(MAX_TEXT_BYTES + 1), path, legacy)


def decode_text(data: bytes, path: PathLike, legacy: str) -> str:
    """As `read_text`, for bytes that are already read. Errors name `path`."""
    from bs4.dammit import UnicodeDammit

    if len(data) > MAX_TEXT_BYTES:
        raise FontganError(f"{path}: a text file may hold at most {MAX_TEXT_BYTES // 10**6} MB")
    text = UnicodeDammit(data, user_encodings=["utf-8", legacy]).unicode_markup or ""
    if "\0" in text:
        raise FontganError(f"{path}: not a plain text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def naming_os_errors(path: PathLike, verb: str) -> Iterator[None]:
    """Reports a missing file, a full disk and the like as a FontganError about `path`."""
    try:
        yield
    except OSError as error:
        raise FontganError(f"{path}: cannot {verb} it: {error.strerror or error}") from error


def check_writable(path: PathLike, marker: str | None = None) -> None:
    """Refuses at once what `atomic_file`, or with a `marker` `atomic_folder`, would refuse after a long job."""
    target = Path(path)
    with naming_os_errors(path, "write"):
        if marker is None and target.exists() and not target.is_file():
            raise FontganError(f"{path}: cannot write it: it is {'a folder' if target.is_dir() else 'not a file'}")
        if marker and target.exists() and any(target.iterdir()) and not (target / marker).exists():
            raise FontganError(f"{path}: the folder holds other files; name a new or empty one")
        parent = next((folder for folder in target.absolute().parents if folder.exists()), target)
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise FontganError(f"{path}: cannot write it: {parent} is not a folder that you can write to")


def _beside(path: Path, label: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{label}-{secrets.token_hex(4)}{path.suffix}")


@contextmanager
def atomic_file(path: PathLike) -> Iterator[Path]:
    """Yields a path to write, with the same suffix, that replaces `path` once the block ends without an error."""
    check_writable(path)
    with naming_os_errors(path, "write"):
        partial = _beside(Path(path), "partial")
        try:
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):  # It may be new, or on a disk that has no permissions.
                shutil.copymode(path, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: PathLike, marker: str) -> Iterator[Path]:
    """Yields an empty folder that replaces `path` once the block ends without an error.

    A folder that has content is replaced only if it holds the file `marker`, which shows it to be earlier output.
    """
    check_writable(path, marker)
    target = Path(path).resolve()
    with naming_os_errors(path, "write"):
        partial, earlier = _beside(target, "partial"), _beside(target, "earlier")
        partial.mkdir()
        try:
            yield partial
            if target.exists():
                target.rename(earlier)
            partial.rename(target)
        finally:
            if earlier.exists() and not target.exists():  # stopped between the two renames
                earlier.rename(target)
            shutil.rmtree(earlier, ignore_errors=True)
            shutil.rmtree(partial, ignore_errors=True)

"""Writing a file or a folder whole or not at all, within the rule of `output_rule`."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fontgan_tf.errors import FontganError
from fontgan_tf.files.locations import PathLike, naming_os_errors
from fontgan_tf.files.output_rule import check_own, check_vacant, check_writable, replaceable_files
from fontgan_tf.files.provenance import RECORD, Checksums, checksums, record_text, seal

# SIGHUP comes when the terminal's window is closed.
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def atomic_file(path: PathLike, role: str | None = None) -> Iterator[Path]:
    """Yields a path to write, with the same suffix, that replaces `path` once the block ends without an error.

    A symbolic link stays, and its target is replaced. If the package chose the name rather than the user, give the
    file's `role`: it then replaces only an earlier file of that role. Such a file is PNG, SVG or HTML.
    """
    if role:
        check_own(Path(path), role)
    check_writable(path)
    target = Path(os.path.realpath(path))
    with _tidying_before_termination(), naming_os_errors(path, "write"):
        partial = _hidden_in(target.parent, Path(path).suffix)
        try:
            yield partial
            if role:
                seal(partial, role)
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):  # It may be new, or on a disk that has no permissions.
                shutil.copymode(target, partial)
            partial.replace(target)
        except FontganError as error:  # from a writer that was given the partial file
            error.args = (error.message.renamed(lambda name: name.replace(str(partial), str(path))),)
            raise
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: PathLike, marker: str) -> Iterator[Path]:
    """Yields an empty folder, whose files go into `path` once the block ends without an error.

    `marker` names the kind of output, by a file that it always holds. `path` is new, empty, or earlier output of that
    kind. The earlier files are removed, and whatever the user has added stays.
    """
    check_writable(path, marker)
    target = Path(os.path.realpath(path))
    with _tidying_before_termination(), naming_os_errors(path, "write"):
        partial = _hidden_in(target if target.exists() else target.parent)
        try:
            partial.mkdir()
            yield partial
            new = checksums(partial, (file.relative_to(partial).as_posix() for file in partial.rglob("*")))
            if target.exists():
                _exchange(Path(path), marker, partial, new)
            else:
                write_record(partial, marker, new)
                partial.rename(target)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def write_record(folder: Path, marker: str, files: Checksums) -> None:
    """Records that the package wrote these files of the folder."""
    with atomic_file(folder / RECORD) as partial:
        partial.write_text(record_text(marker, files), "ascii")


def adopt(folder: Path, marker: str, names: Iterable[str]) -> None:
    """Lets `atomic_folder` replace these files, in a folder that is known by other means to be the package's own."""
    with naming_os_errors(folder, "write"):
        if folder.is_dir():
            write_record(folder, marker, checksums(folder, names))


def _exchange(folder: Path, marker: str, partial: Path, new: Checksums) -> None:
    """Moves the earlier output aside and the new in, or, if that is interrupted, moves everything back."""
    earlier = replaceable_files(folder, marker)
    check_vacant(folder, new.keys() - earlier.keys())
    # If the process is killed half-way, the next run knows the files of both.
    write_record(folder, marker, earlier | {name: f"{earlier.get(name, '')} {new[name]}" for name in new})
    aside = _hidden_in(partial)
    moves = [(folder / name, aside / name) for name in earlier] + [(partial / name, folder / name) for name in new]
    begun = 0
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            begun += 1
            source.rename(destination)
    except BaseException:
        for source, destination in reversed(moves[:begun]):
            if not source.exists():
                destination.rename(source)
        write_record(folder, marker, earlier)
        raise
    else:
        write_record(folder, marker, new)
    finally:
        subfolders = {parent for name in earlier | new for parent in Path(name).parents[:-1]}
        for subfolder in sorted(subfolders, reverse=True):
            with suppress(OSError):  # Only an empty one goes.
                (folder / subfolder).rmdir()


def _hidden_in(folder: Path, suffix: str = "") -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f".partial-{secrets.token_hex(4)}{suffix}"


class _Terminated(BaseException):
    """Carries the number of a signal that is to end the process."""


@contextmanager
def _tidying_before_termination() -> Iterator[None]:
    """A signal that would end the process at once first unwinds the block, so that no partial file stays.

    At other times the signals are left alone, since Python cannot handle one while native code is running or waiting.
    """

    def unwind(number: int, frame: object) -> None:
        raise _Terminated(number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [number for number in _ENDINGS if in_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, unwind)
    try:
        try:
            yield
        finally:
            for number in taken:
                signal.signal(number, signal.SIG_DFL)
    except _Terminated as ending:
        if taken:
            signal.raise_signal(ending.args[0])
        raise

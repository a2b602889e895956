"""The one rule for output, and its checks.

A write replaces or deletes only what the package wrote, or the file that the user named, and never an input.
`atomic_file` and `atomic_folder` apply them to every write.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import chain, count
from pathlib import Path
from types import MappingProxyType

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files.locations import PathLike, naming_os_errors
from fontgan_tf.files.provenance import RECORD, Checksums, read_record, sealed_role, unchanged

AN_INPUT = Message("is an input too, and would be overwritten; name another output")
NOT_OURS = Message(
    "would be overwritten, but fontgan has no record of writing it as it is now; move it, or name another output"
)

_Identity = tuple[int, int] | Path
_protected: ContextVar[Mapping[_Identity, str]] = ContextVar("protected", default=MappingProxyType({}))


@contextmanager
def protecting(files: Iterable[PathLike | None], reason: str = AN_INPUT) -> Iterator[None]:
    """Within the block, no write replaces or deletes these files, under any of their names."""
    identities = filter(None, (_identity(file) for file in files if file))
    token = _protected.set({**_protected.get(), **dict.fromkeys(identities, reason)})
    try:
        yield
    finally:
        _protected.reset(token)


def check_writable(path: PathLike, marker: str | None = None) -> None:
    """Refuses at once what `atomic_file`, or with a `marker` `atomic_folder`, would refuse after a long job."""
    with naming_os_errors(path, "write"):
        if marker:
            replaceable_files(Path(path), marker)
        else:
            _check_file(Path(path))
            _check_folder(path, Path(os.path.realpath(path)).parent)


def is_spare(path: Path, role: str) -> bool:
    """Whether the file is earlier output that served as `role`, and that may be replaced or deleted."""
    with suppress(OSError, FontganError):
        _check_file(path)
        return sealed_role(path) == role
    return False


def check_own(path: Path, role: str) -> None:
    """Refuses a name of the package's choosing, such as a numbered page's, if anything but earlier output has it."""
    if os.path.lexists(path) and not is_spare(path, role):
        check_writable(path)
        raise FontganError("{path}: {reason}", path=path, reason=NOT_OURS)


def side_file(output: Path, ending: str) -> tuple[Path, Path]:
    """The usual name of a file that accompanies `output`, such as My.specimen.html, and the name that it can have.

    That is My.2.specimen.html if the user's own file has the first. Write it with `ending` as its role.
    """
    named = output.resolve() if output.name in ("", "..") else output
    usual = named.with_name(named.stem + ending)
    names = chain([usual], (named.with_name(f"{named.stem}.{number}{ending}") for number in count(2)))
    return usual, next(path for path in names if not os.path.lexists(path) or is_spare(path, ending))


def replaceable_files(folder: Path, marker: str) -> Checksums:
    """The earlier output in a folder, which new output replaces. A folder that cannot take new output is refused."""
    _check_folder(folder, Path(os.path.realpath(folder)))
    if not folder.exists():
        return {}
    recorded = read_record(folder, marker)
    if recorded is None:
        if any(path.name == RECORD or not path.name.startswith(".") for path in folder.iterdir()):
            raise FontganError("{folder}: the folder holds other files; name a new or empty one", folder=folder)
        return {}
    own = unchanged(folder, recorded)
    check_vacant(folder, recorded.keys() - own.keys())
    for name in own:
        _check_file(folder / name)
    return own


def check_vacant(folder: Path, names: Iterable[str]) -> None:
    """Refuses if something has one of these names in the folder, or a file or link stands for a folder on the way."""
    for name in names:
        path = folder / name
        on_the_way = (folder / parent for parent in Path(name).parents[:-1])
        blocking = [step for step in on_the_way if step.is_symlink() or step.is_file()]
        if blocking or os.path.lexists(path):
            raise FontganError("{path}: {reason}", path=next(iter(blocking), path), reason=NOT_OURS)


def _check_file(path: Path) -> None:
    identity = _identity(path)
    if not identity:
        return
    if reason := _protected.get().get(identity):
        raise FontganError("{path}: {reason}", path=path, reason=reason)
    if path.is_dir():
        raise FontganError("{path}: cannot write it: it is a folder", path=path)
    if not path.is_file():
        raise FontganError("{path}: cannot write it: it is not a file", path=path)
    if not _may_write(path):
        raise FontganError("{path}: cannot write it: it is read-only", path=path)


def _check_folder(output: PathLike, folder: Path) -> None:
    nearest = next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise FontganError(
            "{output}: cannot write it: {nearest} is not a folder that you can write to", output=output, nearest=nearest
        )


def _may_write(path: Path) -> bool:
    """`os.access` alone would let an administrator replace a file that was made read-only."""
    return bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK)


def _identity(path: PathLike) -> _Identity | None:
    """What all the names of an existing file have in common: links, and other spellings where case is ignored."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else Path(path).resolve()  # Some drives number no files.

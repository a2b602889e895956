"""The folder of a training run: where its files are, and the lock that keeps a second process out."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import filelock

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, naming_os_errors
from fontgan_tf.storage.weights_format import read_header
from fontgan_tf.training import cluster

GENERATOR = "generator.npz"
CHECKPOINT = "checkpoints/latest.npz"
LOG = "log.json"


@contextmanager
def claimed(folder: PathLike) -> Iterator[Path]:
    """Creates the folder and holds it against other processes. The system frees it when this one dies.

    Only the chief of several hosts writes there: the others get a scratch folder.
    """
    if not cluster.is_chief():
        with TemporaryDirectory() as scratch:
            yield Path(scratch)
        return
    path = Path(folder)
    with naming_os_errors(folder, "write"):
        path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(path.resolve() / ".lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise FontganError(
                f"{folder}: another process is using this folder; wait for it, or name another"
            ) from None
    try:
        yield path
    finally:
        lock.release()


def generator_of(run: PathLike) -> Path:
    """The weights file of a run, given its folder or the file itself. A damaged one is refused, without Keras."""
    path = Path(run) if Path(run).is_file() else Path(run) / GENERATOR
    if path.is_file():
        read_header(path)
        return path
    if (Path(run) / CHECKPOINT).exists():
        raise FontganError(f"{run}: its training has not ended; run the training command again to finish it")
    raise FontganError(f"{run}: not a training run; it has no {GENERATOR}")

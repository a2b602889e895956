"""The studio's files, all in one temporary folder. Only `outputs` is served."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fontgan_tf.errors import FontganError
from fontgan_tf.files import naming_os_errors


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.uploads, self.outputs, self._dropped = (self.root / name for name in ("uploads", "outputs", "dropped"))
        for folder in self.uploads, self.outputs, self._dropped:
            folder.mkdir()

    @contextmanager
    def dropped(self, uploads: Iterable[str]) -> Iterator[Path]:
        """A folder of files that the page has just uploaded, removed afterwards.

        As on the command line, a bad file in a folder costs only itself, and single characters share a scale.
        """
        with TemporaryDirectory(dir=self._dropped) as folder:
            for upload in dict.fromkeys(uploads):
                # Not `resolve`: on Windows, even looking at \\host\share connects to that host.
                source = Path(os.path.normpath(upload))
                if not (source.is_relative_to(self.uploads) and source.is_file()):
                    raise FontganError("that file was not uploaded here; drop it again")
                # A name may be a label, so it is kept; but one that starts with a dot would count as hidden.
                target, copies = Path(folder, source.name.lstrip(".")), 1
                while target.exists():
                    copies += 1
                    target = Path(folder, f"{source.stem.lstrip('.')} ({copies}){source.suffix}")
                with naming_os_errors(source.name, "read"):
                    source.rename(target)
            try:
                yield Path(folder)
            except FontganError as error:
                raise FontganError(without_folder(str(error), Path(folder))) from error

    @contextmanager
    def new_output(self) -> Iterator[Path]:
        """An empty folder that is served, and that stays only if the block ends without an error."""
        folder = self.outputs / secrets.token_hex(16)
        with naming_os_errors(self.outputs, "write"):
            folder.mkdir()
            try:
                yield folder
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise

    def address(self, output: Path) -> str:
        return "/" + output.relative_to(self.root).as_posix()


def without_folder(message: str, folder: Path) -> str:
    """The message with files called as their owner knows them."""
    return message.replace(f"{folder}{os.sep}", "").replace(f"{folder}: ", "")

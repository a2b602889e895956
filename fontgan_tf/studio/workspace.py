"""The studio's files, all in one temporary folder. Only `outputs` is served."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from fontgan_tf.errors import Message
from fontgan_tf.files import naming_os_errors


class Workspace:
    def __init__(self, root: Path) -> None:
        self.uploads, self.drawings, self.outputs = (root / name for name in ("uploads", "drawings", "outputs"))
        for folder in self.uploads, self.drawings, self.outputs:
            folder.mkdir()
        self._our_folder = re.compile(re.escape(str(root)) + r"[/\\]\w+[/\\]\w+[/\\]?")

    @contextmanager
    def new_folder(self, parent: Path) -> Iterator[Path]:
        """An empty folder, which stays only if the block ends without an error."""
        folder = parent / secrets.token_hex(16)
        with naming_os_errors(folder, "write"):
            folder.mkdir()
            try:
                yield folder
            except BaseException:
                shutil.rmtree(folder, ignore_errors=True)
                raise

    def address(self, output: Path) -> str:
        return f"/outputs/{output.relative_to(self.outputs).as_posix()}"

    def users_name(self, name: str) -> str:
        """What the user calls a file that a message names. Any other text is returned as it is."""
        if name.startswith(str(self.drawings)):
            return Message("your drawing")
        return self._our_folder.sub("", name) or (name and Message("your files"))


def store(upload: BinaryIO, name: str, folder: Path) -> Path:
    """Saves an upload under its own name, which may be a label, less any folders and any dot that would hide it."""
    plain = Path("".join(filter(str.isprintable, PureWindowsPath(name).name)).lstrip(".") or "_")
    path, copies = folder / plain, 1
    with naming_os_errors(path, "write"):
        while path.exists():
            copies += 1
            path = folder / f"{plain.stem} ({copies}){plain.suffix}"
        with path.open("wb") as file:
            shutil.copyfileobj(upload, file)
    return path


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

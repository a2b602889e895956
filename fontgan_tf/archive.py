"""The container of everything the package stores: a zip of .npy arrays and a JSON header. Opening one runs no code."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, naming_os_errors

MAX_UNPACKED_BYTES = 8 * 2**30
_HEADER = "header.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Format:
    """A kind of archive and the newest version of it that this release reads and writes."""

    name: str
    version: int
    compression: int = zipfile.ZIP_STORED

    def write(self, path: PathLike, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        """Writes the file whole or not at all. The same content gives the same bytes."""
        text = json.dumps(
            {"format": self.name, "version": self.version, "array_count": len(arrays), **header},
            ensure_ascii=False,
            indent=1,
        )
        with atomic_file(path) as partial, zipfile.ZipFile(partial, "w", self.compression) as archive:
            with archive.open(_HEADER, "w") as member:
                member.write(text.encode())
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)

    def read(self, path: PathLike, *, arrays: bool = True) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The header, which includes the file's `version`, and the arrays unless they are not wanted."""
        try:
            with naming_os_errors(path, "read"), zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise FontganError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
                header = json.loads(archive.read(_HEADER))
                self._check(path, header)
                names = [name for name in archive.namelist() if name != _HEADER]
                if header.pop("array_count", len(names)) != len(names):
                    raise zipfile.BadZipFile("its directory has lost entries")
                names = names if arrays else []
                return header, {
                    name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name)) for name in names
                }
        except _DAMAGE as error:
            raise FontganError(f"{path}: damaged, or not a {self.name} file") from error

    def _check(self, path: PathLike, header: Mapping[str, Any]) -> None:
        if header["format"] != self.name:
            raise FontganError(f"{path}: expected a {self.name} file, found a {header['format']} file")
        if header["version"] > self.version:
            raise FontganError(f"{path}: {self.name} version {header['version']} needs a newer fontgan-tf")

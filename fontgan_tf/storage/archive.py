"""The container of everything the package stores: a zip of .npy arrays and a JSON header. Opening one runs no code."""

import json
import lzma
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import PathLike, atomic_file, naming_os_errors

MAX_HEADER_BYTES = 64 * 2**20
_HEADER = "header.json"
# zipfile unpacks all the LZMA data that it reads, whatever size the member claims. This much gives at most 30 MB.
_LZMA_PIECE = 4096
_PIECE = 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Format:
    """A kind of archive, the newest version of it that this release reads and writes, and what it may unpack to."""

    name: str
    version: int
    compression: int = zipfile.ZIP_STORED
    max_gib: int = 8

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
                if sum(member.file_size for member in archive.infolist()) > self.max_gib << 30:
                    raise FontganError(
                        "{path}: unpacks to more than the limit of {limit} GiB", path=path, limit=self.max_gib
                    )
                if (size := archive.getinfo(_HEADER).file_size) > MAX_HEADER_BYTES:
                    raise FontganError(
                        "{path}: its header is over the limit of {limit} MiB", path=path, limit=MAX_HEADER_BYTES >> 20
                    )
                header = json.loads(_Member(archive, _HEADER).read(size))
                self._check(path, header)
                names = [name for name in archive.namelist() if name != _HEADER]
                if header.pop("array_count", len(names)) != len(names):
                    raise zipfile.BadZipFile("its directory has lost entries")
                names = names if arrays else []
                return header, {name.removesuffix(".npy"): _Member(archive, name).array() for name in names}
        except _DAMAGE as error:
            raise FontganError("{path}: damaged, or not a {name} file", path=path, name=self.name) from error

    def _check(self, path: PathLike, header: Mapping[str, Any]) -> None:
        if header["format"] != self.name:
            found = Message(str(header["format"]))
            raise FontganError(
                "{path}: expected a {name} file, found a {found} file", path=path, name=self.name, found=found
            )
        if header["version"] > self.version:
            raise FontganError(
                "{path}: {name} version {version} needs a newer fontgan-tf",
                path=path,
                name=self.name,
                version=header["version"],
            )


class _Member:
    """A file in an archive, which never takes much more memory than the size that the archive's directory gives it."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._info = archive.getinfo(name)
        if self._info.compress_type == zipfile.ZIP_BZIP2:
            raise zipfile.BadZipFile("no format uses bzip2, of which a few bytes can unpack to gigabytes")
        self._file = archive.open(self._info)

    def read(self, size: int = 0, /) -> bytes:
        if self._info.compress_type != zipfile.ZIP_LZMA:
            return self._file.read(size)
        return b"".join(self._file.read(min(_LZMA_PIECE, size - done)) for done in range(0, size, _LZMA_PIECE))

    def array(self) -> np.ndarray:
        """NumPy's own reader would allocate whatever the .npy header asks for."""
        np.lib.format.read_magic(self)
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(self)
        size = math.prod(shape) * dtype.itemsize
        if dtype.hasobject or not dtype.itemsize or self._file.tell() + size != self._info.file_size:
            raise ValueError("the array is pickled, or its shape is not its size")
        data = np.empty(size, np.uint8)
        for start in range(0, size, _PIECE):
            piece = data[start : start + _PIECE]
            piece.data[:] = self.read(len(piece))
        return data.view(dtype).reshape(shape, order="F" if fortran_order else "C")

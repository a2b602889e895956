"""A user's copy of IAM, in any of the layouts it is found in: folders, tar archives or zip files.

Archives are read in place and nothing is unpacked, so no member can be written anywhere.
"""

import hashlib
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from fontgan_tf.datasets import iam_split
from fontgan_tf.datasets.iam.records import WORD_ID, parse_forms, parse_split, parse_words, writer_id
from fontgan_tf.errors import FontganError
from fontgan_tf.files import MAX_TEXT_BYTES, PathLike, decode_text, naming_os_errors

MAX_FILES = 1_000_000
MAX_ARCHIVE_BYTES = 16 * 2**30

_ARCHIVES = (".tgz", ".tar.gz", ".tar", ".zip")
# IAM's other downloads lie beside these in many copies. They are gigabytes of pictures that hold no word image.
_OTHER_DOWNLOADS = re.compile(r"(forms[a-z-]*|lines|sentences)(\.tgz|\.tar\.gz|\.tar)?")
_WORDS, _FORMS = "words.txt", "forms.txt"
_TRAIN, _TEST = "gan.iam.tr_va.gt.filter27", "gan.iam.test.gt.filter27"
_XML_WRITER = re.compile(rb'<form\s[^>]*\bwriter-id="(\d{1,6})"')
_XML_HEAD_BYTES = 2000
_ENCRYPTED = 0x1

Reader = Callable[[], bytes]


class IamCopy:
    """The labels of a copy, read and checked at once, and its word images, read on demand.

    Attributes:
        records: The usable records of words.txt, by id.
        unusable: The reason against each other record, by id.
        nameless: How many further lines of words.txt were left out, by reason.
        writers: Each form's writer.
        splits: Each writer's split, `train` or `test`. The standard split leaves some writers out.
        split_rule: Which split that is, in words.
        fingerprint: Changes when a label, or the name or size of an image, does.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        with naming_os_errors(path, "read"):
            self.path.stat()
        labels: dict[str, str] = {}
        images: dict[str, int] = {}
        self.writers: dict[str, str] = {}
        for name, size, read in self._files():
            stem, suffix = os.path.splitext(name)  # noqa: PTH122 (a Path for each of 115,000 names is slow)
            if suffix == ".png" and WORD_ID.fullmatch(stem):
                images.setdefault(stem, size)
            elif name in (_WORDS, _FORMS, _TRAIN, _TEST) and name not in labels:
                labels[name] = decode_text(read(), f"{self.path}: {name}", advice="save it as UTF-8")
            elif suffix == ".xml" and (found := _XML_WRITER.search(read()[:_XML_HEAD_BYTES])):
                self.writers[stem] = writer_id(found[1].decode())
        self.writers |= parse_forms(labels.get(_FORMS, ""))
        self.records, self.unusable, self.nameless = parse_words(labels.get(_WORDS, ""))
        self.image_ids = frozenset(images)
        self._check(labels)
        if _TRAIN in labels:
            self.splits = iam_split.listed_split(parse_split(labels[_TRAIN]), parse_split(labels[_TEST]))
            self.split_rule = iam_split.STANDARD
        else:
            self.splits, self.split_rule = iam_split.fixed_split(self.writers.values()), iam_split.FIXED
        content = (labels[_WORDS], *(sorted(table.items()) for table in (self.writers, self.splits, images)))
        self.fingerprint = hashlib.sha256(repr(content).encode()).hexdigest()[:12]

    def images(self, wanted: set[str]) -> Iterator[tuple[str, bytes]]:
        """The id and the bytes of each wanted image once, in the order in which they are stored."""
        waiting = set(wanted)
        for name, _, read in self._files():
            if name.endswith(".png") and name[:-4] in waiting:
                waiting.remove(name[:-4])
                yield name[:-4], read()

    def _check(self, labels: dict[str, str]) -> None:
        for failed, cause in (
            (_WORDS not in labels, "found no words.txt; put IAM's ascii.tgz, or its content, there"),
            (not self.records, "its words.txt has no usable record like `a01-000u-00-00 ok 154 408 768 27 51 AT A`"),
            (not self.writers, "found no forms.txt to name the writers; put IAM's ascii.tgz or xml.tgz there"),
            (not self.image_ids, "found no word image like a01-000u-00-00.png; put IAM's words.tgz there"),
            ((_TRAIN in labels) != (_TEST in labels), f"the standard split needs both {_TRAIN} and {_TEST}"),
        ):
            if failed:
                raise FontganError(f"{self.path}: {cause}")

    def _files(self) -> Iterator[tuple[str, int, Reader]]:
        """Each file's lower-case name, its size, and a function that reads it until the next file is taken."""
        for count, (name, size, read) in enumerate(_files_under(self.path)):
            if count == MAX_FILES:
                raise FontganError(f"{self.path}: holds over {MAX_FILES:,} files; name the folder of IAM itself")
            yield name.lower(), size, read


def files_of(copy: PathLike) -> list[Path]:
    """The archives, pictures and labels of a copy, which output must not replace."""
    endings = (*_ARCHIVES, ".png", ".xml", _WORDS, _FORMS, _TRAIN, _TEST)
    return [path for path in islice(_paths(Path(copy), set()), MAX_FILES) if path.name.lower().endswith(endings)]


def _files_under(root: Path) -> Iterator[tuple[str, int, Reader]]:
    for path in _paths(root, set()):
        if path.name.lower().endswith(_ARCHIVES):
            yield from _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path)
        else:
            yield path.name, path.stat().st_size, partial(_read, path, partial(path.open, "rb"))


def _paths(path: Path, seen: set[Path]) -> Iterator[Path]:
    """The files at or under `path`. Links to folders are followed, each once."""
    with naming_os_errors(path, "read"):
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            seen.add(path.resolve())
            for child in sorted(path.iterdir()):
                if not child.name.startswith(".") and not _is_other_download(child):
                    yield from _paths(child, seen)


def _is_other_download(path: Path) -> bool:
    return _OTHER_DOWNLOADS.fullmatch(path.name.lower()) is not None


def _tar_members(path: Path) -> Iterator[tuple[str, int, Reader]]:
    with _naming_damage(path), tarfile.open(path) as archive:
        for member in archive:
            _check_size(path, member.offset_data + member.size)
            if member.isfile():
                opener = partial(archive.extractfile, member)
                yield PurePosixPath(member.name).name, member.size, partial(_read, path, opener)


def _zip_members(path: Path) -> Iterator[tuple[str, int, Reader]]:
    with _naming_damage(path), zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            # zipfile cannot unpack the other methods within a bound on memory.
            if member.flag_bits & _ENCRYPTED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise FontganError(f"{path}: has a password or an unusual compression; unpack it yourself")
            opener = partial(archive.open, member)
            yield PurePosixPath(member.filename).name, member.file_size, partial(_read, path, opener)


def _check_size(path: Path, unpacked: int) -> None:
    if unpacked > MAX_ARCHIVE_BYTES:
        raise FontganError(f"{path}: unpacks to more than the limit of {MAX_ARCHIVE_BYTES >> 30} GiB")


def _read(path: Path, opener: Callable[[], Any]) -> bytes:
    """At most one byte past the limit on text, which is also far past the size of any word image."""
    with _naming_damage(path), opener() as file:
        return file.read(MAX_TEXT_BYTES + 1)


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        with naming_os_errors(path, "read"):
            yield
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError) as error:
        raise FontganError(f"{path}: the archive is damaged or incomplete; download it again") from error

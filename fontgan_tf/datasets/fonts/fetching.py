"""Fetches the fonts of the table into the data folder, and opens them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from fontgan_tf.datasets.fonts.font_table import CHECKSUM_FILE, NOTICE_FILE, SUBSETS, FontSource, font_table, sources
from fontgan_tf.datasets.fonts.packages import package_files
from fontgan_tf.errors import FontganError
from fontgan_tf.files import atomic_folder
from fontgan_tf.files.atomic import adopt
from fontgan_tf.fonts.face import KAI_FILE, Face, font_files
from fontgan_tf.progress import Progress, silent

_NOTICES = ("LICENSE*", "ARPHICPL.TXT", "usr/share/doc/*/copyright")
_PARALLEL_DOWNLOADS = 4


@dataclass
class FetchReport:
    """What became of each face, by name."""

    present: list[str] = field(default_factory=list)
    fetched: list[str] = field(default_factory=list)
    other_version: list[str] = field(default_factory=list)
    """Fetched, but the system's version of the package has another font than the one on record."""
    missing: dict[str, str] = field(default_factory=dict)
    """With the reason."""


def fetch(subsets: Iterable[str] = SUBSETS, progress: Progress = silent) -> FetchReport:
    """Fetches what is absent or damaged. Each face is stored whole or not at all, so a second call resumes."""
    report = FetchReport()
    packages = defaultdict(list)
    for source in dict.fromkeys(source for subset in subsets for source in sources(subset)):
        if _is_intact(source):
            report.present.append(source.face.name)
        else:
            packages[source.client, source.package, source.version].append(source)
    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    try:
        jobs = [pool.submit(_fetch_package, faces, report) for faces in packages.values()]
        for done, job in enumerate(as_completed(jobs), 1):
            job.result()
            progress("Fetching packages", done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return report


def _checksum(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()


def _is_intact(source: FontSource) -> bool:
    if source.client == "bundled" or not source.is_fetched:
        return source.is_fetched
    contents = (path.read_bytes() for path in face_files(source) if path.is_file())
    return _checksum(contents).encode() == (source.folder / CHECKSUM_FILE).read_bytes()


def _fetch_package(faces: Sequence[FontSource], report: FetchReport) -> None:
    first = faces[0]
    try:
        patterns = [*_NOTICES, *(source.file for source in faces)]
        files, pinned = package_files(first.client, first.package, first.version, patterns)
    except FontganError as error:
        report.missing |= {source.face.name: str(error) for source in faces}
        return
    for source in faces:
        try:
            as_recorded = _store(source, files, pinned)
        except FontganError as error:
            report.missing[source.face.name] = str(error)
        else:
            (report.fetched if as_recorded else report.other_version).append(source.face.name)


def _store(source: FontSource, files: dict[str, bytes], pinned: bool) -> bool:
    """Writes the face's folder, and tells whether its checksum is the one on record."""
    fonts = {PurePosixPath(path).name: files[path] for path in sorted(files) if fnmatchcase(path, source.file)}
    if not fonts:
        raise FontganError(f"{source.package} holds no {source.file}")
    checksum = _checksum(fonts.values())
    if pinned and checksum != source.sha256:
        raise FontganError(f"{source.file} of {source.package} {source.version} does not match its checksum")
    notices = [files[path] for path in sorted(files) if any(fnmatchcase(path, pattern) for pattern in _NOTICES)]
    contents = {**fonts, NOTICE_FILE: b"\n".join(notices), CHECKSUM_FILE: checksum.encode()}
    if source.is_fetched:  # and damaged
        adopt(source.folder, CHECKSUM_FILE, contents)
    with atomic_folder(source.folder, CHECKSUM_FILE) as folder:
        for name, content in contents.items():
            (folder / name).write_bytes(content)
    return checksum == source.sha256


def face_files(source: FontSource) -> list[Path]:
    """The font files of a fetched face."""
    return [KAI_FILE] if source.client == "bundled" else font_files(source.folder)


def open_face(name: str) -> Face:
    """A fetched face, by its name in the table."""
    source = next((source for source in font_table() if source.face.name == name), None)
    if source is None:
        raise FontganError(f"the table of fonts has no face named {name!r}")
    if not source.is_fetched:
        raise FontganError(f"the face {name} is not in {source.folder.parent}; run `fontgan data fetch`")
    return Face(face_files(source))


def latin_hands() -> list[Path]:
    """The files of those Latin handwriting fonts that have been fetched."""
    return [path for source in sources("latin") if source.is_fetched for path in face_files(source)]

"""What a glyph data set is made from: a set of faces and the characters to draw. Reading one imports no framework."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from fontgan_tf.datasets.characters import NEVER_TRAINED, common3000, gb2312
from fontgan_tf.datasets.fonts.fetching import face_files
from fontgan_tf.datasets.fonts.font_table import (
    CHECKSUM_FILE,
    CONTENT_FACE,
    NAMED_SETS,
    FaceRecord,
    sources,
)
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.fonts.face import FONT_SUFFIXES, KAI_FILE, Face, font_files
from fontgan_tf.fonts.font_file import face_count

if TYPE_CHECKING:
    from fontgan_tf.datasets.pens.writers import PenWriter

MAX_FACES = 2000
PEN_WRITERS = 120

_WEB_SUFFIXES = (".woff", ".woff2")
_NAMES_SHOWN = 5
# Below this many glyphs, starting worker processes costs more than it saves.
_PARALLEL_GLYPHS = 20_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class FaceFiles:
    """A face of a set, not yet opened. A pen writer has no file, and its seed as `index`."""

    record: FaceRecord
    paths: tuple[Path, ...]
    index: int = 0

    def open(self) -> "Face | PenWriter":
        if self.record.role == "pen":
            from fontgan_tf.datasets.pens.writers import PenWriter

            return PenWriter(self.index)
        return Face(self.paths, self.index)

    def draws_nothing(self) -> FontganError:
        return FontganError(f"{self.paths[0]}: draws no Chinese character; its glyphs are empty or damaged")


@dataclass(frozen=True)
class FontSet:
    """Faces, the content face first, and characters. `name` changes whenever the fonts do."""

    name: str
    faces: tuple[FaceFiles, ...]
    characters: str

    @property
    def training_faces(self) -> tuple[FaceFiles, ...]:
        return tuple(face for face in self.faces if face.record.role != "test")

    @property
    def training_characters(self) -> str:
        return "".join(character for character in self.characters if character not in NEVER_TRAINED)


def font_set(source: PathLike) -> FontSet:
    """The `source` "fifty" or "corpus" of fetched faces, or Kai and the fonts in a folder and its subfolders.

    >>> import shutil
    >>> Path("fonts").mkdir()
    >>> _ = shutil.copy(KAI_FILE, "fonts/mine.ttf")
    >>> [face.record.name for face in font_set("fonts").faces]
    ['kai', 'mine']
    """
    return _fetched_set(source) if isinstance(source, str) and source in NAMED_SETS else _folder_set(Path(source))


def map_faces(work: Callable[[FaceFiles, str], Result], jobs: Sequence[tuple[FaceFiles, str]]) -> Iterator[Result]:
    """`work(face, characters)` for each job, in order, on all the cores."""
    import joblib

    large = sum(len(characters) for _, characters in jobs) >= _PARALLEL_GLYPHS
    workers = min(joblib.cpu_count(), len(jobs)) if large else 1
    return joblib.Parallel(workers, return_as="generator", batch_size=1)(joblib.delayed(work)(*job) for job in jobs)


def _digest(parts: Sequence[str]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:16]


def _fetched_set(subset: str) -> FontSet:
    table = sources(subset)
    if missing := [source.face.name for source in table if not source.is_fetched]:
        shown = ", ".join(missing[:_NAMES_SHOWN]) + (", ..." if len(missing) > _NAMES_SHOWN else "")
        raise FontganError(
            f"{table[0].folder.parent}: {len(missing)} faces of the set {subset!r} are missing ({shown}); "
            f"run `fontgan data fetch {subset}`"
        )
    fetched = [source for source in table if source.client != "bundled"]
    checksums = [(source.folder / CHECKSUM_FILE).read_text("ascii") for source in fetched]
    name = subset if checksums == [source.sha256 for source in fetched] else f"{subset}_{_digest(checksums)}"
    faces = tuple(FaceFiles(source.face, tuple(face_files(source))) for source in table)
    if subset == "corpus":
        faces += tuple(FaceFiles(FaceRecord(f"pen{seed:03d}", "pen"), (), seed) for seed in range(PEN_WRITERS))
    return FontSet(name, faces, common3000() if subset == "fifty" else gb2312())


def _folder_set(folder: Path) -> FontSet:
    if not folder.is_dir():
        raise FontganError(f"{folder}: no such folder; give a folder of fonts, or one of {', '.join(NAMED_SETS)}")
    paths = font_files(folder.absolute(), nested=True)  # Worker processes keep the folder they started in.
    if not paths:
        raise FontganError(f"{folder}: holds no font file ({', '.join(FONT_SUFFIXES)})")
    faces = {CONTENT_FACE: FaceFiles(FaceRecord(CONTENT_FACE, "source"), (KAI_FILE,))}
    for label, files, index in _find_faces(paths):
        name = next(name for name in _numbered(label) if name not in faces)
        faces[name] = FaceFiles(FaceRecord(name), files, index)
    contents = {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    identity = [name + contents.get(path, "") for name, face in faces.items() for path in face.paths]
    return FontSet(f"folder_{_digest(identity)}", tuple(faces.values()), gb2312())


def _numbered(label: str) -> Iterator[str]:
    yield label
    yield from (f"{label}-{number}" for number in range(2, MAX_FACES + 2))


def _find_faces(paths: Sequence[Path]) -> Iterator[tuple[str, tuple[Path, ...], int]]:
    """Each face's label, files and index. Web fonts of one name in one folder are the parts of one face."""
    groups: dict[tuple[Path, str, int], list[Path]] = {}
    chinese = set()
    for path in paths:
        for index in range(face_count(path)):
            face = Face(path, index)
            key = (path.parent if path.suffix.lower() in _WEB_SUFFIXES else path, face.name, index)
            groups.setdefault(key, []).append(path)
            if len(groups) > MAX_FACES:
                raise FontganError(f"{path.parent}: a data set may hold at most {MAX_FACES} faces")
            if not face.characters.isdisjoint(gb2312()):
                chinese.add(key)
    for key, files in groups.items():
        if key not in chinese:
            raise FontganError(f"{files[0]}: has no Chinese character of GB2312; take it out of the folder")
        _, name, index = key
        yield name if len(files) > 1 else files[0].stem, tuple(files), index

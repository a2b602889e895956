"""Makes a glyph bundle: chooses training glyphs by a seeded rule, traces them, and fits them into a size."""

from dataclasses import asdict, dataclass
from itertools import compress

import numpy as np

from fontgan_tf.datasets.characters import common3000
from fontgan_tf.datasets.font_sets import FaceFiles, FontSet, map_faces
from fontgan_tf.datasets.fonts.font_table import FaceRecord
from fontgan_tf.datasets.fonts.glyph_bundle import GRID, MAX_GLYPHS, Polygons, write_bundle
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, protecting
from fontgan_tf.ink.contours import simplify, trace_polygons
from fontgan_tf.progress import Progress, silent

_TRACING_SIZE = 256
_TOLERANCE = 0.55  # in pixels at the tracing size
_TRACED_AT_ONCE = 32
# No real glyph packs smaller, so tracing more than a size limit divided by this is wasted.
_LEAST_GLYPH_BYTES = 100
_SIZE_MARGIN = 0.995
_COMMON_WEIGHT = 3  # how much likelier one of the common 3,000 is to come next than a rarer character


@dataclass(frozen=True)
class SamplingRule:
    """Each face offers its characters in a seeded random order, at its own rate, until there are `glyphs`.

    The content face gets every character that another face has.

    Attributes:
        source_rate, simplified_rate, pen_rate: the glyphs of a content face, a Simplified face and a pen writer,
            for one of any other face.
    """

    glyphs: int = 150_000
    seed: int = 0
    source_rate: float = 5
    simplified_rate: float = 2
    pen_rate: float = 0.4

    def as_stored(self) -> dict[str, float]:
        """The rule under the names that a bundle's header has for it."""
        stored = {name.replace("_rate", "_turns"): value for name, value in asdict(self).items()}
        return {"glyphs": self.glyphs, "seed": self.seed, "common_weight": _COMMON_WEIGHT} | stored

    def ranks(self, faces: list[FaceRecord], characters: str, available: np.ndarray) -> np.ndarray:
        """For each face and character, the place of its glyph in the queue; infinite where it is not available."""
        weights = np.where(np.isin(list(characters), list(common3000())), _COMMON_WEIGHT, 1)
        arrival = np.random.default_rng(self.seed).exponential(size=available.shape) / weights
        place = np.where(available, arrival, np.inf).argsort(kind="stable").argsort()
        by_role = {"source": self.source_rate, "pen": self.pen_rate}
        rates = np.array([by_role.get(face.role, self.simplified_rate if face.region == "SC" else 1) for face in faces])
        time = np.where(available, (place + 1) / rates[:, None], np.inf)
        time[0] = time.min(axis=0)
        return np.where(available, time.argsort(axis=None, kind="stable").argsort().reshape(time.shape), np.inf)


def pack_glyphs(fonts: FontSet, path: PathLike, max_mb: float, rule: SamplingRule, progress: Progress = silent) -> int:
    """Writes a bundle of at most `max_mb` million bytes, and returns how many glyphs it holds."""
    if not 0 < rule.glyphs <= MAX_GLYPHS or rule.seed < 0 or not max_mb > 0:
        raise FontganError(f"a bundle needs 1 to {MAX_GLYPHS:,} glyphs, a size above 0 and a seed of 0 or more")
    faces, characters, max_bytes = fonts.training_faces, fonts.training_characters, max_mb * 1e6
    records = [face.record for face in faces]
    with protecting(file for face in fonts.faces for file in face.paths), atomic_file(path) as partial:
        available, notices = np.zeros((len(faces), len(characters)), bool), {}
        for number, (drawn, notice) in enumerate(map_faces(_survey, [(face, characters) for face in faces])):
            available[number], notices[records[number].name] = drawn, notice
            progress("Reading faces", number + 1, len(faces))
        ranks = rule.ranks(records, characters, available)
        count = int(min(rule.glyphs, available.sum(), max_bytes / _LEAST_GLYPH_BYTES))
        traced, polygons = _trace_all(fonts, ranks < count, progress)
        while True:
            present = traced & (ranks < count)
            if not present.any(axis=1).all():
                raise FontganError(f"{path}: {count} glyphs in {max_mb:g} MB leave some of the {len(faces)} faces out")
            progress("Compressing", 0, 1)
            record = {"fonts": fonts.name, "rule": rule.as_stored() | {"glyphs": count}, "notices": notices}
            write_bundle(partial, polygons.select(present[traced]), present, records, characters, record)
            progress("Compressing", 1, 1)
            if (size := partial.stat().st_size) <= max_bytes:
                return int(present.sum())
            count = int(count * max_bytes / size * _SIZE_MARGIN)


def _survey(files: FaceFiles, characters: str) -> tuple[np.ndarray, str]:
    face = files.open()
    if not (drawn := face.drawn(characters)):
        raise files.draws_nothing()
    return np.isin(list(characters), list(drawn)), face.notice


def _trace_all(fonts: FontSet, chosen: np.ndarray, progress: Progress) -> tuple[np.ndarray, Polygons]:
    characters = fonts.training_characters
    jobs = [(face, "".join(compress(characters, row))) for face, row in zip(fonts.training_faces, chosen, strict=True)]
    traced, parts = np.zeros_like(chosen), []
    for number, (drawn, polygons) in enumerate(map_faces(_trace_face, jobs)):
        traced[number] = np.isin(list(characters), list(drawn))
        parts.append(polygons)
        progress("Tracing", int(chosen[: number + 1].sum()), int(chosen.sum()))
    return traced, Polygons.concatenate(parts)


def _trace_face(files: FaceFiles, characters: str) -> tuple[str, Polygons]:
    """The characters that left an outline, and their polygons."""
    face, drawn, counts, polygons = files.open(), "", [], []
    for start in range(0, len(characters), _TRACED_AT_ONCE):
        rendered, images = face.render(characters[start : start + _TRACED_AT_ONCE], _TRACING_SIZE)
        glyphs = [trace_polygons(image) for image in images]
        drawn += "".join(compress(rendered, glyphs))
        counts += [len(glyph) for glyph in glyphs if glyph]
        polygons += simplify([polygon for glyph in glyphs for polygon in glyph], _TOLERANCE)
    points = np.rint(np.concatenate([np.zeros((0, 2)), *polygons]) * (GRID / _TRACING_SIZE)).clip(0, GRID)
    return drawn, Polygons(np.array(counts, int), np.array([len(p) for p in polygons], int), points.astype(np.int16))

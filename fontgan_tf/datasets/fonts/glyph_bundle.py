"""The glyph bundle: a training corpus in one small file, as simplified polygons. Reading one needs only NumPy."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from fontgan_tf.datasets.fonts.font_table import FaceRecord
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.cores import on_every_core
from fontgan_tf.storage.archive import Format

FORMAT = Format("glyph bundle", 1, zipfile.ZIP_LZMA, max_gib=1)
GRID = 512
"""Points are whole numbers from 0 to GRID across the glyph's box."""
MAX_GLYPHS = 1_000_000

_LONG_STEP = -128
_STACKED_GLYPHS = 16


@dataclass(frozen=True)
class Polygons:
    """The outlines of many glyphs, laid end to end.

    Attributes:
        counts: how many polygons each glyph has.
        sizes: how many points each polygon has.
        points: (n, 2) int16.
    """

    counts: np.ndarray
    sizes: np.ndarray
    points: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence["Polygons"]) -> "Polygons":
        return cls(*(np.concatenate([vars(part)[name] for part in parts]) for name in ("counts", "sizes", "points")))

    def select(self, kept: np.ndarray) -> "Polygons":
        """The glyphs that a boolean mask marks."""
        polygons = np.repeat(kept, self.counts)
        return Polygons(self.counts[kept], self.sizes[polygons], self.points[np.repeat(polygons, self.sizes)])

    def draw(self, progress: Progress = silent) -> np.ndarray:
        """The glyphs as (N, SIZE, SIZE) uint8 ink."""
        pixels = np.empty((len(self.counts), SIZE, SIZE), np.uint8)
        first_polygon, first_point = (np.append(0, np.cumsum(n, dtype=np.intp)) for n in (self.counts, self.sizes))

        # Glyphs are drawn in a column, several at once: NumPy's calls then last long enough for threads to overlap.
        def draw_column(start: int) -> int:
            end = min(start + _STACKED_GLYPHS, len(pixels))
            polygon_bounds = first_point[first_polygon[start] : first_polygon[end] + 1]
            points = self.points[polygon_bounds[0] : polygon_bounds[-1]].astype(np.float64)
            points[:, 1] += np.repeat(
                np.arange(end - start) * GRID, np.diff(first_point[first_polygon[start : end + 1]])
            )
            polygons = np.split(points, polygon_bounds[1:-1] - polygon_bounds[0])
            pixels[start:end] = rasterise(polygons, ((end - start) * SIZE, SIZE), SIZE / GRID).reshape(-1, SIZE, SIZE)
            return end

        for done in on_every_core(draw_column, range(0, len(pixels), _STACKED_GLYPHS)):
            progress("Unpacking glyphs", done, len(pixels))
        return pixels


def write_bundle(
    path: PathLike,
    polygons: Polygons,
    present: np.ndarray,
    faces: Sequence[FaceRecord],
    characters: str,
    record: Mapping[str, Any],
) -> None:
    """Stores the glyphs that `present` (faces, characters) marks, in its order, with a `record` of their origin."""
    steps = np.diff(polygons.points, axis=0, prepend=np.zeros((1, 2), np.int16))
    long = np.abs(steps) >= -_LONG_STEP
    arrays = {
        "present": present,
        "counts": polygons.counts.astype(np.uint16),
        "sizes": polygons.sizes.astype(np.uint16),
        "steps": np.where(long, _LONG_STEP, steps).astype(np.int8),
        "long_steps": steps[long],
    }
    FORMAT.write(path, {"faces": [asdict(face) for face in faces], "characters": characters, **record}, arrays)


def read_bundle(
    path: PathLike, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray, tuple[FaceRecord, ...], str]:
    """The pixels, rows, faces and characters of a GlyphCorpus."""
    header, arrays = FORMAT.read(path)
    try:
        faces, characters = tuple(FaceRecord(**face) for face in header["faces"]), header["characters"]
        if arrays["counts"].size > MAX_GLYPHS:
            raise FontganError(f"{path}: a bundle may hold at most {MAX_GLYPHS:,} glyphs")
        present = arrays["present"].astype(bool).reshape(len(faces), len(characters))
        steps = arrays["steps"].astype(np.int16).reshape(-1, 2)
        steps[steps == _LONG_STEP] = arrays["long_steps"]
        counts, sizes = (arrays[name].astype(np.uint16, casting="safe").ravel() for name in ("counts", "sizes"))
        points = np.cumsum(steps, axis=0, dtype=np.int16)
        if (present.sum(), counts.sum(), sizes.sum()) != (len(counts), len(sizes), len(points)):
            raise ValueError("its tables disagree")
        if min(counts.min(), sizes.min()) == 0 or points.min() < 0 or points.max() > GRID:
            raise ValueError("a glyph is empty or leaves its box")
    except (KeyError, TypeError, ValueError) as error:
        raise FontganError(f"{path}: a damaged {FORMAT.name} ({error})") from error
    rows = np.full(present.shape, -1, np.int32)
    rows[present] = np.arange(len(counts))
    return Polygons(counts, sizes, points).draw(progress), rows, faces, characters

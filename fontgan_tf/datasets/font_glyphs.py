"""The TFDS builder `font_glyphs`. Importing this module registers it, for `tfds.load("font_glyphs/fifty")`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import tensorflow_datasets as tfds

from fontgan_tf.datasets.characters import NEVER_TRAINED
from fontgan_tf.datasets.font_sets import FaceFiles, FontSet, font_set, map_faces
from fontgan_tf.datasets.fonts.fetching import fetch
from fontgan_tf.datasets.fonts.font_table import NAMED_SETS, is_fetched
from fontgan_tf.datasets.fonts.glyph_pngs import render_pngs
from fontgan_tf.datasets.preparing import prepare, tfds_home
from fontgan_tf.errors import FontganError
from fontgan_tf.files import atomic_file
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.progress import Progress, silent

_READ_BATCH = 1024
_CITATION = """\
@software{fontgan_tf,
  title = {fontgan-tf: Chinese fonts and handwritten pages from a few samples},
  author = {{The fontgan\\_tf developers}},
  note = {The data set font\\_glyphs}
}
@article{xiao2020multiform,
  title = {Multiform Fonts-to-Fonts Translation via Style and Content Disentangled Representations of
    Chinese Character},
  author = {Xiao and Zhang and Huang and Wu},
  journal = {arXiv:2004.03338},
  year = {2020},
  note = {The task that the config fifty follows, with other fonts}
}"""
_LICENCE = "Each face's glyphs are under that face's licence, which fontgan_tf/assets/data/fonts.csv names."


@dataclass(eq=False)
class FontGlyphsConfig(tfds.core.BuilderConfig):
    """`fonts` is None for the two sets of fetched faces, which are found by the config's name."""

    fonts: FontSet | None = None


class FontGlyphs(tfds.core.GeneratorBasedBuilder):
    """Hanzi drawn from fonts at 128 x 128 pixels, ink 255 on paper 0, with one scale and offset for each face.

    Splits: `train`; `test_characters`, the training faces' held-out characters; and `test_faces`, every character
    of the held-out faces, if the set has any.
    """

    VERSION = tfds.core.Version("1.0.0")
    BUILDER_CONFIGS = (
        FontGlyphsConfig(name="fifty", description="Kai and 50 styles, on the 3,000 commonest characters."),
        FontGlyphsConfig(name="corpus", description="All 74 faces and 120 synthetic pen writers, on GB2312."),
    )

    def __init__(self, *, progress: Progress = silent, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._progress = progress

    def _info(self) -> tfds.core.DatasetInfo:
        features = {
            "image": tfds.features.Image(shape=(SIZE, SIZE, 1), encoding_format="png"),
            "face": tfds.features.Text(),
            "codepoint": tfds.features.Scalar(np.int32),
        }
        return tfds.core.DatasetInfo(
            builder=self,
            description=FontGlyphs.__doc__,
            features=tfds.features.FeaturesDict(features),
            supervised_keys=("image", "codepoint"),
            citation=_CITATION,
            license=_LICENCE,
        )

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Iterator]:
        fonts = self.builder_config.fonts or self._fetched_fonts(self.builder_config.name)
        held_out = "".join(character for character in fonts.characters if character in NEVER_TRAINED)
        splits = {
            "train": (fonts.training_faces, fonts.training_characters),
            "test_characters": (fonts.training_faces, held_out),
            "test_faces": ([face for face in fonts.faces if face.record.role == "test"], fonts.characters),
        }
        return {split: self._generate_examples(split, *content) for split, content in splits.items() if all(content)}

    def _fetched_fonts(self, name: str) -> FontSet:
        """Preparing a TFDS data set includes getting its sources. These come through npm and apt, not by URL."""
        if not is_fetched(name) and (missing := fetch([name], self._progress).missing):
            face, reason = next(iter(missing.items()))
            raise FontganError(
                f"font_glyphs/{name}: {len(missing)} faces could not be fetched ({face}: {reason}); "
                f"`fontgan data fetch {name}` names them all"
            )
        return font_set(name)

    def _generate_examples(self, split: str, faces: Sequence[FaceFiles], characters: str) -> Iterator[tuple[str, dict]]:
        rendered = map_faces(render_pngs, [(face, characters) for face in faces])
        for done, (face, pngs) in enumerate(zip(faces, rendered, strict=True), 1):
            if split == "train" and not pngs:
                raise face.draws_nothing()
            name = face.record.name
            for character, png in pngs.items():
                yield f"{name}/{character}", {"image": png, "face": name, "codepoint": ord(character)}
            self._progress(f"Drawing {split}", done, len(faces))


def build(fonts: FontSet, progress: Progress = silent) -> FontGlyphs:
    """The builder of `fonts`, a `font_set`, with its data in place. The first call draws them, with `progress`.

    >>> build(font_set("fifty")).info.splits["train"].num_examples  # doctest: +SKIP
    119481
    """
    config = fonts.name if fonts.name in NAMED_SETS else FontGlyphsConfig(name=fonts.name, fonts=fonts)
    builder = FontGlyphs(data_dir=tfds_home(), config=config, progress=progress)
    prepare(builder)
    return builder


def read_training_glyphs(fonts: FontSet, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """The `train` split's pixels, read-only, and the row of each training face and character among them, or -1.

    The split is decoded once, into files beside it. Mapping those takes no time, and only the memory that is to spare.
    """
    builder = build(fonts, progress)
    pixels_file, rows_file = (Path(builder.data_dir) / f"decoded-{name}.npy" for name in ("pixels", "rows"))
    if not (pixels_file.exists() and rows_file.exists()):
        with atomic_file(rows_file) as rows, atomic_file(pixels_file) as pixels, pixels.open("wb") as file:
            np.save(rows, _decode(builder, fonts, file, progress))
    return np.asarray(np.load(pixels_file, mmap_mode="r")), np.load(rows_file)


def _decode(builder: FontGlyphs, fonts: FontSet, file: BinaryIO, progress: Progress) -> np.ndarray:
    """Writes the pixels as a .npy file, a batch at a time, and returns the rows."""
    faces = {face.record.name.encode(): number for number, face in enumerate(fonts.training_faces)}
    columns = {ord(character): number for number, character in enumerate(fonts.training_characters)}
    rows = np.full((len(faces), len(columns)), -1, np.int32)
    done, total = 0, builder.info.splits["train"].num_examples
    np.lib.format.write_array_header_1_0(file, {"descr": "|u1", "fortran_order": False, "shape": (total, SIZE, SIZE)})
    dataset = builder.as_dataset("train", read_config=tfds.ReadConfig(try_autocache=False, skip_prefetch=True))
    for batch in dataset.batch(_READ_BATCH).prefetch(1).as_numpy_iterator():
        file.write(batch["image"].data)
        cells = [faces[name] for name in batch["face"]], [columns[code] for code in batch["codepoint"]]
        rows[cells] = done + np.arange(len(batch["face"]))
        done += len(batch["face"])
        progress("Decoding glyphs", done, total)
    return rows

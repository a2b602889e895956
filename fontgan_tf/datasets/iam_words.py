"""The TFDS builder `iam_words`. Importing this module registers it, and imports TensorFlow."""

import io
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from PIL import Image

from fontgan_tf.datasets.iam.copies import IamCopy
from fontgan_tf.datasets.iam.reading import IamReport, read_words
from fontgan_tf.datasets.preparing import prepare, tfds_home
from fontgan_tf.datasets.words.word_corpus import HEIGHTS, Frame, Word, WordCorpus
from fontgan_tf.progress import Progress, silent

_READ_BATCH = 1024
_CITATION = """@article{marti2002iam,
  author = {Marti, U.-V. and Bunke, H.},
  title = {The {IAM}-database: an {E}nglish sentence database for offline handwriting recognition},
  journal = {International Journal on Document Analysis and Recognition},
  volume = {5},
  year = {2002}
}"""


class IamWords(tfds.core.GeneratorBasedBuilder):
    """Handwritten English words from the IAM database, ink 255 on paper 0. For non-commercial research only.

    Splits, by writer: `train` and `test`. `info.metadata` names the rule, and counts what was skipped.
    """

    VERSION = tfds.core.Version("1.0.0")
    BUILDER_CONFIGS = (
        tfds.core.BuilderConfig(name="paper", description="32 px high, stretched to 16 px a character."),
        tfds.core.BuilderConfig(name="lines", description="64 px high on a common centre line, one scale a form."),
    )
    MANUAL_DOWNLOAD_INSTRUCTIONS = """
    Register at https://fki.tic.heia-fr.ch/databases/iam-handwriting-database, and put words.tgz and ascii.tgz in
    manual_dir, packed or unpacked. Add GANwriting's two gan.iam.*.gt.filter27 files for the standard split.
    """

    def __init__(self, *, copy: IamCopy | None = None, progress: Progress = silent, **kwargs: Any) -> None:
        """Without a `copy`, the one in TFDS's `manual_dir` is read."""
        super().__init__(**kwargs)
        self._copy, self._progress = copy, progress

    @property
    def report(self) -> IamReport:
        return IamReport(**self.info.metadata)

    def _info(self) -> tfds.core.DatasetInfo:
        features = {
            "image": tfds.features.Image(shape=(HEIGHTS[self.builder_config.name], None, 1), encoding_format="png"),
            **{name: tfds.features.Text() for name in ("id", "text", "writer", "form")},
            "gap": tfds.features.Scalar(np.int32),
        }
        return tfds.core.DatasetInfo(
            builder=self,
            description=IamWords.__doc__,
            features=tfds.features.FeaturesDict(features),
            supervised_keys=("image", "text"),
            citation=_CITATION,
            metadata=tfds.core.MetadataDict(),
        )

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Iterator]:
        # One pass serves both splits, and shows which of them have words: TFDS refuses an empty one.
        copy, report = self._copy or IamCopy(dl_manager.manual_dir), IamReport()
        splits = defaultdict(list)
        for word_id, word in read_words(copy, self.builder_config.name, report, self._progress):
            png = io.BytesIO()
            Image.fromarray(word.ink).save(png, "PNG", compress_type=zlib.Z_RLE)
            labels = {"id": word_id, "text": word.text, "writer": word.writer, "form": word.page, "gap": word.gap}
            splits[word.split].append({"image": png.getvalue(), **labels})
        self.info.metadata.update(asdict(report))
        return {split: self._generate_examples(split, splits[split]) for split in report.words}

    def _generate_examples(self, split: str, examples: list[dict]) -> Iterator[tuple[str, dict]]:
        for done, example in enumerate(examples, 1):
            yield example["id"], example
            self._progress(f"Writing {split}", done, len(examples))


def build(copy: IamCopy, frame: Frame, progress: Progress = silent) -> IamWords:
    """The builder of a copy, with its data in place. Each copy has its own folder, so none is mistaken for another."""
    builder = IamWords(data_dir=tfds_home() / f"iam-{copy.fingerprint}", config=frame, copy=copy, progress=progress)
    prepare(builder)
    return builder


def read_corpus(builder: IamWords) -> WordCorpus:
    """Both splits, in reading order."""
    words = {}
    for split in builder.info.splits:
        dataset = builder.as_dataset(split, decoders={"image": tfds.decode.SkipDecoding()})
        for batch in dataset.batch(_READ_BATCH).as_numpy_iterator():
            labels = (batch[name] for name in ("id", "text", "writer", "form"))
            for png, gap, *strings in zip(batch["image"], batch["gap"].tolist(), *labels, strict=True):
                word_id, text, writer, form = (string.decode() for string in strings)
                words[word_id] = Word(np.asarray(Image.open(io.BytesIO(png))), text, writer, form, split, gap)
    return WordCorpus.of([words[word_id] for word_id in sorted(words)])

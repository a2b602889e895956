"""What `fontgan data build` and `fontgan data bundle` do when they are given `--iam`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from fontgan_tf.errors import FontganError
from fontgan_tf.files import check_writable, protecting
from fontgan_tf.progress import progress_bars

if TYPE_CHECKING:
    from fontgan_tf.datasets.words.word_corpus import Frame


class IamConfig(StrEnum):
    paper = "paper"
    lines = "lines"


Iam = Annotated[Path | None, typer.Option(metavar="DIR", help="Take handwritten words from your copy of IAM instead.")]
Config = Annotated[
    IamConfig | None,
    typer.Option(help="With --iam: `paper` for the presets paper and quick, `lines` for fewshot. [default: paper]"),
]


def check_options(iam: Path | None, config: IamConfig | None, **for_fonts: object) -> None:
    if config and not iam:
        raise FontganError("--config chooses how IAM's words are framed; it needs --iam DIR")
    if iam and (given := [name for name, value in for_fonts.items() if value is not None]):
        raise FontganError(f"{iam}: --iam takes handwritten words, so there are no {given[0]} to choose")


def _frame(config: IamConfig | None) -> "Frame":
    return cast("Frame", (config or IamConfig.paper).value)


def build(iam: Path, config: IamConfig | None) -> None:
    from fontgan_tf.datasets.iam.copies import IamCopy

    copy = IamCopy(iam)  # Refuses an incomplete copy before TensorFlow is imported.

    from fontgan_tf.datasets import iam_words

    with progress_bars() as progress:
        builder = iam_words.build(copy, _frame(config), progress)
    typer.echo(f"{builder.data_dir}:\n{builder.report}")


def bundle(iam: Path, config: IamConfig | None, output: Path, max_mb: float, seed: int) -> None:
    from fontgan_tf.datasets.iam.copies import files_of
    from fontgan_tf.datasets.words.word_bundle import write_bundle
    from fontgan_tf.datasets.words.word_source import WordSource
    from fontgan_tf.handwriting.alphabet import LATIN

    if seed < 0 or not max_mb > 0:
        raise FontganError("a bundle needs a size above 0 and a seed of 0 or more")
    with protecting(files_of(iam)):
        check_writable(output)
    source = WordSource(iam)
    with progress_bars() as progress:
        corpus, origin = source.load_for_training(_frame(config), LATIN, progress)
        progress("Compressing", 0, 1)
        count = write_bundle(output, corpus, origin, max_mb, seed)
        progress("Compressing", 1, 1)
    typer.echo(f"{output}: {count:,} of {len(corpus):,} words in {output.stat().st_size / 1e6:.1f} MB")
    typer.echo("It holds IAM's images, whose terms do not let you pass them on.")

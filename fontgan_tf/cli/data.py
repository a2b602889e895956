"""`fontgan data`: fetch fonts, build data sets, and pack them for other hosts."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from fontgan_tf.cli import iam_data
from fontgan_tf.command import new_app
from fontgan_tf.errors import FontganError
from fontgan_tf.files import data_home
from fontgan_tf.progress import progress_bars

app = new_app("Fetch fonts, build data sets, and pack them for other hosts. FONTGAN_DATA names their folder.")


@app.command()
def fetch(
    subsets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[fifty|corpus|latin]...",
            help="The 50 styles, all 74 CJK faces, or the Latin hands. Default: everything.",
        ),
    ] = None,
) -> None:
    """Download openly licensed fonts with npm and apt-get. Needs no root; run it again to resume."""
    from fontgan_tf.datasets.fonts import fetching
    from fontgan_tf.datasets.fonts.font_table import SUBSETS

    with progress_bars() as progress:
        report = fetching.fetch(subsets or SUBSETS, progress)
    fetched = len(report.fetched) + len(report.other_version)
    typer.echo(f"{fetched} faces fetched and {len(report.present)} already there, in {data_home() / 'fonts'}")
    if report.other_version:
        typer.echo(f"Not the versions on record, so scores may differ: {', '.join(sorted(report.other_version))}")
    if report.missing:
        by_reason = defaultdict(list)
        for name, reason in sorted(report.missing.items()):
            by_reason[reason].append(name)
        lines = "".join(f"\n  {', '.join(names)}: {reason}" for reason, names in by_reason.items())
        raise FontganError(f"{len(report.missing)} faces are missing; run the command again to retry them{lines}")


Fonts = Annotated[
    str | None, typer.Argument(metavar="[fifty|corpus|FOLDER]", help="Fetched faces, or a folder of your fonts.")
]


@app.command()
def build(fonts: Fonts = None, iam: iam_data.Iam = None, config: iam_data.Config = None) -> None:
    """Build the TFDS data set font_glyphs (default: fifty) or iam_words. Training does this by itself on first use."""
    iam_data.check_options(iam, config, fonts=fonts)
    if iam:
        return iam_data.build(iam, config)
    from fontgan_tf.datasets.font_sets import font_set

    chosen = font_set(fonts or "fifty")  # Refuses missing or broken fonts before TensorFlow is imported.

    from fontgan_tf.datasets import font_glyphs

    with progress_bars() as progress:
        builder = font_glyphs.build(chosen, progress)
    splits = ", ".join(f"{name} {split.num_examples:,}" for name, split in builder.info.splits.items())
    typer.echo(f"{builder.data_dir}: {splits}")


@app.command()
def bundle(
    fonts: Fonts = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="[default: glyphs.bundle or words.bundle]")
    ] = None,
    max_mb: Annotated[
        float, typer.Option(help="Hold fewer glyphs or words if the file would be larger than this.")
    ] = 35,
    glyphs: Annotated[int | None, typer.Option(help="How many glyphs to sample. [default: 150000]")] = None,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    iam: iam_data.Iam = None,
    config: iam_data.Config = None,
) -> None:
    """Pack training data (default: corpus) into one small file, for a host with no network or no TensorFlow."""
    iam_data.check_options(iam, config, fonts=fonts, glyphs=glyphs)
    if iam:
        return iam_data.bundle(iam, config, output or Path("words.bundle"), max_mb, seed)
    from fontgan_tf.datasets.font_sets import font_set
    from fontgan_tf.datasets.fonts.glyph_packing import SamplingRule, pack_glyphs

    output = output or Path("glyphs.bundle")
    rule = SamplingRule(seed=seed) if glyphs is None else SamplingRule(glyphs, seed)
    with progress_bars() as progress:
        count = pack_glyphs(font_set(fonts or "corpus"), output, max_mb, rule, progress)
    typer.echo(f"{output}: {count:,} glyphs in {output.stat().st_size / 1e6:.1f} MB")

"""`fontgan export`: a model as a SavedModel, or as LiteRT or ONNX models."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fontgan_tf.command import new_app
from fontgan_tf.errors import FontganError
from fontgan_tf.own_code import Import
from fontgan_tf.runtime.quiet import quietly

app = new_app("Write a model in a format that runs without this package.")


class Format(StrEnum):
    savedmodel = "savedmodel"
    litert = "litert"
    onnx = "onnx"


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier export.")]
Run = Annotated[Path | None, typer.Option(help="Export this training run instead of the shipped model.")]
FormatOption = Annotated[Format, typer.Option(help="For TensorFlow, LiteRT or ONNX Runtime.")]


@app.command()
def font(
    folder: Folder,
    run: Run = None,
    format: FormatOption = Format.savedmodel,
    paper: Annotated[bool, typer.Option("--paper", help="Export the shipped model of preset paper.")] = False,
    own_code: Import = None,
) -> None:
    """The glyph generator, with the signatures transfer, encode_style and sample."""
    from fontgan_tf.glyphs.network import PAPER_WEIGHTS
    from fontgan_tf.training.run_folder import generator_of

    if paper and run:
        raise FontganError("--paper and --run both name the model; give only one")
    weights = PAPER_WEIGHTS if paper else run and generator_of(run)
    with quietly():
        from fontgan_tf.glyphs import export_glyph_generator, load_glyph_generator

    generator, notes = load_glyph_generator(weights)
    export_glyph_generator(generator, folder, format)
    typer.echo(f"Wrote preset {notes.get('preset')} to {folder}")


@app.command()
def handwriting(folder: Folder, run: Run = None, format: FormatOption = Format.savedmodel) -> None:
    """The handwriting generator, with the signatures write, encode_style and write_in_style."""
    from fontgan_tf.training.run_folder import generator_of

    weights = run and generator_of(run)
    with quietly():
        from fontgan_tf.handwriting.export import export_handwriting

    export_handwriting(folder, weights, format)
    typer.echo(f"Wrote {weights or 'the shipped model, which is for non-commercial research only,'} to {folder}")

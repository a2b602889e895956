"""Kai-to-style transfer on 50 styles (Xiao, Zhang, Huang and Wu, arXiv:2004.03338): train, score, report, export."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf import command
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import options
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.progress import Progress, progress_bars
from fontgan_tf.training import cluster

if TYPE_CHECKING:
    from fontgan_tf.datasets.glyph_corpus import GlyphCorpus

NAME = "font_transfer"
BUNDLED = "bundled"

PresetName = StrEnum("PresetName", list(PRESETS))  # type: ignore[misc]
app = command.new_app()


@app.command()
def main(
    train: Annotated[PresetName | None, typer.Option(help="Train this preset first. Run it again to resume.")] = None,
    fonts: Annotated[Path | None, typer.Option(help="Train on the fonts in this folder.")] = None,
    data: Annotated[
        str | None, typer.Option(help="Train on fifty, corpus, bundled or a bundle file. [default: the preset's]")
    ] = None,
    steps: options.Steps = None,
    minutes: options.Minutes = None,
    run: options.Run = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    score: options.Score = True,
) -> None:
    """Scores a glyph model on the 50-style test, writes report.html and exports a SavedModel.

    With no options it scores the shipped model, offline.
    """
    from fontgan_tf.experiments.record import output_folder, write_config

    preset = train and train.value
    options.require_training(
        preset, fonts=fonts, data=data, steps=steps, minutes=minutes, set=settings, no_score=not score
    )
    config = options.with_settings(PRESETS[preset].config, settings) if preset else None
    with output_folder(NAME, out, preset, run) as folder:
        if preset:
            with progress_bars() as progress:
                corpus = _training_corpus(preset, fonts, data, progress)

                from fontgan_tf.glyphs.recipes import glyph_recipe
                from fontgan_tf.training import loop

                recipe = glyph_recipe(preset, corpus, config)
                write_config(folder, NAME, {"preset": preset, "seed": seed, **recipe.settings}, replace=False)
                run = loop.train(recipe, folder, steps=steps, minutes=minutes, seed=seed, progress=progress)
                del corpus, recipe
            if not cluster.is_chief():
                return
            typer.echo(f"Generator: {run}")
        if score:
            _score(run, folder, seed)


def _training_corpus(preset: str, fonts: Path | None, data: str | None, progress: Progress) -> "GlyphCorpus":
    from fontgan_tf.datasets.bundled import quick_corpus
    from fontgan_tf.datasets.glyph_corpus import is_fetched, load_corpus

    if fonts and data:
        raise FontganError("--fonts and --data both name the training data; give only one")
    if fonts and not fonts.is_dir():
        raise FontganError(f"{fonts}: not a folder; --fonts takes a folder of font files")
    source = fonts or data or PRESETS[preset].data
    if preset == "quick" and not (fonts or data or is_fetched(PRESETS[preset].data)):
        typer.echo("Training on the small bundled set; `fontgan data fetch fifty` gets the full one.")
        source = BUNDLED
    return quick_corpus() if source == BUNDLED else load_corpus(source, progress)


def _score(run: Path | None, folder: Path, seed: int) -> None:
    from fontgan_tf.datasets.bundled import fifty_test
    from fontgan_tf.experiments import fifty_styles, record
    from fontgan_tf.experiments.report import print_table, write_report
    from fontgan_tf.glyphs.export import export_glyph_generator
    from fontgan_tf.glyphs.shipped import load_glyph_generator
    from fontgan_tf.layers.saved_model import can_export
    from fontgan_tf.training.run_folder import generator_of

    generator, notes = load_glyph_generator(run)
    test = fifty_test()
    with progress_bars() as progress:
        drawn = fifty_styles.draw_test(generator, test, progress)
        metrics = fifty_styles.score_test(drawn, test, progress)
    blocks = [
        *fifty_styles.result_blocks(metrics, notes, test),
        *fifty_styles.figure_blocks(generator, drawn, test, seed),
        *fifty_styles.style_blocks(metrics, drawn, test),
        *record.training_blocks(notes, run and generator_of(run)),
    ]
    record.write_config(folder, NAME, {"seed": seed, **notes, "shipped": run is None, "figure_seed": seed})
    record.write_metrics(folder, {"preset": notes["preset"], **metrics})
    report = write_report(folder, f"Kai to 50 styles: preset {notes['preset']}", blocks)

    typer.echo(fifty_styles.describe_preset(notes["preset"]))
    print_table(fifty_styles.summary_table(metrics, notes["preset"]))
    if notes["preset"] != "paper":
        typer.echo("To train the paper's model:\n  " + fifty_styles.PAPER_COMMANDS.replace("\n", "\n  "))
    typer.echo(f"Report: {report}")
    if can_export():
        export_glyph_generator(generator, folder / "saved_model")
        typer.echo(f"SavedModel: {folder / 'saved_model'}")
    else:
        typer.echo("No SavedModel was written: `fontgan export font DIR --run RUN` does that on TensorFlow.")


if __name__ == "__main__":
    command.run(app)

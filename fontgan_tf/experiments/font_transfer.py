"""Kai-to-style transfer on 50 styles (Xiao, Zhang, Huang and Wu, arXiv:2004.03338): train, score, report, export."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf import command
from fontgan_tf.datasets import bundled, glyph_corpus
from fontgan_tf.datasets.fonts.font_table import is_fetched
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import options
from fontgan_tf.experiments.record import output_folder
from fontgan_tf.experiments.training import train_preset
from fontgan_tf.files import PathLike
from fontgan_tf.glyphs.presets import PRESETS, GlyphConfig, sized_for
from fontgan_tf.own_code import Import
from fontgan_tf.progress import Progress, progress_bars, silent
from fontgan_tf.runtime.quiet import quietly

if TYPE_CHECKING:
    from fontgan_tf.experiments.fifty_styles import Networks
    from fontgan_tf.experiments.font_evaluation import Evaluation, Trial
    from fontgan_tf.training.loop import Recipe

NAME = "font_transfer"
BUNDLED = "bundled"

PresetName = StrEnum("PresetName", list(PRESETS))  # type: ignore[misc]
app = command.new_app()


@app.command()
def main(
    train: Annotated[PresetName | None, typer.Option(help="Train this preset first. Run it again to resume.")] = None,
    fonts: Annotated[
        Path | None, typer.Option(help="Train on the fonts in this folder, and also score on them.")
    ] = None,
    data: Annotated[
        str | None, typer.Option(help="Train on fifty, corpus, bundled or a bundle file. [default: the preset's]")
    ] = None,
    steps: options.Steps = None,
    minutes: options.Minutes = None,
    run: options.Run = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="shipped|RUN", help="Start the generator from these weights, at their size.")
    ] = None,
    policy: options.Policy = None,
    score: options.Score = True,
    own_code: Import = None,
    write_test: Annotated[Path | None, typer.Option(help="Only write the test into this folder, as PNG files.")] = None,
    images: Annotated[Path | None, typer.Option(help="Score any model's STYLE/字.png files in this folder.")] = None,
    lpips: Annotated[
        bool | None, typer.Option(help="Measure LPIPS, which downloads VGG16. [default: with --images]")
    ] = None,
    fid: Annotated[
        bool | None, typer.Option(help="Measure FID, which downloads InceptionV3. [default: with --images]")
    ] = None,
    vgg: Annotated[Path | None, typer.Option(help="VGG16 weights in a safetensors file.")] = None,
    inception: Annotated[Path | None, typer.Option(help="InceptionV3 weights in a safetensors file.")] = None,
) -> None:
    """Scores a glyph model on the 50-style test, writes report.html and exports a SavedModel.

    With no options it scores the shipped paper model and preset fewshot, offline.
    """
    preset = train and train.value
    given = {"data": data, "steps": steps, "minutes": minutes, "set": settings, "start_from": start_from}
    options.require_training(preset, **given, precision=policy, no_score=not score)
    if fonts and not fonts.is_dir():
        raise FontganError(f"{fonts}: not a folder; --fonts takes a folder of font files")
    networks = partial(_networks, lpips, vgg, fid, inception, usual=bool(images))
    if write_test:
        if preset or run or fonts or images or out or lpips or fid or vgg or inception:
            raise FontganError("--write-test only writes the test, into the folder that it names; give it alone")
        return _write_test(write_test)
    if images:
        if preset or run or fonts:
            raise FontganError("--images scores pictures of the test; give it without --train, --run or --fonts")
        return _score_images(images, out, networks)

    config = _config(preset, start_from, settings) if preset else None
    with output_folder(NAME, out, preset, run) as folder:
        # Before any training, so that a bad file is known at once.
        scoring = (_own_fonts(fonts, bool(preset)), networks()) if score else None
        if preset and config:
            recipe = partial(_recipe, preset, fonts, data, start_from)
            how = {"steps": steps, "minutes": minutes, "seed": seed, "policy": policy and policy.value}
            if not (run := train_preset(NAME, folder, config, settings, recipe, **how)):
                return
        if scoring:
            from fontgan_tf.experiments.font_evaluation import evaluate_models

            with progress_bars() as progress:
                evaluation = evaluate_models(run, folder, *scoring, seed, progress)
            evaluation.show()


def evaluate(
    run: PathLike | None = None,
    out: PathLike | None = None,
    *,
    fonts: PathLike | None = None,
    lpips: bool = False,
    fid: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> "Evaluation":
    """Scores a finished run, writes its report and exports it, as the command does with --run.

    Args:
        run: the run's folder, or its weights file. None takes the shipped models.
        out: the folder for config.json, metrics.json, report.html, figures/ and saved_model/. By default the run's.
        fonts: a folder of fonts, on whose held-out characters to score as well.
        lpips, fid: whether to measure these too. Each downloads a network on first use.
        seed: picks the random styles of Figure 2 (a).

    Returns:
        The scores as `metrics`, such as `metrics["model"]["ssim"]`, and the paths `report` and `saved_model`.

    >>> round(evaluate(out="scores").metrics["model"]["ssim"], 2)  # doctest: +SKIP
    0.69
    """
    from fontgan_tf.experiments.font_evaluation import evaluate_models

    run_path, out_path, fonts_path = (None if path is None else Path(path) for path in (run, out, fonts))
    with output_folder(NAME, out_path, run=run_path) as folder:
        own_fonts = _own_fonts(fonts_path, trained=False)
        return evaluate_models(run_path, folder, own_fonts, _networks(lpips, None, fid, None), seed, progress)


def _networks(
    lpips: bool | None, vgg: Path | None, fid: bool | None, inception: Path | None, usual: bool = False
) -> "Networks":
    from fontgan_tf.experiments.fifty_styles import Networks
    from fontgan_tf.metrics.inception import Inception
    from fontgan_tf.metrics.lpips import Lpips

    perceptual = options.metric_network(Lpips, lpips, vgg, usual)
    return Networks(perceptual, options.metric_network(Inception, fid, inception, usual))


def _write_test(folder: Path) -> None:
    from fontgan_tf.experiments.font_images import write_test

    write_test(folder)
    typer.echo(f"Test: {folder}\nSave your model's glyphs as STYLE/字.png elsewhere, and score them with --images.")


def _score_images(images: Path, out: Path | None, networks: Callable[[], "Networks"]) -> None:
    from fontgan_tf.experiments.font_evaluation import evaluate_images, read_images

    with progress_bars() as progress:
        submitted = read_images(images, progress)
    with output_folder(NAME, out or Path("runs", NAME, "images")) as folder:
        loaded = networks()
        with progress_bars() as progress:
            evaluation = evaluate_images(images.resolve().name, submitted, folder, loaded, progress)
    evaluation.show()


def _config(preset: str, start_from: str | None, settings: list[str] | None) -> GlyphConfig:
    config = PRESETS[preset].config
    return options.with_settings(sized_for(config, start_from) if start_from else config, settings)


def _recipe(
    preset: str, fonts: Path | None, data: str | None, start_from: str | None, config: GlyphConfig, progress: Progress
) -> "Recipe":
    if fonts and data:
        raise FontganError("--fonts and --data both name the training data; give only one")
    source = fonts or data or PRESETS[preset].data
    if preset == "quick" and not (fonts or data or is_fetched(PRESETS[preset].data)):
        typer.echo("Training on the small bundled set; `fontgan data fetch fifty` gets the full one.")
        source = BUNDLED
    corpus = bundled.quick_corpus() if source == BUNDLED else glyph_corpus.load_corpus(source, progress)
    with quietly():
        from fontgan_tf.glyphs.recipes import glyph_recipe
    return glyph_recipe(preset, corpus, config, start_from=start_from)


def _own_fonts(fonts: Path | None, trained: bool) -> "Trial | None":
    from fontgan_tf.experiments.font_evaluation import fonts_trial

    trial = fonts_trial(fonts) if fonts else None
    if fonts and not trial:
        problem = f"{fonts}: its fonts cannot be scored, since none draws both held-out characters and others"
        if not trained:
            raise FontganError(problem)
        typer.echo(problem)
    return trial


if __name__ == "__main__":
    command.run(app)

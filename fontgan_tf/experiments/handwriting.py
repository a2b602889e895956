"""Handwriting generation with MobileNetV3, ECA and a transformer (Zhao, 2024): train, score, report, export."""

from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf import command
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import options
from fontgan_tf.handwriting.fewshot.presets import FewShotConfig
from fontgan_tf.handwriting.paper.presets import BACKBONES, IMPLIED, PRESETS, PaperConfig, preset_with
from fontgan_tf.progress import progress_bars
from fontgan_tf.training import cluster

if TYPE_CHECKING:
    from fontgan_tf.datasets.words.word_source import WordSource
    from fontgan_tf.metrics.inception import Inception

NAME = "handwriting"
CONFIGS: dict[str, PaperConfig | FewShotConfig] = {**PRESETS, "fewshot": FewShotConfig()}

PresetName = StrEnum("PresetName", list(CONFIGS))  # type: ignore[misc]
Backbone = StrEnum("Backbone", list(BACKBONES))  # type: ignore[misc]
app = command.new_app()


@app.command()
def main(
    train: Annotated[PresetName | None, typer.Option(help="Train this preset first. Run it again to resume.")] = None,
    iam: Annotated[Path | None, typer.Option(help="Train and score on this copy of IAM, packed or not.")] = None,
    data: Annotated[Path | None, typer.Option(help="Use this file of `fontgan data bundle --iam` instead.")] = None,
    backbone: Annotated[Backbone | None, typer.Option(help="Of paper and quick. [default: mobilenetv3-eca]")] = None,
    steps: options.Steps = None,
    minutes: options.Minutes = None,
    run: options.Run = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    score: options.Score = True,
    words: Annotated[int, typer.Option(min=20, help="The most words a side of FID, KID and character error.")] = 1000,
    fid: Annotated[
        bool | None, typer.Option(help="Measure FID, KID and IS, which downloads InceptionV3. [default: with IAM]")
    ] = None,
    inception: Annotated[Path | None, typer.Option(help="InceptionV3 weights in a safetensors file.")] = None,
    costs: Annotated[bool, typer.Option("--costs", help="Only measure what each backbone costs.")] = False,
) -> None:
    """Scores a handwriting model on unseen writers, writes report.html and exports a SavedModel.

    With no options it scores the shipped model on built-in words, offline.
    """
    from fontgan_tf.datasets.words.word_source import WordSource
    from fontgan_tf.experiments.record import output_folder

    preset = train and train.value
    options.require_training(preset, backbone=backbone, steps=steps, minutes=minutes, set=settings, no_score=not score)
    if costs:
        if preset or run or iam or data:
            raise FontganError("--costs needs no data and trains nothing; give it alone, or with --out")
        with output_folder(NAME, out or Path("runs", NAME, "costs"), None, None) as folder:
            return _measure_costs(folder)
    config = options.with_settings(_config(preset, backbone and backbone.value), settings) if preset else None
    if preset in ("paper", "fewshot") and not (iam or data):
        raise FontganError(
            f"preset {preset} trains on IAM; name your copy with --iam DIR, or a bundle with --data FILE"
        )
    source = WordSource(iam, data)
    label = f"{preset}-{config.backbone}" if isinstance(config, PaperConfig) else preset
    with output_folder(NAME, out, label, run) as folder:
        if isinstance(config, PaperConfig):
            recorded = options.resumed_settings(config, folder, "config", IMPLIED)
            config = options.with_settings(replace(recorded, backbone=config.backbone), settings)
        network = _inception(fid, inception, bool(iam or data)) if score else None
        if preset and config:
            run = _train(preset, config, source, folder, steps, minutes, seed)
            if not cluster.is_chief():
                return
            typer.echo(f"Generator: {run}")
        if score:
            _score(run, source, folder, network, words, seed)


def _config(preset: str, backbone: str | None) -> PaperConfig | FewShotConfig:
    if preset in PRESETS:
        return preset_with(preset, backbone or BACKBONES[-1])
    if backbone not in (None, BACKBONES[-1]):
        raise FontganError(f"preset {preset} always has the backbone {BACKBONES[-1]}; paper and quick take others")
    return CONFIGS[preset]


def _inception(wanted: bool | None, weights: Path | None, real_data: bool) -> "Inception | None":
    """The network of FID, loaded before any training so that a bad file is known at once."""
    from fontgan_tf.metrics.inception import Inception

    return options.metric_network(Inception, wanted, weights, real_data)


def _train(
    preset: str,
    config: PaperConfig | FewShotConfig,
    source: "WordSource",
    folder: Path,
    steps: int | None,
    minutes: float | None,
    seed: int,
) -> Path:
    from fontgan_tf.experiments.record import write_config
    from fontgan_tf.handwriting.alphabet import LATIN

    with progress_bars() as progress:
        words = source.load_for_training("paper" if isinstance(config, PaperConfig) else "lines", LATIN, progress)

        from fontgan_tf.handwriting.recipes import make_recipe
        from fontgan_tf.training import loop

        recipe = make_recipe(preset, config, *words)
        write_config(folder, NAME, {"preset": preset, "seed": seed, **recipe.settings}, replace=False)
        return loop.train(recipe, folder, steps=steps, minutes=minutes, seed=seed, progress=progress)


def _score(
    run: Path | None, source: "WordSource", folder: Path, network: "Inception | None", words: int, seed: int
) -> None:
    from fontgan_tf.datasets.iam_split import SHIPPED_WRITERS
    from fontgan_tf.experiments import handwriting_report as text
    from fontgan_tf.experiments import record
    from fontgan_tf.experiments.handwriting_scores import Scorer, divide_writers
    from fontgan_tf.experiments.report import print_table, write_report
    from fontgan_tf.handwriting.fewshot.generator import LineGenerator
    from fontgan_tf.handwriting.imitators import imitator_of
    from fontgan_tf.handwriting.paper.generator import PaperGenerator
    from fontgan_tf.handwriting.scribe import SHIPPED_WEIGHTS
    from fontgan_tf.handwriting.word_trial import LONGEST_WORD, trial_lines
    from fontgan_tf.metrics.ocr import ocr_available
    from fontgan_tf.runtime.export import can_export
    from fontgan_tf.storage.weights import load_model
    from fontgan_tf.training.run_folder import generator_of

    weights = generator_of(run) if run else SHIPPED_WEIGHTS
    generator, notes = load_model(weights, LineGenerator, PaperGenerator)
    imitator, trained = imitator_of(generator), notes.get("writers", SHIPPED_WRITERS)
    longest = notes.get("config", {}).get("longest", LONGEST_WORD)
    with progress_bars() as progress:
        corpus, origin = source.load(imitator.frame, progress)
        scores = Scorer(imitator, corpus, network, progress).score(trained, longest, words, seed)
    metrics = {"preset": notes["preset"], "data": {**origin, "frame": imitator.frame}, **scores}
    seen, unseen = divide_writers(corpus, trained)
    pictured, kind = (unseen, "unseen") if "words" in metrics else (seen, "seen")
    blocks = [
        *text.score_blocks(metrics, notes),
        *text.figure_blocks(imitator, corpus, trial_lines(corpus, pictured, seed), kind),
        *(record.training_blocks(notes, weights) if run else text.shipped_blocks(notes)),
    ]
    record.write_config(folder, NAME, {"seed": seed, **notes, "shipped": run is None, "scoring_seed": seed})
    record.write_metrics(folder, metrics)
    report = write_report(folder, f"Handwriting: {text.model_name(notes)}", blocks)

    typer.echo(f"{text.describe_preset(notes['preset'])}\nScored on {origin.get('source')}.")
    if "words" in metrics:
        typer.echo(f"Unseen writers: {text.describe_sample(metrics)}")
        print_table(text.summary_table(metrics, text.model_name(notes)))
    else:
        typer.echo(text.NO_UNSEEN_WRITERS)
    if "style_following" in metrics:
        print_table(text.style_table(metrics, text.model_name(notes)))
    if not ocr_available():
        typer.echo('Character error and FID need the eval extra: pip install ".[eval]"')
    if metrics.get("settings"):
        print_table(text.settings_table(metrics))
    if notes["preset"] != "paper":
        typer.echo(f"To train the paper's model:\n  {text.PAPER_COMMAND}")
    typer.echo(f"Report: {report}")
    if can_export():
        from fontgan_tf.handwriting.export import export_handwriting

        export_handwriting(folder / "saved_model", generator)
        typer.echo(f"SavedModel: {folder / 'saved_model'}")
    else:
        typer.echo("No SavedModel was written: `fontgan export handwriting DIR --run RUN` does that on TensorFlow.")


def _measure_costs(folder: Path) -> None:
    from keras import backend

    from fontgan_tf.experiments import record
    from fontgan_tf.experiments.handwriting_report import cost_table
    from fontgan_tf.experiments.report import print_table

    if backend.backend() != "tensorflow":
        raise FontganError("--costs measures TensorFlow's graph; run it without KERAS_BACKEND set")
    from fontgan_tf.handwriting.paper.costs import backbone_costs

    costs = {backbone: backbone_costs(PRESETS["paper"], backbone) for backbone in BACKBONES}
    record.write_config(folder, NAME, {"preset": "paper", "config": asdict(PRESETS["paper"])})
    record.write_metrics(folder, {"preset": "paper", "costs": costs})
    print_table(cost_table(costs))


if __name__ == "__main__":
    command.run(app)

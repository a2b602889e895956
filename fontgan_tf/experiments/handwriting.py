"""Handwriting generation with MobileNetV3, ECA and a transformer (Zhao, 2024): train, score, report, export."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf import command
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import options
from fontgan_tf.experiments.record import output_folder
from fontgan_tf.experiments.training import train_preset
from fontgan_tf.handwriting.alphabet import LATIN
from fontgan_tf.handwriting.fewshot.presets import LineConfig
from fontgan_tf.handwriting.paper.presets import BACKBONES, PRESETS, PaperWordConfig, preset_with
from fontgan_tf.progress import Progress
from fontgan_tf.runtime.quiet import quietly

if TYPE_CHECKING:
    from fontgan_tf.datasets.words.word_source import WordSource
    from fontgan_tf.training.loop import Recipe

NAME = "handwriting"
CONFIGS: dict[str, PaperWordConfig | LineConfig] = {**PRESETS, "fewshot": LineConfig()}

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
    from fontgan_tf.metrics.inception import Inception

    preset = train and train.value
    options.require_training(preset, backbone=backbone, steps=steps, minutes=minutes, set=settings, no_score=not score)
    if costs:
        if preset or run or iam or data:
            raise FontganError("--costs needs no data and trains nothing; give it alone, or with --out")
        with output_folder(NAME, out or Path("runs", NAME, "costs")) as folder:
            with quietly():
                from fontgan_tf.experiments.handwriting_evaluation import measure_costs
            return measure_costs(folder)
    config = options.with_settings(_config(preset, backbone and backbone.value), settings) if preset else None
    if preset in ("paper", "fewshot") and not (iam or data):
        raise FontganError(f"preset {preset} trains on IAM; name a copy with --iam DIR, or a bundle with --data FILE")
    source = WordSource(iam, data)
    label = f"{preset}-{config.backbone}" if isinstance(config, PaperWordConfig) else preset
    with output_folder(NAME, out, label, run) as folder:
        # Before any training, so that a bad file is known at once.
        network = options.metric_network(Inception, fid, inception, bool(iam or data)) if score else None
        if preset and config:
            recipe = partial(_recipe, preset, source)
            run = train_preset(NAME, folder, config, settings, recipe, steps=steps, minutes=minutes, seed=seed)
            if not run:
                return
        if score:
            with quietly():
                from fontgan_tf.experiments.handwriting_evaluation import evaluate_model
            evaluate_model(run, source, folder, network, words, seed)


def _config(preset: str, backbone: str | None) -> PaperWordConfig | LineConfig:
    if preset in PRESETS:
        return preset_with(preset, backbone or BACKBONES[-1])
    if backbone not in (None, BACKBONES[-1]):
        raise FontganError(f"preset {preset} always has the backbone {BACKBONES[-1]}; paper and quick take others")
    return CONFIGS[preset]


def _recipe(preset: str, source: "WordSource", config: PaperWordConfig | LineConfig, progress: Progress) -> "Recipe":
    words = source.load_for_training("paper" if isinstance(config, PaperWordConfig) else "lines", LATIN, progress)
    with quietly():
        from fontgan_tf.handwriting.recipes import make_recipe
    return make_recipe(preset, config, *words)


if __name__ == "__main__":
    command.run(app)

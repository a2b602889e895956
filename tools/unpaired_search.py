"""Builds up preset `unpaired` one change at a time, at a small size, compiling once. See docs/reproduction.md."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

import keras
import numpy as np
import typer

from fontgan_tf import command
from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.characters import FIFTY_TEST
from fontgan_tf.datasets.glyph_corpus import load_corpus
from fontgan_tf.experiments import options
from fontgan_tf.experiments.fifty_styles import draw_test
from fontgan_tf.glyphs.recipes import glyph_recipe
from fontgan_tf.glyphs.unpaired.batches import SameFaceBatches
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.ink.sheets import tile
from fontgan_tf.metrics import ocr, similarity
from fontgan_tf.progress import silent
from fontgan_tf.training.backend import best_policy, describe_hardware, precision, step_class
from fontgan_tf.training.loop import prefetched

SMALL = UnpairedConfig(size=64, width=32, batch=32, learning_rate=1.5e-3)
CHANGES: tuple[dict[str, Any], ...] = (
    {},
    {"skeleton": 0.85},
    {"build": 1.0},
    {"distortion": 0.6, "wobble": 0.8},
    {"layout": 10.0, "style_class": 0.3},
    {"cycle": 0.5},
    {"wobble": 2.5},
    {"ripple": 1.0},
    {"cycle": 0.85},
    {"adversarial": 0.3},
)
"""Each is tried on top of those before it that raised the style match. At first all these settings are 0."""

app = command.new_app()


@app.command()
def main(
    data: Annotated[str, typer.Option(help="fifty, or a bundle of it.")] = "fifty",
    steps: int = 2000,
    settings: options.Settings = None,
    out: Path = Path("experiments/font-unpaired-search"),
) -> None:
    """Writes metrics.json, with a row for each change, and changes.png, with the same rows and then the truth."""
    off: dict[str, Any] = {name: 0.0 for change in CHANGES for name in change}
    everything = options.with_settings(SMALL, settings)
    best, highest = replace(everything, **off), -1.0
    recipe, test = glyph_recipe("unpaired", load_corpus(data), everything), fifty_test()
    batches = cast(SameFaceBatches, recipe.batches)
    keras.utils.set_random_seed(0)
    with precision(best_policy()):
        step = step_class()(recipe.make_objective, batches)
    start = {name: np.array(variable.numpy()) for name, variable in step.optimiser.state.items()}

    def trial(config: UnpairedConfig, count: int) -> np.ndarray:
        batches.config = step.objective.settings = config
        for name, variable in step.optimiser.state.items():
            variable.assign(start[name].copy())
        for number, batch in zip(range(1, count + 1), prefetched(batches, 0, 1), strict=False):
            step(batch, number, (number - 1) / count)
        step.synchronise()
        with step.optimiser.averaged() as generator:
            return draw_test(generator, test, silent)

    rows, outputs = [], []
    for change in CHANGES:
        outputs.append(trial(replace(best, **change), steps))
        match = float(similarity.style_match(outputs[-1], test.truth).mean())
        rows.append({"change": change, "style_match": round(match, 4), "kept": match > highest})
        typer.echo(rows[-1])
        if match > highest:
            best, highest = replace(best, **change), match
    with ThreadPoolExecutor() as pool:
        scores = pool.map(partial(_other_scores, truth=test.truth), outputs)
        rows = [row | more for row, more in zip(rows, scores, strict=True)]
    record = {"steps": steps, "hardware": describe_hardware(), "backend": keras.backend.backend()}
    out.mkdir(parents=True, exist_ok=True)
    (out / "metrics.json").write_text(json.dumps({**record, "best": vars(best), "trials": rows}, indent=2) + "\n")
    shown = np.arange(1, len(test.styles), 4), np.arange(1, len(test.styles), 4) * 5 % len(test.content)
    tile([glyphs[shown] for glyphs in (*outputs, test.truth)]).reduce(2).save(out / "changes.png")


def _other_scores(drawn: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    scores = {"ssim": similarity.ssim(drawn, truth), "ocr": ocr.glyphs_read_right(drawn, FIFTY_TEST)}
    return {name: round(float(values.mean()), 4) for name, values in scores.items()}


if __name__ == "__main__":
    command.run(app)

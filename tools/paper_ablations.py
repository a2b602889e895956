"""Trains the font paper's model small, once for each departure from its text, and prints the table of their scores.

Run it again to go on after a stop. See docs/reproduction.md.
"""

import gc
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from fontgan_tf import command
from fontgan_tf.experiments import options
from fontgan_tf.files import atomic_file
from fontgan_tf.glyphs.paper.config import POOLED
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.ink.sheets import tile
from fontgan_tf.progress import progress_bars
from fontgan_tf.runtime.cores import TRAINING_BRANCHES, one_core_for_each_operation

_NO_FACES = {"face_domains": False, "references": 1, "face_class": 0.0, "style_class": 0.0}
_EQUATION_2 = {"cycle": 0.0, "face_class": 0.0, "style_class": 0.0, "kai_adversarial": 1.0, "warm_up": 0.0}
ROWS: dict[str, dict[str, Any]] = {
    "none": {},
    "seed=1": {"seed": 1},
    "Eq. 2 alone": _EQUATION_2,
    "DRIT's training": POOLED,
    "no face labels": _NO_FACES,
    **{
        f"{name}={json.dumps(value)}": {name: value}
        for name, value in {**POOLED, "cycle": 0.0, "learning_rate": 1e-4, "generator_every": 3}.items()
    },
}
"""What each row changes in preset `quick`."""

app = command.new_app()


@app.command()
def main(
    data: Annotated[str, typer.Option(help="fifty, or a bundle of it.")] = "fifty",
    updates: Annotated[int, typer.Option(min=1, help="Of the generator, in each row.")] = 600,
    settings: options.Settings = None,
    policy: options.Policy = None,
    runs: Annotated[Path, typer.Option(help="Holds a run folder for each row.")] = Path("runs/ablations"),
    out: Path = Path("experiments/font-paper-ablations"),
) -> None:
    """Writes metrics.json, and rows.png with one glyph of some styles for each row and then the truth."""
    one_core_for_each_operation(TRAINING_BRANCHES)
    from fontgan_tf.datasets.bundled import fifty_test
    from fontgan_tf.datasets.glyph_corpus import load_corpus
    from fontgan_tf.experiments.fifty_styles import draw_test, score_test
    from fontgan_tf.experiments.record import write_metrics
    from fontgan_tf.glyphs.recipes import glyph_recipe, style_spread
    from fontgan_tf.glyphs.shipped import load_glyph_generator
    from fontgan_tf.training.loop import train

    base = options.with_settings(PRESETS["quick"].config, ["size=32", *(settings or ())])
    corpus, test, rows, drawn = load_corpus(data), fifty_test(), {}, {}
    styles = np.arange(1, len(test.styles), 4)
    shown = styles, styles * 5 % len(test.content)
    for number, (name, changes) in enumerate(ROWS.items()):
        config: Any = replace(base, **{key: value for key, value in changes.items() if key != "seed"})
        recipe = replace(glyph_recipe("quick", corpus, config), sheet=None, style_spread=None)
        with progress_bars() as progress:
            weights = train(
                recipe,
                runs / str(number),
                steps=updates * config.generator_every,
                seed=changes.get("seed", 0),
                progress=progress,
                policy=policy and policy.value,
            )
        gc.collect()  # The finished step holds a copy of the corpus.
        generator, notes = load_glyph_generator(weights)
        drawn[name] = draw_test(generator, test)
        rows[name] = {"changes": changes, "style_spread": round(style_spread(generator), 3)}
    scores = score_test(drawn, test)
    for name, row in rows.items():
        row |= scores[name]
        cells = f"{row['style_match']:.1%} | {row['ocr']:.0%} | {row['ssim']:.3f} | {row['style_spread']:.2f}"
        typer.echo(f"| {name} | {cells} |")
    machine = {key: notes[key] for key in ("backend", "precision", "hardware")}
    write_metrics(out, {"base": asdict(base), "generator_updates": updates, **machine, "rows": rows})
    with atomic_file(out / "rows.png") as partial:
        tile([glyphs[shown] for glyphs in (*drawn.values(), test.truth)]).reduce(2).save(partial)


if __name__ == "__main__":
    command.run(app)

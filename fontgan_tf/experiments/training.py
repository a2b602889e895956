"""The training stage of either experiment."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from fontgan_tf.experiments.options import Config, with_settings
from fontgan_tf.experiments.record import write_config
from fontgan_tf.progress import Progress, progress_bars
from fontgan_tf.training import cluster
from fontgan_tf.training.checkpoint import stored_identity
from fontgan_tf.training.earlier_runs import as_started
from fontgan_tf.training.run_folder import CHECKPOINT

if TYPE_CHECKING:
    from fontgan_tf.training.loop import Recipe


def train_preset(
    experiment: str,
    folder: Path,
    config: Config,
    settings: Sequence[str] | None,
    make_recipe: Callable[[Config, Progress], "Recipe"],
    **options: Any,
) -> Path | None:
    """Starts or resumes the run in `folder`. Returns its generator's file, or None on a host that writes nothing.

    Args:
        settings: Those of --set, which `config` has already. They also apply to the config of an earlier release.
        options: Those of `training.loop.train`, with the seed.
    """
    own, steps = as_started(config, stored_identity(folder / CHECKPOINT))
    if own is not config:
        typer.echo(f"{folder}: resuming with the settings that an earlier release recorded, not today's preset")
    with progress_bars() as progress:
        recipe = make_recipe(with_settings(own, settings), progress)

        from fontgan_tf.training import loop

        identity = {"preset": recipe.preset, "seed": options["seed"], **recipe.settings}
        write_config(folder, experiment, identity, replace=False)
        weights = loop.train(replace(recipe, steps=steps or recipe.steps), folder, progress=progress, **options)
    if not cluster.is_chief():
        return None
    typer.echo(f"Generator: {weights}")
    return weights

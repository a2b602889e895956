"""The command-line options that both experiments have."""

import dataclasses
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from fontgan_tf.errors import FontganError

Config = TypeVar("Config")

Steps = Annotated[int | None, typer.Option(min=1, help="End training at this step. [default: the preset's]")]
Minutes = Annotated[float | None, typer.Option(help="End training after this long, compiling aside.")]
Run = Annotated[Path | None, typer.Option(help="Score this finished run instead of the shipped model.")]
Out = Annotated[Path | None, typer.Option(help="The output folder. [default: the run's, or one under runs/]")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Of the initial weights, the batches and the noise.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the preset, e.g. batch=1.")
]
Score = Annotated[bool, typer.Option(help="With --no-score, end with the generator and its log, to score elsewhere.")]


def require_training(preset: str | None, **options: Any) -> None:
    """Refuses options that mean something only with --train, rather than ignoring them."""
    given = [name for name, value in options.items() if value]
    if given and not preset:
        raise FontganError(f"--{given[0].replace('_', '-')} needs --train PRESET")


def with_settings(config: Config, settings: Sequence[str] | None) -> Config:
    """A copy of a dataclass of numbers, changed by NAME=VALUE strings. Counts are above 0, and weights not below."""
    current = dataclasses.asdict(config)  # type: ignore[call-overload]
    numbers = {name: type(value) for name, value in current.items() if type(value) in (int, float)}
    changes = {}
    for setting in settings or ():
        name, _, text = (part.strip() for part in setting.partition("="))
        if name not in numbers:
            raise FontganError(f"--set {setting}: no such setting; there are {', '.join(numbers)}")
        least, kind = (1, "whole number") if numbers[name] is int else (0, "number")
        try:
            changes[name] = numbers[name](text)
        except ValueError:
            changes[name] = math.nan
        if not least <= changes[name] < math.inf:
            raise FontganError(f"--set {setting}: {name} must be a {kind} of at least {least}")
    return dataclasses.replace(config, **changes)  # type: ignore[type-var]

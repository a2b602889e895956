"""The command-line options that both experiments have."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from fontgan_tf.errors import FontganError

Config = TypeVar("Config")
Network = TypeVar("Network")
_SWITCH = {"true": True, "1": True, "false": False, "0": False}

Steps = Annotated[int | None, typer.Option(min=1, help="End training at this step. [default: the preset's]")]
Minutes = Annotated[float | None, typer.Option(help="End training after this long, compiling aside.")]
Run = Annotated[Path | None, typer.Option(help="Score this finished run instead of the shipped model.")]
Out = Annotated[Path | None, typer.Option(help="The output folder. [default: the run's, or one under runs/]")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Of the initial weights, the batches and the noise.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the preset, e.g. batch=1.")
]
Precision = StrEnum("Precision", ["float32", "mixed_bfloat16"])
Policy = Annotated[
    Precision | None, typer.Option("--precision", help="Of training. [default: mixed_bfloat16 on a GPU that has it]")
]
Score = Annotated[bool, typer.Option(help="With --no-score, end with the generator and its log, to score elsewhere.")]


def require_training(preset: str | None, **options: Any) -> None:
    """Refuses options that mean something only with --train, rather than ignoring them."""
    given = [name for name, value in options.items() if value]
    if given and not preset:
        raise FontganError(f"--{given[0].replace('_', '-')} needs --train PRESET")


def metric_network(
    kind: Callable[[Path | None], Network], wanted: bool | None, file: Path | None, usual: bool
) -> Network | None:
    """A metric's network. Unless it was asked for, failing to get it only leaves the metric out."""
    if wanted is False or not (wanted or file or usual):
        return None
    try:
        return kind(file)
    except FontganError as error:
        if wanted or file:
            raise
        typer.echo(f"A metric will not be measured: {error}")
        return None


def with_settings(config: Config, settings: Sequence[str] | None) -> Config:
    """A copy of a dataclass, changed by NAME=VALUE strings. Counts are above 0, and weights not below."""
    current = dataclasses.asdict(config)  # type: ignore[call-overload]
    numbers = {name: type(value) for name, value in current.items() if type(value) in (int, float, bool)}
    changes: dict[str, Any] = {}
    for setting in settings or ():
        name, _, text = (part.strip() for part in setting.partition("="))
        if name not in numbers:
            raise FontganError(f"--set {setting}: no such setting; there are {', '.join(numbers)}")
        if numbers[name] is bool:
            if text.lower() not in _SWITCH:
                raise FontganError(f"--set {setting}: {name} must be true or false")
            changes[name] = _SWITCH[text.lower()]
            continue
        least, kind = (1, "whole number") if numbers[name] is int else (0, "number")
        try:
            changes[name] = numbers[name](text)
        except ValueError:
            changes[name] = math.nan
        if not least <= changes[name] < math.inf:
            raise FontganError(f"--set {setting}: {name} must be a {kind} of at least {least}")
    return dataclasses.replace(config, **changes)  # type: ignore[type-var]

"""Checkpoints: one file that holds all a run needs to go on exactly as if it had not stopped."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fontgan_tf.errors import FontganError
from fontgan_tf.storage.archive import Format
from fontgan_tf.training.earlier_runs import UNRECORDED

if TYPE_CHECKING:
    import keras

CHECKPOINTS = Format("checkpoint", 1)


@dataclass
class Position:
    """How far a run has got. With the seed, `step` is its whole random state: each batch is drawn from the two.

    Attributes:
        seconds: Spent on steps, without compiling.
        history: The mean of each logged scalar over successive stretches of steps, with the last `step` of each.
    """

    step: int = 0
    seconds: float = 0.0
    skipped: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


def save_checkpoint(
    path: Path, identity: Mapping[str, Any], position: Position, state: Mapping[str, "keras.Variable"]
) -> None:
    for leftover in path.parent.glob(".partial-*"):  # of a process that was killed while it wrote
        leftover.unlink()
    arrays = {name: variable.numpy() for name, variable in state.items()}
    CHECKPOINTS.write(path, {"identity": identity, "position": asdict(position)}, arrays)


def stored_identity(path: Path) -> dict[str, Any]:
    """The preset, seed and settings with which a run was started; empty if there is no checkpoint."""
    return CHECKPOINTS.read(path, arrays=False)[0]["identity"] if path.exists() else {}


def stored_position(path: Path, identity: Mapping[str, Any]) -> Position:
    """Where the run stands. It is refused if it was started with another `identity`."""
    if not path.exists():
        return Position()
    header, _ = CHECKPOINTS.read(path, arrays=False)
    wanted = _flatten(json.loads(json.dumps(identity)))
    stored = {key: value for key, value in _flatten(UNRECORDED).items() if key in wanted} | _flatten(header["identity"])
    changed = [
        f"{k} was {stored.get(k)}, is now {wanted.get(k)}" for k in stored | wanted if stored.get(k) != wanted.get(k)
    ]
    if changed:
        raise FontganError(
            f"{path.parent.parent}: holds a run with other settings ({'; '.join(changed[:3])}); name a new folder"
        )
    return Position(**header["position"])


def restore_state(path: Path, state: Mapping[str, "keras.Variable"]) -> None:
    _, arrays = CHECKPOINTS.read(path)
    if {name: array.shape for name, array in arrays.items()} != {name: tuple(v.shape) for name, v in state.items()}:
        raise FontganError(f"{path}: its weights do not fit this model")
    for name, variable in state.items():
        variable.assign(arrays[name])


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat

"""The one training loop."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import keras
import numpy as np
from PIL import Image

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.progress import Progress, silent
from fontgan_tf.runtime.quiet import quietly
from fontgan_tf.storage.weights import save_model
from fontgan_tf.training import cluster
from fontgan_tf.training.backend import best_policy, describe_hardware, precision, step_class
from fontgan_tf.training.checkpoint import Position, restore_state, save_checkpoint, stored_identity, stored_position
from fontgan_tf.training.monitor import Monitor
from fontgan_tf.training.objective import Batches, Objective
from fontgan_tf.training.run_folder import CHECKPOINT, GENERATOR, LOG, claimed
from fontgan_tf.training.step import SKIPPED, Step

MOST_SKIPPED_IN_A_ROW = 20
_SHARD_BYTES = 16 * 10**6
_HISTORY_POINTS, _SHEETS, _SPREADS = 200, 8, 32
_STEPS_IN_FLIGHT = 4  # a GPU works on later steps while the log of an earlier one is read
_CHECKPOINT_SHARE = 0.02  # of the time, at most

Result = TypeVar("Result")


@dataclass(frozen=True)
class Recipe:
    """What to train. `glyph_recipe` makes one, as in the example of `train`.

    Attributes:
        preset: Its name, which the weights record.
        settings: All that defines the model and its data, as JSON. A folder accepts no other settings later.
        make_objective: Called once the seed and the precision are set.
        batches: The source of training data.
        steps: The length of the run, when the caller sets none.
        sheet: Draws samples with the generator it is given.
        style_spread: How far the generator's outputs differ between styles, where the true ones differ by 1.
    """

    preset: str
    settings: Mapping[str, Any]
    make_objective: Callable[[], Objective]
    batches: Batches
    steps: int
    sheet: Callable[[Any], Image.Image] | None = None
    style_spread: Callable[[Any], float] | None = None


@dataclass(frozen=True)
class Budget:
    """When a run ends: at `steps`, or after `minutes` of steps, whichever comes first."""

    steps: int | None = None
    minutes: float | None = None

    def used(self, position: Position) -> float:
        shares = (position.step / (self.steps or np.inf), position.seconds / 60 / (self.minutes or np.inf))
        return min(max(shares), 1.0)


def train(
    recipe: Recipe,
    folder: PathLike,
    *,
    steps: int | None = None,
    minutes: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
    checkpoint_seconds: float = 30,
    policy: str | None = None,
) -> Path:
    """Trains in `folder`, going on from its checkpoint if it has one, and returns the averaged generator's file.

    Args:
        steps, minutes: It ends at whichever comes first. With neither, it takes the recipe's steps.
        seed: Of the initial weights, the batches and the noise.
        progress: Told the percentage that is done, at the start and after each step.
        checkpoint_seconds: The least time between two checkpoints.
        policy: The Keras dtype policy. By default "mixed_bfloat16" on a GPU that has it, and otherwise "float32".

    >>> from fontgan_tf.datasets.bundled import quick_corpus
    >>> from fontgan_tf.glyphs import glyph_recipe
    >>> train(glyph_recipe("quick", quick_corpus()), "run", steps=2).name  # doctest: +SKIP
    'generator.npz'
    """
    for name, limit in (("steps", steps), ("minutes", minutes)):
        if limit is not None and not 0 < limit < np.inf:
            raise FontganError(f"{name} must be above 0; received {limit}")
    budget = Budget(steps or (None if minutes else recipe.steps), minutes)
    identity = {"preset": recipe.preset, "seed": seed, **recipe.settings}
    with claimed(folder) as run:
        if (run / GENERATOR).exists() and not (run / CHECKPOINT).exists():
            raise FontganError(f"{run}: holds a trained generator but no checkpoint to go on from; name a new folder")
        position = stored_position(run / CHECKPOINT, identity)
        recorded = stored_identity(run / CHECKPOINT) or identity  # An older run stays recognisable as one.
        with quietly():  # On JAX too, this imports TensorFlow if it is installed.
            keras.utils.set_random_seed(seed)
        policy = policy or best_policy()
        with precision(policy):
            step = step_class(distributed=True)(recipe.make_objective, recipe.batches)
        if position.step:
            restore_state(run / CHECKPOINT, step.optimiser.state)
        if cluster.several_hosts():
            _follow_chief(step, position)
        with closing(Monitor(run, position.step, position.history)) as monitor:
            _Run(recipe, step, run, recorded, position, monitor, checkpoint_seconds).take_steps(budget, seed, progress)
        if not cluster.is_chief():
            return Path(folder) / GENERATOR
        notes = {
            **identity,
            "steps": position.step,
            "generator_updates": _generator_updates(step),
            "skipped_steps": position.skipped,
            "minutes": round(position.seconds / 60, 2),
            "backend": keras.backend.backend(),
            "precision": policy,
            "hardware": describe_hardware(),
            "devices": step.devices,
        }
        with atomic_file(run / LOG) as partial:
            partial.write_text(json.dumps(position.history), encoding="utf-8")
        with step.optimiser.averaged() as generator:
            save_model(generator, run / GENERATOR, notes, _SHARD_BYTES)
    return run / GENERATOR


def _generator_updates(step: Step) -> int:
    state = step.optimiser.state
    return max(int(state[f"updates/{name}"].numpy()) for name in step.optimiser.networks if f"average/{name}" in state)


def _follow_chief(step: Step, position: Position) -> None:
    """Only the chief has read the checkpoint, so the hosts need no folder in common."""
    taken, position.seconds = map(float, step.from_chief(np.array([position.step, position.seconds], np.float64)))
    position.step = int(taken)
    for variable in step.optimiser.state.values() if position.step else ():
        variable.assign(step.from_chief(np.asarray(variable.numpy())))


def prefetched(batches: Batches, seed: int, first_step: int) -> Iterator[dict[str, np.ndarray]]:
    """The batches of the steps from `first_step`, each drawn on another thread while the one before it trains."""
    with ThreadPoolExecutor(1) as pool:
        drawing = (pool.submit(batches.draw, np.random.default_rng([seed, step])) for step in count(first_step))
        ahead = deque(next(drawing) for _ in range(_STEPS_IN_FLIGHT))
        for upcoming in drawing:
            ahead.append(upcoming)
            yield ahead.popleft().result()


@dataclass
class _Run:
    recipe: Recipe
    step: Step
    folder: Path
    identity: Mapping[str, Any]
    position: Position
    monitor: Monitor
    checkpoint_seconds: float

    def __post_init__(self) -> None:
        self._unread: deque[dict[str, Tensor]] = deque()
        self._skipped_in_a_row: dict[frozenset[str], int] = {}
        self._next_checkpoint = self.position.seconds + self.checkpoint_seconds

    def take_steps(self, budget: Budget, seed: int, progress: Progress) -> None:
        position, compiled = self.position, set()
        stage, due = f"Training {self.recipe.preset}", self.step.optimiser.due
        batches = prefetched(self.recipe.batches, seed, position.step + 1)
        progress(stage, budget.used(position) * 100, 100)
        while (before := budget.used(position)) < 1:
            started = time.monotonic()
            position.step += 1
            self._unread.append(self.step(next(batches), position.step, before))
            self._read_logs(keep=_STEPS_IN_FLIGHT)
            if due(position.step) in compiled:
                position.seconds += time.monotonic() - started
            compiled.add(due(position.step))
            progress(stage, budget.used(position) * 100, 100)
            if cluster.is_chief():
                self._keep_records(before, budget.used(position))
            if budget.minutes and cluster.several_hosts():  # all must go by one clock
                position.seconds = float(self.step.from_chief(np.array([position.seconds]))[0])

    def _try_generator(self, trial: Callable[[Any], Result] | None) -> Result | None:
        if not trial:
            return None
        self.step.synchronise()
        with self.step.optimiser.averaged() as generator:
            return trial(generator)

    def _keep_records(self, before: float, after: float) -> None:
        position = self.position
        record, show, probe = (int(after * n) > int(before * n) for n in (_HISTORY_POINTS, _SHEETS, _SPREADS))
        save = after == 1 or position.seconds >= self._next_checkpoint
        if show or save:
            self._read_logs(keep=0)
            self.step.synchronise()
        if probe and (spread := self._try_generator(self.recipe.style_spread)) is not None:
            self.monitor.add_style_spread(spread, _generator_updates(self.step))
        if save or record:
            self.monitor.record(position.step - len(self._unread))
        if save:
            started = time.monotonic()
            save_checkpoint(self.folder / CHECKPOINT, self.identity, position, self.step.optimiser.state)
            pause = (time.monotonic() - started) / _CHECKPOINT_SHARE
            self._next_checkpoint = position.seconds + (self.checkpoint_seconds and max(self.checkpoint_seconds, pause))
        if show and (sheet := self._try_generator(self.recipe.sheet)):
            self.monitor.show(position.step, sheet)

    def _read_logs(self, keep: int) -> None:
        while len(self._unread) > keep:
            log = {key: float(value) for key, value in self._unread.popleft().items()}
            # Counted for each kind of step: a critic that steps alone may be well while the generator is not.
            kind = frozenset(log)
            if not log.pop(SKIPPED):
                self._skipped_in_a_row[kind] = 0
                self.monitor.add(log)
                continue
            self.position.skipped += 1
            self._skipped_in_a_row[kind] = self._skipped_in_a_row.get(kind, 0) + 1
            if self._skipped_in_a_row[kind] >= MOST_SKIPPED_IN_A_ROW:
                raise FontganError(
                    f"{self.folder}: stopped at step {self.position.step}, after {MOST_SKIPPED_IN_A_ROW} steps in a "
                    "row whose gradients were not finite; the last checkpoint is intact"
                )

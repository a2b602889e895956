"""The compiled training step, whichever back end runs it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import keras
import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.layers.tensor import Tensor
from fontgan_tf.training.objective import Batches, Losses, Objective
from fontgan_tf.training.optimiser import Optimiser

SKIPPED = "skipped"
"""The key in a step's log that is 1 if its gradients were not finite."""


class Step:
    """Builds an objective's weights and optimiser, and trains it one batch at a time."""

    def __init__(self, objective: Objective, batches: Batches) -> None:
        example = {**batches.tables, **batches.draw(np.random.default_rng(0))}
        objective.compute_output_spec(
            {name: keras.KerasTensor(array.shape, str(array.dtype)) for name, array in example.items()},
            {name: keras.KerasTensor(()) for name in objective.schedule(1, 0.0)},
        )
        self.objective, self.optimiser = objective, Optimiser(objective)
        self.tables = {name: keras.ops.convert_to_tensor(table) for name, table in batches.tables.items()}

    def __call__(self, batch: Mapping[str, np.ndarray], step: int, progress: float) -> dict[str, Tensor]:
        """Takes step number `step`, and returns its log, which may still be being computed on the device."""
        knobs = {name: np.array(value, np.float32) for name, value in self.objective.schedule(step, progress).items()}
        return self._run({**self.tables, **batch}, knobs, self.optimiser.due(step))

    def synchronise(self) -> None:
        """Brings the Keras variables up to date. Call it before reading them."""

    def _run(self, batch: Mapping[str, Tensor], knobs: Mapping[str, Tensor], due: tuple[str, ...]) -> dict[str, Tensor]:
        raise NotImplementedError


def step_log(losses: Losses, due: tuple[str, ...], finite: Tensor) -> dict[str, Tensor]:
    scalars = {f"{name}/{key}": value for name in due for key, value in losses[name].items()}
    return {key: keras.ops.cast(value, "float32") for key, value in {**scalars, SKIPPED: ~finite}.items()}


def step_class() -> Callable[[Objective, Batches], Step]:
    """The step of the back end that Keras is running on."""
    match keras.backend.backend():
        case "tensorflow":
            from fontgan_tf.training.tensorflow_step import TensorFlowStep

            return TensorFlowStep
        case "jax":
            from fontgan_tf.training.jax_step import JaxStep

            return JaxStep
    raise FontganError(f"training runs on the tensorflow or jax back end; Keras is set to {keras.backend.backend()}")


@contextmanager
def precision(policy: str) -> Iterator[None]:
    """Layers made in this block compute under the Keras dtype policy `policy`."""
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)

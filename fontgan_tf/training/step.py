"""The compiled training step, whichever back end runs it."""

from collections.abc import Callable, Mapping

import keras
import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.objective import Batches, Losses, Objective, Tensors
from fontgan_tf.training.optimiser import Optimiser

Due = tuple[str, ...]

SKIPPED = "skipped"
"""The key in a step's log that is 1 if its gradients were not finite."""


class Step:
    """Builds an objective's weights and optimiser, and trains it one batch at a time."""

    devices = 1
    """How many share each batch."""

    def __init__(self, make_objective: Callable[[], Objective], batches: Batches) -> None:
        objective, drawn = make_objective(), batches.draw(np.random.default_rng(0))
        if uneven := [len(array) for array in drawn.values() if len(array) % self.devices]:
            raise FontganError(f"a batch of {uneven[0]} cannot be shared by {self.devices} devices; use --set batch=N")
        example = {**batches.tables, **drawn}
        objective.compute_output_spec(
            {name: keras.KerasTensor(array.shape, str(array.dtype)) for name, array in example.items()},
            {name: keras.KerasTensor(()) for name in objective.schedule(1, 0.0)},
        )
        self.objective, self.optimiser = objective, Optimiser(objective)
        self.tables = {name: keras.ops.convert_to_tensor(table) for name, table in batches.tables.items()}

    def __call__(self, batch: Mapping[str, np.ndarray], step: int, progress: float) -> dict[str, Tensor]:
        """Takes step number `step`, and returns its log, which may still be being computed on the device."""
        scalars = self.objective.schedule(step, progress)
        scalars |= self.optimiser.learning_rates(scalars["rate"])
        return self._run(
            batch, {name: np.array(x, np.float32) for name, x in scalars.items()}, self.optimiser.due(step)
        )

    def synchronise(self) -> None:
        """Brings the Keras variables up to date. Call it before reading them."""

    def from_chief(self, value: np.ndarray) -> np.ndarray:
        """The chief's `value`, on every host. All the hosts must call this together."""
        return value

    def _run(self, batch: Tensors, scalars: Tensors, due: Due) -> dict[str, Tensor]:
        raise NotImplementedError


def step_log(losses: Losses, due: Due, finite: Tensor) -> dict[str, Tensor]:
    logged = {f"{name}/{key}": value for name in due for key, value in losses[name].items()}
    return {key: keras.ops.cast(value, "float32") for key, value in {**logged, SKIPPED: ~finite}.items()}

"""The training step on TensorFlow, on one device or many."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from fontgan_tf.errors import FontganError
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training import cluster
from fontgan_tf.training.objective import Batches, Losses, Objective, Tensors
from fontgan_tf.training.optimiser import Gradients
from fontgan_tf.training.step import Due, Step, step_log

_IN_PAIRS = tf.AggregationMethod.EXPERIMENTAL_TREE
_NO_GRAPPLER = "disable_meta_optimizer"


class TensorFlowStep(Step):
    """A `tf.function`, traced once for each set of networks that is due together.

    Each device takes an equal part of the batch and makes the same update from the mean of their gradients.

    Args:
        xla: For a GPU. On a CPU it gains nothing, and slows depthwise convolutions many times.
        strategy: By default one device.
    """

    def __init__(
        self, make_objective: Callable[[], Objective], batches: Batches, xla: bool = False, strategy: Any = None
    ) -> None:
        self._strategy = strategy or tf.distribute.get_strategy()
        self.devices = self._strategy.num_replicas_in_sync
        with self._strategy.scope():
            super().__init__(make_objective, batches)
        if self.devices > 1:
            self.tables = self._strategy.run(tf.function(_copied), (self.tables,))
        # The exchange of gradients lies between these two, outside XLA.
        self._gradients, self._apply = self._differentiate, self.optimiser.apply
        if xla:
            self._gradients, self._apply = (
                tf.function(f, jit_compile=True, autograph=False) for f in (self._gradients, self._apply)
            )
        self._graph = tf.function(self._on_all_devices, autograph=False)
        self._from_first = tf.function(self._first_devices, [tf.TensorSpec([None], tf.float64)], autograph=False)

    def from_chief(self, value: np.ndarray) -> np.ndarray:
        shared = self._with_others(self._from_first, tf.constant(value.ravel(), tf.float64))
        return shared.numpy().astype(value.dtype).reshape(value.shape)

    def _run(self, batch: Tensors, scalars: Tensors, due: Due) -> dict[str, Tensor]:
        """Runs without Grappler, which XLA has no need of and which would join the sums that `_differentiate` makes.

        It also fails on CTC loops of two sizes in one process, such as a batch and a device's part of it. TensorFlow
        names their bodies by a hash that leaves out shapes, so Grappler checks the second against the first's.
        """
        before = tf.config.optimizer.get_experimental_options()[_NO_GRAPPLER]
        tf.config.optimizer.set_experimental_options({_NO_GRAPPLER: True})
        try:
            return self._with_others(self._graph, self.tables, batch, scalars, due)
        finally:
            tf.config.optimizer.set_experimental_options({_NO_GRAPPLER: before})

    def _with_others(self, graph: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return graph(*arguments)
        except (tf.errors.UnavailableError, tf.errors.AbortedError, tf.errors.CancelledError) as error:
            if not cluster.several_hosts():
                raise
            raise FontganError("lost contact with another host; start them all again to resume") from error

    def _first_devices(self, value: Tensor) -> Tensor:
        def own(value: Tensor) -> Tensor:
            return tf.where(
                tf.distribute.get_replica_context().replica_id_in_sync_group == 0, value, tf.zeros_like(value)
            )

        return self._strategy.reduce("SUM", self._strategy.run(own, (value,)), axis=None)

    def _on_all_devices(self, tables: Tensors, batch: Tensors, scalars: Tensors, due: Due) -> dict[str, Tensor]:
        def on_device(tables: Tensors) -> dict[str, Tensor]:
            context, own = tf.distribute.get_replica_context(), batch
            if self.devices > 1:
                index = context.replica_id_in_sync_group
                own = {key: tf.reshape(x, (self.devices, -1, *x.shape[1:]))[index] for key, x in batch.items()}
            before = [weight.value.read_value() for weight in self.optimiser.statistics]
            gradients, losses = context.all_reduce("MEAN", self._gradients({**tables, **own}, scalars, due))
            return step_log(losses, due, self._apply(gradients, scalars, before))

        return self._strategy.experimental_local_results(
            self._strategy.run(tf.autograph.experimental.do_not_convert(on_device), (tables,))
        )[0]

    def _differentiate(self, batch: Tensors, scalars: Tensors, due: Due) -> tuple[Gradients, Losses]:
        """Gradients are summed two at a time, so that a run repeats bit for bit on a CPU.

        A tape sums them all at once, by a kernel that starts from whichever buffer the other threads have let go.
        """
        losses, gradients = self.objective.call(batch, scalars), {}
        for name in due:
            weights = [weight.value for weight in self.optimiser.trainable[name]]
            # The newer `tf.gradients` drops the replica's device from what it makes.
            found = tf.compat.v1.gradients(
                losses[name]["loss"], weights, aggregation_method=_IN_PAIRS, unconnected_gradients="zero"
            )
            gradients[name] = [tf.convert_to_tensor(gradient) for gradient in found]  # an embedding's is sparse
        return gradients, {name: {key: tf.cast(x, tf.float32) for key, x in losses[name].items()} for name in due}


def _copied(tables: Tensors) -> Tensors:
    """Run on each device, it gives that device tables of its own."""
    return tf.nest.map_structure(tf.identity, tables)

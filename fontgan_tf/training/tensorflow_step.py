"""The training step on TensorFlow."""

from collections.abc import Mapping

import tensorflow as tf

from fontgan_tf.layers.tensor import Tensor
from fontgan_tf.training.devices import first_gpu
from fontgan_tf.training.objective import Batches, Objective
from fontgan_tf.training.step import Step, step_log


class TensorFlowStep(Step):
    """A gradient tape in `tf.function`, traced once for each set of networks that is due together.

    Args:
        xla: By default only on a GPU. On a CPU it gains nothing, and slows depthwise convolutions many times.
    """

    def __init__(self, objective: Objective, batches: Batches, xla: bool | None = None) -> None:
        super().__init__(objective, batches)
        jit = first_gpu() is not None if xla is None else xla
        self._graph = tf.function(self._train, jit_compile=jit, autograph=False)

    def _run(self, batch: Mapping[str, Tensor], knobs: Mapping[str, Tensor], due: tuple[str, ...]) -> dict[str, Tensor]:
        return self._graph(batch, knobs, due)

    def _train(
        self, batch: Mapping[str, Tensor], knobs: Mapping[str, Tensor], due: tuple[str, ...]
    ) -> dict[str, Tensor]:
        before = [weight.value.read_value() for weight in self.optimiser.statistics]
        with tf.GradientTape(persistent=True) as tape:
            losses = self.objective.call(batch, knobs)
        gradients = {}
        for name in due:
            weights = [weight.value for weight in self.optimiser.trainable[name]]
            found = tape.gradient(losses[name]["loss"], weights, unconnected_gradients="zero")
            gradients[name] = [tf.convert_to_tensor(gradient) for gradient in found]  # an embedding's is sparse
        return step_log(losses, due, self.optimiser.apply(gradients, knobs["rate"], before))

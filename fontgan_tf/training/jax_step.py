"""The training step on JAX, for GPU hosts that have no TensorFlow."""

from collections.abc import Callable

import jax
import keras

from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.training.objective import Batches, Losses, Objective, Tensors
from fontgan_tf.training.step import Due, Step, step_log

Values = dict[int, Tensor]
_UNOPTIMISED = "jax_disable_most_optimizations"


class JaxStep(Step):
    """Runs the objective and the optimiser in Keras's stateless scope, under one `jax.jit`."""

    def __init__(self, make_objective: Callable[[], Objective], batches: Batches) -> None:
        before = jax.config.read(_UNOPTIMISED)
        jax.config.update(_UNOPTIMISED, True)  # JAX compiles an initialiser for each shape of weight, to run it once.
        try:
            super().__init__(make_objective, batches)
        finally:
            jax.config.update(_UNOPTIMISED, before)
        self._variables = {id(variable): variable for variable in self.optimiser.state.values()}
        self._values: list[Tensor] | None = None  # when not None, the variables' own buffers have been reused for these
        self._forward = jax.jit(self._losses, inline=True)  # Keras's Python then runs once, and not for each network.
        self._graph = jax.jit(self._train, static_argnums=3, donate_argnums=0)

    def synchronise(self) -> None:
        for variable, value in zip(self._variables.values(), self._values or (), strict=False):
            variable.assign(value)
        self._values = None

    def _run(self, batch: Tensors, scalars: Tensors, due: Due) -> dict[str, Tensor]:
        values = self._values or [variable.value for variable in self._variables.values()]
        self._values, log = self._graph(values, {**self.tables, **batch}, scalars, due)
        return log

    def _scope(self, values: Values) -> keras.StatelessScope:
        return keras.StatelessScope([(self._variables[key], value) for key, value in values.items()])

    def _losses(self, state: list[Tensor], batch: Tensors, scalars: Tensors) -> tuple[Losses, list[Tensor]]:
        with self._scope(dict(zip(self._variables, state, strict=True))) as scope:
            losses = self.objective.call(batch, scalars)
        return losses, [scope.get_current_value(weight) for weight in self.optimiser.statistics]

    def _train(
        self, state: list[Tensor], batch: Tensors, scalars: Tensors, due: Due
    ) -> tuple[list[Tensor], dict[str, Tensor]]:
        values = dict(zip(self._variables, state, strict=True))
        statistics = self.optimiser.statistics

        def loss(own: list[Tensor], name: str) -> tuple[Tensor, tuple[Losses, list[Tensor]]]:
            changed = values | dict(zip(map(id, self.optimiser.trainable[name]), own, strict=True))
            losses, after = self._forward(list(changed.values()), batch, scalars)
            return losses[name]["loss"], (losses, after)

        # Each network differentiates its own copy of the forward pass; XLA merges the copies.
        gradients = {}
        for name in due:
            own = [values[id(weight)] for weight in self.optimiser.trainable[name]]
            gradients[name], (losses, after) = jax.grad(loss, has_aux=True)(own, name)
        with self._scope(values | dict(zip(map(id, statistics), after, strict=True))) as scope:
            finite = self.optimiser.apply(gradients, scalars, [values[id(weight)] for weight in statistics])
        return [scope.get_current_value(variable) for variable in self._variables.values()], step_log(
            losses, due, finite
        )

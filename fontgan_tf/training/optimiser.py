"""What a step does with its gradients, written once for both back ends: clip, Adam, average, or skip."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import keras
import numpy as np
from keras import ops

from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.storage.structure import named_weights
from fontgan_tf.training.objective import Objective, Tensors

_EPSILON = 1e-8
_AVERAGE_WARM_UP = 12  # the average spans about a twelfth of the updates so far, until `average_decay` limits it

Gradients = Mapping[str, Sequence[Tensor]]


class Optimiser:
    """Holds all the state of a built objective's training.

    A network's gradients, moments and average are each one long vector, its weights in the order of their names.
    That makes the update a dozen operations rather than a dozen for each weight, which is much quicker to compile.

    Attributes:
        trainable: Each network's weights, in the order of its gradients.
        statistics: The objective's non-trainable weights, which its `call` may assign.
        period: The number of steps after which the same networks are due again.
        state: Every variable that a step reads or writes, by the name it has in a checkpoint.
    """

    def __init__(self, objective: Objective) -> None:
        self.objective, self.networks = objective, objective.networks()
        weights = dict(sorted(named_weights(objective).items()))
        self.state = {f"weights/{name}": weight for name, weight in weights.items()}
        self.period = math.lcm(*(network.every for network in self.networks.values()))
        self.statistics = objective.non_trainable_weights
        self.trainable: dict[str, list[keras.Variable]] = {}
        self._averaged: dict[str, list[keras.Variable]] = {}
        of_generator = set(map(id, objective.generator.weights))
        for name, network in self.networks.items():
            own = {id(weight) for layer in network.layers for weight in layer.weights}
            self.trainable[name] = [weight for weight in weights.values() if id(weight) in own and weight.trainable]
            size = sum(_sizes(self.trainable[name]))
            # Even the count is float32: TensorFlow keeps int32 variables on the host, out of reach of XLA on a GPU.
            start = {
                "updates": np.zeros((), "f4"),
                "momentum": np.zeros(size, "f4"),
                "velocity": np.zeros(size, "f4"),
            }
            # Batch statistics are averaged too: the latest ones do not fit the averaged weights.
            if averaged := [weight for weight in weights.values() if id(weight) in own and id(weight) in of_generator]:
                self._averaged[name] = averaged
                start["average"] = np.concatenate([weight.numpy().ravel() for weight in averaged])
            for slot, value in start.items():
                self.state[f"{slot}/{name}"] = keras.Variable(value, dtype=value.dtype, trainable=False, autocast=False)

    def due(self, step: int) -> tuple[str, ...]:
        """The networks that a step updates."""
        return tuple(name for name, network in self.networks.items() if step % network.every == 0)

    def learning_rates(self, share: float) -> dict[str, float]:
        """That share of each network's. They are inputs of the compiled step, so other rates need no new one."""
        return {f"rate/{name}": network.learning_rate * share for name, network in self.networks.items()}

    def apply(self, gradients: Gradients, rates: Tensors, statistics_before: Sequence[Tensor]) -> Tensor:
        """Updates the networks in `gradients`, and returns True. If any is not finite, undoes the step instead."""
        vectors = {name: _joined(group) for name, group in gradients.items()}
        norms = {name: ops.sqrt(ops.sum(ops.square(vector))) for name, vector in vectors.items()}
        finite = ops.isfinite(sum(norms.values()))
        for weight, before in zip(self.statistics, statistics_before, strict=True):
            weight.assign(ops.where(finite, weight.value, before))
        for name, vector in vectors.items():
            limit = self.networks[name].clip_norm
            clipped = vector if limit is None else vector * ops.minimum(1.0, limit / (norms[name] + 1e-6))
            self._descend(name, ops.where(finite, clipped, 0.0), rates[f"rate/{name}"], finite)
        return finite

    @contextmanager
    def averaged(self) -> Iterator[keras.Model]:
        """The generator, holding its averaged weights for the length of the block."""
        current = [(weight, np.array(weight.numpy())) for group in self._averaged.values() for weight in group]
        for name, group in self._averaged.items():
            parts = np.split(self.state[f"average/{name}"].numpy(), np.cumsum(_sizes(group))[:-1])
            for weight, part in zip(group, parts, strict=True):
                weight.assign(part.reshape(weight.shape).copy())
        try:
            yield self.objective.generator
        finally:
            for weight, value in current:
                weight.assign(value)

    def _descend(self, name: str, gradient: Tensor, rate: Tensor, finite: Tensor) -> None:
        network, weights = self.networks[name], self.trainable[name]
        # A skipped step multiplies every change by zero, which needs no branch in the compiled step.
        taken = ops.cast(finite, "float32")
        updates = self.state[f"updates/{name}"].value + taken
        self.state[f"updates/{name}"].assign(updates)
        count = ops.maximum(updates, 1)
        first, second = network.betas
        momentum = self._move(f"momentum/{name}", gradient, (1 - first) * taken)
        velocity = self._move(f"velocity/{name}", ops.square(gradient), (1 - second) * taken)
        # Adam's two bias corrections are folded into scalars, so that they cost no pass over the weights.
        learning_rate, correction = rate * taken, ops.sqrt(1 - second**count)
        stride = learning_rate * correction / (1 - first**count)
        changes = stride * momentum / (ops.sqrt(velocity) + _EPSILON * correction)

        kept, values, start = 1 - learning_rate * network.weight_decay, {}, 0
        for weight, size in zip(weights, _sizes(weights), strict=True):
            decayed = weight.value * kept if network.weight_decay and len(weight.shape) > 1 else weight.value
            values[id(weight)] = decayed - ops.reshape(changes[start : start + size], weight.shape)
            weight.assign(values[id(weight)])
            start += size
        if name in self._averaged:
            share = 1 - ops.minimum(self.objective.average_decay, count / (count + _AVERAGE_WARM_UP))
            latest = [values.get(id(weight), weight.value) for weight in self._averaged[name]]
            self._move(f"average/{name}", _joined(latest), share * taken)

    def _move(self, key: str, target: Tensor, share: Tensor) -> Tensor:
        held = ops.convert_to_tensor(self.state[key])
        moved = held + (target - held) * share
        self.state[key].assign(moved)
        return moved


def _sizes(weights: Sequence[keras.Variable]) -> list[int]:
    return [math.prod(weight.shape) for weight in weights]


def _joined(tensors: Sequence[Tensor]) -> Tensor:
    return ops.concatenate([ops.reshape(tensor, (-1,)) for tensor in tensors])

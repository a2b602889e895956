"""What the training loop asks of a model: its losses, its optimisers and its batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import keras
import numpy as np

from fontgan_tf.ops.tensor import Tensor

Tensors = Mapping[str, Tensor]
Losses = dict[str, dict[str, Tensor]]


@dataclass(frozen=True)
class Network:
    """Layers that descend one loss together under Adam.

    Attributes:
        clip_norm: The largest global norm of their gradients.
        weight_decay: Decoupled decay, applied to kernels only.
        every: They are updated on each step whose number, from 1, is a multiple of this.
    """

    layers: Sequence[keras.Layer]
    learning_rate: float
    betas: tuple[float, float]
    clip_norm: float | None = None
    weight_decay: float = 0.0
    every: int = 1


class Batches(Protocol):
    """A source of training batches."""

    @property
    def tables(self) -> Mapping[str, np.ndarray]:
        """Large constant arrays, such as the corpus as uint8. They are moved to the device once."""

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """One batch: indices into the tables, labels, and all the noise that the step uses.

        It depends on `rng` alone. Every batch has the same shapes, in int32 or float32. Several devices each take a
        part of every array's first axis.
        """


class Objective(keras.Model):
    """All the networks of a training run and their losses, written in `keras.ops` so that either back end runs it.

    `call` draws no random numbers, which differ between the back ends: noise and dropout masks come in the batch.
    Non-trainable weights that it assigns, such as batch statistics, are carried from step to step and checkpointed.

    >>> class Doubling(Objective):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.generator = keras.Sequential([keras.layers.Dense(1)])
    ...
    ...     def networks(self):
    ...         return {"generator": Network([self.generator], learning_rate=0.1, betas=(0.9, 0.99))}
    ...
    ...     def schedule(self, step, progress):
    ...         return {"rate": 1 - progress}
    ...
    ...     def call(self, batch, scalars):
    ...         return {"generator": {"loss": keras.ops.mean((self.generator(batch["x"]) - 2 * batch["x"]) ** 2)}}
    >>> float(Doubling().call({"x": keras.ops.zeros((4, 1))}, {})["generator"]["loss"])
    0.0
    """

    generator: keras.Model
    """The network that the run is for. An average of its weights is kept and is the run's result."""

    average_decay: float = 0.999

    def networks(self) -> dict[str, Network]:
        raise NotImplementedError

    def schedule(self, step: int, progress: float) -> dict[str, float]:
        """The step's scalars, such as loss weights. They are inputs of the compiled step, so they may vary freely.

        Args:
            step: The step's number, from 1.
            progress: The share of the run that is done, from 0 to 1.

        Returns:
            Any scalars that `call` reads, and `rate`, which multiplies every network's learning rate.
        """
        raise NotImplementedError

    def call(self, batch: Tensors, scalars: Tensors) -> Losses:
        """For each network, its float32 `loss` and any other scalars to log.

        A network's loss is differentiated with respect to its own layers only, so one forward pass serves them all
        and a generator's output needs no `stop_gradient` on its way into a critic's loss. What only the losses of
        resting networks need is pruned from the compiled step.

        Args:
            batch: The tables and one drawn batch, in one mapping.
            scalars: The scalars of `schedule`.
        """
        raise NotImplementedError

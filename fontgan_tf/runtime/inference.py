"""Running a model's functions in float32, on whichever back end Keras has, from NumPy arrays."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np

from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.cores import on_every_core, worker_count


def compiled(function: Callable[..., Any], model: keras.Layer) -> Callable[..., Any]:
    """`function`, which reads the weights of `model`, as a graph that takes and returns NumPy arrays."""
    if keras.backend.backend() == "jax":
        import jax

        @jax.jit
        def stateless(values: list[Tensor], *arguments: Tensor) -> Any:
            with keras.StatelessScope(list(zip(model.weights, values, strict=True))):
                return function(*arguments)

        def graph(*arguments: Tensor) -> Any:
            return stateless([weight.value for weight in model.weights], *arguments)
    else:
        import tensorflow as tf

        graph = tf.function(function, autograph=False, reduce_retracing=True)

    return lambda *arguments: keras.tree.map_structure(np.asarray, graph(*arguments))


def in_batches(function: Callable[[np.ndarray], np.ndarray], items: np.ndarray, size: int) -> np.ndarray:
    """`function` over `items`, at most `size` at a time and a batch to a core.

    It never sees a batch of one: see `ops.batches.at_least_two`.
    """
    if len(items) == 1:
        return function(np.concatenate([items, items]))[:1]
    rounds = -(-len(items) // (size * worker_count()))
    batches = np.array_split(items, min(rounds * worker_count(), len(items) // 2))
    return np.concatenate(list(on_every_core(function, batches)))

"""Running a model's functions quickly on NumPy arrays."""

import functools
import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

import keras
import numpy as np
from keras import ops

from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.cores import stream_count


def compiled(function: Callable[..., Any], model: keras.Layer, varying: Sequence[int] = ()) -> Callable[..., Any]:
    """`function`, which reads the weights of `model`, as a graph that takes and returns NumPy arrays.

    `varying` says how many leading axes of each argument change in size from call to call. TensorFlow then traces
    the function once; without it, it traces again for each size that it finds to change.
    """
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

        traced = tf.function(function, autograph=False, reduce_retracing=True)
        graph = _traced_once(traced, varying) if varying else traced

    return lambda *arguments: keras.tree.map_structure(np.asarray, graph(*arguments))


def _traced_once(traced: Any, varying: Sequence[int]) -> Callable[..., Any]:
    import tensorflow as tf

    from fontgan_tf.runtime.executor import as_written

    graphs: dict[tuple[tf.TensorSpec, ...], Callable[..., Any]] = {}
    lock, on_cpu = threading.Lock(), tensorflow_on_cpu()

    def spec(free: int, x: Tensor) -> tf.TensorSpec:
        return tf.TensorSpec((None,) * free + tuple(x.shape[free:]), x.dtype)

    def run(*arguments: Tensor) -> Any:
        specs = [
            keras.tree.map_structure(functools.partial(spec, free), argument)
            for free, argument in zip(varying, arguments, strict=True)
        ]
        key = tuple(keras.tree.flatten(specs))
        # Grappler takes longer over such a graph than tracing does, and on a CPU finds nothing to gain in it.
        with as_written(one_thread=True) if on_cpu else nullcontext():
            with lock:  # through the first run, which prepares the graph: other threads would only do that again
                if key not in graphs:
                    graphs[key] = traced.get_concrete_function(*specs)
                    return graphs[key](*arguments)
            return graphs[key](*arguments)

    return run


def compiled_later(
    function: Callable[..., Any], model: keras.Layer, varying: Sequence[int], after: int
) -> Callable[..., Any]:
    """`compiled`, except that on a CPU its first calls run the same operations without a graph.

    Tracing a deep, small network takes as long as several such calls, and a short job needs no more.
    """
    graph, calls = compiled(function, model, varying), itertools.count()

    def run(*arguments: np.ndarray) -> Any:
        if next(calls) >= after or not tensorflow_on_cpu():
            return graph(*arguments)
        return keras.tree.map_structure(np.asarray, function(*map(ops.convert_to_tensor, arguments)))

    return run


def tensorflow_on_cpu() -> bool:
    if keras.backend.backend() != "tensorflow":
        return False
    import tensorflow as tf

    return not tf.config.get_visible_devices("GPU")


def streams_here() -> int:
    """How many batches to run at once. JAX and a GPU share out each batch themselves."""
    return stream_count() if tensorflow_on_cpu() else 1


def in_batches(
    function: Callable[[np.ndarray], np.ndarray], items: np.ndarray, size: int, streams: int = 1
) -> np.ndarray:
    """`function` over `items`, at most `size` at a time. It never sees a batch of one: see `at_least_two`.

    With several `streams`, that many threads take the batches, of which each gets the same number.
    """
    if len(items) == 1:
        return function(np.concatenate([items, items]))[:1]
    batches = np.array_split(items, min(-(-len(items) // (size * streams)) * streams, len(items) // 2))
    if streams == 1:
        return np.concatenate([function(batch) for batch in batches])
    with ThreadPoolExecutor(streams) as pool:
        return np.concatenate(list(pool.map(function, batches)))


def at_least_two(batch: Tensor) -> Tensor:
    """`batch`, doubled if it has one item: on some CPUs oneDNN convolves a batch of one 300 times more slowly."""
    count = ops.shape(batch)[0]
    if isinstance(count, int):
        return ops.concatenate([batch, batch]) if count == 1 else batch
    return ops.take(batch, ops.minimum(ops.arange(ops.maximum(count, 2)), count - 1), axis=0)

"""Exporting a model's functions as a SavedModel that needs only TensorFlow."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import keras

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_folder
from fontgan_tf.ops.tensor import Shape, Tensor
from fontgan_tf.runtime.inference import at_least_two

NOTICE_FILE = "NOTICE.txt"
_BATCHES_AT_ONCE = 4

Inputs = Mapping[str, tuple[Shape, str]]
"""The name, shape and type of each argument of a signature, in order."""

Signature = tuple[Callable[..., Mapping[str, Any]], Inputs]


def can_export() -> bool:
    return keras.backend.backend() == "tensorflow"


def in_graph_batches(function: Callable[[Tensor], Tensor], images: Tensor, size: int) -> Tensor:
    """`function`, which keeps an image's shape, `size` images at a time in a loop of the graph, to bound its memory."""
    import tensorflow as tf

    padded = at_least_two(images)
    total = tf.cast(tf.shape(padded)[0], tf.int64)
    count = (total + size - 1) // size

    def step(index: Tensor, done: tf.TensorArray) -> tuple[Tensor, tf.TensorArray]:
        batch = padded[index * total // count : (index + 1) * total // count]
        return index + 1, done.write(tf.cast(index, tf.int32), function(batch))

    results = tf.TensorArray(images.dtype, tf.cast(count, tf.int32), infer_shape=False, element_shape=images.shape)
    start = tf.zeros_like(count), results
    _, results = tf.while_loop(lambda index, _: index < count, step, start, parallel_iterations=_BATCHES_AT_ONCE)
    return results.concat()[: tf.shape(images)[0]]


def export_saved_model(
    model: keras.Layer, signatures: Mapping[str, Signature], folder: PathLike, notice: str = ""
) -> None:
    """Writes each function as a signature and as a method of that name. The first is also `serving_default`.

    A `notice`, such as the terms of the weights, goes into the folder as a text file.
    """
    if not can_export():
        raise FontganError(f"{folder}: a SavedModel is written by TensorFlow; run this without KERAS_BACKEND set")
    import tensorflow as tf

    module = tf.Module()
    module.weights = [weight.value for weight in model.weights]
    graphs = {}
    for name, (function, inputs) in signatures.items():
        specs = [tf.TensorSpec(shape, dtype, key) for key, (shape, dtype) in inputs.items()]
        graphs[name] = tf.function(function, input_signature=specs, autograph=False)
        setattr(module, name, graphs[name])
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    with atomic_folder(folder, "saved_model.pb") as partial:
        # On Windows TensorFlow cannot save under a path that is not ASCII, so it saves to its file system in memory.
        memory = f"ram://{secrets.token_hex(8)}"
        tf.io.gfile.makedirs(memory)
        try:
            tf.saved_model.save(module, memory, graphs | {"serving_default": next(iter(graphs.values()))}, options)
            _copy_from_memory(memory, partial)
        finally:
            tf.io.gfile.rmtree(memory)
        if notice:
            (partial / NOTICE_FILE).write_text(notice, "utf-8")


def _copy_from_memory(memory: str, folder: Path) -> None:
    import tensorflow as tf

    for parent, _, names in tf.io.gfile.walk(memory):
        for source in (f"{parent}/{name}" for name in names):
            target = folder / source.removeprefix(f"{memory}/")
            target.parent.mkdir(parents=True, exist_ok=True)
            with tf.io.gfile.GFile(source, "rb") as file:
                target.write_bytes(file.read())

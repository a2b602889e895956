"""Exporting a model's functions in a format that runs without this package."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import keras

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_folder
from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.tensor import Tensor

if TYPE_CHECKING:
    from fontgan_tf.runtime.conversion import Signature

NOTICE_FILE = "NOTICE.txt"
SAVED_MODEL = "savedmodel"
_SUFFIXES = {SAVED_MODEL: ".pb", "litert": ".tflite", "onnx": ".onnx"}
_BATCHES_AT_ONCE = 4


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


def export_model(
    model: keras.Layer,
    signatures: Mapping[str, "Signature"],
    folder: PathLike,
    format: str = SAVED_MODEL,
    texts: Mapping[str, str] | None = None,
) -> None:
    """Writes the functions, in float32, into a folder.

    Args:
        format: "savedmodel" has each function as a signature and as a method, and the first as `serving_default` too.
            "litert" and "onnx" have a file for each, named after it.
        texts: Further files by name, such as the terms of the weights.
    """
    if format not in _SUFFIXES:
        raise FontganError(f"the format must be one of {', '.join(_SUFFIXES)}, not {format!r}")
    if not can_export():
        raise FontganError(f"{folder}: a model is exported by TensorFlow; run this without KERAS_BACKEND set")
    from fontgan_tf.runtime.conversion import to_litert, to_onnx

    suffix = _SUFFIXES[format]
    with atomic_folder(
        folder, ("saved_model" if format == SAVED_MODEL else next(iter(signatures))) + suffix
    ) as partial:
        if format == SAVED_MODEL:
            _write_saved_model(model, signatures, partial)
        else:
            for name, signature in signatures.items():
                (partial / (name + suffix)).write_bytes((to_onnx if format == "onnx" else to_litert)(model, signature))
        for name, text in (texts or {}).items():
            (partial / name).write_text(text, "utf-8")


def _write_saved_model(model: keras.Layer, signatures: Mapping[str, "Signature"], folder: Path) -> None:
    import tensorflow as tf

    from fontgan_tf.runtime.conversion import traced

    module = traced(model, signatures)
    graphs = {name: getattr(module, name) for name in signatures}
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    # On Windows TensorFlow cannot save under a path that is not ASCII, so it saves to its file system in memory.
    memory = f"ram://{secrets.token_hex(8)}"
    tf.io.gfile.makedirs(memory)
    try:
        tf.saved_model.save(module, memory, graphs | {"serving_default": next(iter(graphs.values()))}, options)
        for parent, _, names in tf.io.gfile.walk(memory):
            for source in (f"{parent}/{name}" for name in names):
                target = folder / source.removeprefix(f"{memory}/")
                target.parent.mkdir(parents=True, exist_ok=True)
                with tf.io.gfile.GFile(source, "rb") as file:
                    target.write_bytes(file.read())
    finally:
        tf.io.gfile.rmtree(memory)

"""Exporting a model's functions as a SavedModel that needs only TensorFlow."""

from collections.abc import Callable, Mapping
from typing import Any

import keras

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_folder
from fontgan_tf.layers.tensor import Shape

Inputs = Mapping[str, tuple[Shape, str]]
"""The name, shape and type of each argument of a signature, in order."""

Signature = tuple[Callable[..., Mapping[str, Any]], Inputs]


def can_export() -> bool:
    return keras.backend.backend() == "tensorflow"


def export_saved_model(model: keras.Layer, signatures: Mapping[str, Signature], folder: PathLike) -> None:
    """Writes each function as a signature and as a method of that name. The first is also `serving_default`."""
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
    with atomic_folder(folder, marker="saved_model.pb") as partial:
        try:
            tf.saved_model.save(
                module, str(partial), graphs | {"serving_default": next(iter(graphs.values()))}, options
            )
        except tf.errors.OpError as error:  # how TensorFlow reports a full disk: "PATH; CAUSE [Op:NAME]"
            raise OSError(error.message.rpartition("; ")[2].partition(" [Op:")[0]) from error

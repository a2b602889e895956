"""Tracing a model's functions in TensorFlow, and converting the graphs to LiteRT or ONNX."""

from collections.abc import Callable, Mapping
from typing import Any

import keras
import tensorflow as tf

from fontgan_tf.errors import FontganError
from fontgan_tf.ops.tensor import Shape
from fontgan_tf.runtime.quiet import quietly

Inputs = Mapping[str, tuple[Shape, str]]
"""The name, shape and type of each argument of a function, in order. An axis of any size is None."""

Signature = tuple[Callable[..., Mapping[str, Any]], Inputs]
"""A function that returns named tensors, and its arguments."""

ONNX_OPSET = 18


def traced(model: keras.Layer, signatures: Mapping[str, Signature]) -> tf.Module:
    """A module with the weights of `model`, and a `tf.function` of each name."""
    module = tf.Module()
    module.weights = [weight.value for weight in model.weights]
    for name, (function, inputs) in signatures.items():
        specs = [tf.TensorSpec(shape, dtype, key) for key, (shape, dtype) in inputs.items()]
        setattr(module, name, tf.function(function, input_signature=specs, autograph=False))
    return module


def to_litert(model: keras.Layer, signature: Signature, quantised: bool = False) -> bytes:
    """A LiteRT model with the one signature `serving_default`.

    If `quantised`, its weights are in 8 bits, and each layer rounds its input as it arrives. That needs no
    calibration, so it suits any weights.
    """
    with quietly():
        module = traced(model, {"function": signature})
        converter = tf.lite.TFLiteConverter.from_concrete_functions([module.function.get_concrete_function()], module)
        converter.optimizations = [tf.lite.Optimize.DEFAULT] if quantised else []
        return converter.convert()


def to_onnx(model: keras.Layer, signature: Signature) -> bytes:
    """An ONNX model with the signature's names for its inputs and outputs."""
    with quietly():
        try:
            import tf2onnx
        except ModuleNotFoundError as error:
            raise FontganError('ONNX needs an extra: pip install "fontgan-tf[onnx]"') from error
        function = traced(model, {"function": signature}).function
        return tf2onnx.convert.from_function(function, function.input_signature, ONNX_OPSET)[0].SerializeToString()

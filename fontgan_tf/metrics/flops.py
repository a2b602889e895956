"""Counting the arithmetic in a TensorFlow graph."""

import math
from collections.abc import Callable
from typing import Any

import tensorflow as tf


def count_flops(function: Callable[[], Any]) -> int:
    """Two for each multiplication in the convolutions and matrix products of `function`, and in their gradients.

    It is traced and never run. What neither its result nor an assignment depends on is left out, as it is when run.
    """
    was_inlining = tf.config.functions_run_eagerly()
    tf.config.run_functions_eagerly(True)  # so that the graphs which it calls become part of its own
    try:
        graph = tf.function(function, autograph=False).get_concrete_function().graph
    finally:
        tf.config.run_functions_eagerly(was_inlining)
    needed = {output.op for output in graph.outputs} | set(graph.control_outputs)
    for operation in reversed(graph.get_operations()):
        if operation in needed:
            needed.update(tensor.op for tensor in operation.inputs)
    return 2 * sum(map(_multiplications, needed))


def _multiplications(operation: tf.Operation) -> int:
    inputs, outputs = operation.inputs, operation.outputs
    match operation.type:
        case "Conv2D" | "DepthwiseConv2dNative":
            return _convolved(inputs[1].shape, outputs[0].shape)
        case "Conv2DBackpropInput" | "DepthwiseConv2dNativeBackpropInput":
            return _convolved(inputs[1].shape, inputs[2].shape)
        case "Conv2DBackpropFilter" | "DepthwiseConv2dNativeBackpropFilter":
            return _convolved(outputs[0].shape, inputs[2].shape)
        case "MatMul" | "BatchMatMulV2":
            transposed = operation.get_attr("transpose_a" if operation.type == "MatMul" else "adj_x")
            return inputs[0].shape[-2 if transposed else -1] * math.prod(outputs[0].shape)
        case "Einsum":
            axes = operation.get_attr("equation").decode().split("->")[0].replace(",", "")
            return math.prod(dict(zip(axes, (size for x in inputs for size in x.shape), strict=True)).values())
    return 0


def _convolved(kernel: tf.TensorShape, output: tf.TensorShape) -> int:
    """Each weight is used once at each place of the output."""
    return math.prod(kernel) * math.prod(output[:-1])

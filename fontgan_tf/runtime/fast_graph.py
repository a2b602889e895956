"""A model's function, compiled with the quickest convolutions that this machine has."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
from keras import ops

from fontgan_tf.layers.replaceable import Convolve, Replaceable, replaced
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.inference import compiled, tensorflow_on_cpu


class FastGraph:
    """`compiled(function, model, varying)` for inference. On JAX or a GPU it is just that: they choose for themselves.

    Args:
        exact: Keeps to float32, whose results are the same on any machine to about 1e-5. Otherwise 8-bit integers are
            used on a CPU that has the instructions for them.
    """

    def __init__(self, function: Callable[..., Any], model: keras.Layer, varying: Sequence[int], exact: bool) -> None:
        self._function, self._model, self._varying, self._exact = function, model, varying, exact
        self._layers = list(filter(_is_ordinary, model._flatten_layers())) if tensorflow_on_cpu() else []
        self._latest: tuple[list[float], Callable[..., Any]] | None = None

    def current(self) -> Callable[..., Any]:
        """The graph for the weights as they are now. It holds some of them, so it is made again if they change."""
        sums = [float(ops.sum(weight)) for layer in self._layers for weight in layer.weights]
        if self._latest is None or sums != self._latest[0]:
            self._latest = sums, self._compile()
        return self._latest[1]

    def _compile(self) -> Callable[..., Any]:
        function = self._function
        methods = {id(layer): method for layer in self._layers if (method := _method(layer, self._exact))}

        def fast(*arguments: Tensor) -> Any:
            with replaced(methods):
                return function(*arguments)

        return compiled(fast, self._model, self._varying)


def _is_ordinary(layer: keras.Layer) -> bool:
    return (
        isinstance(layer, Replaceable)
        and (layer.padding, layer.dilation_rate, layer.compute_dtype) == ("same", (1, 1), "float32")
        and getattr(layer, "groups", 1) == 1
        and not any(size % stride for size, stride in zip(layer.kernel_size, layer.strides, strict=True))
    )


def _method(layer: Replaceable, exact: bool) -> Convolve | None:
    from fontgan_tf.runtime import eight_bit, winograd

    return (winograd if exact or not eight_bit.available() else eight_bit).convolution(layer)

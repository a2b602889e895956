"""Running a Keras model's methods on LiteRT. Once a method is converted, this imports neither TensorFlow nor Keras."""

import threading
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from fontgan_tf.runtime import cache
from fontgan_tf.runtime.quiet import quietly


class Runner:
    """Calls a model's methods by name on NumPy arrays, from any number of threads.

    A method is converted when it is first called with arrays of some shapes, so callers keep to few shapes.

    Args:
        build: Makes the Keras model. It is called only if a method is not in the cache.
        digest: Identifies the model's settings and weights. Without one, or on a back end that cannot convert, Keras
            runs the methods itself, in float32 and with the weights as they are at each call.
    """

    def __init__(self, build: Callable[[], Any], digest: str | None = None) -> None:
        self._build, self._digest = build, digest
        self._methods: dict[str, Callable[..., Any]] = {}
        self._lock = threading.Lock()

    @cached_property
    def model(self) -> Any:
        """The Keras model."""
        with quietly():
            import keras  # noqa: F401

        return self._build()

    def __call__(self, method: str, *arrays: np.ndarray, quantised: bool = True, varying: Container[int] = ()) -> Any:
        """The method's result, as an array or a tuple of them.

        Args:
            quantised: Lets LiteRT multiply in 8 bits.
            varying: The places of the arrays whose length may change with no new conversion.
        """
        inputs = _numbered(
            ((None, *array.shape[1:]) if index in varying else array.shape, array.dtype.name)
            for index, array in enumerate(arrays)
        )
        key = cache.cache_key(f"{self._digest} {method} {quantised} {inputs}") if self._digest else method
        with self._lock:
            if key not in self._methods:
                self._methods[key] = self._prepare(key, method, inputs, quantised)
        return self._methods[key](*arrays)

    def _prepare(self, key: str, name: str, inputs: dict[str, Any], quantised: bool) -> Callable[..., Any]:
        if self._digest and (converted := cache.cached(key)):
            return _Interpreters(converted)
        method = getattr(self.model, name)

        import keras

        from fontgan_tf.runtime.inference import compiled

        if not self._digest or keras.backend.backend() != "tensorflow":
            return compiled(method, self.model)

        from fontgan_tf.runtime.conversion import to_litert

        signature = lambda *tensors: _numbered(keras.tree.flatten(method(*tensors))), inputs
        converted = to_litert(self.model, signature, quantised)
        cache.store(key, converted)
        return _Interpreters(converted)


def _numbered(values: Iterable[Any]) -> dict[str, Any]:
    return {f"tensor_{index}": value for index, value in enumerate(values)}


class _Interpreters:
    """A converted method. Each thread that runs it at the same time as another gets an interpreter of its own."""

    def __init__(self, converted: bytes) -> None:
        self._converted = converted
        self._idle: SimpleQueue[Any] = SimpleQueue()

    def __call__(self, *arrays: np.ndarray) -> Any:
        try:
            signature = self._idle.get_nowait()
        except Empty:
            signature = self._new()
        outputs = signature(**_numbered(map(np.array, arrays)))
        self._idle.put(signature)
        results = tuple(outputs[name] for name in _numbered(outputs))
        return results if len(results) > 1 else results[0]

    def _new(self) -> Any:
        from ai_edge_litert.interpreter import Interpreter

        with quietly():
            interpreter = Interpreter(model_content=self._converted, num_threads=1)
            interpreter.allocate_tensors()
        return interpreter.get_signature_runner()

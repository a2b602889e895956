"""Creating a model's weights, and naming them in a way that does not depend on Keras's automatic names."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import keras

Model = TypeVar("Model", bound=keras.Model)


def built(model: Model) -> Model:
    """`model` with its weights created, by a symbolic call on its `input_specs()`."""
    if not model.built:
        with keras.StatelessScope():
            model.compute_output_spec(*model.input_specs())
        model.built = True
    return model


def weight_shapes(make_model: Callable[[], keras.Model]) -> dict[str, tuple[int, ...]]:
    """The shapes that a model's `named_weights` would have. None is allocated, however large."""

    def shapes() -> dict[str, tuple[int, ...]]:
        with keras.StatelessScope(initialize_variables=False):
            return {name: tuple(weight.shape) for name, weight in named_weights(built(make_model())).items()}

    # Keras would allocate them at the end of the thread's next scope, so they get a thread that has none.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(shapes).result()


def named_weights(layer: keras.Layer) -> dict[str, keras.Variable]:
    """Every weight once, under its path of public attributes, such as `decoder.blocks.0.conv.kernel`.

    Stored files use these names, so renaming an attribute of a shipped model changes the format.
    """
    names: dict[int, str] = {}
    for name, weight in _walk(layer, ""):
        names.setdefault(id(weight), name)
    if len(set(names.values())) < len(names):
        shared = next(name for name, count in Counter(names.values()).items() if count > 1)
        raise ValueError(f"each weight needs its own path of public attributes; several have the path {shared}")
    return {names[id(weight)]: weight for weight in layer.weights}


def _walk(node: Any, prefix: str) -> Iterator[tuple[str, keras.Variable]]:
    if isinstance(node, keras.Sequential):
        yield from _walk(node.layers, prefix)
    elif isinstance(node, keras.Layer):
        yield from _walk({key: value for key, value in vars(node).items() if not key.startswith("_")}, prefix)
        yield from ((prefix + weight.name, weight) for weight in node.weights)
    elif isinstance(node, dict | list | tuple):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _walk(child, f"{prefix}{key}.")

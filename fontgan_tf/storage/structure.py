"""Creating a model's weights, and naming them in a way that does not depend on Keras's automatic names."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import keras
import numpy as np

Model = TypeVar("Model", bound=keras.Model)


def built(model: Model) -> Model:
    """`model` with its weights created, by a symbolic call on its `input_specs()`."""
    if not model.built:
        with keras.StatelessScope():
            model.compute_output_spec(*model.input_specs())
        model.built = True
    return model


def built_with(model: keras.Model, arrays: Mapping[str, np.ndarray]) -> bool:
    """Creates the weights of `model` from `arrays`, keyed as by `named_weights`. False if they do not fit it."""
    unused = dict(arrays)
    with keras.StatelessScope():  # which leaves new weights without values until it ends
        fits = False
        try:
            weights = named_weights(built(model))
            fits = {n: tuple(weight.shape) for n, weight in weights.items()} == {n: a.shape for n, a in arrays.items()}
        finally:
            if not fits:  # Keras must forget the weights, or it would now allocate them, however large they are.
                keras.backend.clear_session(free_memory=False)
        if not fits:
            return False
        for name, weight in weights.items():
            # Only a short cut past the random first values: whatever Keras does not take from here is assigned below.
            weight._initializer = lambda shape, dtype, name=name: unused.pop(name).astype(dtype)
    for name, array in unused.items():
        weights[name].assign(array.astype(weights[name].dtype))
    return True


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

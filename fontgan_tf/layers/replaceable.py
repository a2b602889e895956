"""Convolutions whose arithmetic can be replaced by a quicker method while a graph is traced."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

import keras

from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.tensor import Tensor

Convolve = Callable[[Tensor], Tensor]
"""A layer's result before its activation, with its weights as they were when this was made."""

_replacements: ContextVar[Mapping[int, Convolve]] = ContextVar("replacements")


class Replaceable(keras.Layer):
    """Outside `replaced`, as in training and in a SavedModel, it is just the Keras layer that it is mixed with."""

    def call(self, inputs: Tensor) -> Tensor:
        convolve = _replacements.get({}).get(id(self))
        return super().call(inputs) if convolve is None else self.activation(convolve(inputs))


@serializable
class ReplaceableConv(Replaceable, keras.layers.Conv2D):
    pass


@serializable
class ReplaceableConvTranspose(Replaceable, keras.layers.Conv2DTranspose):
    pass


@contextmanager
def replaced(by_id: Mapping[int, Convolve]) -> Iterator[None]:
    """In this block and thread, each layer whose `id` is given computes that way."""
    token = _replacements.set(by_id)
    try:
        yield
    finally:
        _replacements.reset(token)

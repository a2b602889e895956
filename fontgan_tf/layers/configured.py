"""Bases for layers and models that are made of other layers.

Keras derives `get_config` from a constructor's arguments when they are plain values, so subclasses need none.
"""

from typing import Any

import keras

from fontgan_tf.ops.tensor import Shape
from fontgan_tf.storage.structure import built

serializable = keras.saving.register_keras_serializable("fontgan_tf")
"""For the public classes. Their parts need none, since a constructor makes those again."""


def _output_spec(layer: keras.Layer, *args: Any, **kwargs: Any) -> Any:
    """Runs `call` on the symbols themselves, ten times as quickly as Keras would trace it on the back end."""
    try:
        return layer.call(*args, **kwargs)
    except (TypeError, ValueError):  # `call` does something, such as arithmetic on an unknown size, that needs a trace
        return keras.Layer.compute_output_spec(layer, *args, **kwargs)


class Composite(keras.Layer):
    """A layer whose weights all belong to its children, which build themselves on their first call."""

    compute_output_spec = _output_spec

    def build(self, input_shape: Shape) -> None:
        """Spares Keras from tracing `call` once more at each level of nesting to find the children."""

    def get_build_config(self) -> None:
        return None


class CompositeModel(keras.Model):
    """A model that can create its weights without data, from `input_specs`."""

    compute_output_spec = _output_spec

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        # keras.Model drops the arguments here. `get_config` would report the defaults, and weights be stored as those.
        return keras.Layer.__new__(cls, *args, **kwargs)

    def input_specs(self) -> tuple[keras.KerasTensor, ...]:
        """Symbolic arguments for `call`."""
        raise NotImplementedError

    def build(self, input_shape: Shape) -> None:
        """See `Composite.build`."""

    def get_build_config(self) -> dict[str, Any]:
        return {"built": self.built}

    def build_from_config(self, config: dict[str, Any]) -> None:
        built(self)

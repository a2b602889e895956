"""Storing a model: a generator's class, its configuration and its weights in float16, keyed by attribute path."""

from collections.abc import Mapping
from typing import Any, TypeVar

import keras
import numpy as np

from fontgan_tf.errors import FontganError, UnknownModelError
from fontgan_tf.files import PathLike
from fontgan_tf.storage.structure import built, named_weights, weight_shapes
from fontgan_tf.storage.weights_format import KERAS_SETTINGS, StoredModel, read_header, read_model, write_model

Model = TypeVar("Model", bound=keras.Model)


def pack(model: keras.Model) -> StoredModel:
    """A model as a JSON description and named arrays."""
    config = {key: value for key, value in model.get_config().items() if key not in KERAS_SETTINGS}
    arrays = {name: _compact(weight.numpy()) for name, weight in named_weights(model).items()}
    return StoredModel({"class": type(model).__name__, "config": config}, arrays)


def unpack(stored: StoredModel, *classes: type[Model]) -> Model:
    """The inverse of `pack`, for a model of one of `classes`."""
    description, arrays, source = stored.description, stored.arrays, stored.source
    known = {cls.__name__: cls for cls in classes}
    if description["class"] not in known:
        raise UnknownModelError(
            f"{source}: expected the weights of a {' or '.join(known)}, found a {description['class']}; "
            "if that is a glyph generator of your own, name the file that defines it with --import"
        )

    def new_model() -> Model:
        return known[description["class"]].from_config(dict(description["config"]))

    try:
        shapes = weight_shapes(new_model)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise FontganError(f"{source}: its model's settings are damaged, or from a newer fontgan-tf") from error
    if shapes != {name: array.shape for name, array in arrays.items() if array.dtype.kind in "fiu"}:
        raise FontganError(f"{source}: its weights do not fit the model that it describes")
    model = built(new_model())
    for name, weight in named_weights(model).items():
        weight.assign(arrays[name].astype(weight.dtype))
    return model


def stored_copy(model: Model) -> Model:
    """A copy of `model` that computes just what it would once saved and loaded."""
    return unpack(pack(model), type(model))


def save_model(model: keras.Model, path: PathLike, notes: Mapping[str, Any], shard_bytes: float = np.inf) -> None:
    """Writes `model` with `notes`, which say how it was trained and include its `preset`. See `write_model`."""
    write_model(pack(model), path, notes, shard_bytes)


def load_model(path: PathLike, *classes: type[Model]) -> tuple[Model, dict[str, Any]]:
    """The stored model, which must be of one of `classes`, and its notes."""
    return unpack(read_model(path), *classes), read_header(path)["notes"]


def _compact(array: np.ndarray) -> np.ndarray:
    """As float16, unless that would overflow, as a running variance can."""
    fits = array.dtype.kind == "f" and np.abs(array).max(initial=0) <= np.finfo(np.float16).max
    return array.astype(np.float16) if fits else array

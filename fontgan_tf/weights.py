"""The weights format: a generator's class, its configuration and its weights in float16, keyed by attribute path."""

import zipfile
from collections.abc import Mapping
from typing import Any, TypeVar

import keras
import numpy as np

from fontgan_tf.archive import Format
from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.layers.structure import built, named_weights

WEIGHTS = Format("weights", 1, zipfile.ZIP_DEFLATED)

Model = TypeVar("Model", bound=keras.Model)


def save_model(model: keras.Model, path: PathLike, notes: Mapping[str, Any]) -> None:
    """Writes `model` with `notes`, which say how it was trained and include its `preset`."""
    config = {key: value for key, value in model.get_config().items() if key not in ("name", "dtype", "trainable")}
    arrays = {name: _compact(weight.numpy()) for name, weight in named_weights(model).items()}
    WEIGHTS.write(path, {"class": type(model).__name__, "config": config, "notes": notes}, arrays)


def load_model(path: PathLike, *classes: type[Model]) -> tuple[Model, dict[str, Any]]:
    """The stored model, which must be of one of `classes`, and its notes."""
    header, arrays = WEIGHTS.read(path)
    known = {cls.__name__: cls for cls in classes}
    if header["class"] not in known:
        raise FontganError(f"{path}: expected the weights of a {' or '.join(known)}, found a {header['class']}")
    model = built(known[header["class"]].from_config(header["config"]))
    weights = named_weights(model)
    if {name: tuple(weight.shape) for name, weight in weights.items()} != {n: a.shape for n, a in arrays.items()}:
        raise FontganError(f"{path}: its weights do not fit the model that it describes")
    for name, weight in weights.items():
        weight.assign(arrays[name].astype(weight.dtype))
    return model, header["notes"]


def _compact(array: np.ndarray) -> np.ndarray:
    """As float16, unless that would overflow, as a running variance can."""
    fits = array.dtype.kind == "f" and np.abs(array).max(initial=0) <= np.finfo(np.float16).max
    return array.astype(np.float16) if fits else array

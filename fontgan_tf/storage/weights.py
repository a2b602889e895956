"""Storing a model: a generator's class, its configuration and its weights in float16, keyed by attribute path."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import keras
import numpy as np

from fontgan_tf.errors import FontganError, UnknownModelError
from fontgan_tf.files import PathLike
from fontgan_tf.storage.structure import built_with, named_weights
from fontgan_tf.storage.weights_format import KERAS_SETTINGS, WEIGHTS, check_description, read_header

Model = TypeVar("Model", bound=keras.Model)
Arrays = dict[str, np.ndarray]


def pack(model: keras.Model) -> tuple[dict[str, Any], Arrays]:
    """A model as a JSON description and named arrays."""
    config = {key: value for key, value in model.get_config().items() if key not in KERAS_SETTINGS}
    arrays = {name: _compact(weight.numpy()) for name, weight in named_weights(model).items()}
    return {"class": type(model).__name__, "config": config}, arrays


def unpack(description: Mapping[str, Any], arrays: Arrays, source: PathLike, *classes: type[Model]) -> Model:
    """The inverse of `pack`, for a model of one of `classes`. Errors name `source`."""
    check_description(description, source)
    known = {cls.__name__: cls for cls in classes}
    if description["class"] not in known:
        raise UnknownModelError(
            f"{source}: expected the weights of a {' or '.join(known)}, found a {description['class']}; "
            "if that is a glyph generator of your own, name the file that defines it with --import"
        )
    try:
        model = known[description["class"]].from_config(dict(description["config"]))
        fits = all(array.dtype.kind in "fiu" for array in arrays.values()) and built_with(model, arrays)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise FontganError(f"{source}: its model's settings are damaged, or from a newer fontgan-tf") from error
    if not fits:
        raise FontganError(f"{source}: its weights do not fit the model that it describes")
    return model


def stored_copy(model: Model) -> Model:
    """A copy of `model` that computes just what it would once saved and loaded."""
    return unpack(*pack(model), "a copy", type(model))


def save_model(model: keras.Model, path: PathLike, notes: Mapping[str, Any], shard_bytes: float = np.inf) -> None:
    """Writes `model` with `notes`, which say how it was trained and include its `preset`.

    Weights past `shard_bytes` go into further files beside `path`: `name.1.npz`, `name.2.npz` and so on.
    """
    description, arrays = pack(model)
    shards: list[Arrays] = [{}]
    for name, array in arrays.items():
        if shards[-1] and sum(held.nbytes for held in shards[-1].values()) + array.nbytes > shard_bytes:
            shards.append({})
        shards[-1][name] = array
    for index, shard in enumerate(shards[1:], 1):
        WEIGHTS.write(_shard_path(path, index), {}, shard)
    WEIGHTS.write(path, {**description, "notes": notes, "shards": [_checksum(s) for s in shards[1:]]}, shards[0])


def load_model(path: PathLike, *classes: type[Model]) -> tuple[Model, dict[str, Any]]:
    """The stored model, which must be of one of `classes`, and its notes."""
    header, arrays = read_header(path), WEIGHTS.read(path)[1]
    for index, checksum in enumerate(header.get("shards", ()), 1):
        _, shard = WEIGHTS.read(_shard_path(path, index))
        if _checksum(shard) != checksum:
            raise FontganError(f"{_shard_path(path, index)}: from a different save than {path}")
        arrays |= shard
    return unpack(header, arrays, path, *classes), header["notes"]


def _shard_path(path: PathLike, index: int) -> Path:
    return Path(path).with_suffix(f".{index}{Path(path).suffix}")


def _checksum(arrays: Arrays) -> int:
    return zlib.crc32(b"".join(array.tobytes() for array in arrays.values()))


def _compact(array: np.ndarray) -> np.ndarray:
    """As float16, unless that would overflow, as a running variance can."""
    fits = array.dtype.kind == "f" and np.abs(array).max(initial=0) <= np.finfo(np.float16).max
    return array.astype(np.float16) if fits else array

"""The weights format, which is read without importing Keras."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.storage.archive import Format

WEIGHTS = Format("weights", 1, zipfile.ZIP_DEFLATED, max_gib=1)

MAX_SETTING = 4096
MAX_LAYERS = 32
_LAYER_COUNTS = ("blocks", "depth")
KERAS_SETTINGS = ("name", "dtype", "trainable")
"""These are never stored: Keras would import the module that a `dtype` names."""


Arrays = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class StoredModel:
    """A model as plain data.

    Attributes:
        description: The name of its `class`, and its `config`.
        arrays: Its weights, by attribute path.
        source: What errors name.
    """

    description: Mapping[str, Any]
    arrays: Arrays
    source: PathLike = "the model"

    def __post_init__(self) -> None:
        check_description(self.description, self.source)

    @property
    def class_name(self) -> str:
        return self.description["class"]

    @cached_property
    def digest(self) -> str:
        """The same for two models just if their class, settings and weights are, wherever they were stored."""
        arrays = sorted(self.arrays.items())
        layout = [(name, array.shape, array.dtype.str) for name, array in arrays]
        digest = hashlib.sha256(json.dumps([self.description, layout], sort_keys=True).encode())
        for _, array in arrays:
            digest.update(array.tobytes())
        return digest.hexdigest()


def read_model(path: PathLike) -> StoredModel:
    """The model in a weights file and its further shards."""
    header, arrays = read_header(path), WEIGHTS.read(path)[1]
    for index, checksum in enumerate(header.get("shards", ()), 1):
        _, shard = WEIGHTS.read(_shard_path(path, index))
        if _checksum(shard) != checksum:
            raise FontganError(f"{_shard_path(path, index)}: from a different save than {path}")
        arrays |= shard
    return StoredModel({key: header[key] for key in ("class", "config")}, arrays, path)


def write_model(model: StoredModel, path: PathLike, notes: Mapping[str, Any], shard_bytes: float = np.inf) -> None:
    """Weights past `shard_bytes` go into further files beside `path`: `name.1.npz`, `name.2.npz` and so on."""
    shards: list[Arrays] = [{}]
    for name, array in model.arrays.items():
        if shards[-1] and sum(held.nbytes for held in shards[-1].values()) + array.nbytes > shard_bytes:
            shards.append({})
        shards[-1][name] = array
    for index, shard in enumerate(shards[1:], 1):
        WEIGHTS.write(_shard_path(path, index), {}, shard)
    WEIGHTS.write(path, {**model.description, "notes": notes, "shards": [_checksum(s) for s in shards[1:]]}, shards[0])


def _shard_path(path: PathLike, index: int) -> Path:
    return Path(path).with_suffix(f".{index}{Path(path).suffix}")


def _checksum(arrays: Arrays) -> int:
    return zlib.crc32(b"".join(array.tobytes() for array in arrays.values()))


def read_header(path: PathLike) -> dict[str, Any]:
    """The header of a model's first or only file, once it is known to be sound."""
    header, _ = WEIGHTS.read(path, arrays=False)
    if "class" not in header:
        raise FontganError(f"{path}: a later shard of a model; name the first, which has no number")
    check_description(header, path)
    if not isinstance(header.get("notes"), dict) or not isinstance(header.get("shards", []), list):
        raise FontganError(f"{path}: damaged: its header is incomplete")
    return header


def check_description(description: Mapping[str, Any], source: PathLike) -> None:
    """Refuses all but a class's name and plain, modest settings, so that building the model is safe and quick."""
    if not isinstance(description.get("class"), str) or not isinstance(description.get("config"), dict):
        raise FontganError(f"{source}: damaged: it describes no model")
    for name, setting in description["config"].items():
        limit = MAX_LAYERS if name in _LAYER_COUNTS else MAX_SETTING
        values = setting if isinstance(setting, list | tuple) and len(setting) <= MAX_LAYERS else [setting]
        if name in KERAS_SETTINGS or not all(isinstance(value, str | int | float | None) for value in values):
            raise FontganError(f"{source}: damaged: its setting {name!r} is not one that a model stores")
        if any(isinstance(value, int | float) and not abs(value) <= limit for value in values):
            raise FontganError(f"{source}: its model's setting {name!r} is over the limit of {limit:,}")

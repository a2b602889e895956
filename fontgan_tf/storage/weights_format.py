"""The weights format, apart from `weights` so that a file's header can be read without importing Keras."""

import zipfile
from collections.abc import Mapping
from typing import Any

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.storage.archive import Format

WEIGHTS = Format("weights", 1, zipfile.ZIP_DEFLATED, max_gib=1)

MAX_SETTING = 4096
MAX_LAYERS = 32
_LAYER_COUNTS = ("blocks", "depth")
KERAS_SETTINGS = ("name", "dtype", "trainable")
"""These are never stored: Keras would import the module that a `dtype` names."""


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

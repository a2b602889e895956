"""The folder of converted models. It only saves time: a file that cannot be read or written is converted again."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from fontgan_tf.errors import FontganError
from fontgan_tf.storage.archive import Format

KEPT_FILES = 32
_CONVERTED = Format("LiteRT model", 1, max_gib=1)  # The archive's checksums show up damage.
_SUFFIX = ".litert.zip"
_DEFINING_PACKAGES = ("ops", "layers", "runtime", "glyphs", "handwriting")


def cache_folder() -> Path:
    """`FONTGAN_CACHE`, or a folder in the user's cache."""
    return Path(os.environ.get("FONTGAN_CACHE") or platformdirs.user_cache_path("fontgan_tf") / "litert")


def cache_key(description: str) -> str:
    """A name for what is described, which changes with the code that defines the models."""
    return hashlib.sha256(_code_digest() + description.encode()).hexdigest()[:32]


@cache
def _code_digest() -> bytes:
    root = Path(__file__).parents[1]
    sources = sorted(path for package in _DEFINING_PACKAGES for path in (root / package).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def cached(key: str) -> bytes | None:
    """The model that was stored under `key`, if it is still there and whole."""
    path = cache_folder() / (key + _SUFFIX)
    try:
        model = _CONVERTED.read(path)[1][key].tobytes()
    except (FontganError, KeyError):
        return None
    with suppress(OSError):
        path.touch()
    return model


def store(key: str, model: bytes) -> None:
    """Keeps `model`, and deletes those that have gone unused for longest."""
    folder = cache_folder()
    with suppress(FontganError, OSError):
        folder.mkdir(parents=True, exist_ok=True)
        _CONVERTED.write(folder / (key + _SUFFIX), {}, {key: np.frombuffer(model, np.uint8)})
        for path in sorted(folder.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-KEPT_FILES]:
            path.unlink()

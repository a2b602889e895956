"""Hiding what native libraries print as they start, before they read any log level."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STDERR = 2
_lock = threading.RLock()


@contextmanager
def quietly() -> Iterator[None]:
    """Discards the process's error stream in this block, unless `TF_CPP_MIN_LOG_LEVEL` asks for TensorFlow's logs."""
    if os.environ.get("TF_CPP_MIN_LOG_LEVEL") != "3":
        yield
        return
    with _lock, Path(os.devnull).open("wb") as nowhere:
        stderr = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(stderr, _STDERR)
            os.close(stderr)

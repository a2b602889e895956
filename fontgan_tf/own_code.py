"""The option `--import`, by which a command comes to know a researcher's own classes.

A weights file names its class, and opening one runs no code. So the file that defines the class must be named too.
"""

import importlib.util
import sys
from pathlib import Path
from typing import Annotated

import typer

from fontgan_tf.errors import FontganError
from fontgan_tf.runtime.quiet import quietly


def import_file(path: Path | None) -> Path | None:
    """Runs a Python file as a module, which can import the modules beside it."""
    if path is None:
        return None
    spec = importlib.util.spec_from_file_location("fontgan_imported", path)
    if not (path.is_file() and spec and spec.loader):
        raise FontganError(f"--import {path}: not a Python file")
    sys.path.append(str(path.resolve().parent))
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    with quietly():
        import keras  # noqa: F401 (as the file will, but without TensorFlow's banner)
    spec.loader.exec_module(sys.modules[spec.name])
    return path


Import = Annotated[
    Path | None,
    typer.Option("--import", metavar="FILE.py", callback=import_file, help="Defines the class of your own generator."),
]

"""What every command line of the package has in common."""

import atexit
import gc
import io
import re
import sys
import traceback

import typer

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.translation import translated

COLLECTION_THRESHOLD = 20_000
"""New objects between garbage collections. At Python's default, collecting takes a fifth of TensorFlow's import."""

# How Python, the system's loader, C++, TensorFlow, JAX and oneDNN each say it.
_OUT_OF_MEMORY = re.compile(
    r"MemoryError|Cannot allocate memory|can't start new thread|failed to map segment|paging file is too small"
    r"|bad_alloc|OOM when allocating|RESOURCE_EXHAUSTED|could not create a (primitive|memory object),"
)


def new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def run(app: typer.Typer) -> None:
    """Runs the command. A user's mistake exits 2 with its message and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Chinese name, piped on Windows
    gc.set_threshold(COLLECTION_THRESHOLD)
    atexit.register(gc.freeze)  # Collecting a model's graphs one by one would only delay the exit.
    try:
        app()
    except FontganError as error:
        _end(error.message, 2)
    except Exception as error:
        if not _OUT_OF_MEMORY.search("".join(traceback.format_exception(error, limit=0))):
            raise
        _end(Message("out of memory; close other programs, or make the job smaller"), 1)


def _end(cause: Message, status: int) -> None:
    typer.echo(translated(Message("error: {cause}", cause=cause)), err=True)
    sys.exit(status)

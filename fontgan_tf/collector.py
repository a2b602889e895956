"""Sparing the garbage collector work that cannot free anything."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For importing TensorFlow and loading a model. Their objects all last, and going over them takes seconds."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # Freezing and thawing moves them to the generation that is seldom collected.
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()

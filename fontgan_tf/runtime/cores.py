"""Sharing the cores among batches. A batch for each core is quicker than all the cores on each small operation."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER = "fontgan-worker"
_MOST_WORKERS = 8  # each holds its batch's activations
TRAINING_BRANCHES = 4
"""About how many operations of a training step can run at once."""


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_count() -> int:
    """How many batches to run at once."""
    return min(_cores(), _MOST_WORKERS)


def on_every_core(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on a thread for each core. Later results are worked out while the caller uses the first.

    Called from one of those threads, it is a plain `map`, since the cores are taken.
    """
    if threading.current_thread().name.startswith(_WORKER):
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(worker_count(), _WORKER)
    try:
        with threadpool_limits(1, "blas"):  # whose own threads would spin while ours wait for a core
            yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


def one_core_for_each_operation(at_once: int = _MOST_WORKERS) -> None:
    """Keeps each of TensorFlow's operations on one core, if a job that runs so many `at_once` fills the machine.

    Small operations gain little from more cores, and wait for them. It lasts for the process and slows whatever runs
    one operation at a time. So it is for a command to call, and does nothing once TensorFlow is loaded.
    """
    if "tensorflow" not in sys.modules and _cores() <= at_once:
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")

"""Sharing the cores among batches. A batch for each core is quicker than all the cores on each small operation."""

import os
import sys

_MOST_STREAMS = 8  # each holds its batch's activations


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stream_count() -> int:
    """How many batches to run at once."""
    return min(_cores(), _MOST_STREAMS)


def one_core_for_each_stream() -> None:
    """Keeps each of TensorFlow's operations on its own stream's core, which saves about a tenth.

    It lasts for the process and slows whatever runs as one stream, such as training. So it is for a command to call,
    and does nothing once TensorFlow is loaded.
    """
    if "tensorflow" not in sys.modules and _cores() <= _MOST_STREAMS:
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")

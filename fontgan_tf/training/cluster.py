"""The devices that share a TensorFlow run: all the local GPUs, and the other hosts that `TF_CONFIG` names."""

import functools
import json
import os
from typing import Any

from fontgan_tf.errors import FontganError
from fontgan_tf.runtime.quiet import quietly


def _task() -> tuple[dict[str, list[str]], str, int] | None:
    if not (text := os.environ.get("TF_CONFIG", "").strip()):
        return None
    try:
        config = json.loads(text)
        cluster, kind, index = config["cluster"], config["task"]["type"], int(config["task"]["index"])
        cluster[kind][index]
    except (ValueError, LookupError, TypeError):
        raise FontganError('TF_CONFIG: expected JSON with a "cluster" and a "task" that is in it') from None
    return cluster, kind, index


def several_hosts() -> bool:
    return _task() is not None


def is_chief() -> bool:
    """Whether this process is the one that writes: the only one, the `chief`, or else the first worker."""
    task = _task()
    return task is None or task[1:] == ("chief" if "chief" in task[0] else "worker", 0)


@functools.cache
def strategy() -> Any:
    """The `tf.distribute` strategy. With several hosts, call it before any TensorFlow operation; it waits for them."""
    with quietly():
        import keras

    if keras.backend.backend() != "tensorflow":
        raise FontganError("TF_CONFIG is set, but only the tensorflow back end trains on several hosts")
    import tensorflow as tf

    if several_hosts():
        return tf.distribute.MultiWorkerMirroredStrategy()
    if len(tf.config.list_logical_devices("GPU")) > 1:
        return tf.distribute.MirroredStrategy()
    return tf.distribute.get_strategy()

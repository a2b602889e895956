"""The back end that Keras runs on: its hardware, the precision that suits that, and its training step."""

import os
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import keras

from fontgan_tf.errors import FontganError
from fontgan_tf.training import cluster
from fontgan_tf.training.step import Step

_FIRST_WITH_BFLOAT16 = 8  # NVIDIA compute capability


class Gpu(NamedTuple):
    name: str
    has_bfloat16: bool


def first_gpu() -> Gpu | None:
    if keras.backend.backend() == "jax":
        import jax

        device = jax.devices()[0]
        major = str(getattr(device, "compute_capability", "0")).split(".")[0]
        modern = major.isdigit() and int(major) >= _FIRST_WITH_BFLOAT16
        return None if device.platform == "cpu" else Gpu(device.device_kind, modern)
    import tensorflow as tf

    for device in tf.config.get_visible_devices("GPU"):
        details = tf.config.experimental.get_device_details(device)
        major = details.get("compute_capability", (0,))[0]
        return Gpu(details.get("device_name", "GPU"), major >= _FIRST_WITH_BFLOAT16)
    return None


def best_policy() -> str:
    """Mixed bfloat16 on a GPU that has it, which needs no loss scaling; float32 elsewhere."""
    gpu = first_gpu()
    return "mixed_bfloat16" if gpu and gpu.has_bfloat16 else "float32"


def describe_hardware() -> str:
    gpu = first_gpu()
    return gpu.name if gpu else f"{os.cpu_count()} {platform.machine()} CPU cores"


def step_class(distributed: bool = False) -> Callable[..., Step]:
    """The step of the back end that Keras is running on. A `distributed` one uses all the devices of `cluster`."""
    match keras.backend.backend():
        case "tensorflow":
            from fontgan_tf.training.tensorflow_step import TensorFlowStep

            return partial(TensorFlowStep, xla=bool(first_gpu()), strategy=cluster.strategy() if distributed else None)
        case "jax":
            from fontgan_tf.training.jax_step import JaxStep

            return JaxStep
    raise FontganError(f"training runs on the tensorflow or jax back end; Keras is set to {keras.backend.backend()}")


@contextmanager
def precision(policy: str) -> Iterator[None]:
    """Layers made in this block compute under the Keras dtype policy `policy`."""
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)

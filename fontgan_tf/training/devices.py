"""What the back end trains on."""

import os
import platform
from dataclasses import dataclass

import keras

_FIRST_WITH_BFLOAT16 = 8  # NVIDIA compute capability


@dataclass(frozen=True)
class Gpu:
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
        return Gpu(
            details.get("device_name", "GPU"), details.get("compute_capability", (0,))[0] >= _FIRST_WITH_BFLOAT16
        )
    return None


def best_policy() -> str:
    """Mixed bfloat16 on a GPU that has it, which needs no loss scaling; float32 elsewhere."""
    gpu = first_gpu()
    return "mixed_bfloat16" if gpu and gpu.has_bfloat16 else "float32"


def describe_hardware() -> str:
    gpu = first_gpu()
    return gpu.name if gpu else f"{os.cpu_count()} {platform.machine()} CPU cores"

"""Records what tensorflow-addons' layers compute, for tests/layers/test_addons_parity.py to compare with.

tensorflow-addons cannot be imported beside TensorFlow 2.16 or later, so this runs in an environment of its own:

    python3.11 -m venv runs/addons
    runs/addons/bin/pip install tensorflow==2.15.1 tensorflow-addons==0.23.0
    runs/addons/bin/python tools/addons_parity.py
"""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow_addons as tfa

RECORD = Path(__file__).parents[1] / "tests" / "data" / "addons_parity.npz"
CHANNELS, UNITS, POWER_ITERATIONS = 4, 6, 3
RANDOM = np.random.default_rng(0)


def normal(*shape: int) -> np.ndarray:
    return RANDOM.normal(size=shape).astype(np.float32)


def instance_norm(images: np.ndarray) -> dict[str, np.ndarray]:
    plain = tfa.layers.InstanceNormalization(center=False, scale=False)
    affine = tfa.layers.InstanceNormalization()
    affine.build(images.shape)
    gamma, beta = normal(CHANNELS), normal(CHANNELS)
    affine.set_weights([gamma, beta])
    return {"gamma": gamma, "beta": beta, "plain": plain(images), "affine": affine(images)}


def spectral_norm(layer: Any, images: np.ndarray) -> dict[str, np.ndarray]:
    """The starting weights, then the output and `u` after each of a few training calls."""
    wrapper = tfa.layers.SpectralNormalization(layer)
    wrapper.build(images.shape)
    start = {"kernel": normal(*layer.kernel.shape), "bias": normal(UNITS), "u": normal(1, UNITS)}
    for weight, value in zip((layer.kernel, layer.bias, wrapper.u), start.values(), strict=True):
        weight.assign(value)
    steps = [(wrapper(images, training=True).numpy(), wrapper.u.numpy()) for _ in range(POWER_ITERATIONS)]
    outputs, vectors = zip(*steps, strict=True)
    return {**start, "outputs": np.stack(outputs), "vectors": np.stack(vectors)}


def main() -> None:
    # The channels' spreads go down to where epsilon matters.
    images = (normal(2, 5, 6, CHANNELS) + 1) * np.geomspace(0.02, 3, CHANNELS, dtype=np.float32)
    groups = {
        "instance": instance_norm(images),
        "dense": spectral_norm(tf.keras.layers.Dense(UNITS), images),
        "conv": spectral_norm(tf.keras.layers.Conv2D(UNITS, 3, padding="same"), images),
    }
    arrays: dict[str, Any] = {f"{group}_{name}": groups[group][name] for group in groups for name in groups[group]}
    np.savez(RECORD, images=images, versions=f"tensorflow {tf.__version__}, addons {tfa.__version__}", **arrays)


if __name__ == "__main__":
    main()

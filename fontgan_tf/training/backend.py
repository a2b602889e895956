"""Choosing the training step and its precision, on the back end that Keras runs on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import keras

from fontgan_tf.errors import FontganError
from fontgan_tf.training import cluster
from fontgan_tf.training.step import Step


def step_class(distributed: bool = False) -> Callable[..., Step]:
    """The step of the back end that Keras is running on. A `distributed` one uses all the devices of `cluster`."""
    match keras.backend.backend():
        case "tensorflow":
            from fontgan_tf.training.tensorflow_step import TensorFlowStep

            return partial(TensorFlowStep, strategy=cluster.strategy() if distributed else None)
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

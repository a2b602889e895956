"""How TensorFlow runs the graphs that the current thread calls."""

from collections.abc import Iterator
from contextlib import contextmanager

import tensorflow as tf
from tensorflow.python.eager import context as eager


@contextmanager
def as_written(one_thread: bool = False) -> Iterator[None]:
    """Graphs called in this block are not rewritten by Grappler, and with `one_thread` run in the calling thread.

    Grappler's public switch holds for the whole process.
    """
    # This restores all the options after.
    with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR" if one_thread else "DEFAULT"):
        options = eager.context().function_call_options
        config = tf.compat.v1.ConfigProto.FromString(options.config_proto_serialized)
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        options.config_proto_serialized = config
        yield

"""How TensorFlow runs the graphs that the current thread calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import tensorflow as tf
from tensorflow.python.eager import context as eager


@contextmanager
def one_operation_at_a_time(**rewrite_options: Any) -> Iterator[None]:
    """Graphs called in this block run in the calling thread, with these fields of Grappler's `RewriterConfig` set.

    The public switches for those fields are few, and hold for the whole process.
    """
    with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):  # It restores all the options after.
        options = eager.context().function_call_options
        config = tf.compat.v1.ConfigProto.FromString(options.config_proto_serialized)
        rewriting = config.graph_options.rewrite_options
        rewriting.MergeFrom(type(rewriting)(**rewrite_options))
        options.config_proto_serialized = config
        yield

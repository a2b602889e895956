"""What each backbone costs, to check the paper's claim of lightness. It is measured on TensorFlow's own graph."""

import gc
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import keras
import tensorflow as tf

from fontgan_tf.datasets.words.word_corpus import STRETCHED_HEIGHT
from fontgan_tf.handwriting.paper.objective import make_generator
from fontgan_tf.handwriting.paper.presets import PaperWordConfig
from fontgan_tf.metrics.flops import count_flops
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.storage.structure import built

WORD_LENGTH = 5


def backbone_costs(config: PaperWordConfig, backbone: str) -> dict[str, float]:
    """Trainable parameters, FLOPs and peak bytes, of the backbone alone and of the whole generator.

    FLOPs are those of writing one word from all its references. Memory is what TensorFlow's allocator holds at most,
    beyond the weights, while it works out the gradients for one training batch.
    """
    generator = built(make_generator(replace(config, backbone=backbone)))
    shape = (generator.references, STRETCHED_HEIGHT, generator.reference_width, 1)
    encoder = generator.encoder

    def features(words: int, training: bool = False) -> Tensor:
        return encoder.backbone(tf.random.uniform((words * shape[0], *shape[1:])), training=training)

    def word(words: int, training: bool = False) -> Tensor:
        style = encoder(tf.random.uniform((words, *shape)), training=training)
        return generator.write(tf.ones((words, generator.longest if training else WORD_LENGTH), tf.int32), style)

    costs = {}
    for name, layer, run in (("backbone", encoder.backbone, features), ("generator", generator, word)):
        costs[f"{name}_parameters"] = sum(math.prod(weight.shape) for weight in layer.trainable_weights)
        costs[f"{name}_flops"] = count_flops(partial(run, 1))
        costs[f"{name}_peak_bytes"] = _peak_bytes(layer, partial(run, config.batch, training=True))
    return costs


def _peak_bytes(layer: keras.Layer, forward: Callable[[], Tensor]) -> int:
    """Run eagerly: a graph's peak depends on the order in which its threads happen to take the operations."""
    device = "GPU:0" if tf.config.get_visible_devices("GPU") else "CPU:0"
    gc.collect()
    tf.config.experimental.reset_memory_stats(device)
    before = tf.config.experimental.get_memory_info(device)["current"]
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(forward()))
    tape.gradient(loss, [weight.value for weight in layer.trainable_weights])
    return tf.config.experimental.get_memory_info(device)["peak"] - before

"""The training steps of preset `quick`, on the bundled data."""

import math
import statistics
import time
from functools import partial
from itertools import repeat
from unittest import mock

from keras.layers import Conv2D
from step_rate import seconds_a_step

from benchmark.running import Result
from fontgan_tf.datasets.bundled import quick_corpus
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.glyphs.recipes import glyph_recipe
from fontgan_tf.handwriting.alphabet import LATIN
from fontgan_tf.handwriting.paper.presets import PRESETS
from fontgan_tf.handwriting.recipes import make_recipe
from fontgan_tf.layers.block_conv import BlockConv
from fontgan_tf.metrics.flops import count_flops
from fontgan_tf.progress import silent
from fontgan_tf.training.backend import step_class
from fontgan_tf.training.loop import Recipe, prefetched

_ROUNDS, _LEAST_STEPS = 5, 8
_HALF_WAY = 0.5


def train_font() -> Result:
    return _steps(glyph_recipe("quick", quick_corpus()))


def train_handwriting() -> Result:
    words = WordSource(None, None).load_for_training("paper", LATIN, silent)
    return _steps(make_recipe("quick", PRESETS["quick"], *words))


def _steps(recipe: Recipe) -> Result:
    """A step's time on live batches and on one cached batch, in alternating rounds, and its arithmetic."""
    step = step_class()(recipe.make_objective, recipe.batches)
    period, live = step.optimiser.period, prefetched(recipe.batches, 0, 1)
    batch, count = next(live), math.ceil(_LEAST_STEPS / period) * period
    seconds_a_step(step, live, 2 * period)

    processor = time.process_time()
    rounds = [[seconds_a_step(step, source, count) for source in (live, repeat(batch))] for _ in range(_ROUNDS)]
    processor = (time.process_time() - processor) / (2 * _ROUNDS * count)
    seconds, cached = map(statistics.median, zip(*rounds, strict=True))

    # Steps differ only in which networks are due, so one of each kind is traced.
    kinds = [step.optimiser.due(number) for number in range(1, period + 1)]
    with mock.patch.object(BlockConv, "convolution_op", Conv2D.convolution_op):  # Its added zeros do not count.
        flops = {due: count_flops(partial(step, batch, kinds.index(due) + 1, _HALF_WAY)) for due in set(kinds)}
    measured = {"seconds": seconds, "cpu_seconds": processor, "cached_seconds": cached}
    measured["gflop"] = statistics.mean(flops[due] for due in kinds) / 1e9
    return {name: round(value, 4) for name, value in measured.items()} | {"count": 1}

"""Times an experiment's training step on live and on cached batches, beside the device's matrix product.

python tools/step_rate.py OUT.json font_transfer --train paper --data fifty.bundle
"""

import importlib
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

import numpy as np

from fontgan_tf.training import loop
from fontgan_tf.training.backend import best_policy, describe_hardware, precision, step_class
from fontgan_tf.training.step import SKIPPED, Step

_STEPS, _ROUNDS = 30, 2


def matrix_rate() -> float:
    """GFLOP/s of a large product of random matrices, in the type that training computes in."""
    from keras import ops

    side, dtype = (8192, "bfloat16") if best_policy() == "mixed_bfloat16" else (2048, "float32")
    matrix = ops.cast(np.random.default_rng(0).standard_normal((side, side), np.float32), dtype)
    float(ops.matmul(matrix, matrix)[0, 0])
    started = time.perf_counter()
    for _ in range(20):
        product = ops.matmul(matrix, matrix)
    float(product[0, 0])
    return 20 * 2 * side**3 / (time.perf_counter() - started) / 1e9


def seconds_a_step(step: Step, batches: Iterator[dict[str, np.ndarray]], count: int) -> float:
    started = time.perf_counter()
    for number in range(1, count + 1):
        log = step(next(batches), number, 0.5)
    float(log[SKIPPED])  # waits for the device
    return (time.perf_counter() - started) / count


def measure(recipe: loop.Recipe, *_: Any, **__: Any) -> NoReturn:
    with precision(best_policy()):
        step = step_class()(recipe.make_objective, recipe.batches)
    live = loop.prefetched(recipe.batches, 0, 1)
    sources = {"live": live, "cached": repeat(next(live))}
    seconds_a_step(step, live, 2 * step.optimiser.period)
    rounds = [[seconds_a_step(step, source, _STEPS) for source in sources.values()] for _ in range(_ROUNDS)]
    rates = {f"{name}_steps_per_second": 1 / least for name, least in zip(sources, np.min(rounds, 0), strict=True)}
    rates["matrix_gflop_per_second"] = matrix_rate()
    record = {"arguments": sys.argv[2:], "hardware": describe_hardware()}
    Path(sys.argv[1]).write_text(json.dumps(record | {k: round(v, 2) for k, v in rates.items()}, indent=2) + "\n")
    sys.exit(0)


if __name__ == "__main__":
    experiment = importlib.import_module(f"fontgan_tf.experiments.{sys.argv[2]}")
    with tempfile.TemporaryDirectory() as scratch, mock.patch.object(loop, "train", measure):
        experiment.app([*sys.argv[3:], "--no-score", "--out", scratch])

"""Sharing a step: two devices in one process, and two worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest
import tiny_training

from fontgan_tf import FontganError
from fontgan_tf.training import cluster
from fontgan_tf.training.checkpoint import CHECKPOINTS
from fontgan_tf.training.loop import train
from fontgan_tf.training.run_folder import CHECKPOINT

STEPS = 200


@contextmanager
def workers(folder):
    """Each has a folder of its own, as on hosts with no disk in common."""
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        addresses = [f"127.0.0.1:{server.getsockname()[1]}" for server in (one, other)]
    with ExitStack() as stack:
        started = []
        for index in range(2):
            config = json.dumps({"cluster": {"worker": addresses}, "task": {"type": "worker", "index": index}})
            command = [sys.executable, tiny_training.__file__, "share", folder / str(index), str(STEPS)]
            started.append(stack.enter_context(subprocess.Popen(command, env=os.environ | {"TF_CONFIG": config})))
            stack.callback(started[-1].kill)
        yield started


@pytest.mark.slow
def test_two_workers_end_as_one_process_does_though_one_is_killed_on_the_way(tmp_path):
    checkpoint = tmp_path / "0" / "run" / CHECKPOINT

    def step():
        return CHECKPOINTS.read(checkpoint, arrays=False)[0]["position"]["step"] if checkpoint.exists() else 0

    with workers(tmp_path) as (chief, other):
        while step() < 10:
            assert chief.poll() is None and other.poll() is None
            time.sleep(0.01)
        other.kill()
        assert chief.wait(120) != 0
    assert 10 <= step() < STEPS

    with workers(tmp_path) as both:
        assert [worker.wait(240) for worker in both] == [0, 0]
    assert not (tmp_path / "1").exists()

    train(tiny_training.recipe("shared toy"), tmp_path / "alone", steps=STEPS)
    shared, alone = (CHECKPOINTS.read(path)[1] for path in (checkpoint, tmp_path / "alone" / CHECKPOINT))
    for name, array in alone.items():
        np.testing.assert_allclose(shared[name], array, atol=1e-4, err_msg=name)


@pytest.mark.slow
def test_two_devices_take_one_devices_step_through_a_ctc_loss_and_log_no_error():
    """The loss's loops come in three sizes here: the whole batch, half of it, and half of a larger one."""
    script = """
import tiny_training as tiny, numpy as np, tensorflow as tf
from dataclasses import replace
from fontgan_tf.handwriting.ctc import ctc_losses

tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)

class Spelling(tiny.Toy):
    def call(self, batch, scalars):
        losses, logits = super().call(batch, scalars), self.generator(batch["noise"])[:, None] * tf.range(4.0)[:, None]
        losses["generator"]["loss"] += tf.reduce_mean(ctc_losses(logits, batch["rows"][:, None] % 2 + 1))
        return losses

def state(size, **options):
    recipe = replace(tiny.recipe("toy"), make_objective=lambda: Spelling(batch_statistics=False))
    return tiny.take_steps(*tiny.seeded_step(replace(recipe, batches=tiny.ToyBatches(size)), **options), 2)

two, alone = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]), state(4)
state(6, strategy=two)
for shared in (state(4, strategy=two), state(4, strategy=two, xla=True)):
    for key, value in alone.items():
        np.testing.assert_allclose(shared[key], value, atol=1e-5, err_msg=key)
"""
    env = os.environ | {"TF_CPP_MIN_LOG_LEVEL": "1", "PYTHONPATH": str(Path(tiny_training.__file__).parent)}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "tfg." not in done.stderr and "meta_optimizer" not in done.stderr


@pytest.mark.parametrize(
    ("jobs", "kind", "index", "expected"),
    [("worker", "worker", 0, True), ("worker", "worker", 1, False), ("chief worker", "worker", 0, False)],
)
def test_who_is_chief(monkeypatch, jobs, kind, index, expected):
    config = {"cluster": {job: ["a", "b"] for job in jobs.split()}, "task": {"type": kind, "index": index}}
    monkeypatch.setenv("TF_CONFIG", json.dumps(config))
    assert cluster.is_chief() == expected


def test_a_bad_tf_config_is_named(monkeypatch):
    monkeypatch.setenv("TF_CONFIG", "{}")
    with pytest.raises(FontganError, match="TF_CONFIG"):
        cluster.is_chief()

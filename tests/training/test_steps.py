import functools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tiny_training
from tiny_training import STEPS_COMPARED, Toy, ToyBatches, ToyGenerator, seeded_step, take_steps

from fontgan_tf.storage.weights import load_model
from fontgan_tf.training.checkpoint import CHECKPOINTS, restore_state
from fontgan_tf.training.tensorflow_step import TensorFlowStep


@functools.cache
def on_tensorflow(name):
    return take_steps(*seeded_step(name), STEPS_COMPARED[name])


@pytest.fixture(scope="module")
def jax_folder(tmp_path_factory):
    """What the script leaves on JAX, in a process that cannot import TensorFlow or a font library."""
    folder = tmp_path_factory.mktemp("jax")
    script = (
        "import runpy, sys; sys.modules.update(dict.fromkeys(['tensorflow', 'fontTools', 'freetype', 'skimage']));"
        "from fontgan_tf.experiments import font_transfer, handwriting, record;"
        "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    )
    env = os.environ | {"KERAS_BACKEND": "jax", "JAX_DISABLE_MOST_OPTIMIZATIONS": "1"}
    subprocess.run([sys.executable, "-c", script, tiny_training.__file__, "steps", folder, "4"], env=env, check=True)
    return folder


def assert_same_state(found, expected):
    assert set(found) == set(expected)
    for key, value in expected.items():
        if key.startswith(("log", "updates")):
            np.testing.assert_allclose(found[key], value, rtol=1e-3, atol=1e-5, err_msg=key)
        elif key.startswith(("momentum", "velocity")):
            assert np.linalg.norm(found[key] - value) < 5e-3 * np.linalg.norm(value), key
    # Adam magnifies rounding where a gradient is nearly zero, so a few weights may step the other way.
    keys = [key for key in expected if key.startswith(("weights", "average"))]
    assert np.mean(np.concatenate([np.abs(found[key] - expected[key]).ravel() for key in keys]) < 2e-5) > 0.99


@pytest.mark.slow
@pytest.mark.parametrize("name", STEPS_COMPARED)
def test_jax_and_tensorflow_give_the_same_losses_and_updates(name, jax_folder):
    assert on_tensorflow(name)["log/skipped"] == 0
    assert_same_state(dict(np.load(jax_folder / f"{name}.npz")), on_tensorflow(name))


@pytest.mark.slow
def test_a_generator_trained_on_jax_runs_on_tensorflow(jax_folder):
    generator, notes = load_model(jax_folder / "run" / "generator.npz", ToyGenerator)
    assert (notes["backend"], notes["steps"]) == ("jax", 4)
    assert np.isfinite(generator(np.ones((2, 3)))).all()


def test_no_sum_in_a_step_depends_on_the_order_in_which_threads_finish():
    step, batches = seeded_step("fewshot")
    found = take_steps(step, batches, STEPS_COMPARED["fewshot"])
    assert all(np.array_equal(found[key], value) for key, value in on_tensorflow("fewshot").items())
    for function in step._graph._list_all_concrete_functions():
        graph = function.graph.as_graph_def()
        nodes = [*graph.node, *(node for inner in graph.library.function for node in inner.node_def)]
        assert {node.attr["N"].i for node in nodes if node.op == "AddN"} == {2}


def test_xla_gives_the_same_step():
    assert_same_state(take_steps(*seeded_step("toy", xla=True), STEPS_COMPARED["toy"]), on_tensorflow("toy"))


def test_a_checkpoint_that_counts_updates_in_int32_resumes_exactly(tmp_path):
    (unbroken, batches), (resumed, _) = seeded_step("toy"), seeded_step("toy")
    stored = {key: value for key, value in take_steps(unbroken, batches, 3).items() if not key.startswith("log")}
    stored |= {key: value.astype(np.int32) for key, value in stored.items() if key.startswith("updates")}
    CHECKPOINTS.write(tmp_path / "latest.npz", {}, stored)
    restore_state(tmp_path / "latest.npz", resumed.optimiser.state)
    found = take_steps(resumed, batches, 4)
    np.testing.assert_equal(found, take_steps(unbroken, batches, 4))
    assert found["updates/critic"] == 7 and found["updates/critic"].dtype == np.float32


def test_updates_are_clipped_adam_with_decay_and_an_average():
    step, _ = seeded_step("toy")
    optimiser, rng = step.optimiser, np.random.default_rng(1)
    of_generator = [weight for key, weight in optimiser.state.items() if key.startswith("weights/generator")]
    assert not all(weight.trainable for weight in of_generator)
    for name, network in optimiser.networks.items():
        weights = [weight.numpy().astype(float) for weight in optimiser.trainable[name]]
        first, second = [0 * w for w in weights], [0 * w for w in weights]
        average = optimiser.state["average/generator"].numpy().astype(float)
        (b1, b2), rate = network.betas, network.learning_rate * 0.5
        for t in (1, 2, 3):
            gradients = [rng.normal(0, t, w.shape).astype(np.float32) for w in weights]
            optimiser.apply(
                {name: gradients}, optimiser.learning_rates(0.5), [weight.numpy() for weight in optimiser.statistics]
            )
            norm = np.sqrt(sum((g**2).sum() for g in gradients))
            for i, g in enumerate(gradients):
                g = g * min(1, (network.clip_norm or np.inf) / norm)
                first[i], second[i] = b1 * first[i] + (1 - b1) * g, b2 * second[i] + (1 - b2) * g**2
                change = first[i] / (1 - b1**t) / (np.sqrt(second[i] / (1 - b2**t)) + 1e-8)
                weights[i] -= rate * (change + network.weight_decay * weights[i] * (g.ndim > 1))
            if name == "generator":
                latest = dict(zip(map(id, optimiser.trainable[name]), weights, strict=True))
                now = np.concatenate([latest.get(id(w), w.numpy()).ravel() for w in of_generator])
                average += (now - average) * 12 / (t + 12)
        for weight, expected in zip(optimiser.trainable[name], weights, strict=True):
            np.testing.assert_allclose(weight.numpy(), expected, atol=1e-6)
        if name == "generator":
            with optimiser.averaged():
                held = np.concatenate([weight.numpy().ravel() for weight in of_generator])
            np.testing.assert_allclose(held, average, atol=1e-6)
            np.testing.assert_allclose(optimiser.trainable[name][0].numpy(), weights[0], atol=1e-6)


def test_a_step_with_a_loop_in_it_ends_on_a_single_thread():
    script = """
import keras, tiny_training as tiny
from fontgan_tf.training.tensorflow_step import TensorFlowStep

class Looping(tiny.Toy):
    def call(self, batch, scalars):
        noise = keras.ops.fori_loop(0, batch["rows"][0] + 2, lambda _, x: -x, batch["noise"])
        return super().call({**batch, "noise": noise}, scalars)

tiny.take_steps(TensorFlowStep(Looping, tiny.ToyBatches()), tiny.ToyBatches(), 2)
"""
    env = os.environ | {"TF_NUM_INTEROP_THREADS": "1", "PYTHONPATH": str(Path(tiny_training.__file__).parent)}
    assert subprocess.run([sys.executable, "-c", script], env=env, timeout=120).returncode == 0


def test_a_network_rests_between_its_steps():
    assert (on_tensorflow("toy")["updates/generator"], on_tensorflow("toy")["updates/critic"]) == (2, 4)


def test_a_step_that_is_not_finite_changes_nothing():
    batches = ToyBatches()
    step = TensorFlowStep(lambda: Toy(poisoned=[4]), batches)
    before = take_steps(step, batches, 3)
    assert step(batches.draw(np.random.default_rng(0)), 4, 0.5)["skipped"] == 1
    for key, variable in step.optimiser.state.items():
        np.testing.assert_array_equal(variable.numpy(), before[key], key)

"""Recipes small enough for tests. As a script it trains one in a process of its own, on either back end."""

import atexit
import gc
import sys
from contextlib import nullcontext
from dataclasses import replace
from unittest import mock

import keras
import numpy as np
from keras import ops

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.characters import FIFTY_TEST
from fontgan_tf.datasets.glyph_corpus import FaceRecord, GlyphCorpus
from fontgan_tf.glyphs.fewshot.config import FewShotConfig
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.glyphs.recipes import glyph_recipe
from fontgan_tf.glyphs.unpaired.config import UnpairedConfig
from fontgan_tf.layers import SpectralNorm
from fontgan_tf.layers.configured import CompositeModel
from fontgan_tf.training.backend import step_class
from fontgan_tf.training.loop import Recipe, train
from fontgan_tf.training.objective import Network, Objective

TINY_PAPER = PaperConfig(size=32, width=2, blocks=1, style_size=3, critic_scales=1, batch=2, generator_every=1)
TINY_UNPAIRED = UnpairedConfig(size=32, width=2, blocks=1, style_size=3, batch=2)
TINY_FEWSHOT = FewShotConfig(12, 8, 4, blocks=1, critic_width=1, batch=2, targets=1, references=2)


class ToyGenerator(CompositeModel):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.first, self.last = keras.layers.Dense(5, use_bias=False), keras.layers.Dense(3)
        self.norm = keras.layers.BatchNormalization(momentum=0.5)

    def input_specs(self):
        return (keras.KerasTensor((2, 3)),)

    def call(self, x, training=False):
        return self.last(ops.tanh(self.norm(self.first(x), training=training)))


class Toy(Objective):
    """A GAN with each kind of state: batch statistics, a power iteration, an embedding, and a network that rests."""

    def __init__(self, poisoned=(), batch_statistics=True):
        super().__init__()
        self.poisoned, self.batch_statistics = tuple(poisoned), batch_statistics
        self.generator = ToyGenerator()
        self.critic, self.embedding = SpectralNorm(keras.layers.Dense(2)), keras.layers.Embedding(8, 2)

    def networks(self):
        return {
            "generator": Network([self.generator], 1e-2, (0.5, 0.99), weight_decay=0.1, every=2),
            "critic": Network([self.critic, self.embedding], 2e-2, (0.0, 0.9), clip_norm=0.1),
        }

    def schedule(self, step, progress):
        return {"rate": 1 - progress, "poison": np.nan if step in self.poisoned else 1.0}

    def call(self, batch, scalars):
        fake = self.generator(batch["noise"] * scalars["poison"], training=self.batch_statistics)
        real = ops.take(batch["points"], batch["rows"], axis=0)
        of_real, of_fake = (self.critic(x, training=True) * self.embedding(batch["rows"]) for x in (real, fake))
        return {
            "generator": {"loss": ops.mean(ops.softplus(-of_fake)) + ops.mean(ops.square(fake - real))},
            "critic": {"loss": ops.mean(ops.softplus(-of_real) + ops.softplus(of_fake))},
        }


class ToyBatches:
    def __init__(self, size=4):
        self.size = size
        self.tables = {"points": np.random.default_rng(0).normal(2, 1, (8, 3)).astype(np.float32)}

    def draw(self, rng):
        rows = rng.integers(8, size=self.size, dtype=np.int32)
        return {"rows": rows, "noise": rng.standard_normal((self.size, 3), np.float32)}


def tiny_corpus():
    test = fifty_test()
    pixels = np.concatenate([test.content, test.truth[0], test.truth[20]])
    faces = (FaceRecord("kai", "source"), FaceRecord("one"), FaceRecord("other", region="JP"))
    rows = np.arange(len(pixels), dtype=np.int32).reshape(3, -1)
    rows[2, ::2] = -1
    return GlyphCorpus(pixels, rows, faces, FIFTY_TEST)


def recipe(name):
    if name == "shared toy":  # statistics of a part of the batch would differ from those of the whole
        return replace(recipe("toy"), make_objective=lambda: Toy(batch_statistics=False))
    if name == "toy":
        return Recipe("toy", {"model": {"size": 3}}, Toy, ToyBatches(), 6)
    config = {"paper": TINY_PAPER, "unpaired": TINY_UNPAIRED, "fewshot": TINY_FEWSHOT}[name]
    return replace(glyph_recipe(name, tiny_corpus(), config), sheet=None)


def seed_weights(variables):
    """Gives named variables values from NumPy, which are the same on each back end."""
    rng = np.random.default_rng(0)
    for key, variable in variables.items():
        spread = 1 / np.sqrt(np.prod(variable.shape[:-1])) if len(variable.shape) > 1 else 0.1
        value = rng.normal(1 if key.endswith(("gamma", "variance")) else 0, spread, variable.shape)
        variable.assign(np.asarray(value, np.float32))


def _no_random_start():
    """Spares JAX from compiling an initialiser for each shape of weight, when all are about to be seeded."""
    if keras.backend.backend() != "jax":
        return nullcontext()
    names = ("uniform", "normal", "truncated_normal")
    return mock.patch.multiple(
        "jax.random", **dict.fromkeys(names, lambda _, shape, dtype, **__: np.zeros(shape, dtype))
    )


def seeded_step(name, **options):
    """The step of a recipe, or of the one with that name, and its batches."""
    made = recipe(name) if isinstance(name, str) else name
    with _no_random_start():
        step = step_class()(made.make_objective, made.batches, **options)
    seed_weights({key: v for key, v in step.optimiser.state.items() if key.startswith(("weights", "average"))})
    return step, made.batches


def take_steps(step, batches, count):
    """The last step's log and the state after it, in one mapping."""
    for number in range(1, count + 1):
        log = step(batches.draw(np.random.default_rng(number)), number, 0.3)
    step.synchronise()
    state = {key: variable.numpy() for key, variable in step.optimiser.state.items()}
    return {f"log/{key}": np.asarray(value) for key, value in log.items()} | state


STEPS_COMPARED = {"toy": 4, "fewshot": 1}

if __name__ == "__main__":
    atexit.register(gc.freeze)  # as a command does
    job, folder = sys.argv[1:3]
    if job == "steps":
        for name, count in STEPS_COMPARED.items():
            np.savez(f"{folder}/{name}.npz", **take_steps(*seeded_step(name), count))
    name = "shared toy" if job == "share" else "toy"
    train(recipe(name), f"{folder}/run", steps=int(sys.argv[3]), checkpoint_seconds=0)

"""Every preset at a tiny size, stepped as on a GPU: compiled with XLA, in mixed bfloat16.

As a script it takes the steps of some presets, on either back end, and saves them in a folder.
"""

import gc
import os
import subprocess
import sys
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from types import MappingProxyType
from unittest import mock

import keras
import numpy as np
import pytest
from tiny_training import seed_weights, seeded_step, tiny_corpus

from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.experiments.handwriting import CONFIGS
from fontgan_tf.glyphs.fewshot.generator import FewShotGenerator
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.glyphs.recipes import glyph_recipe
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.glyphs.tuning import TuningBatches, TuningObjective
from fontgan_tf.handwriting.mobilenet_blocks import SMALL_BLOCKS
from fontgan_tf.handwriting.paper import backbones
from fontgan_tf.handwriting.paper.presets import BACKBONES, PaperWordConfig
from fontgan_tf.handwriting.recipes import make_recipe
from fontgan_tf.ops.losses import l1
from fontgan_tf.storage.structure import built, named_weights
from fontgan_tf.storage.weights import stored_copy
from fontgan_tf.training.backend import precision
from fontgan_tf.training.loop import Recipe
from fontgan_tf.training.objective import Network, Objective

_GLYPH_PAPER = {"size": 32, "width": 4, "blocks": 1, "style_size": 3, "batch": 2}
_GLYPH_FEWSHOT = {"channels": 12, "attention_size": 8, "style_size": 4, "blocks": 1}
_WORDS = {"backbone_width": 0.01, "width": 16, "heads": 2, "depth": 1, "references": 2, "longest": 4}
_LINES = {"width": 8, "heads": 2, "depth": 1, "bottlenecks": 4, "channels": (4, 4, 4, 4, 4), "style_width": 4}
_SIZES = {
    type(PRESETS["paper"].config): {**_GLYPH_PAPER, "critic_scales": 1},
    type(PRESETS["unpaired"].config): _GLYPH_PAPER,
    type(PRESETS["fewshot"].config): {**_GLYPH_FEWSHOT, "critic_width": 1, "batch": 2, "targets": 1, "references": 2},
    type(CONFIGS["paper"]): {**_WORDS, "critic_width": 1, "recogniser_width": 2, "batch": 4},
    type(CONFIGS["fewshot"]): {"generator": _LINES, "critic_width": 1, "batch": 2, "references": 1, "longest": 8},
}
# The four blocks that stride and a residual one, which between them have each kernel, activation and gate.
_FEWER_BLOCKS = tuple(SMALL_BLOCKS[index] for index in (0, 1, 3, 4, 8))

_FULL_SIZE = {
    **{f"font {name}": preset.config for name, preset in PRESETS.items()},
    **{f"handwriting {name}": config for name, config in CONFIGS.items()},
    # A backbone meets the rest only through its features, so each is stepped once: `quick` has the one with ECA.
    "handwriting paper": replace(CONFIGS["paper"], backbone="vgg16"),
}
TINY = {name: replace(config, **_SIZES[type(config)]) for name, config in _FULL_SIZE.items()}
_WHOLE = {name: config.backbone for name, config in TINY.items() if isinstance(config, PaperWordConfig)}
_ALONE = {f"handwriting backbone {name}": name for name in BACKBONES if name not in _WHOLE.values()}
EVERY_PRESET = [*TINY, "tuning"]
OF_BACKBONES = [*_WHOLE, *_ALONE]

_STEP, _PROGRESS = 6000, 0.5  # Every network is due, and every loss has come in.
_UNOPTIMISED = (
    "--xla_backend_optimization_level=0 --xla_llvm_disable_expensive_passes=true "
    "--xla_cpu_parallel_codegen_split_count=1"
)
_OLDER_EMITTERS = " --xla_cpu_use_fusion_emitters=false" if version("jaxlib").startswith("0.10.") else ""  # quicker
_QUICK_COMPILING = {"tensorflow": _UNOPTIMISED, "jax": _UNOPTIMISED + _OLDER_EMITTERS}

# The most that a loss, and the generator's moments, may differ by. The back ends round the font models alike, but not
# the handwriting models, whose generators' gradients come through several critics.
_LIMITS = {
    "font": (0.005, 0.06),
    "tuning": (0.005, 0.06),
    "handwriting fewshot": (0.02, 0.1),
    "handwriting": (0.02, 0.2),
}
_OTHER_MOMENTS, _WEIGHTS_ALIKE = 0.06, 0.9


def case_of(preset):
    """The first preset with the same step but for its rates and strengths. A strength of 0 may leave a loss out."""

    def form(name):
        settings = {k: v for k, v in asdict(TINY[name]).items() if k not in ("steps", "generator_every", "betas")}
        return type(TINY[name]), {k: bool(v) if isinstance(v, float) else v for k, v in settings.items()}

    return next(name for name in TINY if form(name) == form(preset)) if preset in TINY else preset


class BackboneAlone(Objective):
    """A backbone that learns random features of random words. It is its own source of batches."""

    tables = MappingProxyType({})

    def __init__(self, backbone):
        super().__init__()
        self.generator = backbones.make_backbone(backbone, _WORDS["backbone_width"])

    @staticmethod
    def draw(rng):
        return {"words": rng.random((8, 32, 64, 1), np.float32), "wanted": rng.random((8, 1, 2, 8), np.float32)}

    def networks(self):
        return {"generator": Network([self.generator], 1e-3, (0.5, 0.999))}

    def schedule(self, step, progress):
        return {"rate": 1.0, "weight": 1.0}

    def call(self, batch, scalars):
        features = self.generator(batch["words"], training=True)
        return {"generator": {"loss": scalars["weight"] * l1(features, batch["wanted"])}}


def tiny_recipe(case):
    if case in _ALONE:
        return Recipe(case, {}, lambda: BackboneAlone(_ALONE[case]), BackboneAlone, 1)
    if case == "tuning":
        generator, test = built(FewShotGenerator(**_GLYPH_FEWSHOT)), fifty_test()
        seed_weights(dict(sorted(named_weights(generator).items())))
        style = GlyphStyle.from_references(test.references[0][:2], generator)
        batches = TuningBatches(style, test.content[:4], test.truth[0][:4])
        return Recipe(case, {}, lambda: TuningObjective(stored_copy(generator)), batches, 1)
    (product, preset, *_), config = case.split(), TINY[case]
    if product == "font":
        return glyph_recipe(preset, tiny_corpus(), config)
    corpus, origin = WordSource().load("paper" if isinstance(config, PaperWordConfig) else "lines")
    return make_recipe(preset, config, corpus, origin)


def compiled_step(case):
    recipe, options = tiny_recipe(case), {"xla": True} if keras.backend.backend() == "tensorflow" else {}
    with precision("mixed_bfloat16"), mock.patch.object(backbones, "SMALL_BLOCKS", _FEWER_BLOCKS):
        return seeded_step(recipe, **options)


def outcome(step, batches, doubled=None):
    """A step's log, and by how much it changed each variable. It is then undone.

    `doubled` names a scalar of the schedule to get wrong.
    """
    state, scalars = step.optimiser.state, step.objective.schedule(_STEP, _PROGRESS)
    assert step.optimiser.due(_STEP) == tuple(step.optimiser.networks)
    if doubled:
        scalars[doubled] *= 2
    before = {key: np.array(variable.numpy()) for key, variable in state.items()}
    with mock.patch.object(type(step.objective), "schedule", return_value=scalars):
        log = step(batches.draw(np.random.default_rng(1)), _STEP, _PROGRESS)
    step.synchronise()
    changes = {key: variable.numpy() - before[key] for key, variable in state.items()}
    for key, variable in state.items():
        variable.assign(before[key])
    return {f"log/{key}": np.asarray(value) for key, value in log.items()} | changes


def follow_tensorflows_arithmetic():
    """Removes from JAX two differences that are large in bfloat16, and would hide a real one.

    On a CPU it rounds after each term of a sum, and so loses up to half of a bias's gradient. And its leaky ReLU takes
    the other slope at exactly 0, which a rounded activation often is.
    """
    import jax
    from jax.interpreters import mlir

    def summed(x, *, axes, **_):
        wide = x.astype("float32") if x.dtype == "bfloat16" else x
        return jax.lax.reduce(wide, np.zeros((), wide.dtype), lambda a, b: a + b, axes).astype(x.dtype)

    mlir.register_lowering(jax.lax.reduce_sum_p, mlir.lower_fun(summed, multiple_results=False), platform="cpu")
    jax.nn.leaky_relu = lambda x, negative_slope: jax.numpy.where(x > 0, x, negative_slope * x)


def save_outcomes(folder, cases):
    gc.disable()  # Nearly all that tracing makes lasts until the end.
    backend = keras.backend.backend()
    if backend == "jax":
        follow_tensorflows_arithmetic()
    for case in cases:
        step, batches = compiled_step(case)
        assert {variable.dtype for variable in step.optimiser.state.values()} == {"float32"}
        assert set(map(id, step.objective.variables)) <= set(map(id, step.optimiser.state.values()))
        assert step.objective.generator.compute_dtype == "bfloat16"
        np.savez(folder / f"{case}-{backend}.npz", **outcome(step, batches))
        for scalar in step.objective.schedule(_STEP, _PROGRESS) if backend == "jax" else ():
            np.savez(folder / f"{case}-doubled-{scalar}.npz", **outcome(step, batches, scalar))


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    """The folder that the script fills for the presets of this module's selected tests.

    XLA reads its flags once in a process, and Keras its back end.
    """
    folder, tests = tmp_path_factory.mktemp("xla"), [t for t in request.session.items if t.module is request.module]
    cases = sorted({case_of(test.callspec.params["preset"]) for test in tests})
    for backend, flags in _QUICK_COMPILING.items():
        env = os.environ | {"KERAS_BACKEND": backend, "XLA_FLAGS": flags}
        subprocess.run([sys.executable, __file__, folder, *cases], env=env, check=True)
    return folder


def differences(case, found, expected):
    """The names of what differs by more than bfloat16's rounding explains."""
    assert set(found) == set(expected)
    losses, generator_moments = next(limits for start, limits in _LIMITS.items() if case.startswith(start))
    close = {}
    for key, value in expected.items():
        if key.startswith(("log", "updates")):
            close[key] = np.isclose(found[key], value, rtol=losses, atol=1e-3)
        elif key.startswith(("momentum", "velocity", "average")):
            share = generator_moments if key.endswith("/generator") else _OTHER_MOMENTS
            close[key] = np.linalg.norm(found[key] - value) <= share * np.linalg.norm(value)
    # Adam's first update has only a gradient's sign, so where that is nearly zero a weight may step the other way.
    moves = (np.concatenate([own[k].ravel() for k in expected if k.startswith("weights")]) for own in (found, expected))
    close["weights"] = np.isclose(*moves, rtol=0.1, atol=0).mean() > _WEIGHTS_ALIKE
    return [key for key, holds in close.items() if not holds]


def assert_agrees_with_jax(folder, preset):
    """Also that the comparison notices a doubled rate, and some other doubled scalar by its effect on a gradient."""
    case = case_of(preset)
    found, expected = (dict(np.load(folder / f"{case}-{backend}.npz")) for backend in ("tensorflow", "jax"))
    assert found["log/skipped"] == 0
    assert not (different := differences(case, found, expected)), different
    noticed = {path.stem: differences(case, found, np.load(path)) for path in folder.glob(f"{case}-doubled-*")}
    assert "weights" in noticed[f"{case}-doubled-rate"]
    assert any(key.startswith("momentum") for keys in noticed.values() for key in keys)


if __name__ == "__main__":
    save_outcomes(Path(sys.argv[1]), sys.argv[2:])
    gc.freeze()  # or the exit would go over it all

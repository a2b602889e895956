"""Wrote the files beside it, which stand for what users stored with the first release. Do not write them again.

It ran in an empty folder, with the package and the tests of commit de3d45f on PYTHONPATH. The networks are tiny and
their weights random. `drawn.npz` holds what that commit drew with each file.
"""

import shutil  # noqa: I001  (these are the modules of release 0.1.0)
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
from made_fonts import make_font

from fontgan_tf import FontStyle, read_samples, write_template
from fontgan_tf.datasets import bundled, word_bundle
from fontgan_tf.datasets.font_sets import font_set
from fontgan_tf.datasets.glyph_corpus import load_corpus
from fontgan_tf.datasets.glyph_packing import SamplingRule, pack_glyphs
from fontgan_tf.datasets.word_corpus import Word, WordCorpus
from fontgan_tf.experiments import font_transfer
from fontgan_tf.fonts.face import kai
from fontgan_tf.glyphs import FewShotGenerator
from fontgan_tf.glyphs.tuning import tune
from fontgan_tf.handwriting import LineGenerator, PaperGenerator
from fontgan_tf.layers.structure import built
from fontgan_tf.training.monitor import Monitor
from fontgan_tf.weights import load_model, save_model, stored_copy

CHARACTERS = "永我家道事起看想得没花明数说"
TRAINING = (
    "--train quick --data bundled --steps 3 --no-score --out run "
    "--set size=32 --set width=2 --set blocks=1 --set critic_scales=1 --set batch=2"
)
rng = np.random.default_rng(0)
drawn = {}


def randomised(model):
    """No weight is left at zero, where it would hide the layers before it."""
    for weight in built(model).weights:
        weight.assign(weight + rng.normal(0, 0.03, weight.shape).astype(np.float32))
    return stored_copy(model)


def write_weights(name, model, shard_bytes=np.inf):
    save_model(model, f"{name}.npz", {"preset": name.split("-")[1]}, shard_bytes)
    model, _ = load_model(f"{name}.npz", type(model))
    shapes = [(spec.shape, spec.dtype) for spec in model.input_specs()]
    inputs = [(np.arange(np.prod(shape)).reshape(shape) % 7 + 1).astype(dtype) for shape, dtype in shapes]
    output = model(*(x / 7 if x.dtype.kind == "f" else x for x in inputs))
    drawn[name] = np.asarray(output[0] if isinstance(output, tuple) else output)[0]


def write_styles(generator, font):
    samples = read_samples(font)
    with mock.patch("fontgan_tf.glyphs.style.shipped_generator", lambda: generator):
        plain = FontStyle.from_samples(samples, tune=False)
    tuned = replace(plain, network=tune(plain.network, kai().render(samples.labels)[1], samples.images, steps=40))
    for name, style in (("plain", plain), ("tuned", tuned)):
        style.save(f"{name}.style")
        drawn[name] = FontStyle.load(f"{name}.style").network.draw(kai().render("天地")[1])


def write_bundles(fonts):
    pack_glyphs(replace(font_set(fonts), characters=CHARACTERS), "glyphs.bundle", 1, SamplingRule())
    corpus = load_corpus("glyphs.bundle")
    print("fingerprint", corpus.fingerprint, corpus.characters)
    for frame, height in (("paper", 32), ("lines", 64)):
        words = [
            Word(np.full((height, 32), 85, np.uint8), "to", "ann", "ann-1", "train"),
            Word(np.eye(height, 64, dtype=np.uint8) * 255, "café", "bob", "bob-1", "test", 9),
        ]
        word_bundle.write_bundle(f"words-{frame}.bundle", WordCorpus.of(words), {"source": "made up"})


def write_run():
    show = Monitor.show  # Its sample sheets would be nine tenths of the folder.
    with mock.patch.object(Monitor, "show", lambda monitor, step, sheet: show(monitor, step, sheet.reduce(32))):
        font_transfer.app(TRAINING.split(), standalone_mode=False)
    whole = bundled.fifty_test()
    part = replace(whole, styles=whole.styles[:3], references=whole.references[:3])
    part = replace(part, content=whole.content[:4], truth=whole.truth[:3, :4])
    with mock.patch.object(bundled, "fifty_test", lambda: part):
        font_transfer.app(["--run", "run", "--out", "scored"], standalone_mode=False)
    for folder in ("figures", "saved_model"):
        shutil.rmtree(Path("scored", folder))
    Path("scored", "report.html").unlink()
    (events,) = Path("run", "tensorboard").iterdir()
    events.rename(events.with_name(".".join(events.name.split(".")[:4]) + ".host"))


write_template("template.pdf", 4)
glyph_generator = randomised(FewShotGenerator(12, 8, 4, 1))
write_weights("glyphs-fewshot", glyph_generator, 20_000)
write_weights("handwriting-fewshot", randomised(LineGenerator(" abcdéfж", 8, 1, 1, 3, (8, 8, 8, 8, 8), 4)))
write_weights("handwriting-paper", randomised(PaperGenerator("mobilenetv3-eca", 0.01, 8, 1, 1, 2, 2)))
with TemporaryDirectory() as scratch:
    write_styles(glyph_generator, make_font(Path(scratch, "bars.ttf"), CHARACTERS))
    write_bundles(scratch)
np.savez_compressed("drawn.npz", **drawn)
write_run()

"""What the first release stored opens whole. `data/version-1/write.py` says how the files were made."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import scan_scenes as scenes
from made_fonts import make_font
from typer.testing import CliRunner

from fontgan_tf import FontganError, FontStyle, read_samples
from fontgan_tf.datasets import bundled
from fontgan_tf.datasets.glyph_corpus import load_corpus
from fontgan_tf.datasets.words import word_bundle
from fontgan_tf.experiments import font_transfer
from fontgan_tf.experiments.record import output_folder
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.glyphs import FewShotGenerator, load_glyph_generator
from fontgan_tf.handwriting import LineGenerator, PaperGenerator
from fontgan_tf.storage.weights import load_model

STORED = Path(__file__).parent / "data" / "version-1"
DRAWN = dict(np.load(STORED / "drawn.npz"))
CHARACTERS = "永我家道事起看想得没花明数说"
TRAINING = (
    "--train quick --data bundled --no-score "
    "--set size=32 --set width=2 --set blocks=1 --set critic_scales=1 --set batch=2"
)


@pytest.fixture(scope="module")
def bars(tmp_path_factory):
    """The glyphs that the styles and the glyph bundle were made from."""
    return Face(make_font(tmp_path_factory.mktemp("font") / "bars.ttf", CHARACTERS)).render(CHARACTERS)[1]


def record(path):
    return json.loads(path.read_bytes())


def distance(one, other):
    """The mean difference of two uint8 pictures, from 0 to 1."""
    return np.abs(one / 255 - other / 255).mean()


@pytest.mark.parametrize(
    ("product", "preset", "kind"),
    [
        ("glyphs", "fewshot", FewShotGenerator),  # in two shards
        ("handwriting", "fewshot", LineGenerator),
        ("handwriting", "paper", PaperGenerator),
    ],
)
def test_weights_compute_what_they_did(product, preset, kind):
    model, notes = load_model(STORED / f"{product}-{preset}.npz", kind)
    shapes = [(spec.shape, spec.dtype) for spec in model.input_specs()]
    inputs = [(np.arange(np.prod(shape)).reshape(shape) % 7 + 1).astype(dtype) for shape, dtype in shapes]
    output = model(*(x / 7 if x.dtype.kind == "f" else x for x in inputs))
    expected = DRAWN[f"{product}-{preset}"]
    assert notes == {"preset": preset}
    np.testing.assert_allclose(
        (output[0] if isinstance(output, tuple) else output)[0], expected, atol=expected.std() / 100
    )


@pytest.mark.parametrize("name", ["plain", "tuned"])
def test_a_style_keeps_its_samples_and_draws_what_it_did(name, bars):
    style = FontStyle.load(STORED / f"{name}.style")
    np.testing.assert_array_equal([style.own[character] for character in CHARACTERS], bars)
    assert (style.family, len(style.network.references)) == ("sans", 8)
    assert style.width == pytest.approx(6.81, abs=0.01)
    drawn = style.network.draw(kai().render("天地")[1])
    assert distance(drawn, DRAWN[name]) < distance(DRAWN["plain"], DRAWN["tuned"]) / 3


def test_a_glyph_bundle_keeps_its_glyphs_and_the_fingerprint_that_runs_know_it_by(bars):
    corpus = load_corpus(STORED / "glyphs.bundle")
    assert ([face.name for face in corpus.faces], corpus.characters) == (["kai", "bars"], CHARACTERS)
    assert distance(corpus.pixels[corpus.rows], np.stack([kai().render(CHARACTERS)[1], bars])) < 0.01
    assert corpus.fingerprint == "e33f88b749b573c6"


@pytest.mark.parametrize(("frame", "height"), [("paper", 32), ("lines", 64)])
def test_a_word_bundle_keeps_its_words(frame, height):
    corpus, origin = word_bundle.read_bundle(STORED / f"words-{frame}.bundle")
    assert (corpus.frame, origin["source"]) == (frame, "made up")
    assert list(zip(corpus.texts, corpus.writers, corpus.pages, corpus.splits, corpus.gaps, strict=True)) == [
        ("to", "ann", "ann-1", "train", -1),
        ("café", "bob", "bob-1", "test", 9),
    ]
    np.testing.assert_array_equal(corpus.ink(0), np.full((height, 32), 85))
    np.testing.assert_array_equal(corpus.ink(1), np.eye(height, 64) * 255)


@pytest.mark.parametrize(("page", "first", "last"), [(1, "永我家", "：；“”"), (4, "0123", "+=/%")])
def test_a_printed_template_is_read(tmp_path, page, first, last):
    scenes.picture(scenes.filled_template(STORED / "template.pdf", page, per_mm=5)).save(tmp_path / "sheet.bmp")
    labels = "".join(read_samples(tmp_path / "sheet.bmp").labels)
    assert len(labels) == 81 and labels.startswith(first) and labels.endswith(last)


@pytest.mark.slow
def test_the_same_command_with_more_steps_resumes_a_run(tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    arguments = [*TRAINING.split(), "--steps", "4", "--out", str(run)]
    assert CliRunner().invoke(font_transfer.app, arguments, catch_exceptions=False).exit_code == 0
    *earlier, added = record(run / "log.json")
    assert earlier == record(STORED / "run" / "log.json") and added["step"] == 4
    assert record(run / "config.json")["model"].items() >= record(STORED / "run" / "config.json")["model"].items()
    (before, _), (after, notes) = map(load_glyph_generator, (STORED / "run", run))
    assert notes["steps"] == 4
    # Adam moves a weight by about the learning rate, so these are the stored weights and not new ones.
    for old, new in zip(before.get_weights(), after.get_weights(), strict=True):
        np.testing.assert_allclose(new, old, atol=0.005)


def test_a_run_draws_what_its_metrics_recorded():
    generator, test = load_glyph_generator(STORED / "run")[0], bundled.fifty_test()
    content, references = (ink[..., None] / np.float32(255) for ink in (test.content[:4], test.references[0]))
    drawn = np.asarray(generator.transfer(content, references))[..., 0] * 255
    recorded = record(STORED / "scored" / "metrics.json")["styles"][test.styles[0]]["model"]["l1"]
    assert distance(drawn, test.truth[0, :4]) == pytest.approx(recorded, abs=2e-4)


def test_a_folder_of_scores_is_known_to_belong_to_its_experiment(tmp_path):
    scored = shutil.copytree(STORED / "scored", tmp_path / "scored")
    with output_folder("font_transfer", scored, None, STORED / "run") as folder:
        assert folder == scored
    with pytest.raises(FontganError, match="scored"), output_folder("handwriting", scored, None, None):
        pass

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from made_iam import iam_files, write_tree
from typer.testing import CliRunner

from fontgan_tf.datasets.words.word_corpus import Word, WordCorpus
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import handwriting, handwriting_report
from fontgan_tf.experiments.handwriting_scores import Cohort, Scorer, divide_writers, vocabularies
from fontgan_tf.handwriting.paper.presets import PRESETS
from fontgan_tf.handwriting.word_trial import one_page_each, trial_lines
from fontgan_tf.metrics import ocr
from fontgan_tf.metrics.inception import Activations
from fontgan_tf.training import loop
from fontgan_tf.training.checkpoint import Position, save_checkpoint, stored_position
from fontgan_tf.training.earlier_runs import UNRECORDED
from fontgan_tf.training.run_folder import CHECKPOINT

TINY = "backbone_width=0.01 width=8 heads=1 longest=4 critic_width=1 recogniser_width=1 batch=2 generator_every=1"


def invoke(*arguments):
    return CliRunner().invoke(handwriting.app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def corpus():
    """Each writer has a shade of their own. 005 is a writer of the shipped weights whom this split tests on."""
    writers = {"300": ("train", "own"), "005": ("test", "both"), "301": ("test", "new"), "303": ("test", "new")}
    rng = np.random.default_rng(0)
    return WordCorpus.of(
        [
            Word(np.full((32, 16), 50 * n + rng.integers(9), np.uint8), ("both,", own)[i % 2], writer, writer, split)
            for n, (writer, (split, own)) in enumerate(writers.items())
            for i in range(115)
        ]
    )


def test_unseen_writers_are_never_the_models_own_or_the_shipped_models(corpus):
    assert divide_writers(corpus, ["300"]) == ({"300"}, {"301", "303"})
    assert divide_writers(corpus, ["300", "301", "999"]) == ({"300", "301"}, {"303"})
    assert vocabularies(corpus, {"300"}, 9) == {"IV": ["both", "own"], "OOV": ["new"]}


def test_references_redrawn_words_and_the_yardstick_share_no_word(corpus):
    cohort = Cohort.of(trial_lines(corpus, {"301", "303"}), words=10**6)
    redrawn, yardstick = ({w for line in lines for w in line.words} for lines in (cohort.redrawn, cohort.yardstick))
    references = {word for line in cohort.redrawn for word in line.references}
    assert len(redrawn) == len(yardstick) == 100 and len(redrawn | yardstick | references) == 230
    assert all(len(set(corpus.pages[[*line.words, *line.references]])) == 1 for line in cohort.redrawn)


class Shades:
    """Stands in for InceptionV3: an image's one feature is its shade."""

    def activations(self, words, crop, progress):
        shades = np.array([[word.mean() / 50] for word in words])
        return Activations(shades, np.hstack([shades, -shades]))

    def protocol(self, crop, generated, real):
        return f"{generated} against {real}, {crop}"


class Copier:
    def __init__(self, error):
        self.error = error

    def words(self, texts, corpus, references):
        return [corpus.ink(word) + self.error for word in references[: len(texts)]]

    def line(self, texts, corpus, references):
        return np.hstack(self.words(texts, corpus, references))


def test_a_faithful_model_scores_at_the_floor_and_a_biased_one_above_it(corpus, monkeypatch):
    monkeypatch.setattr(ocr, "read_lines", lambda lines: [""] * len(lines))
    faithful, biased = (Scorer(Copier(error), corpus, Shades()).score(["300"], 9, 100, 0) for error in (0, 90))
    assert faithful["model"]["fid"] == pytest.approx(faithful["real"]["fid"], abs=0.02)
    assert biased["same_words"]["model"]["fid"] == pytest.approx(1.8**2, abs=0.1)
    assert faithful["model"]["cer"] == 1 and faithful["protocol"]["inception"] == "100 against 100, square"
    assert list(faithful["settings"]) == ["IV-S", "IV-U", "OOV-S", "OOV-U"]
    blocks = handwriting_report.score_blocks({"data": {"frame": "paper"}, **biased}, {"preset": "paper"})
    assert any("20 against 20, whole" in block for block in blocks if isinstance(block, str))


def test_style_following_tells_a_model_that_copies_its_references_from_one_that_ignores_them():
    rows, columns = np.mgrid[:32, :32]
    hands = {str(300 + n): np.uint8((columns + rows * n // 4) % 16 < 5 - n) * 255 for n in range(4)}
    corpus = WordCorpus.of([Word(ink, "ll", name, name, "test") for name, ink in hands.items() for _ in range(40)])
    pages = one_page_each(corpus, trial_lines(corpus, hands), words=45)
    assert [len(page.words) for page in pages] == [10] * 4

    class OneHand:
        def words(self, texts, corpus, references):
            return [hands["301"]] * len(texts)

    copier, deaf = (Scorer(model, corpus, None).style_following(pages) for model in (Copier(0), OneHand()))
    assert list(copier["model"].values()) == list(deaf["real"].values()) == pytest.approx([1] * 4, abs=0.01)
    assert deaf["model"] == {"slant_r": 0, "slant_slope": 0, "weight_r": 0, "weight_slope": 0}
    blocks = handwriting_report.score_blocks({"data": {"frame": "paper"}, "style_following": deaf}, {"preset": "quick"})
    assert any("Width cannot follow" in block for block in blocks if isinstance(block, str))


def test_a_run_from_before_the_texture_losses_resumes_as_it_began(tmp_path, monkeypatch):
    recipes = []
    monkeypatch.setattr(loop, "train", lambda recipe, folder, **_: recipes.append(recipe))
    command = ("--train", "quick", "--no-score", "--out", tmp_path)
    invoke(*command)
    began = asdict(replace(PRESETS["quick"], backbone_width=0.25, ctc_balance=30.0, **UNRECORDED["config"]))
    recorded = {name: value for name, value in began.items() if name not in UNRECORDED["config"]}
    (tmp_path / CHECKPOINT).parent.mkdir()
    save_checkpoint(tmp_path / CHECKPOINT, {**recipes[0].settings, "config": recorded}, Position(7), {})
    invoke(*command)
    assert json.dumps(recipes[1].settings["config"]) == json.dumps(began)
    assert stored_position(tmp_path / CHECKPOINT, recipes[1].settings).step == 7
    invoke(*command, "--backbone", "vgg16")
    with pytest.raises(FontganError, match="backbone was mobilenetv3-eca"):
        stored_position(tmp_path / CHECKPOINT, recipes[2].settings)


def test_with_no_arguments_it_reports_on_the_shipped_model_offline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "fontgan_tf.experiments.handwriting_evaluation.can_export", lambda: False
    )  # Export has its own tests.
    monkeypatch.setattr(handwriting_report, "_SHOWN_WRITERS", 2)
    assert "not the paper's model" in invoke("--words", 40).output
    folder = tmp_path / "runs" / "handwriting" / "shipped"
    metrics = json.loads((folder / "metrics.json").read_text())
    assert metrics["model"].keys() == metrics["real"].keys() == {"cer"}
    assert metrics["model"]["cer"] < 0.15
    assert all(metrics["style_following"]["model"][f"{trait}_r"] > 0.7 for trait in ("slant", "width", "weight"))
    assert "non-commercial" in (folder / "report.html").read_text()


@pytest.mark.slow
def test_it_trains_on_a_copy_of_iam_and_scores_the_result(tmp_path, monkeypatch):
    monkeypatch.setenv("FONTGAN_DATA", str(tmp_path / "data"))
    iam, out = write_tree(tmp_path / "iam", iam_files()), tmp_path / "out"
    tiny = [word for setting in TINY.split() for word in ("--set", setting)]
    invoke("--train", "quick", "--backbone", "vgg16", "--iam", iam, "--steps", 1, "--no-fid", "--out", out, *tiny)
    config, metrics = (json.loads((out / f"{name}.json").read_text()) for name in ("config", "metrics"))
    assert config["writers"] == ["000", "004", "400"] and config["config"]["backbone"] == "vgg16"
    assert metrics["preset"] == "quick" and "fixed rule" in metrics["data"]["split_rule"]
    assert len(metrics["settings"]) == 2  # Every form has the same text, so no word is out of the vocabulary.
    assert str(tmp_path) not in json.dumps([config, metrics])
    assert (out / "saved_model" / "saved_model.pb").exists() and (out / "figures" / "redrawn.png").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--iam missing", "missing: cannot read"),
        ("--train paper", "trains on IAM"),
        ("--backbone vgg16", "needs --train"),
        ("--train fewshot --backbone vgg16", "always has the backbone"),
        ("--costs --train quick", "give it alone"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FontganError, match=cause):
        invoke(*arguments.split())
    assert not any(tmp_path.iterdir())

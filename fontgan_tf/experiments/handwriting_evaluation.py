"""From a handwriting model to an experiment's folder: scores, report and SavedModel."""

from dataclasses import asdict
from pathlib import Path

from fontgan_tf.datasets.iam_split import SHIPPED_WRITERS
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import handwriting_report as text
from fontgan_tf.experiments import record
from fontgan_tf.experiments.handwriting_scores import Scorer, divide_writers
from fontgan_tf.experiments.report import print_table, write_report
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.imitators import imitator_of
from fontgan_tf.handwriting.paper.generator import PaperGenerator
from fontgan_tf.handwriting.paper.presets import BACKBONES, PRESETS
from fontgan_tf.handwriting.scribe import SHIPPED_WEIGHTS
from fontgan_tf.handwriting.word_trial import LONGEST_WORD, trial_lines
from fontgan_tf.metrics.inception import Inception
from fontgan_tf.progress import progress_bars
from fontgan_tf.runtime.export import can_export
from fontgan_tf.storage.weights import load_model
from fontgan_tf.training.run_folder import generator_of

NAME = "handwriting"


def evaluate_model(
    run: Path | None, source: WordSource, folder: Path, network: Inception | None, words: int, seed: int
) -> None:
    """Scores and exports the generator of `run`, or else the shipped one, and prints the scores."""
    weights = generator_of(run) if run else SHIPPED_WEIGHTS
    generator, notes = load_model(weights, LineGenerator, PaperGenerator)
    imitator, trained = imitator_of(generator), notes.get("writers", SHIPPED_WRITERS)
    longest = notes.get("config", {}).get("longest", LONGEST_WORD)
    with progress_bars() as progress:
        corpus, origin = source.load(imitator.frame, progress)
        scores = Scorer(imitator, corpus, network, progress).score(trained, longest, words, seed)
    metrics = {"preset": notes["preset"], "data": {**origin, "frame": imitator.frame}, **scores}
    seen, unseen = divide_writers(corpus, trained)
    pictured, kind = (unseen, "unseen") if "words" in metrics else (seen, "seen")
    blocks = [
        *text.score_blocks(metrics, notes),
        *text.figure_blocks(imitator, corpus, trial_lines(corpus, pictured, seed), kind),
        *(record.training_blocks(notes, weights) if run else text.shipped_blocks(notes)),
    ]
    record.write_config(folder, NAME, {"seed": seed, **notes, "shipped": run is None, "scoring_seed": seed})
    record.write_metrics(folder, metrics)
    report = write_report(folder, f"Handwriting: {text.model_name(notes)}", blocks)

    print(f"{text.describe_preset(notes['preset'])}\nScored on {origin.get('source')}.")
    if "words" in metrics:
        print(f"Unseen writers: {text.describe_sample(metrics)}")
        print_table(text.summary_table(metrics, text.model_name(notes)))
    else:
        print(text.NO_UNSEEN_WRITERS)
    if "style_following" in metrics:
        print_table(text.style_table(metrics, text.model_name(notes)))
    if metrics.get("settings"):
        print_table(text.settings_table(metrics))
    if notes["preset"] != "paper":
        print(f"To train the paper's model:\n  {text.PAPER_COMMAND}")
    saved_model = folder / "saved_model" if can_export() else None
    if saved_model:
        from fontgan_tf.handwriting.export import export_handwriting

        export_handwriting(saved_model, generator)
    record.print_outputs(report, saved_model, "handwriting")


def measure_costs(folder: Path) -> None:
    """Records and prints what each backbone of preset `paper` costs."""
    if not can_export():
        raise FontganError("--costs measures TensorFlow's graph; run it without KERAS_BACKEND set")
    from fontgan_tf.handwriting.paper.costs import backbone_costs

    costs = {backbone: backbone_costs(PRESETS["paper"], backbone) for backbone in BACKBONES}
    record.write_config(folder, NAME, {"preset": "paper", "config": asdict(PRESETS["paper"])})
    record.write_metrics(folder, {"preset": "paper", "costs": costs})
    print_table(text.cost_table(costs))

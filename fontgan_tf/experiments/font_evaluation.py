"""From a glyph model, or a folder of its pictures, to an experiment's folder: scores, report and SavedModel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fontgan_tf.datasets import bundled
from fontgan_tf.datasets.font_sets import font_set
from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.datasets.fonts.held_out import held_out_test
from fontgan_tf.experiments import font_images, record
from fontgan_tf.experiments import font_report as text
from fontgan_tf.experiments.fifty_styles import Networks, draw_test, score_test
from fontgan_tf.experiments.font_figures import figure_5, paper_figures
from fontgan_tf.experiments.report import Block, Code, Figure, Heading, print_table, write_report
from fontgan_tf.glyphs.network import PAPER_WEIGHTS
from fontgan_tf.progress import Progress
from fontgan_tf.runtime.quiet import quietly
from fontgan_tf.training.run_folder import generator_of

NAME = "font_transfer"
FIFTY, UNSEEN, FONTS = "fifty", "unseen", "fonts"
_TITLES = {FIFTY: "The 50 styles", UNSEEN: "Unseen faces", FONTS: "Your fonts"}
_NAMES_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """A test, and what a report says of it."""

    test: GlyphTest
    about: str


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What was written into an experiment's folder.

    Attributes:
        metrics: the content of metrics.json.
        descriptions: a few sentences on each model.
        results: one for each test that was taken, the 50-style test first.
        saved_model: None for pictures, and on a back end other than TensorFlow.
    """

    metrics: dict[str, Any]
    descriptions: Sequence[str]
    results: Sequence[text.Result]
    report: Path
    saved_model: Path | None = None

    def show(self) -> None:
        """Prints the scores, and where the files are."""
        print(*self.descriptions, sep="\n")
        for result in self.results:
            print(f"\n{result.title}")
            print_table(text.summary_table(result))
        print("", *text.not_measured(self.results[0]), sep="\n")
        preset = self.metrics.get("preset")
        if preset not in (None, "paper"):
            print("To train the paper's model:", *text.PAPER_COMMANDS.splitlines(), sep="\n  ")
        record.print_outputs(self.report, self.saved_model, preset and "font")


def bundled_trials() -> dict[str, Trial]:
    fifty, unseen = bundled.fifty_test(), bundled.unseen_test()
    return {
        FIFTY: Trial(
            fifty,
            f"{len(fifty.characters)} held-out characters, drawn from Kai in {len(fifty.styles)} styles, from "
            f"{fifty.references.shape[1]} references each. For a model trained on those styles, this is a test of "
            "seen styles and unseen characters.",
        ),
        UNSEEN: Trial(
            unseen,
            f"The same characters in {len(unseen.styles)} faces that are held out of the sets fifty and corpus. Style "
            "match chooses among these faces alone, so copying Kai already gets one in "
            f"{len(unseen.styles)}.",
        ),
    }


def fonts_trial(folder: Path) -> Trial | None:
    """The test of a folder of fonts, or None if they have no held-out character."""
    fonts = font_set(folder)
    if not (test := held_out_test(fonts)):
        return None
    about = (
        f"{test.present.sum():,} glyphs of held-out characters, which training never sees, in {len(test.styles)} of "
        f"the {len(fonts.faces) - 1} faces of {folder.resolve().name}."
    )
    if left_out := [face.record.name for face in fonts.faces[1:] if face.record.name not in test.styles]:
        about += f" Not tested: {', '.join(left_out[:_NAMES_SHOWN])}{', ...' * (len(left_out) > _NAMES_SHOWN)}."
    return Trial(test, about)


def evaluate_models(
    run: Path | None, folder: Path, own_fonts: Trial | None, networks: Networks, seed: int, progress: Progress
) -> Evaluation:
    """Scores and exports the generator of `run`, or else the shipped one, with the shipped paper model before it."""
    with quietly():
        from fontgan_tf.glyphs import export_glyph_generator, load_glyph_generator
        from fontgan_tf.runtime.export import can_export

    sources = {"model": run} if run else {"paper": PAPER_WEIGHTS, "model": None}
    models = {key: load_glyph_generator(source) for key, source in sources.items()}
    generator, notes = models["model"]
    labels = {key: text.model_label(own) for key, (_, own) in models.items()}

    def draw(_: str, test: GlyphTest, progress: Progress) -> dict[str, np.ndarray]:
        return {key: draw_test(own, test, _staged(progress, labels[key])) for key, (own, _) in models.items()}

    trials = bundled_trials() | ({FONTS: own_fonts} if own_fonts else {})
    results = _take(trials, draw, labels, networks, progress)
    fifty = results[FIFTY]
    figures: list[list[Figure]] = []
    for key, (own, own_notes) in models.items():
        suffix = f"-{own_notes['preset']}" if figures else ""
        figures.append(text.labelled(paper_figures(own, fifty.drawn[key], fifty.test, seed), labels[key], suffix))
    descriptions = [text.describe_model(own) for _, own in models.values()]
    training: list[Block] = [Heading("Training")]
    if run:
        training = record.training_blocks(notes, generator_of(run))
        training.append(f"The run made {text.generator_updates(notes):,} generator updates.")
    for _, own_notes in models.values():
        if (seen := own_notes.get("data", {}).get("test_styles_seen")) is not None:
            training.append(f"Preset {own_notes['preset']} was trained on {seen} of the 50 styles.")
    training += ["To train the paper's model at full size, which needs a GPU:", Code(text.PAPER_COMMANDS)]

    config = {"seed": seed, **notes, "shipped": run is None, "figure_seed": seed}
    record.write_config(folder, NAME, config | ({} if run else {"paper": models["paper"][1]}))
    metrics = _write_metrics(folder, {"preset": notes["preset"]}, results)
    title = f"preset {notes['preset']}" if run else f"the paper's model, beside preset {notes['preset']}"
    report = _write_report(folder, title, descriptions, results, text.figure_blocks(figures), training)
    saved_model = folder / "saved_model" if can_export() else None
    if saved_model:
        export_glyph_generator(generator, saved_model)
    return Evaluation(metrics, descriptions, [*results.values()], report, saved_model)


def read_images(images: Path, progress: Progress) -> dict[str, font_images.Submission]:
    """Someone's glyphs for the 50-style test, and for the unseen faces if any of those is there."""
    tests = {key: trial.test for key, trial in bundled_trials().items()}
    taken = {key: test for key, test in tests.items() if key == FIFTY or font_images.has_styles(images, test)}
    return {
        key: font_images.read_submission(images, test, _staged(progress, _TITLES[key])) for key, test in taken.items()
    }


def evaluate_images(
    name: str, submitted: Mapping[str, font_images.Submission], folder: Path, networks: Networks, progress: Progress
) -> Evaluation:
    """Scores what `read_images` found in the folder called `name`."""
    trials = {key: trial for key, trial in bundled_trials().items() if key in submitted}
    labels = {"model": f"the pictures in {name}"}
    results = _take(trials, lambda key, *_: {"model": submitted[key].glyphs}, labels, networks, progress)
    (width, height), count = submitted[FIFTY].sizes.most_common(1)[0]
    total = submitted[FIFTY].sizes.total()
    share = "They are" if count == total else f"{count:,} of the {total:,} are"
    descriptions = [f"The pictures in {name}. {share} {width} x {height} px, and all are scored at 128 x 128."]
    if UNSEEN not in submitted:
        descriptions.append(
            f"The unseen faces are not scored: it has none of {', '.join(bundled.unseen_test().styles)}."
        )
    figures = text.figure_blocks([[figure_5(submitted[FIFTY].glyphs, trials[FIFTY].test)]])
    record.write_config(folder, NAME, {"images": name})
    metrics = _write_metrics(folder, {"images": name}, results)
    report = _write_report(folder, labels["model"], descriptions, results, figures, [])
    return Evaluation(metrics, descriptions, [*results.values()], report)


def _take(
    trials: Mapping[str, Trial],
    draw: Callable[[str, GlyphTest, Progress], Mapping[str, np.ndarray]],
    labels: Mapping[str, str],
    networks: Networks,
    progress: Progress,
) -> dict[str, text.Result]:
    results = {}
    for key, trial in trials.items():
        staged = _staged(progress, _TITLES[key])
        drawn = draw(key, trial.test, staged)
        metrics = score_test(drawn, trial.test, staged, networks)
        results[key] = text.Result(_TITLES[key], trial.about, trial.test, labels, drawn, metrics)
    return results


def _staged(progress: Progress, prefix: str) -> Progress:
    return lambda stage, done, total: progress(f"{prefix}: {stage}", done, total)


def _write_metrics(folder: Path, head: Mapping[str, Any], results: Mapping[str, text.Result]) -> dict[str, Any]:
    others = {key: result.metrics for key, result in results.items() if key != FIFTY}
    metrics = {**head, **results[FIFTY].metrics, **others}
    record.write_metrics(folder, metrics)
    return metrics


def _write_report(
    folder: Path,
    title: str,
    descriptions: Sequence[str],
    results: Mapping[str, text.Result],
    figures: Sequence[Block],
    training: Sequence[Block],
) -> Path:
    fifty, *others = results.values()
    blocks = [*descriptions, text.summary_table(fifty), fifty.about, *figures, *text.method_blocks(fifty)]
    for result in others:
        blocks += [Heading(result.title), result.about, text.summary_table(result), text.style_table(result)]
    blocks += [*training, Heading(f"Each of the {len(fifty.test.styles)} styles"), text.style_table(fifty)]
    return write_report(folder, f"Kai to 50 styles: {title}", blocks)

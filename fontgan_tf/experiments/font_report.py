"""The text and tables of the font experiment's report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.experiments.report import Block, Figure, Heading, SideBySide, Table, score_cells, score_table
from fontgan_tf.glyphs.paper.config import PaperConfig
from fontgan_tf.ink.sheets import tile

COLUMNS = {
    "ssim": ("SSIM", ".3f"),
    "psnr": ("PSNR", ".2f"),
    "l1": ("L1", ".3f"),
    "rmse": ("RMSE", ".3f"),
    "lpips": ("LPIPS", ".3f"),
    "fid": ("FID", ".1f"),
    "style_match": ("style match", ".1%"),
    "ocr": ("OCR", ".1%"),
}
PAPER_COMMANDS = "fontgan data fetch fifty\npython -m fontgan_tf.experiments.font_transfer --train paper"
_PRESET_IS = {
    "fewshot": "not the paper's model: it adds attention to the references and is trained on pairs",
    "paper": "the paper's model, trained without pairs",
    "unpaired": "not the paper's training: it is the paper's generator, taught without pairs by other losses",
    "quick": "the paper's model, narrowed and shortened to train on a CPU, so not the paper's result",
}
_HOW_TO_MEASURE = {
    "lpips": "LPIPS (add --lpips, which downloads VGG16)",
    "fid": "FID (add --fid, which downloads InceptionV3)",
}
_SHOWN_GLYPHS = 3


@dataclass(frozen=True, eq=False)
class Result:
    """One test, taken by one or more models.

    Attributes:
        title, about: what a report says of the test.
        labels, drawn: each model's name in tables and its glyphs, by its key in `metrics`.
        metrics: from `score_test`.
    """

    title: str
    about: str
    test: GlyphTest
    labels: Mapping[str, str]
    drawn: Mapping[str, np.ndarray]
    metrics: Mapping[str, Any]


def model_label(notes: Mapping[str, Any]) -> str:
    """A model's preset, with its size if that is among its settings."""
    settings = notes.get("model", {})
    sizes = [form.format(settings[key]) for key, form in (("size", "{} px"), ("width", "width {}")) if key in settings]
    return ", ".join([f"preset {notes['preset']}", *sizes])


def generator_updates(notes: Mapping[str, Any]) -> int:
    """How often a run changed its generator. Notes without the count have the interval between updates."""
    return notes.get("generator_updates", notes["steps"] // notes.get("model", {}).get("generator_every", 1))


def describe_model(notes: Mapping[str, Any]) -> str:
    """What a model is, how large, and how long it was trained."""
    kind, settings = _PRESET_IS.get(notes["preset"]), notes.get("model", {})
    size = (
        f" It works at {settings['size']} px and width {settings['width']}." if {"size", "width"} <= {*settings} else ""
    )
    full = PaperConfig()
    if size and notes["preset"] == "paper" and (settings["size"], settings["width"]) != (full.size, full.width):
        size += f" At full size the preset has {full.size} px and width {full.width}."
    batch = f" in batches of {settings['batch']}" if "batch" in settings else ""
    return (
        f"Preset {notes['preset']}, which is {kind or 'not one of this release'}.{size} It was trained for "
        f"{notes['steps']:,} steps{batch}, with {generator_updates(notes):,} generator updates, in "
        f"{notes['minutes']:g} minutes on {notes['hardware']}."
    )


def not_measured(result: Result) -> list[str]:
    """A sentence on the metrics that need something more, if there are any."""
    absent = [how for key, how in _HOW_TO_MEASURE.items() if key not in result.metrics["real"]]
    return [f"Not measured: {', '.join(absent)}."] if absent else []


def summary_table(result: Result) -> Table:
    metrics = result.metrics
    rows = {label: metrics[key] for key, label in result.labels.items()}
    rows |= {"copy the Kai glyph": metrics["copy_content"], "true glyphs": {**metrics["real"], "psnr": np.inf}}
    return score_table(rows, _columns(metrics["model"]))


def labelled(figures: Sequence[Figure], label: str, suffix: str = "") -> list[Figure]:
    """A model's figures, with its `label` in their captions and `suffix` on their file names."""
    return [replace(each, name=each.name + suffix, caption=f"{each.caption} From {label}.") for each in figures]


def figure_blocks(figures: Sequence[Sequence[Figure]]) -> list[Block]:
    """Each figure, with the models side by side."""
    return [Heading("The paper's figures"), *map(SideBySide, zip(*figures, strict=True))]


def method_blocks(result: Result) -> list[Block]:
    protocol = result.metrics["protocol"]
    return [
        Heading("Reading the scores"),
        "SSIM and PSNR are the paper's two metrics, though it prints no figure for either. They cannot tell a model "
        "that copies Kai from one that works. Style match can: it is the share of outputs whose nearest true glyph of "
        "the same character, by L1 among the test's styles, is in the style asked for. OCR is the share read as the "
        "right character. Lower is better for L1, RMSE, LPIPS and FID, and FID compares only within one table.",
        *(f"{COLUMNS[key][0]}: {how}." for key, how in protocol.items()),
        *not_measured(result),
    ]


def style_table(result: Result) -> Table:
    """A row for each style and model, with some of its glyphs beside the true ones."""
    columns = _columns(result.metrics["styles"][result.test.styles[0]]["model"])
    rows: list[list[Any]] = []
    baselines = {"SSIM of Kai": ("copy_content", "ssim"), "OCR of truth": ("real", "ocr")}
    baselines = {heading: (name, key) for heading, (name, key) in baselines.items() if key in columns}
    for index, (style, present) in enumerate(zip(result.test.styles, result.test.present, strict=True)):
        scores, shown = result.metrics["styles"][style], np.flatnonzero(present)[-_SHOWN_GLYPHS:]
        beside = [format(scores[name][key], columns[key][1]) for name, key in baselines.values()]
        for number, (key, label) in enumerate(result.labels.items()):
            output, truth = (tile([each[index, shown]]).reduce(2) for each in (result.drawn[key], result.test.truth))
            short = label.partition(",")[0] if len(result.labels) > 1 else ""
            model = [short, output, truth, *score_cells(scores[key], columns)]
            rows.append(["", *model, *[""] * len(beside)] if number else [style, *model, *beside])
    return Table(["style", "", "output", "truth", *(heading for heading, _ in columns.values()), *baselines], rows)


def _columns(scores: Mapping[str, float]) -> dict[str, tuple[str, str]]:
    return {key: column for key, column in COLUMNS.items() if key in scores}

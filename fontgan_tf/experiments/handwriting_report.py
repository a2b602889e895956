"""The text, tables and pictures of the handwriting experiment's report."""

from collections.abc import Mapping, Sequence
from typing import Any

from fontgan_tf.datasets.words.word_corpus import WordCorpus
from fontgan_tf.experiments.report import Block, Code, Figure, Heading, Table, score_table
from fontgan_tf.handwriting.imitators import Imitator, comparison_sheet
from fontgan_tf.handwriting.word_trial import REFERENCE_WORDS, TrialLine, one_line_each
from fontgan_tf.ink.sheets import tile
from fontgan_tf.metrics.style_following import Traits

COLUMNS = {
    "fid": ("FID", ".2f"),
    "kid_1000": ("KID x 1000", ".2f"),
    "inception_score": ("IS", ".2f"),
    "cer": ("character error", ".1%"),
}
STYLE_COLUMNS = {
    f"{trait}_{figure}": (f"{trait} {figure}", ".2f") for trait in Traits._fields for figure in ("r", "slope")
}
COST_COLUMNS = {
    f"{part}_{key}": (f"{part} {heading}", spec)
    for part in ("backbone", "generator")
    for key, heading, spec in (
        ("parameters", "M parameters", ".2f"),
        ("flops", "GFLOP", ".2f"),
        ("peak_bytes", "MB", ",.0f"),
    )
}
PAPER_COMMAND = "python -m fontgan_tf.experiments.handwriting --train paper --iam DIR --backbone mobilenetv3-eca"
NO_UNSEEN_WRITERS = "These words have too few by writers that the model has not seen, so there is no headline figure."

# As printed in Zhao (2024), which states no protocol.
_TABLE_1 = {"VGG16": (23.72, 9.78, 2.79), "MobileNetV3": (22.59, 9.10, 2.56), "MobileNetV3 + ECA": (20.28, 9.07, 2.53)}
_PRESET_IS = {
    "fewshot": "not the paper's model: it writes whole lines 64 pixels high, with a learned width for each character",
    "paper": "the paper's architecture, losses and settings",
    "quick": "the paper's model, narrowed and given losses that teach it style on a CPU, so not the paper's result",
}
_SHOWN_WRITERS = 12
_PANGRAM = ("Quick", "wizards", "jump", "by", "five", "old", "boxing", "nets")


def model_name(notes: Mapping[str, Any]) -> str:
    backbone = notes.get("config", {}).get("backbone")
    return f"preset {notes['preset']}" + (f", {backbone}" if backbone else "")


def describe_preset(preset: str) -> str:
    return f"Preset {preset}, which is {_PRESET_IS.get(preset, 'not one of this release')}."


def _table(rows: Mapping[str, Mapping[str, float]]) -> Table:
    scaled = {name: {**own, "kid_1000": own["kid"] * 1000} if "kid" in own else own for name, own in rows.items()}
    return score_table(scaled, COLUMNS)


def summary_table(metrics: Mapping[str, Any], name: str) -> Table:
    return _table({name: metrics["model"], "real writing": metrics["real"]})


def style_table(metrics: Mapping[str, Any], name: str) -> Table:
    scores = metrics["style_following"]
    columns = {key: column for key, column in STYLE_COLUMNS.items() if key in scores["real"]}
    return score_table({name: scores["model"], "real writing": scores["real"]}, columns)


def settings_table(metrics: Mapping[str, Any]) -> Table:
    settings = metrics["settings"]
    floors = {"S": "real, seen writers", "U": "real, unseen writers"}
    real = {floors[name[-1]]: own["real"] for name, own in settings.items()}
    return _table({name: own["model"] for name, own in settings.items()} | real)


def cost_table(costs: Mapping[str, Mapping[str, float]]) -> Table:
    scaled = {name: {k: v / (1e9 if "flops" in k else 1e6) for k, v in own.items()} for name, own in costs.items()}
    return score_table(scaled, COST_COLUMNS)


def describe_sample(scores: Mapping[str, Any]) -> str:
    methods = "".join(f" {text[0].upper()}{text[1:]}." for text in scores["protocol"].values())
    return f"{scores['words']:,} words by {scores['writers']} writers.{methods}"


def score_blocks(metrics: Mapping[str, Any], notes: Mapping[str, Any]) -> list[Block]:
    name, data = model_name(notes), metrics["data"]
    blocks: list[Block] = [
        describe_preset(notes["preset"]) + " To train the paper's model at full size, which needs IAM and a GPU:",
        Code(PAPER_COMMAND),
        Heading("Unseen writers"),
        f"Scored on {data.get('source')}, in the frame `{data['frame']}`. Split: {data.get('split_rule')}.",
    ]
    if "words" in metrics:
        blocks += [
            summary_table(metrics, name),
            describe_sample(metrics),
            f"The model writes the text of real lines, from up to {REFERENCE_WORDS} other words of the same page. FID "
            "and KID compare its words with a second set of real words by those writers. The row of real writing puts "
            "the real lines in the model's place, so it is the floor at this sample size. FID grows as sets shrink.",
        ]
    else:
        blocks.append(NO_UNSEEN_WRITERS)
    if style := metrics.get("style_following"):
        blocks += [
            Heading("Does it follow its references?"),
            style_table(metrics, name),
            f"{style['words']:,} words by {style['writers']} unseen writers. Each trait of the words is set against "
            "that of their references, across writers: r is the correlation, and the slope is how much of a difference "
            "between references reaches the words. A model that ignores its references scores 0 on both, and chance "
            f"moves r by about {(style['writers'] - 1) ** -0.5:.2f}. The writers' own words show what can be reached."
            + (
                "" if "width_r" in style["real"] else " Width cannot follow: every character is stretched to one width."
            ),
        ]
    if "same_words" in metrics:
        whole = metrics["whole_word"]
        variants = {"against the very words it redrew": metrics["same_words"]["model"]}
        blocks += [
            Heading("Other protocols"),
            _table(variants | {"whole words": whole["model"], "whole words, real writing": whole["real"]}),
            "The first row is the field's usual pairing, at the sample size above; it has no floor. The others: "
            + describe_sample(whole),
        ]
    if metrics.get("settings"):
        blocks += [
            Heading("The four settings of Handwriting Transformers"),
            settings_table(metrics),
            "IV words are among those that the model's training writers wrote in this data, and OOV words are not. S "
            "hands were trained on, and U hands were not. Distinct words are longer than those of real prose.",
            *(f"{key}: {describe_sample(own)}" for key, own in metrics["settings"].items()),
        ]
    printed = {backbone: dict(zip(COLUMNS, row, strict=False)) for backbone, row in _TABLE_1.items()}
    return [
        *blocks,
        Heading("The paper's Table 1, as printed"),
        score_table(printed, COLUMNS),
        "The paper states no sample size, crop or Inception weights, so these cannot be set against the figures above.",
    ]


def shipped_blocks(notes: Mapping[str, Any]) -> list[Block]:
    training = f"{notes['steps']:,} steps on {notes['hardware']}, with {notes['data']}."
    return [Heading("Training"), f"{training} These weights are for {notes['terms']}."]


def figure_blocks(imitator: Imitator, corpus: WordCorpus, lines: Sequence[TrialLine], writers: str) -> list[Block]:
    """Pictures in the hands of `lines`, whose `writers` are `seen` or `unseen`."""
    shown = one_line_each(corpus, lines, _SHOWN_WRITERS)
    if not shown:
        return []
    pangrams = tile([[imitator.line(_PANGRAM, corpus, line.references)] for line in shown])
    return [
        Heading("Samples"),
        Figure(
            "redrawn",
            comparison_sheet(imitator, corpus, shown),
            f"Left: real lines by {writers} writers. Right: the same text, written from other words of that page.",
        ),
        Figure("new-text", pangrams, "A new text in the same hands."),
    ]

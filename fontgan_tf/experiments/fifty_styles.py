"""The 50-style test of a glyph generator: its scores, the paper's figures, and the report's text."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fontgan_tf.datasets.bundled import FiftyTest
from fontgan_tf.datasets.characters import FIFTY_TEST
from fontgan_tf.experiments.report import Block, Code, Figure, Heading, Table, score_cells, score_table
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.painter import painter_of
from fontgan_tf.ink.sheets import tile
from fontgan_tf.metrics import similarity
from fontgan_tf.metrics.ocr import glyphs_read_right, ocr_available, recogniser_name
from fontgan_tf.progress import Progress

COLUMNS = {
    "ssim": ("SSIM", ".3f"),
    "psnr": ("PSNR", ".2f"),
    "l1": ("L1", ".3f"),
    "style_match": ("style match", ".1%"),
    "ocr": ("OCR", ".1%"),
}
PAPER_COMMANDS = "fontgan data fetch fifty\npython -m fontgan_tf.experiments.font_transfer --train paper"
_PRESET_IS = {
    "fewshot": "not the paper's model: it adds attention to the references and is trained on pairs",
    "paper": "the paper's architecture, losses and unpaired training",
    "unpaired": "not the paper's training: it is the paper's generator, taught without pairs by other losses",
    "quick": "the paper's model, narrowed and shortened to train on a CPU, so not the paper's result",
}
_RANDOM_STYLES, _SHOWN_CHARACTERS, _SHOWN_STYLES = 8, 10, 12


def describe_preset(preset: str) -> str:
    return f"Preset {preset}, which is {_PRESET_IS.get(preset, 'not one of this release')}."


def draw_test(generator: GlyphGenerator, test: FiftyTest, progress: Progress) -> np.ndarray:
    """The test's characters in each of its styles, shaped like its truth."""
    drawn = np.empty_like(test.truth)
    for index, references in enumerate(test.references):
        progress("Drawing the test", index, len(drawn))
        drawn[index] = painter_of(generator).transfer(test.content, references)
    progress("Drawing the test", len(drawn), len(drawn))
    return drawn


def score_test(drawn: np.ndarray, test: FiftyTest, progress: Progress) -> dict[str, Any]:
    """Means for the model, for copying the content glyph and for the true glyphs, and the same for each style."""
    sets = {"model": drawn, "copy_content": np.broadcast_to(test.content, test.truth.shape), "real": test.truth}
    scores: dict[str, dict[str, np.ndarray]] = {}
    for index, (name, glyphs) in enumerate(sets.items()):
        progress("Scoring", index, len(sets))
        measures = (similarity.ssim, similarity.psnr, similarity.l1, similarity.style_match)
        scores[name] = {measure.__name__: measure(glyphs, test.truth) for measure in measures}
        if ocr_available():
            read = glyphs_read_right(
                test.content if name == "copy_content" else glyphs, FIFTY_TEST[: len(test.content)]
            )
            scores[name]["ocr"] = np.broadcast_to(read, test.truth.shape[:2])
    progress("Scoring", len(sets), len(sets))
    del scores["real"]["psnr"]  # infinite, which JSON cannot hold

    def means(style: int | slice) -> dict[str, dict[str, float]]:
        return {name: {k: round(float(v[style].mean()), 4) for k, v in own.items()} for name, own in scores.items()}

    return {**means(slice(None)), "styles": {style: means(index) for index, style in enumerate(test.styles)}}


def summary_table(metrics: Mapping[str, Any], preset: str) -> Table:
    names = {f"preset {preset}": "model", "copy the Kai glyph": "copy_content"}
    rows = {label: metrics[key] for label, key in names.items()}
    return score_table(rows | {"true glyphs": {**metrics["real"], "psnr": np.inf}}, COLUMNS)


def result_blocks(metrics: Mapping[str, Any], notes: Mapping[str, Any], test: FiftyTest) -> list[Block]:
    styles, characters = test.truth.shape[:2]
    reader = f"RapidOCR's {recogniser_name()}" if "ocr" in metrics["model"] else "RapidOCR, which needs the eval extra"
    return [
        describe_preset(notes["preset"]) + " To train the paper's model at full size, which needs a GPU:",
        Code(PAPER_COMMANDS),
        Heading("Scores"),
        summary_table(metrics, notes["preset"]),
        f"{characters} characters that were never trained on, drawn from Kai in {styles} styles, from "
        f"{test.references.shape[1]} references each. The model was trained on {notes['data']['test_styles_seen']} "
        "of the 50 styles: for those, this is a test of seen styles and unseen characters.",
        "SSIM and PSNR are the paper's two metrics, though it prints no figure for either. They cannot tell a model "
        "that copies Kai from one that works. Style match can: it is the share of outputs whose nearest true glyph of "
        f"the same character, by L1, is in the style asked for. OCR is the share read correctly by {reader}.",
    ]


def figure_blocks(generator: GlyphGenerator, drawn: np.ndarray, test: FiftyTest, seed: int) -> list[Block]:
    painter, content = painter_of(generator), test.content[-_SHOWN_CHARACTERS:]
    vectors = np.random.default_rng(seed).standard_normal((_RANDOM_STYLES, generator.style_size), np.float32)
    sampled = [content, *(painter.sample(content, vector) for vector in vectors)]

    shown = np.unique(np.linspace(0, len(test.styles) - 1, _SHOWN_STYLES).round().astype(int))
    single, several = [], []
    for row, style in enumerate(shown):
        picks = (row + np.arange(3) * len(test.content) // 3) % len(test.content)
        references = test.references[style]
        outputs = [painter.transfer(test.content[[pick]], references[[k]])[0] for k, pick in enumerate(picks)]
        single.append([g for triple in zip(test.content[picks], references, outputs, strict=False) for g in triple])
        fours = zip(test.content[picks], references, drawn[style, picks], test.truth[style, picks], strict=False)
        several.append([glyph for four in fours for glyph in four])
    return [
        Heading("The paper's figures"),
        Figure("figure-2a", tile(sampled), "Figure 2 (a): Kai in the top row, then styles sampled from N(0, 1)."),
        Figure(
            "figure-4", tile(single), "Figure 4, in threes: Kai, one glyph of a style, and the output from it alone."
        ),
        Figure(
            "figure-5",
            tile(several),
            "Figure 5, in fours: Kai, one of the desired style's eight references, the output, and the true glyph.",
        ),
    ]


def style_blocks(metrics: Mapping[str, Any], drawn: np.ndarray, test: FiftyTest) -> list[Block]:
    rows: list[list[Any]] = []
    for (style, scores), glyphs, truth in zip(metrics["styles"].items(), drawn, test.truth, strict=True):
        cells = [*score_cells(scores["model"], COLUMNS), f"{scores['copy_content']['ssim']:.3f}"]
        pictures = (tile([row[-3:]]).reduce(2) for row in (glyphs, truth))
        rows.append([style, *pictures, *cells, score_cells(scores["real"], COLUMNS)[-1]])
    columns = ["style", "output", "truth", *(heading for heading, _ in COLUMNS.values()), "SSIM of Kai", "OCR of truth"]
    return [Heading("Each style"), Table(columns, rows)]

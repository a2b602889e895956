"""Drawing and scoring the 50-style test, or any other of its form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.metrics import distribution, ocr, similarity
from fontgan_tf.metrics.checks import paired
from fontgan_tf.metrics.distinct import distinct
from fontgan_tf.metrics.inception import Inception
from fontgan_tf.metrics.lpips import Lpips
from fontgan_tf.progress import Progress, silent

if TYPE_CHECKING:
    from fontgan_tf.glyphs.generator import GlyphGenerator

_PIXEL_MEASURES = (similarity.ssim, similarity.psnr, similarity.l1, similarity.rmse)
_OCR_GLYPHS = 96  # between two reports of progress


@dataclass(frozen=True)
class Networks:
    """The downloaded networks to measure with. A metric whose network is None is not measured."""

    lpips: Lpips | None = None
    inception: Inception | None = None


def draw_test(generator: "GlyphGenerator", test: GlyphTest, progress: Progress = silent) -> np.ndarray:
    """The test's characters in each of its styles, shaped like its truth."""
    from fontgan_tf.glyphs import exact

    drawn = np.empty_like(test.truth)
    for index, references in enumerate(test.references):
        progress("Drawing", index, len(drawn))
        drawn[index] = exact.transfer(generator, test.content, references)
    progress("Drawing", len(drawn), len(drawn))
    return drawn


def score_test(
    drawn: Mapping[str, np.ndarray], test: GlyphTest, progress: Progress = silent, networks: Networks | None = None
) -> dict[str, Any]:
    """Scores some models' glyphs beside the two baselines.

    Args:
        drawn: Each model's glyphs by its name, shaped like the truth of `test`.
        networks: Those of LPIPS and FID, to measure these too.

    Returns:
        An object of means for each name in `drawn`, for `copy_content` and for `real`; `styles`, with the same for
        each style but FID; and `protocol`, which says how the figures were taken.

    >>> from fontgan_tf.datasets.bundled import fifty_test
    >>> test = fifty_test().part(slice(2), slice(2))
    >>> score_test({"model": test.truth}, test)["model"]["style_match"]
    1.0
    """
    networks, present = networks or Networks(), test.present
    sets = {**drawn, "copy_content": test.content, "real": test.truth}
    sets = {name: paired(glyphs, test.truth)[0] for name, glyphs in sets.items()}
    # Character by character, so that a batch holds few different glyphs of Kai.
    characters, styles = np.nonzero(present.T)
    listed = {name: glyphs[styles, characters] for name, glyphs in sets.items()}
    truth = listed["real"]

    scores: dict[str, dict[str, np.ndarray]] = {}
    for name, glyphs in listed.items():
        progress("Comparing pixels", len(scores), len(sets))
        scores[name] = {measure.__name__: measure(glyphs, truth) for measure in _PIXEL_MEASURES}
        if len(test.styles) > 1:
            scores[name]["style_match"] = similarity.style_match(sets[name], test.truth, present)[styles, characters]
    progress("Comparing pixels", len(sets), len(sets))
    del scores["real"]["psnr"]  # infinite, which JSON cannot hold

    pictures, indices = distinct(glyph for glyphs in listed.values() for glyph in glyphs)
    rows = dict(zip(listed, indices.reshape(len(listed), -1), strict=True))
    read, wanted = _read(pictures, progress), np.array(list(test.characters))[characters]
    for name in scores:
        scores[name]["ocr"] = read[rows[name]] == wanted
    protocol = {"ocr": f"RapidOCR's {ocr.recogniser_name()}"}
    if networks.lpips:
        for name, distances in zip(listed, networks.lpips.of_each([*listed.values()], truth, progress), strict=True):
            scores[name]["lpips"] = distances
        protocol["lpips"] = networks.lpips.protocol

    def means(chosen: np.ndarray | slice) -> dict[str, dict[str, float]]:
        return {name: {k: round(float(v[chosen].mean()), 4) for k, v in own.items()} for name, own in scores.items()}

    overall = means(slice(None))
    if networks.inception and len(truth) > 1:
        features = networks.inception.activations(pictures, "whole", progress).features
        for name in overall:
            overall[name]["fid"] = round(distribution.fid(features[rows[name]], features[rows["real"]]), 2)
        protocol["fid"] = (
            f"{len(truth):,} glyphs against their true ones, styles pooled; black on white, bilinear to 299 px; "
            f"InceptionV3 {networks.inception.weights_name}"
        )
    each_style = {style: means(styles == index) for index, style in enumerate(test.styles)}
    return {**overall, "glyphs": len(truth), "protocol": protocol, "styles": each_style}


def _read(glyphs: np.ndarray, progress: Progress) -> np.ndarray:
    texts: list[str] = []
    for start in range(0, len(glyphs), _OCR_GLYPHS):
        texts += ocr.read_glyphs(glyphs[start : start + _OCR_GLYPHS])
        progress("Reading", len(texts), len(glyphs))
    return np.array(texts)

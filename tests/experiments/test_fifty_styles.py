"""Scoring a test: what is measured once, and what a face's missing characters do."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from fontgan_tf import FontganError
from fontgan_tf.datasets.bundled import fifty_test
from fontgan_tf.experiments.fifty_styles import Networks, score_test
from fontgan_tf.metrics import ocr, similarity
from fontgan_tf.metrics.inception import Activations

TEST = fifty_test().part(slice(3), slice(2))


@pytest.fixture(autouse=True)
def nothing_is_read(monkeypatch):
    monkeypatch.setattr(ocr, "read_glyphs", lambda glyphs: [""] * len(glyphs))


def test_each_score_goes_to_its_model_and_style_and_a_picture_is_seen_once():
    seen = []

    def activations(pictures, *_):
        seen.extend(pictures)
        return Activations(pictures.mean(1)[:, ::32], np.zeros((len(pictures), 1)))

    def distances(sets, truth, _):
        return [similarity.l1(glyphs, truth) for glyphs in sets]

    lpips = SimpleNamespace(of_each=distances, protocol="L1")
    networks = Networks(lpips, SimpleNamespace(activations=activations, weights_name="means"))
    swapped = TEST.truth[[1, 0, 2]]
    found = score_test({"model": swapped, "paper": TEST.truth // 2}, TEST, networks=networks)
    assert len(seen) == 6 + 6 + 2  # the truth, the faint model and Kai
    assert found["model"]["fid"] == found["real"]["fid"] == 0 < found["paper"]["fid"]
    assert [found["styles"][style]["model"]["style_match"] for style in TEST.styles] == [0, 0, 1]
    expected = similarity.l1(swapped, TEST.truth).mean(1)
    assert [found["styles"][style]["model"]["lpips"] for style in TEST.styles] == pytest.approx(expected, abs=1e-4)
    assert set(found["protocol"]) == {"ocr", "lpips", "fid"} and found["model"]["ocr"] == 0


def test_a_character_that_a_face_lacks_is_neither_scored_nor_a_rival():
    truth = TEST.truth.copy()
    truth[0, 1] = 0
    drawn = TEST.truth.copy()
    found = score_test({"model": drawn, "blank": drawn * 0}, replace(TEST, truth=truth))
    assert (found["glyphs"], found["model"]["ssim"], found["model"]["style_match"]) == (5, 1, 1)
    assert found["blank"]["style_match"] == 2 / 5  # the lightest true glyph of each character


def test_one_style_has_no_style_match_and_floats_are_refused():
    alone = TEST.part(slice(1), slice(None))
    assert set(score_test({"model": alone.truth}, alone)["model"]) == {"ssim", "psnr", "l1", "rmse", "ocr"}
    with pytest.raises(FontganError, match="received float64"):
        score_test({"model": TEST.truth / 255}, TEST)

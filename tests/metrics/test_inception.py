"""InceptionV3, against narrow random networks that tools/inception_parity.py recorded in PyTorch."""

from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from fontgan_tf.errors import FontganError
from fontgan_tf.metrics.inception import Activations, Inception, network_input, scores


@pytest.mark.parametrize(("graph", "label"), [("torchvision", "not the standard"), ("fid", "(the standard")])
def test_features_and_logits_match_pytorch(tmp_path, graph, label):
    with np.load(Path(__file__).parents[1] / "data" / f"inception_{graph}.npz") as file:
        record = dict(file)
    weights, rest = {}, record["values"].astype(np.float32)
    for name, *sizes in map(str.split, record["shapes"]):
        shape = tuple(map(int, sizes))
        values, rest = np.split(rest, [np.prod(shape)])
        weights[name] = values.reshape(shape)
    save_file(weights, tmp_path / "narrow.safetensors")
    inception = Inception(tmp_path / "narrow.safetensors")
    found = inception.activations([np.hstack([ink, ink.T]) for ink in record["ink"]])
    np.testing.assert_allclose(found.features, record["features"], atol=1e-3)
    np.testing.assert_allclose(found.logits, record["logits"], atol=1e-3)
    assert all(part in inception.protocol("square", 3, 5) for part in ("3 against 5", "leftmost", "narrow", label))


def test_the_two_crops():
    word = np.zeros((8, 32), np.uint8)
    word[:, 16:] = 255
    assert (network_input(word, "square", 16) == 1).all()
    np.testing.assert_allclose(network_input(word, "whole", 16)[0, [0, -1], 0], [1, -1], atol=1e-6)
    narrow = np.full((8, 2), 255, np.uint8)
    np.testing.assert_allclose(network_input(narrow, "square", 16)[0, [0, -1], 0], [-1, 1], atol=1e-6)


def test_scores_are_of_the_generated_set():
    features = np.random.default_rng(0).normal(size=(6, 4))
    generated, real = Activations(features + 1, np.zeros((6, 3))), Activations(features, features * 9)
    found = scores(generated, real)
    assert (found["fid"], found["inception_score"]) == pytest.approx((4, 1))
    assert found["kid"] > scores(real[:3], real[3:])["kid"]


def test_wrong_weights_are_named(tmp_path):
    (tmp_path / "inception.pth").write_bytes(b"\x80\x02not safetensors")
    save_file({"fc.bias": np.zeros(3)}, tmp_path / "other.safetensors")
    for name, cause in (("inception.pth", "convert"), ("other.safetensors", "not InceptionV3"), ("absent", "read")):
        with pytest.raises(FontganError, match=f"{name}: .*{cause}"):
            Inception(tmp_path / name)

"""Conversion to LiteRT, and its cache."""

import keras
import numpy as np
import pytest

from fontgan_tf.runtime import cache
from fontgan_tf.runtime.runner import Runner
from fontgan_tf.storage.weights_format import StoredModel

X = np.float32([[1, 2]])


class Scaling(keras.Layer):
    def __init__(self, factor):
        super().__init__()
        self.factor = self.add_weight((), keras.initializers.Constant(factor))

    def both(self, x, y):
        return x * self.factor, y - 1


@pytest.fixture
def builds(tmp_path, monkeypatch):
    monkeypatch.setenv("FONTGAN_CACHE", str(tmp_path / "cache"))
    return []


def run(builds, factor):
    runner = Runner(lambda: builds.append(factor) or Scaling(factor), f"digest of {factor}")
    return [result.tolist() for result in runner("both", X, X)]


def test_each_set_of_weights_is_converted_once(builds):
    assert [run(builds, factor)[0] for factor in (2, 3, 2, 3)] == [[[2, 4]], [[3, 6]]] * 2
    assert builds == [2, 3]


def test_a_change_to_the_models_code_converts_again(builds, monkeypatch):
    run(builds, 2)
    monkeypatch.setattr(cache, "_code_digest", lambda: b"edited")
    run(builds, 2)
    assert builds == [2, 2]


def test_a_damaged_file_is_converted_again(builds):
    run(builds, 2)
    (path,) = cache.cache_folder().iterdir()
    whole = path.read_bytes()
    at = whole.index(b"TFL3") + 100
    for damaged in b"", whole[: len(whole) // 2], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
        path.write_bytes(damaged)
        assert run(builds, 2) == [[[2, 4]], [[0, 1]]]
    assert len(builds) == 4 and path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_only_time(builds):
    cache.cache_folder().write_text("a file is in the folder's place")
    assert run(builds, 2) == run(builds, 2) == [[[2, 4]], [[0, 1]]]


def test_the_cache_is_bounded_and_deletes_only_its_own(builds):
    cache.cache_folder().mkdir()
    (mine := cache.cache_folder() / "notes.zip").touch()
    for index in range(cache.KEPT_FILES + 3):
        cache.store(str(index), b"model")
    assert len(list(cache.cache_folder().iterdir())) == cache.KEPT_FILES + 1 and mine.exists()


def test_a_digest_follows_the_settings_and_every_weight_but_not_the_file():
    def digest(width=1, weight=0.0, source="a"):
        return StoredModel({"class": "M", "config": {"width": width}}, {"w": np.float16([1, weight])}, source).digest

    assert digest() == digest(source="b") and len({digest(), digest(width=2), digest(weight=1e-3)}) == 3

import itertools
import json
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import tiny_training
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_training import Toy, ToyGenerator, recipe

from fontgan_tf import FontganError
from fontgan_tf.storage.weights import load_model
from fontgan_tf.training import monitor
from fontgan_tf.training.checkpoint import CHECKPOINTS, stored_identity
from fontgan_tf.training.loop import train
from fontgan_tf.training.run_folder import CHECKPOINT, generator_of


def position(run):
    return CHECKPOINTS.read(run / CHECKPOINT, arrays=False)[0]["position"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    run, steps = tmp_path / "run", 1000
    with subprocess.Popen([sys.executable, tiny_training.__file__, "train", tmp_path, str(steps)]) as process:
        try:
            while not (run / CHECKPOINT).exists() or position(run)["step"] < 5:
                assert process.poll() is None
                time.sleep(0.01)
            with pytest.raises(FontganError, match="another process is using"):
                train(recipe("toy"), run, steps=steps)
        finally:
            process.kill()
    assert 5 <= position(run)["step"] < steps
    with pytest.raises(FontganError, match="has not ended"):
        generator_of(run)

    train(recipe("toy"), run, steps=steps)
    train(recipe("toy"), tmp_path / "unbroken", steps=steps)
    resumed, unbroken = (CHECKPOINTS.read(folder / CHECKPOINT)[1] for folder in (run, tmp_path / "unbroken"))
    assert resumed.keys() == unbroken.keys()
    for name, array in unbroken.items():
        np.testing.assert_array_equal(resumed[name], array, name)
    assert [path.name for path in (run / "checkpoints").iterdir()] == ["latest.npz"]


def test_a_run_learns_and_leaves_its_records(tmp_path):
    shown = []
    with_sheet = replace(recipe("toy"), sheet=lambda generator: Image.new("L", (4, 4)))
    weights = train(with_sheet, tmp_path, steps=400, progress=lambda *report: shown.append(report))

    generator, notes = load_model(weights, ToyGenerator)
    assert (notes["preset"], notes["steps"], notes["skipped_steps"]) == ("toy", 400, 0)
    assert np.mean(generator(np.zeros((2, 3)))) > 1  # the points lie about 2, and an untrained generator gives 0
    history = json.loads((tmp_path / "log.json").read_text())
    assert history[-1]["step"] == 400 and history[-1]["generator/loss"] < history[1]["generator/loss"]
    assert len(list((tmp_path / "sheets").glob("*.png"))) == 8
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert events.Scalars("critic/loss")[-1].step == 400 and events.Tags()["images"] == ["sheet"]
    assert shown[-1] == ("Training toy", 100, 100)


def test_other_settings_are_refused_and_more_steps_are_not(tmp_path):
    train(recipe("toy"), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(FontganError, match=r"model\.size was 3, is now 4"):
        train(replace(recipe("toy"), settings={"model": {"size": 4}}), tmp_path)
    with pytest.raises(FontganError, match="seed was 0, is now 1"):
        train(recipe("toy"), tmp_path, seed=1)
    assert contents(tmp_path) == before

    train(recipe("toy"), tmp_path, steps=8)
    assert position(tmp_path)["step"] == 8
    (tmp_path / CHECKPOINT).unlink()
    with pytest.raises(FontganError, match="no checkpoint to go on from"):
        train(recipe("toy"), tmp_path)


def test_a_timed_run_ends_and_remembers_its_time(tmp_path):
    train(recipe("toy"), tmp_path, minutes=0.002)
    ended = position(tmp_path)
    assert ended["seconds"] >= 0.12
    train(recipe("toy"), tmp_path, minutes=0.002)
    assert position(tmp_path) == ended


def test_many_skipped_steps_stop_the_run(tmp_path):
    broken = replace(recipe("toy"), make_objective=partial(Toy, range(10, 1000)))
    with pytest.raises(FontganError, match="not finite"):
        train(broken, tmp_path, steps=500, checkpoint_seconds=0)
    assert all(np.isfinite(array).all() for array in CHECKPOINTS.read(tmp_path / CHECKPOINT)[1].values())


@pytest.mark.parametrize("limit", [{"steps": 0}, {"minutes": -1}, {"minutes": float("nan")}])
def test_an_impossible_length_is_refused(tmp_path, limit):
    with pytest.raises(FontganError, match="must be above 0"):
        train(recipe("toy"), tmp_path, **limit)


@pytest.mark.parametrize(("spreads", "warnings"), [([0.01], 1), ([0.01, 0.01, 0.6], 0)])
def test_a_run_whose_outputs_stay_alike_in_every_style_says_so_early(tmp_path, caplog, monkeypatch, spreads, warnings):
    monkeypatch.setattr(monitor, "_FIRST_UPDATES", 20)
    measured = itertools.cycle(spreads)
    weights = train(replace(recipe("toy"), style_spread=lambda generator: next(measured)), tmp_path, steps=128)
    said = [record.message for record in caplog.records if "whatever the style" in record.message]
    assert len(said) == warnings and all("after 24 updates" in message for message in said)
    history = json.loads((tmp_path / "log.json").read_text())
    assert [point["style_spread"] for point in history if "style_spread" in point] == (spreads * 32)[:32]
    assert load_model(weights, ToyGenerator)[1]["generator_updates"] == 64


def test_a_run_that_is_older_than_a_setting_resumes_only_with_the_value_that_it_had(tmp_path):
    train(recipe("toy"), tmp_path)
    newer = partial(replace, recipe("toy"))
    with pytest.raises(FontganError, match=r"model\.references was 1, is now 2"):
        train(newer(settings={"model": {"size": 3, "references": 2}}), tmp_path, steps=8)
    train(newer(settings={"model": {"size": 3, "references": 1}}), tmp_path, steps=8)
    assert stored_identity(tmp_path / CHECKPOINT)["model"] == {"size": 3}  # so that it resumes a second time too
    assert position(tmp_path)["step"] == 8

"""Slots, with a stand-in for the training loop and then with the real one."""

import os
import sys
from pathlib import Path

import gpu_slots
import pytest
from gpu_slots import Slot

from fontgan_tf.storage.weights_format import read_header

STAND_IN = """
import os, socket, sys, time
from dataclasses import make_dataclass
from gpu_slots import train_in_slot

def train(recipe, folder, progress):
    for step in range(6):
        if step == 5:
            open(folder, "a").write(sys.argv[2])
            time.sleep(float(sys.argv[3]))
        progress("Training", step, 5)

recipe = make_dataclass("Recipe", ["make_objective", "sheet"])(object, None)
train_in_slot(train, socket.socket(fileno=int(os.environ["FONTGAN_SLOT"])), recipe, sys.argv[1], progress=slice)
"""
TOY = """
import sys, tiny_training
from dataclasses import replace
from fontgan_tf.training import loop

sheet = lambda generator: print(generator.name, file=open(sys.argv[1] + ".sheets", "a"))
loop.train(replace(tiny_training.recipe("toy"), sheet=sheet), sys.argv[1], steps=100, progress=slice)
"""
PATH = {"PYTHONPATH": os.pathsep.join(sys.path)}


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "stand_in.py").write_text(STAND_IN)
    monkeypatch.setattr(gpu_slots, "__file__", tmp_path / "stand_in.py")
    return lambda name, seconds=0: Slot(["-m", str(tmp_path / "log"), name, str(seconds)], PATH)


def test_runs_wait_for_their_slots_and_go_in_the_order_given(tmp_path, start):
    slots = [start(name) for name in "ab"]
    assert all(slot.compiled_within(60) for slot in slots)
    assert not (tmp_path / "log").exists()
    assert all(slot.take(60) for slot in reversed(slots))
    assert ((tmp_path / "log").read_text(), [slot.process.wait() for slot in slots]) == ("ba", [0, 0])


def test_a_run_that_overruns_is_killed_and_one_that_fails_keeps_nobody_waiting(start):
    slow, failing = start("a", 600), start("b", "no number")
    assert slow.compiled_within(60) and not slow.take(0.1) and slow.process.wait() < 0
    assert failing.take(600) and failing.process.wait() == 1


def test_the_training_loop_compiles_and_draws_a_sheet_and_then_waits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.py").write_text(TOY)
    slot = Slot(["-m", "toy", "run"], {"PYTHONPATH": os.pathsep.join([".", *sys.path])})
    assert slot.compiled_within(300) and slot.process.poll() is None
    assert len(Path("run.sheets").read_text().split()) == 1 and not Path("run/generator.npz").exists()
    assert slot.take(300) and slot.process.wait() == 0
    assert read_header("run/generator.npz")["notes"]["steps"] == 100

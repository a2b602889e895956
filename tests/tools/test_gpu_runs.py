"""The planning and record keeping of tools/gpu_runs.py, with a stand-in for the experiments."""

import importlib
import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import gpu_runs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.main import get_command
from typer.testing import CliRunner

from fontgan_tf.errors import FontganError
from fontgan_tf.storage.archive import Format

JOBS = gpu_runs.JOBS
NOTES = {"backend": "jax", "hardware": "a card", "precision": "float32", "steps": 600, "skipped_steps": 0, "minutes": 2}


def invoke(*arguments):
    return CliRunner().invoke(gpu_runs.app, arguments, catch_exceptions=False).output


def names_in(folder):
    return {path.name for path in Path(folder).iterdir()}


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """What the stand-in was asked to run. It takes no time, and fails on the backbone VGG16."""
    calls = []

    def execute(variables, arguments, seconds=None):
        calls.append((variables, arguments, seconds))
        run = Path(arguments[arguments.index("--out") + 1])
        files = ["config.json", "log.json", "generator.1.npz", "checkpoints/latest.npz", "sheets/0000600.png"]
        for name in files if "--train" in arguments else ["config.json", "metrics.json", "figures/a.png"]:
            (run / name).parent.mkdir(parents=True, exist_ok=True)
            (run / name).write_text(arguments[2])
        Format("weights", 1).write(run / "generator.npz", {"notes": NOTES}, {})
        return int("vgg16" in arguments)

    class Slot:
        def __init__(self, arguments, variables):
            self.arguments, self.variables = arguments, variables

        def compiled_within(self, seconds):
            return True

        def take(self, seconds):
            status = execute(self.variables, self.arguments, seconds)
            self.process = SimpleNamespace(wait=lambda: status)
            return True

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gpu_runs, "execute", execute)
    monkeypatch.setattr(gpu_runs, "Slot", Slot)
    Path("runs/bundles").mkdir(parents=True)
    for job in JOBS:
        Path("runs/bundles", job.bundle).touch()
    return calls


@settings(derandomize=True, deadline=None)
@given(st.floats(5.1, 120), st.floats(0, 5))
def test_a_plan_fits_keeps_the_order_and_treats_the_backbones_alike(total, overhead):
    planned = gpu_runs.plan(JOBS, total, overhead)
    assert tuple(planned) == JOBS[: len(planned)]
    assert sum(planned.values()) + overhead * len(planned) <= total + 1e-9
    assert all(0 < minutes <= job.minutes for job, minutes in planned.items())
    backbones = [minutes for job, minutes in planned.items() if job.backbone]
    assert backbones in ([], backbones[:1] * 3)


def test_half_an_hour_holds_both_font_schedules_whole_and_spends_under_a_fifth_on_compiling():
    planned = gpu_runs.plan(JOBS, 30, 5, together=True)
    assert [job.name for job in planned] == [
        "font-paper",
        "font-fewshot",
        *(f"handwriting-paper-{name}" for name in ("vgg16", "mobilenetv3", "mobilenetv3-eca")),
        "handwriting-fewshot",
    ]
    assert all(minutes == job.minutes for job, minutes in list(planned.items())[:-1])
    assert sum(planned.values()) > 24


def test_earlier_jobs_get_their_time_and_later_ones_give_way():
    assert list(gpu_runs.plan(JOBS, 10, 4).values()) == [6]
    assert list(gpu_runs.plan(JOBS, 21, 4).values()) == [10.5, 2.5]
    assert list(gpu_runs.plan(JOBS, 25, 4, together=True).values()) == [10.5, 6]
    assert gpu_runs.plan(JOBS, 500, 4) == gpu_runs.plan(JOBS, None, 4) == {job: job.minutes for job in JOBS}


def test_a_dry_run_prints_commands_that_the_experiments_accept(calls):
    lines = [line for line in invoke("train", "--dry-run", "--backend", "jax").splitlines() if line[0] != "#"]
    assert (calls, names_in(".")) == ([], {"runs"})
    for job, line in zip(JOBS, lines, strict=True):
        variables, arguments = line.split(" python -m ")
        module, *flags = shlex.split(arguments)
        given = get_command(importlib.import_module(module).app).make_context("", flags).params
        assert (given["train"], given.get("backbone"), given["score"]) == (job.preset, job.backbone, False)
        assert (given["steps"], given["minutes"]) == (job.steps, None if job.backbone else job.minutes)
        assert all(word in variables for word in ("KERAS_BACKEND=jax", "triton_gemm=false", "JAX_COMPILATION_CACHE"))


def test_finished_jobs_go_on_record_and_a_failed_one_stops_no_other(calls):
    with pytest.raises(FontganError, match=r"^handwriting-paper-vgg16: exit status 1$"):
        invoke("train", "handwriting-fewshot", "a", "handwriting-paper-vgg16", "--minutes", "60")
    assert [seconds / 60 for *_, seconds in calls] == pytest.approx([36.3, 42, 60], abs=1)
    assert names_in("experiments") == {"font-paper", "handwriting-fewshot"}
    kept = {".fontgan.json", "command.sh", "run.json", "config.json", "log.json", "generator.npz", "generator.1.npz"}
    assert names_in("experiments/handwriting-fewshot") == kept
    assert names_in("experiments/font-paper") == kept | {"sheet.png"}
    assert json.loads(Path("experiments/font-paper/run.json").read_text())["steps_per_second"] == 5
    assert shlex.split(Path("experiments/font-paper/command.sh").read_text().split(" python ")[1]) == calls[0][1]
    assert "already in experiments" in invoke("train", "font-paper")
    assert len(calls) == 3


def test_scoring_adds_metrics_but_no_picture_of_iam(calls):
    invoke("train", "b", "d")
    with pytest.raises(FontganError, match="--iam"):
        invoke("score")
    invoke("score", "--iam", "my iam")
    assert "my iam" in calls[-1][1]
    assert {"metrics.json", "figures"} <= names_in("experiments/font-fewshot")
    assert {"metrics.json", "figures"} & names_in("experiments/handwriting-fewshot") == {"metrics.json"}
    assert Path("experiments/font-fewshot/config.json").read_text() == "--train"


def test_mistakes_are_refused_before_anything_trains(calls):
    Path("runs/bundles/iam-lines.bundle").unlink()
    Path("experiments/font-paper/figures").mkdir(parents=True)
    for arguments, message in (
        (["train", "d"], r"iam-lines\.bundle: handwriting-fewshot needs"),
        (["train", "a"], "font-paper: the folder holds other files"),
        (["train", "e"], "no job is called 'e'"),
        (["train", "c", "--minutes", "10"], "leave no time"),
        (["train", "--minutes", "nan"], "above 0"),
        (["score"], "holds none"),
    ):
        with pytest.raises(FontganError, match=message):
            invoke(*arguments)
    assert not calls

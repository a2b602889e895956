"""Runs the full-size training jobs from bundles within a time limit, and scores them. See docs/gpu-runs.md."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from gpu_jobs import FONT, HANDWRITING, JOBS, REHEARSAL, REHEARSED_STEPS, Job, choose, plan, stand_in_bundles
from gpu_records import RECORD, keep, shrink
from gpu_slots import Slot

from fontgan_tf import command
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import options
from fontgan_tf.files import atomic_file
from fontgan_tf.training.run_folder import GENERATOR, claimed

_STOPPED = "stopped at its time limit; the same command resumes it, and a larger --overhead gives it longer"
# Tuning Triton's matrix products, and checking each tuned kernel's results, both lengthen compiling.
_XLA_FLAGS = ("--xla_gpu_enable_triton_gemm=false", "--xla_gpu_autotune_level=1")


class Backend(StrEnum):
    tensorflow = "tensorflow"
    jax = "jax"


def environment(backend: Backend, runs: Path) -> dict[str, str]:
    flags = dict.fromkeys([*_XLA_FLAGS, *os.environ.get("XLA_FLAGS", "").split()])
    cache = os.environ.get("JAX_COMPILATION_CACHE_DIR") or str(runs / "compiled")
    variables = {"KERAS_BACKEND": backend.value, "XLA_FLAGS": " ".join(flags)}
    if backend == Backend.tensorflow:
        return variables | {"TF_FORCE_GPU_ALLOW_GROWTH": "true"}
    return variables | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "JAX_COMPILATION_CACHE_DIR": cache}


def shell_line(variables: Mapping[str, str], arguments: Sequence[str]) -> str:
    assignments = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    return " ".join([*assignments, "python", shlex.join(arguments)])


def execute(variables: Mapping[str, str], arguments: Sequence[str]) -> int:
    return subprocess.run([sys.executable, *arguments], env={**os.environ, **variables}).returncode


def raise_failures(failures: Mapping[str, str]) -> None:
    if failures:
        raise FontganError("\n".join(f"{name}: {reason}" for name, reason in failures.items()))


app = command.new_app(__doc__)
Names = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[JOB]...", help=f"a, b, c, d, or any of {', '.join(job.name for job in JOBS)}. Default: all."
    ),
]
Out = Annotated[Path, typer.Option(help="Holds a folder for each finished job.")]
Runs = Annotated[Path, typer.Option(help="Holds checkpoints, compiled steps and full reports.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only print the commands.")]


@app.command()
def train(
    names: Names = None,
    bundles: Annotated[Path, typer.Option(help="The folder of the bundles.")] = Path("runs/bundles"),
    minutes: Annotated[float | None, typer.Option(help="For the whole call. [default: what the jobs need]")] = None,
    overhead: Annotated[float, typer.Option(help="Minutes a job may take to load, compile and save.")] = 4,
    together: Annotated[
        bool, typer.Option("--together", help="Load and compile all at once, which needs memory for them all.")
    ] = False,
    backend: Annotated[Backend | None, typer.Option(help="[default: tensorflow if it is installed]")] = None,
    steps: options.Steps = None,
    settings: options.Settings = None,
    out: Out = Path("experiments"),
    runs: Runs = Path("runs/gpu"),
    dry_run: DryRun = False,
    rehearse: Annotated[
        bool, typer.Option("--rehearse", help="Take a few steps of tiny models on bundled data, all under --runs.")
    ] = False,
) -> None:
    """Trains the jobs that are not yet on record, one at a time and in order, as far as the time goes."""
    if rehearse:
        out, runs, steps = runs / "rehearsal" / "record", runs / "rehearsal", steps or REHEARSED_STEPS
        bundles = stand_in_bundles(runs / "bundles")

    def rehearsed(job: Job) -> list[str]:
        return [*REHEARSAL[job.part].split(), "batch=2"] if rehearse else []

    wanted = [job for job in choose(names) if not (out / job.name / RECORD).exists()]
    planned = plan(wanted, minutes, overhead, together)
    for job in () if dry_run else planned:
        if not (bundles / job.bundle).is_file():
            raise FontganError(f"{bundles / job.bundle}: {job.name} needs this bundle; docs/gpu-runs.md makes it")
        if any((out / job.name).glob("*")):
            raise FontganError(f"{out / job.name}: the folder holds other files; move it, or name another --out")
    variables = environment(backend or Backend("tensorflow" if importlib.util.find_spec("tensorflow") else "jax"), runs)
    commands = {}
    for job, training in planned.items():
        flags = {"--train": job.preset, "--backbone": job.backbone, "--data": bundles / job.bundle}
        limits = {
            "--steps": steps or job.steps,
            "--minutes": None if job.backbone else f"{training:g}",
            "--out": runs / job.name,
        }
        pairs = [
            *flags.items(),
            *(("--set", setting) for setting in (*job.settings, *(settings or ()), *rehearsed(job))),
            *limits.items(),
        ]
        commands[job] = [*job.program, *(str(word) for pair in pairs if pair[1] for word in pair), "--no-score"]
        typer.echo(f"# {job.name}, {training:g} minutes of training\n{shell_line(variables, commands[job])}")
    for job in choose(names):
        if job not in planned:
            typer.echo(f"# {job.name}: {'left for a later call' if job in wanted else f'already in {out}'}")
    if dry_run:
        return

    def finish(job: Job, slot: Slot, in_time: bool) -> None:
        status = slot.process.wait()
        if not in_time or status:
            failures[job.name] = f"exit status {status}" if in_time else _STOPPED
            return
        keep(job, runs / job.name, out / job.name, shell_line(variables, commands[job]), bundles / job.bundle)
        typer.echo(f"On record: {out / job.name}")

    failures: dict[str, str] = {}
    groups = [list(planned)] if together else [[job] for job in planned]
    reserved = sum(planned.values()) + overhead * len(groups)
    end = time.monotonic() + 60 * (minutes or reserved)
    with claimed(runs), ThreadPoolExecutor() as pool:
        for group in groups:
            slots = {job: Slot(commands[job], variables) for job in group}
            # Compiling beside another job's training takes several times as long.
            compiled, reserved, saving = time.monotonic() + 60 * overhead, reserved - overhead, []
            for slot in slots.values():
                slot.compiled_within(compiled - time.monotonic())
            for job, slot in slots.items():
                reserved -= planned[job]  # A job may use what earlier ones left over, but nothing of later ones'.
                saving.append(pool.submit(finish, job, slot, slot.take(end - 60 * reserved - time.monotonic())))
            for each in saving:
                each.result()
    raise_failures(failures)


@app.command()
def score(
    names: Names = None,
    iam: Annotated[Path | None, typer.Option(help="The copy of IAM on which to score the handwriting jobs.")] = None,
    out: Out = Path("experiments"),
    runs: Runs = Path("runs/gpu"),
    dry_run: DryRun = False,
) -> None:
    """Adds scores to the finished jobs' folders. Needs TensorFlow, and the eval extra for FID, but no GPU."""
    finished = [job for job in choose(names) if (out / job.name / GENERATOR).exists()]
    if not finished:
        raise FontganError(f"{out}: holds none of these jobs; `train` makes them")
    if not iam and any(job.experiment == HANDWRITING for job in finished):
        raise FontganError("the handwriting jobs are scored on IAM; give --iam DIR, or name only font jobs")
    failures, variables = {}, {"KERAS_BACKEND": Backend.tensorflow.value}
    for job in finished:
        # Scoring elsewhere keeps the training host's config.json, and keeps the SavedModel out of the record.
        folder, scored = out / job.name, runs / "scores" / job.name
        data = ["--iam", str(iam)] if job.experiment == HANDWRITING else []
        arguments = [*job.program, "--run", str(folder), *data, "--out", str(scored)]
        typer.echo(shell_line(variables, arguments))
        if dry_run:
            continue
        if job.part == "a":
            shrink(folder / GENERATOR)
        if status := execute(variables, arguments):
            failures[job.name] = f"exit status {status}"
            continue
        figures = sorted(scored.glob("figures/*.png")) if job.experiment == FONT else []
        for path in (*figures, scored / "metrics.json"):
            with atomic_file(folder / path.relative_to(scored)) as partial:
                shutil.copy(path, partial)
    raise_failures(failures)


if __name__ == "__main__":
    command.run(app)

"""Runs the full-size training jobs from bundles within a time limit, and scores them. See docs/gpu-runs.md."""

import hashlib
import importlib.util
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from fontgan_tf import command
from fontgan_tf.datasets.bundled import QUICK_CORPUS_FILE
from fontgan_tf.datasets.words.word_bundle import write_bundle
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments import options
from fontgan_tf.files import atomic_file, atomic_folder
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.handwriting.fewshot.presets import FewShotConfig
from fontgan_tf.handwriting.paper.presets import BACKBONES
from fontgan_tf.storage.weights_format import WEIGHTS
from fontgan_tf.training.run_folder import GENERATOR, LOG, claimed
from fontgan_tf.training.turns import Turn

RECORD, RECORD_VERSION = "run.json", 1
FONT, HANDWRITING = "font_transfer", "handwriting"
LEAST_MINUTES = 2  # a later job is left out rather than cut shorter than this
_LEAST_ROUNDED, _COARSEST_STEP = 100_000, 1 / 6  # weights in a kernel; of their standard deviation
_STOPPED = "stopped at its time limit; the same command resumes it, and a larger --overhead gives it longer"
# Tuning Triton's matrix products, and checking each tuned kernel's results, both lengthen compiling.
_XLA_FLAGS = ("--xla_gpu_enable_triton_gemm=false", "--xla_gpu_autotune_level=1")


@dataclass(frozen=True)
class Job:
    """A run that ends after `minutes` of training, or at `steps` if it gets there sooner.

    A backbone's run ends at `steps` alone, so that all three follow one schedule, and is stopped if it overruns.
    """

    part: str
    experiment: str
    preset: str
    bundle: str
    minutes: float
    steps: int | None = None
    backbone: str | None = None
    settings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.experiment.partition("_")[0], self.preset, self.backbone)))

    @property
    def program(self) -> list[str]:
        return ["-m", f"fontgan_tf.experiments.{self.experiment}"]


# A few minutes are a small part of the paper's schedule, so the backbones learn faster, are held harder to the text,
# and have the losses with which preset quick follows its references.
SHORT_BUDGET = (
    *("learning_rate=2e-4", "recogniser_learning_rate=5e-4", "ctc_balance=6"),
    *("texture_balance=6", "texture_regression=3", "adain=true", "vgg_batch_norm=true", "classifier=false"),
)
BACKBONE_STEPS = 5000
JOBS = (
    Job("a", FONT, "paper", "fifty.bundle", 10.5, PRESETS["paper"].steps),
    Job("b", FONT, "fewshot", "corpus.bundle", 6, PRESETS["fewshot"].steps),
    *(
        Job("c", HANDWRITING, "paper", "iam-paper.bundle", 1.7, BACKBONE_STEPS, name, SHORT_BUDGET)
        for name in BACKBONES
    ),
    Job("d", HANDWRITING, "fewshot", "iam-lines.bundle", 14, FewShotConfig().steps),
)
# For --rehearse: by part, sizes that compile soon.
_REHEARSED_STEPS = 6
_REHEARSAL = {
    "a": "size=32 width=4 blocks=1 critic_scales=1",
    "b": "channels=12 attention_size=8 blocks=1 critic_width=1 targets=1 references=2",
    "c": "backbone_width=0.1 width=16 depth=1 references=2 longest=4 critic_width=1 recogniser_width=2",
    "d": "critic_width=1 references=1",
}


class Backend(StrEnum):
    tensorflow = "tensorflow"
    jax = "jax"


def choose(names: Sequence[str] | None) -> list[Job]:
    """The jobs with these names or in these parts, in their fixed order; all of them if none is named."""
    known = dict.fromkeys([job.part for job in JOBS] + [job.name for job in JOBS])
    if unknown := [name for name in names or () if name not in known]:
        raise FontganError(f"no job is called {unknown[0]!r}; there are {', '.join(known)}")
    return [job for job in JOBS if not names or job.name in names or job.part in names]


def plan(jobs: Sequence[Job], total: float | None, overhead: float, together: bool = False) -> dict[Job, float]:
    """The minutes of training of the jobs that fit into `total`. Each also takes `overhead`, or all `together`.

    Earlier jobs get all their time, and the first that does not fit gets what is left. The backbones are compared
    at equal steps, so they are never cut, and stay or go together.
    """
    if not (0 <= overhead < math.inf and (total is None or 0 < total < math.inf)):
        raise FontganError("--minutes must be above 0, and --overhead not below")
    left = (total or math.inf) - overhead * together
    minutes: dict[Job, float] = {}
    for group in (list(group) for _, group in groupby(jobs, lambda job: job.part)):
        left -= 0 if together else overhead * len(group)
        if (needed := sum(job.minutes for job in group)) > left:
            if len(group) == 1 and not group[0].backbone and left >= (LEAST_MINUTES if minutes else 0.01):
                minutes[group[0]] = math.floor(left * 100) / 100
            break
        minutes |= {job: job.minutes for job in group}
        left -= needed
    if jobs and not minutes:
        raise FontganError(
            f"{total:g} minutes leave no time to train {jobs[0].name}: "
            f"each job needs {overhead:g} to load and compile (--overhead)"
        )
    return minutes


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


def keep(job: Job, run: Path, folder: Path, line: str, bundle: Path) -> None:
    """Copies what belongs on record from a finished run. Checkpoints stay behind, and so do pictures of IAM."""
    notes = WEIGHTS.read(run / GENERATOR, arrays=False)[0]["notes"]
    record = {
        "version": RECORD_VERSION,
        "command": line,
        "bundle_sha256": hashlib.sha256(bundle.read_bytes()).hexdigest(),
        **{key: notes[key] for key in ("backend", "hardware", "precision", "steps", "skipped_steps", "minutes")},
    }
    if notes["minutes"]:
        record["steps_per_second"] = round(notes["steps"] / notes["minutes"] / 60, 2)
    with atomic_folder(folder, RECORD) as partial:
        for path in (run / "config.json", run / LOG, *run.glob(f"{Path(GENERATOR).stem}*.npz")):
            shutil.copy(path, partial)
        if job.experiment == FONT and (sheets := sorted(run.glob("sheets/[0-9]*.png"))):
            shutil.copy(sheets[-1], partial / "sheet.png")
        (partial / "command.sh").write_text(line + "\n", "utf-8")
        (partial / RECORD).write_text(json.dumps(record, indent=2) + "\n", "utf-8")


def shrink(generator: Path) -> None:
    """Rewrites a font generator of several shards as one file under 16 MiB: rounded kernels compress better."""
    if not (shards := list(generator.parent.glob(f"{generator.stem}.*.npz"))):
        return
    from fontgan_tf.glyphs.paper.generator import PaperGlyphGenerator
    from fontgan_tf.storage.weights import load_model, save_model

    model, notes = load_model(generator, PaperGlyphGenerator)
    for weight in model.weights:
        if (values := weight.numpy()).size >= _LEAST_ROUNDED:
            step = 2 ** np.floor(np.log2(values.std() * _COARSEST_STEP))
            weight.assign(np.rint(values / step) * step + 0.0)  # adding 0 turns -0 into 0
    save_model(model, generator, {**notes, "rounded": True})
    for shard in shards:
        shard.unlink()


def stand_in_bundles(folder: Path) -> Path:
    """Fills a folder with the package's own small data, under the names of the jobs' bundles."""
    for name, frame in (("iam-paper.bundle", "paper"), ("iam-lines.bundle", "lines")):
        write_bundle(folder / name, *WordSource().load(frame))  # type: ignore[arg-type]
    for name in ("fifty.bundle", "corpus.bundle"):
        shutil.copyfile(QUICK_CORPUS_FILE, folder / name)
    return folder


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
        out, runs, steps = runs / "rehearsal" / "record", runs / "rehearsal", steps or _REHEARSED_STEPS
        bundles = stand_in_bundles(runs / "bundles")

    def rehearsed(job: Job) -> list[str]:
        return [*_REHEARSAL[job.part].split(), "batch=2"] if rehearse else []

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

    def finish(job: Job, turn: Turn, in_time: bool) -> None:
        status = turn.process.wait()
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
            turns = {job: Turn([sys.executable, *commands[job]], variables) for job in group}
            # Compiling beside another job's training takes several times as long.
            compiled, reserved, saving = time.monotonic() + 60 * overhead, reserved - overhead, []
            for turn in turns.values():
                turn.compiled_within(compiled - time.monotonic())
            for job, turn in turns.items():
                reserved -= planned[job]  # A job may use what earlier ones left over, but nothing of later ones'.
                saving.append(pool.submit(finish, job, turn, turn.take(end - 60 * reserved - time.monotonic())))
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
    """Adds scores to the finished jobs' folders. Needs TensorFlow and the eval extra, but no GPU."""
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

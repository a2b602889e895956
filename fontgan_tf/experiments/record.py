"""An experiment's output folder, and the records in it that say what was run."""

import json
import os
import platform
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Any

from fontgan_tf import __version__
from fontgan_tf.errors import FontganError
from fontgan_tf.experiments.report import Block, Heading, history_table
from fontgan_tf.files import atomic_file, check_writable, protecting
from fontgan_tf.files.atomic import adopt, write_record
from fontgan_tf.files.output_rule import NOT_OURS, check_vacant
from fontgan_tf.files.provenance import RECORD, checksums, read_record, unchanged
from fontgan_tf.runtime.cores import TRAINING_BRANCHES, one_core_for_each_operation
from fontgan_tf.runtime.quiet import quietly
from fontgan_tf.training import cluster
from fontgan_tf.training.run_folder import CHECKPOINT, GENERATOR, LOG, claimed, generator_of

RECORD_VERSION = 1
_OUTPUTS = ("config.json", "metrics.json", "report.html", "figures", "saved_model", RECORD, LOG)
_TRAINING_OUTPUTS = ("sheets", "generator.*.npz")
_RESULTS = ("metrics.json", "report.html")
_SAVED_MODEL = ("saved_model.pb", "fingerprint.pb", "variables/variables.index", "variables/variables.data-*")
_LIBRARIES = ("tensorflow", "keras", "jax", "numpy", "scikit-image", "rapidocr")


@contextmanager
def output_folder(
    experiment: str, out: Path | None, preset: str | None = None, run: Path | None = None
) -> Iterator[Path]:
    """Holds the folder of an experiment that trains `preset`, scores `run`, or scores the shipped model.

    The default is the run's own folder, or one under runs/. A folder is refused if writing there would replace
    another model's results or files that no experiment wrote.
    """
    if preset and run:
        raise FontganError("--run scores a finished run, and --train starts or resumes one in --out; give only one")
    scored = generator_of(run).parent if run else None
    folder = out or scored or Path("runs", experiment, preset or "shipped")
    owner = _owner(folder)
    starts_training = preset and not (folder / CHECKPOINT).exists() and not (folder / GENERATOR).exists()
    if owner != experiment and (taken := _found(folder, *_OUTPUTS, *_TRAINING_OUTPUTS * bool(starts_training))):
        finished_run = owner is None and taken == [LOG] and (folder / GENERATOR).exists()
        if not finished_run:
            raise FontganError(f"{folder}: its {taken[0]} is not from this experiment; name another folder with --out")
    holds_run = (folder / CHECKPOINT).exists() or (folder / GENERATOR).exists()
    if holds_run and not preset and not (scored and scored.samefile(folder)):
        raise FontganError(f"{folder}: holds a training run; score it with --run, or name another folder with --out")
    if preset:
        one_core_for_each_operation(TRAINING_BRANCHES)
    if preset and cluster.several_hosts():
        cluster.strategy()  # before reading a data set starts TensorFlow
    with claimed(folder) as held, _keeping_users_files(held):
        yield held


@contextmanager
def _keeping_users_files(folder: Path) -> Iterator[None]:
    """Lets the block replace only results that are still as an experiment wrote them, and records its own."""

    def results() -> list[str]:
        return _found(folder, *_RESULTS, "figures/*.png")

    recorded, saved_model = read_record(folder, "config.json"), folder / "saved_model"
    if recorded is None:
        check_vacant(folder, [RECORD])
        # Release 0.1.0 kept no record, so its results are known by their names.
        recorded = checksums(folder, results())
        if not (saved_model / RECORD).exists():
            adopt(saved_model, _SAVED_MODEL[0], _found(saved_model, *_SAVED_MODEL))
    users = set(results()) - unchanged(folder, recorded).keys()
    with protecting((folder / name for name in users), NOT_OURS):
        for name in _RESULTS:
            check_writable(folder / name)
        check_writable(saved_model, _SAVED_MODEL[0])
        try:
            yield
        finally:
            if (folder / "config.json").exists():
                write_record(folder, "config.json", checksums(folder, set(results()) - users))


def _found(folder: Path, *patterns: str) -> list[str]:
    return [path.relative_to(folder).as_posix() for pattern in patterns for path in sorted(folder.glob(pattern))]


def write_config(folder: Path, experiment: str, model: Mapping[str, Any], *, replace: bool = True) -> None:
    """Records the model's resolved settings, with this machine's versions and hardware."""
    with quietly():
        from keras import backend

    from fontgan_tf.training.backend import describe_hardware

    if replace or not (folder / "config.json").exists():
        installed = {d.name.lower(): d.version for name in _LIBRARIES for d in metadata.distributions(name=name)}
        machine = {
            "versions": {"fontgan-tf": __version__, "python": platform.python_version(), **installed},
            "backend": backend.backend(),
            "hardware": describe_hardware(),
            "onednn": os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "1",
        }
        _write(folder / "config.json", {"experiment": experiment, **model, "machine": machine})


def write_metrics(folder: Path, metrics: Mapping[str, Any]) -> None:
    _write(folder / "metrics.json", metrics)


def training_blocks(notes: Mapping[str, Any], weights: Path | None) -> list[Block]:
    """What a report says of how its model was trained, from the notes stored with its `weights`."""
    blocks: list[Block] = [
        Heading("Training"),
        f"{notes['steps']:,} steps in {notes['minutes']:g} minutes on {notes['hardware']}, with the "
        f"{notes['backend']} back end.",
    ]
    log = weights.with_name(LOG) if weights else None
    try:
        if log and log.exists() and (history := json.loads(log.read_bytes())):
            blocks.append(history_table(history))
    except (ValueError, KeyError, TypeError):
        blocks.append(f"The losses are left out, since {LOG} is damaged.")
    return blocks


def print_outputs(report: Path, saved_model: Path | None, product: str | None) -> None:
    """Says where the results are. `product` is what `fontgan export` calls the model, if one was scored."""
    print(f"Report: {report}")
    if saved_model:
        print(f"SavedModel: {saved_model}")
    elif product:
        print(f"No SavedModel was written: `fontgan export {product} DIR --run RUN` does that on TensorFlow.")


def _owner(folder: Path) -> str | None:
    try:
        return json.loads((folder / "config.json").read_bytes())["experiment"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _write(path: Path, record: Mapping[str, Any]) -> None:
    text = json.dumps({"version": RECORD_VERSION, **record}, ensure_ascii=False, indent=2, allow_nan=False)
    with atomic_file(path) as partial:
        partial.write_text(text + "\n", encoding="utf-8")

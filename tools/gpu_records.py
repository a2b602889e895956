"""What `gpu_runs.py` keeps of a finished job."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
from gpu_jobs import FONT, Job

from fontgan_tf.files import atomic_folder
from fontgan_tf.storage.weights_format import WEIGHTS
from fontgan_tf.training.run_folder import GENERATOR, LOG

RECORD, RECORD_VERSION = "run.json", 1
_LEAST_ROUNDED, _COARSEST_STEP = 100_000, 1 / 6  # weights in a kernel; of their standard deviation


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

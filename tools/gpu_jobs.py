"""The full-size training jobs, and sharing a time limit among them. `gpu_runs.py` runs them."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from fontgan_tf.datasets.bundled import QUICK_CORPUS_FILE
from fontgan_tf.datasets.words.word_bundle import write_bundle
from fontgan_tf.datasets.words.word_source import WordSource
from fontgan_tf.errors import FontganError
from fontgan_tf.glyphs.presets import PRESETS
from fontgan_tf.handwriting.fewshot.presets import LineConfig
from fontgan_tf.handwriting.paper.presets import BACKBONES

FONT, HANDWRITING = "font_transfer", "handwriting"
LEAST_MINUTES = 2  # a later job is left out rather than cut shorter than this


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
    Job("d", HANDWRITING, "fewshot", "iam-lines.bundle", 14, LineConfig().steps),
)
# For --rehearse: by part, sizes that compile soon.
REHEARSED_STEPS = 6
REHEARSAL = {
    "a": "size=32 width=4 blocks=1 critic_scales=1",
    "b": "channels=12 attention_size=8 blocks=1 critic_width=1 targets=1 references=2",
    "c": "backbone_width=0.1 width=16 depth=1 references=2 longest=4 critic_width=1 recogniser_width=2",
    "d": "critic_width=1 references=1",
}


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


def stand_in_bundles(folder: Path) -> Path:
    """Fills a folder with the package's own small data, under the names of the jobs' bundles."""
    for name, frame in (("iam-paper.bundle", "paper"), ("iam-lines.bundle", "lines")):
        write_bundle(folder / name, *WordSource().load(frame))  # type: ignore[arg-type]
    for name in ("fifty.bundle", "corpus.bundle"):
        shutil.copyfile(QUICK_CORPUS_FILE, folder / name)
    return folder

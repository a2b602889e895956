"""The figures that have targets, and how each is worked out from a run's results."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

from benchmark.running import Result

MX_FONT_GFLOP = 184 / 4.4
"""What the matrix product gets through while MX-Font's network draws a glyph: GFLOP/s over glyphs a second."""


@dataclass(frozen=True)
class Run:
    """A run's results. Asking for a case that was not run, or that failed, raises KeyError."""

    results: Result

    @property
    def rate(self) -> float:
        """GFLOP/s of the matrix product."""
        return statistics.median(self.results["matrix_rates"])

    def tensorflow_import(self) -> float:
        return statistics.median(self.results["tensorflow_imports"])

    def of(self, case: str, field: str) -> float:
        return self.results["cases"][case][field]

    def seconds(self, case: str) -> float:
        return self.of(case, "seconds")

    def milliseconds_each(self, case: str) -> float:
        return 1000 * self.seconds(case) / self.of(case, "count")

    def gflop_each(self, case: str) -> float:
        """What the matrix product would get through in the time that one unit of the work takes."""
        return self.rate * self.seconds(case) / self.of(case, "count")

    def times_mx_font(self, case: str) -> float:
        return MX_FONT_GFLOP / self.gflop_each(case)

    def share_of_import(self, case: str) -> float:
        return self.seconds(case) / self.tensorflow_import()

    def times(self, case: str, other: str) -> float:
        return self.seconds(case) / self.seconds(other)

    def peak_gb(self, case: str) -> float:
        return self.of(case, "peak_gb")

    def percent_of_rate(self, case: str) -> float:
        return 100 * self.of(case, "gflop") / self.gflop_each(case)

    def percent_faster_cached(self, case: str) -> float:
        return 100 * (self.seconds(case) / self.of(case, "cached_seconds") - 1)

    def importing_tensorflow(self, *cases: str) -> float:
        return sum(self.of(case, "tensorflow") for case in cases)


@dataclass(frozen=True)
class Target:
    """A `figure` of some cases that must be at most `limit`, or at least that if it is a `floor`."""

    job: str
    figure: Callable[..., float]
    cases: tuple[str, ...]
    limit: float
    unit: str
    floor: bool = False

    def measure(self, run: Run) -> float | None:
        try:
            return self.figure(run, *self.cases)
        except KeyError:
            return None

    def is_met(self, value: float) -> bool:
        return value >= self.limit if self.floor else value <= self.limit


def _each(jobs: dict[str, str], figure: Callable[..., float], limit: float, unit: str) -> list[Target]:
    return [Target(job, figure, tuple(cases.split()), limit, unit) for cases, job in jobs.items()]


_TRAINED = {"train-font": "`quick` training, font", "train-handwriting": "`quick` training, handwriting"}
_TENFOLD = {
    "font-gb2312 font-676": "characters",
    "samples-1000 samples-100": "samples",
    "photo-notebook photo-notes": "photos",
    "write-2500 write-250": "text",
}
_SHORT = {"font-20": "a font of 20 hanzi", "write-8": "a written line"}
_SECONDS = {
    "help": 1,
    "refusal": 1,
    "strokes-20": 5,
    "strokes-gb2312": 60,
    "latin-font": 5,
    "write-notes": 10,
    "write-fitted": 45,
    "studio-start": 4,
    "studio-drop": 8,
}
_PEAK_GB = {"font-gb2312": 0.6, "write-250": 0.6, "write-book": 0.6, "strokes-gb2312": 1}
_NO_FRAMEWORK = "help refusal font-20 font-gb2312 strokes-gb2312 write-8 write-notes synth"

TARGETS = [
    Target("GB2312 by the network", Run.times_mx_font, ("font-gb2312",), 16, "times MX-Font's bare network", True),
    *_each(_SHORT, Run.share_of_import, 0.5, "of TensorFlow's import"),
    *_each(
        {f"page-{kind}": f"a page of 250 words as {kind.upper()}, warm" for kind in ("png", "pdf", "svg")},
        Run.gflop_each,
        0.7,
        "s a word x GFLOP/s",
    ),
    *(Target(f"`{case}`", Run.seconds, (case,), limit, "s") for case, limit in _SECONDS.items()),
    *(Target(f"`{case}`", Run.peak_gb, (case,), limit, "GB") for case, limit in _PEAK_GB.items()),
    *_each({_NO_FRAMEWORK: "drawing, `--help` and refusals"}, Run.importing_tensorflow, 0, "import TensorFlow"),
    *_each(
        {f"tracing-{kind}": f"tracing and writing {kind.upper()}" for kind in ("ttf", "otf", "woff2")},
        Run.milliseconds_each,
        3,
        "ms a glyph",
    ),
    *_each({"photo-template": "a 12 MP photo of the template to samples"}, Run.seconds, 2, "s"),
    *_each({"preview-1 preview-20": "one glyph from one sample"}, Run.times, 1, "times as long as 20 from eight"),
    *(Target(job, Run.percent_of_rate, (case,), 60, "% of the matrix rate", True) for case, job in _TRAINED.items()),
    *_each(
        {case: f"{job}, on a cached batch" for case, job in _TRAINED.items()}, Run.percent_faster_cached, 5, "% faster"
    ),
    *_each({cases: f"ten times the {what}" for cases, what in _TENFOLD.items()}, Run.times, 10, "times as long"),
]

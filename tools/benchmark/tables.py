"""A run's results as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from benchmark.cases import CASES, Cold
from benchmark.running import Result
from benchmark.targets import TARGETS, Run

_START, _END = "<!-- written by tools/benchmark -->\n", "<!-- end of the benchmark's tables -->\n"
_STEADY = 0.75
_UNSTEADY = (
    "\n**Those readings disagree: the machine's speed varied during the run,** as it does when its cores are shared.\n"
    "Times, and all that is worked out from them, are as uncertain as that range.\n"
)


def render(results: Result) -> str:
    run, machine, rates = Run(results), results["machine"], results["matrix_rates"]
    yardsticks = (
        f"Measured on {machine['hardware']} ({machine['processor']}) with Python {machine['python']}, TensorFlow "
        f"{machine['tensorflow']} and Keras {machine['keras']}, in {results['minutes']:g} minutes, at a load average "
        f"of up to {max(results['load_averages']):g}. Fonts and pages used {machine['convolutions']} convolutions.\n"
        f"The matrix product ran at **{run.rate:.0f} GFLOP/s** (from {min(rates)} to "
        f"{max(rates)} in {len(rates)} readings). Importing TensorFlow took **{run.tensorflow_import():.1f} s** and "
        f"{run.tensorflow_import('peak_gb'):.2f} GB.\n"
    )
    if min(rates) < _STEADY * max(rates):
        yardsticks += _UNSTEADY
    targets = _table(["job", "measured", "target", "met"], _target_rows(run))
    cases = _table(["case", "job", "start", "seconds", "CPU seconds", "peak GB", "GFLOP", "imports"], _case_rows(run))
    return f"{yardsticks}\n## Targets\n\n{targets}\n## Every case\n\n{cases}"


def placed_in(page: str, results: Result) -> str:
    """A page of the manual with these results in place of those that it has."""
    return page[: page.index(_START)] + _START + "\n" + render(results) + "\n" + page[page.index(_END) :]


def _target_rows(run: Run) -> Iterator[list[str]]:
    for target in TARGETS:
        if (value := target.measure(run)) is not None:
            limit, met = f"{'≥' if target.floor else '≤'} {target.limit:g}", "yes" if target.is_met(value) else "**no**"
            yield [target.job, f"{_number(value)} {target.unit}".replace(" %", "%"), limit, met]


def _case_rows(run: Run) -> Iterator[list[str]]:
    for name, result in run.results["cases"].items():
        case = CASES[name]
        row = [f"`{name}`", case.title, "cold" if isinstance(case, Cold) else "warm"]
        if "error" in result:
            yield [*row, f"failed: {result['error']}", "", "", "", ""]
            continue
        row += [_number(result[field]) for field in ("seconds", "cpu_seconds", "peak_gb")]
        row.append(_number(run.gflop_each(name)) + f" a {case.unit}" * bool(case.unit))
        yield [*row, _number(result["seconds"] / run.tensorflow_import()) if isinstance(case, Cold) else ""]


def _number(value: float) -> str:
    """To about three figures."""
    return f"{value:,.{0 if abs(value) >= 100 or not value else 1 if abs(value) >= 10 else 2}f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = ("| " + " | ".join(row) + " |\n" for row in [header, *rows])
    return head + "|---" * len(header) + "|\n" + "".join(body)

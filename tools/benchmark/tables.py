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
    """The machine and every case, as the manual shows them."""
    run, machine, rates = Run(results), results["machine"], results["matrix_rates"]
    yardsticks = (
        f"Measured on {machine['hardware']} ({machine['processor']}) with Python {machine['python']}, TensorFlow "
        f"{machine['tensorflow']} and LiteRT {machine['ai-edge-litert']}. A float32 matrix product ran at "
        f"**{run.rate:.0f} GFLOP/s** (from {min(rates)} to {max(rates)} in {len(rates)} readings), and importing "
        f"TensorFlow took **{run.tensorflow_import():.1f} s**.\n"
    )
    if min(rates) < _STEADY * max(rates):
        yardsticks += _UNSTEADY
    cases = _table(["case", "job", "start", "seconds", "a second", "CPU seconds", "peak MB"], _case_rows(run))
    return f"{yardsticks}\n{cases}"


def render_targets(results: Result) -> str:
    return _table(["job", "measured", "target", "met"], _target_rows(Run(results)))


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
            yield [*row, f"failed: {result['error']}", "", "", ""]
            continue
        unit = case.unit if case.unit == "hanzi" else f"{case.unit}s"
        rate = f"{_number(result['count'] / result['seconds'])} {unit}" if case.unit else ""
        yield [
            *row,
            _number(result["seconds"]),
            rate,
            _number(result["cpu_seconds"]),
            f"{1000 * result['peak_gb']:,.0f}",
        ]


def _number(value: float) -> str:
    """To about three figures."""
    return f"{value:,.{0 if abs(value) >= 100 or not value else 1 if abs(value) >= 10 else 2}f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = ("| " + " | ".join(row) + " |\n" for row in [header, *rows])
    return head + "|---" * len(header) + "|\n" + "".join(body)

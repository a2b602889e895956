"""Times warm cases of one module in this process, with the matrix product before and after them.

python -m benchmark.probe OUT.json MODULE CASE...
"""

import importlib
import json
import platform
import re
import resource
import statistics
import sys
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from step_rate import matrix_rate

from benchmark.running import PEAK_UNITS_PER_GB, Result
from fontgan_tf.training.devices import describe_hardware

_MOST_CALLS, _ENOUGH_SECONDS = 7, 4.0


def timed(call: Callable[[], object], count: int) -> Result:
    """The median time of some calls, after one that is not timed. Each does `count` units of work."""
    call()
    walls: list[float] = []
    processor = time.process_time()
    while len(walls) < _MOST_CALLS and sum(walls) < _ENOUGH_SECONDS:
        started = time.perf_counter()
        call()
        walls.append(time.perf_counter() - started)
    processor = (time.process_time() - processor) / len(walls)
    return {"seconds": round(statistics.median(walls), 4), "cpu_seconds": round(processor, 4), "count": count}


def _machine() -> dict[str, str]:
    from fontgan_tf.runtime import eight_bit

    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text() if details.exists() else "")
    return {
        "hardware": describe_hardware(),
        "processor": named[1] if named else platform.processor(),
        "convolutions": "8-bit" if eight_bit.available() else "float32",
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in ("tensorflow", "keras")},
    }


def main(out: str, module: str, *names: str) -> None:
    functions, rates, cases = importlib.import_module(f"benchmark.{module}"), [matrix_rate()], {}
    for name in names:
        cases[name] = getattr(functions, name.replace("-", "_"))()
        cases[name]["peak_gb"] = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / PEAK_UNITS_PER_GB, 3)
    rates.append(matrix_rate())
    Path(out).write_text(json.dumps({"machine": _machine(), "matrix_rates": list(map(round, rates)), "cases": cases}))


if __name__ == "__main__":
    main(*sys.argv[1:])

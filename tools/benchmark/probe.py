"""Times warm cases of one module in this process.

python -m benchmark.probe OUT.json MODULE CASE...
"""

import importlib
import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmark.running import Result, peak_gb
from fontgan_tf.runtime.cores import TRAINING_BRANCHES, one_core_for_each_operation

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


def main(out: str, module: str, *names: str) -> None:
    if module == "warm_training":
        one_core_for_each_operation(TRAINING_BRANCHES)  # as a training command does
    functions, cases = importlib.import_module(f"benchmark.{module}"), {}
    for name in names:
        cases[name] = getattr(functions, name.replace("-", "_"))()
        cases[name].setdefault("peak_gb", peak_gb(resource.getrusage(resource.RUSAGE_SELF)))
    Path(out).write_text(json.dumps(cases))


if __name__ == "__main__":
    main(*sys.argv[1:])

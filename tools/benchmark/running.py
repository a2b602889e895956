"""Running cases in processes of their own. This one stays small: a child's peak memory starts from its parent's."""

import compileall
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmark.cases import CASES, Cold, Warm
from fontgan_tf import __version__

ROOT = Path(__file__).resolve().parents[2]
VERSION = 2
_PEAK_UNITS_PER_GB = 1e9 if sys.platform == "darwin" else 1e9 / 1024

_FONTGAN = "from fontgan_tf.cli.main import main; main()"
# Leaves a file if the command had loaded TensorFlow by its end.
_WATCHED = "import atexit, sys; atexit.register(lambda: 'tensorflow' in sys.modules and open('tensorflow', 'w')); "

Result = dict[str, Any]


def run_cases(names: Sequence[str]) -> Result:
    """The results of these cases, and the yardsticks measured among them."""
    started, loads = time.monotonic(), []
    compileall.compile_dir(ROOT / "fontgan_tf", quiet=1)  # as installing it would
    results: Result = {}
    yardsticks = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for module, group in groupby(names, _module_of):
            loads.append(round(os.getloadavg()[0], 1))
            if module:
                results |= _warm(module, list(group), folder)
                continue
            yardsticks.append(_yardsticks(folder))
            for name in group:
                print(name, file=sys.stderr)
                case = CASES[name]
                assert isinstance(case, Cold)
                _make_inputs(case, folder)
                results[name] = _cold(case, folder)
        yardsticks.append(_yardsticks(folder))
    return {
        "version": VERSION,
        "machine": yardsticks[0]["machine"] | {"fontgan-tf": __version__},
        "minutes": round((time.monotonic() - started) / 60, 1),
        "load_averages": loads,
        "matrix_rates": [each["rate"] for each in yardsticks],
        "tensorflow_imports": [each["import"] for each in yardsticks],
        "cases": results,
    }


def peak_gb(usage: resource.struct_rusage) -> float:
    return round(usage.ru_maxrss / _PEAK_UNITS_PER_GB, 3)


def _module_of(name: str) -> str | None:
    case = CASES[name]
    return case.module if isinstance(case, Warm) else None


def _make_inputs(case: Cold, folder: Path) -> None:
    # An export makes the input of later cases.
    words = set(re.findall(r"\w+[-.][\w.]+", " ".join(c for c in case.commands if not c.endswith("-model"))))
    _process(["-m", "benchmark.inputs", *sorted(words)], folder)


def _cold(case: Cold, folder: Path) -> Result:
    medians = []
    for command in case.commands:
        runs = [_once(command, case, folder) for _ in range(case.repeats)]
        if failed := [run for run in runs if "error" in run]:
            return {"command": command, **failed[0]}
        medians.append({"command": command, **sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]})
    slowest = max(medians, key=lambda run: run["seconds"])
    return slowest | {"count": case.count, "tensorflow": any(run["tensorflow"] for run in medians)}


def _once(command: str, case: Cold, folder: Path) -> Result:
    if case.first:
        shutil.rmtree(folder / "empty-cache", ignore_errors=True)
        return _process(_arguments(command), folder, case.status, "empty-cache")
    converted = set(folder.glob("cache/*"))
    run = _process(_arguments(command), folder, case.status)
    return run if converted == set(folder.glob("cache/*")) else _process(_arguments(command), folder, case.status)


def _arguments(command: str) -> list[str]:
    match command.split():
        case ["fontgan", *arguments]:
            return ["-c", _WATCHED + _FONTGAN, *arguments]
        case ["-m", module, *arguments]:
            return ["-c", f"{_WATCHED}import runpy; runpy.run_module('{module}', run_name='__main__')", *arguments]
    return ["-c", _WATCHED + command]


def _warm(module: str, names: list[str], folder: Path) -> Result:
    print(*names, file=sys.stderr)
    run = _process(["-m", "benchmark.probe", "probe.json", module, *names], folder)
    return dict.fromkeys(names, run) if "error" in run else json.loads((folder / "probe.json").read_bytes())


def _yardsticks(folder: Path) -> Result:
    _process(["-m", "benchmark.yardsticks", "yardsticks.json"], folder)
    return json.loads((folder / "yardsticks.json").read_bytes())


def _process(arguments: list[str], folder: Path, status: int = 0, cache: str = "cache") -> Result:
    """Times Python with these arguments. It finds this package, and the tests' made-up photos."""
    paths = [str(ROOT / "tools"), str(ROOT / "tests"), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "FONTGAN_DATA": str(folder / "data")}
    environment["FONTGAN_CACHE"] = str(folder / cache)
    (folder / "tensorflow").unlink(missing_ok=True)
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, stdout=log, stderr=log)
        _, ending, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(ending)
        if child.returncode != status:
            log.seek(0)
            print(log.read().decode(errors="replace"), file=sys.stderr)
            return {"error": f"exit status {child.returncode}"}
    return {
        "seconds": round(seconds, 3),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 3),
        "peak_gb": peak_gb(usage),
        "tensorflow": (folder / "tensorflow").exists(),
    }

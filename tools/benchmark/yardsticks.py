"""What other times are set against: TensorFlow's import, and a large matrix product.

python -m benchmark.yardsticks OUT.json
"""

import importlib
import json
import platform
import re
import sys
import time
from importlib import metadata
from pathlib import Path


def main(out: str) -> None:
    importlib.import_module("fontgan_tf")
    started = time.perf_counter()
    importlib.import_module("tensorflow")
    seconds = time.perf_counter() - started

    from step_rate import matrix_rate

    from fontgan_tf.training.backend import describe_hardware

    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text() if details.exists() else "")
    machine = {
        "hardware": describe_hardware(),
        "processor": named[1] if named else platform.processor(),
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in ("tensorflow", "ai-edge-litert")},
    }
    Path(out).write_text(json.dumps({"machine": machine, "import": round(seconds, 2), "rate": round(matrix_rate())}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Makes `python tools/benchmark` run this folder as the package `benchmark`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmark.options import app
from fontgan_tf.command import run

run(app)

"""Runs an experiment with the 8-bit convolutions that fonts and pages are drawn with, in place of its own float32.

python tools/in_eight_bits.py font_transfer --out runs/font-8-bit
python tools/in_eight_bits.py handwriting --iam ~/iam --out runs/handwriting-8-bit
"""

import importlib
import sys
from unittest import mock

from fontgan_tf.runtime import eight_bit, winograd

if __name__ == "__main__":
    if not eight_bit.available():
        sys.exit("error: this CPU has no VNNI instructions, so it draws everything in float32")
    with mock.patch.object(winograd, "convolution", eight_bit.convolution):
        importlib.import_module(f"fontgan_tf.experiments.{sys.argv[1]}").app(sys.argv[2:])

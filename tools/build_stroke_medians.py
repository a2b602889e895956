"""Builds `assets/strokes/kai.medians` from npm's hanzi-writer-data. It needs `npm` and the network.

python tools/build_stroke_medians.py
"""

import json

import numpy as np

from fontgan_tf.datasets.fonts.packages import package_files
from fontgan_tf.strokes.kai import MEDIANS_FILE, MEDIANS_FORMAT

PACKAGE, VERSION = "hanzi-writer-data", "2.0.1"


def main() -> None:
    files, _ = package_files("npm", PACKAGE, VERSION, ["?.json"])
    characters = {name[0]: json.loads(files[name])["medians"] for name in sorted(files)}
    strokes = [stroke for medians in characters.values() for stroke in medians]
    # Steps between points deflate best with their low and high bytes apart, and most high bytes are then 0.
    steps = np.diff(np.rint(np.concatenate(strokes)).astype(int).T, prepend=0)
    low = steps.astype(np.int8)
    arrays = {
        "strokes": np.array([len(medians) for medians in characters.values()], np.uint8),
        "points": np.array([len(stroke) for stroke in strokes], np.uint8),
        "low_bytes": np.ascontiguousarray(low),
        "high_bytes": np.ascontiguousarray((steps - low) // 256, np.int8),
    }
    MEDIANS_FORMAT.write(MEDIANS_FILE, {"source": f"{PACKAGE} {VERSION}", "characters": "".join(characters)}, arrays)
    print(f"{MEDIANS_FILE}: {len(characters):,} characters, {MEDIANS_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()

"""The benchmark's arithmetic, on made-up results. Nothing is timed."""

from pathlib import Path

import tensorflow as tf

from fontgan_tf.metrics.flops import count_flops

PROCESS = {"cpu_seconds": 1, "peak_gb": 1, "count": 1}
RESULTS = {
    "machine": dict.fromkeys(["hardware", "processor", "python", "tensorflow", "ai-edge-litert"], "x"),
    "load_averages": [0],
    "minutes": 1,
    "matrix_rates": [100, 200, 900],
    "tensorflow_imports": [4, 5, 30],
    "cases": {
        "page-png": PROCESS | {"seconds": 1.5, "count": 250},
        "write-8": PROCESS | {"seconds": 2},
        "font-gb2312": PROCESS | {"seconds": 50, "count": 5000},
        "write-250": PROCESS | {"seconds": 8},
        "write-2500": {"error": "exit status 1"},
        "train-font": PROCESS | {"seconds": 0.2, "cached_seconds": 0.16, "gflop": 26},
    },
}


def test_figures_are_set_against_the_runs_own_yardsticks(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "tools")
    from benchmark import cases, tables, targets

    assert {case for target in targets.TARGETS for case in target.cases} <= cases.CASES.keys()
    text = tables.render(RESULTS)
    assert "| warm | 1.50 | 167 words | 1.00 | 1,000 |" in text
    assert tables.render_targets(RESULTS).splitlines()[2:] == [
        "| GB2312 by the network | 20.9 times MX-Font's bare network | ≥ 16 | yes |",
        "| a written line | 0.40 of TensorFlow's import | ≤ 0.5 | yes |",
        "| a page of 250 words as PNG, warm | 1.20 s a word x GFLOP/s | ≤ 0.7 | **no** |",
        "| `font-gb2312` | 1.00 GB | ≤ 0.6 | **no** |",
        "| `write-250` | 1.00 GB | ≤ 0.6 | **no** |",
        "| `quick` training, font | 65.0% of the matrix rate | ≥ 60 | yes |",
        "| `quick` training, font, on a cached batch | 25.0% faster | ≤ 5 | **no** |",
    ]
    assert "failed: exit status 1" in text and "readings disagree" in text


def test_flops_include_gradients_and_leave_out_what_is_never_run():
    kernel, matrix = tf.Variable(tf.ones((3, 3, 2, 5))), tf.Variable(tf.ones((5, 7)))

    @tf.function(autograph=False)
    def step():
        images = tf.ones((2, 8, 8, 2))
        with tf.GradientTape() as tape:
            tape.watch(images)
            features = tf.reshape(tf.nn.conv2d(images, kernel, 2, "SAME"), (-1, 5))
            loss = tf.reduce_sum(tf.square(features @ matrix))
        of_kernel, of_matrix, _unused = tape.gradient(loss, [kernel, matrix, images])
        kernel.assign_sub(of_kernel)
        return of_matrix

    places = 2 * 4 * 4
    assert count_flops(step) == 2 * places * (2 * 3 * 3 * 2 * 5 + 3 * 5 * 7)

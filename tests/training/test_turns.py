import sys

from fontgan_tf.training.turns import Turn, own_turn, takes_turns

SCRIPT = """
import sys, time
from fontgan_tf.training.turns import own_turn
with own_turn(), open(sys.argv[1], "a") as log:
    log.write(sys.argv[2])
    time.sleep(float(sys.argv[3]))
"""


def started(log, name, seconds=0):
    return Turn([sys.executable, "-c", SCRIPT, str(log), name, str(seconds)], {})


def test_runs_wait_for_their_turn_and_go_in_the_order_given(tmp_path):
    log = tmp_path / "log"
    turns = [started(log, name) for name in "ab"]
    assert all(turn.compiled_within(60) for turn in turns)
    assert not log.exists()
    assert all(turn.take(60) for turn in reversed(turns))
    assert (log.read_text(), [turn.process.wait() for turn in turns]) == ("ba", [0, 0])


def test_a_run_that_overruns_is_killed_and_one_that_fails_keeps_nobody_waiting(tmp_path):
    slow, failing = started(tmp_path / "log", "a", 600), Turn([sys.executable, "-c", "raise SystemExit(3)"], {})
    assert slow.compiled_within(60) and not slow.take(0.1) and slow.process.wait() < 0
    assert failing.take(600) and failing.process.wait() == 3


def test_a_run_on_its_own_does_not_wait():
    with own_turn():
        assert not takes_turns()

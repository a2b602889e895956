"""Work in the background, with no server and no model."""

import itertools
import threading
from types import SimpleNamespace

import pytest

from fontgan_tf import FontganError
from fontgan_tf.studio.jobs import Job, JobQueue


def test_a_job_that_is_cancelled_stops_and_leaves_the_last_result():
    queue, begun, started = JobQueue(), threading.Event(), []

    def endless(progress):
        for _ in itertools.count():
            progress("Drawing", 1, 4)
            begun.set()

    queue.start(lambda progress: "first")
    queue.start(endless)
    begun.wait()
    queue.start(started.append)
    assert (queue.jobs[-2].stage, queue.jobs[-2].share, queue.busy) == ("Drawing", 0.25, True)
    queue.close()
    assert queue.result == "first" and not queue.busy and not started
    assert all(job.cancelled for job in queue.jobs[-2:])


@pytest.mark.parametrize(("error", "ours"), [(FontganError("a.png: blank"), False), (KeyError("a.png"), True)])
def test_a_mistake_is_shown_and_only_our_own_fault_is_logged(caplog, error, ours):
    queue, begun = JobQueue(), threading.Event()

    def failing(progress):
        begun.set()
        raise error

    queue.start(failing)
    begun.wait()
    queue.close()
    assert ("went wrong" if ours else "a.png: blank") in queue.jobs[0].problem and bool(caplog.records) == ours


def test_the_time_left_leaves_out_a_slow_first_step(monkeypatch):
    job = Job()
    for now, share, left in (0, 0, None), (60, 0.1, None), (70, 0.2, pytest.approx(80)):
        monkeypatch.setattr("fontgan_tf.studio.jobs.time", SimpleNamespace(monotonic=lambda now=now: now))
        job.report("Tuning", share, 1)
        assert job.seconds_left == left

import os
import sys
import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from fontgan_tf.runtime.cores import on_every_core, one_core_for_each_operation, worker_count

THREADS = "TF_NUM_INTRAOP_THREADS"


@pytest.mark.parametrize(
    ("cores", "loaded", "chosen", "expected"),
    [(2, False, None, "1"), (2, True, None, None), (2, False, "3", "3"), (64, False, None, None)],
)
def test_threads_are_limited_only_if_streams_fill_the_cores_and_nobody_has_chosen(
    monkeypatch, cores, loaded, chosen, expected
):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", {THREADS: chosen} if chosen else {})
        patch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
        patch.setitem(sys.modules, "tensorflow", None)
        if not loaded:
            patch.delitem(sys.modules, "tensorflow")
        one_core_for_each_operation()
        assert (os.environ.get(THREADS), worker_count()) == (expected, min(cores, 8))


def test_a_map_inside_a_map_keeps_its_order_and_starts_no_more_threads():
    def inner(base):
        return list(on_every_core(lambda n: (base + n, threading.get_ident()), range(3)))

    results = [pair for pairs in on_every_core(inner, range(0, 30, 3)) for pair in pairs]
    assert [value for value, _ in results] == list(range(30))
    assert len({thread for _, thread in results}) <= worker_count()


def test_blas_keeps_to_one_thread_only_while_a_map_runs():
    def threads(_=None):
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = threads()
        assert all(inside <= {1} for inside in list(on_every_core(threads, range(3)))) and threads() == before

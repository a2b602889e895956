"""Long work in the background, which outlives a reloaded page and stops when it is cancelled."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Self

from fontgan_tf.errors import FontganError
from fontgan_tf.progress import Progress

_SETTLING_SECONDS = 3


class _CancelledError(Exception):
    pass


@dataclass
class Job:
    state: Literal["running", "stopping", "cancelled", "failed", "done"] = "running"
    result: Any = None
    error: Exception | None = None
    stage: str = ""
    share: float = 0.0
    seconds_left: float | None = None
    _timed_from: tuple[float, float] = (0, 0)

    @property
    def busy(self) -> bool:
        return self.state in ("running", "stopping")

    def cancel(self) -> None:
        if self.state == "running":
            self.state = "stopping"

    def note(self, stage: str, share: float) -> None:
        now = time.monotonic()
        # A stage's first step includes compiling, so its pace is measured from the end of that step.
        if stage != self.stage or not self.share:
            self._timed_from = now, share
        elapsed, gained = now - self._timed_from[0], share - self._timed_from[1]
        self.stage, self.share = stage, share
        self.seconds_left = elapsed * (1 - share) / gained if gained and elapsed > _SETTLING_SECONDS else None


class Jobs:
    """Runs jobs. Leaving its `with` block cancels them, and waits until they have stopped.

    FreeType and PDFium are not thread-safe, so all use of the API takes turns. A job gives way whenever it reports
    progress, which keeps previews going while a font is built.
    """

    def __init__(self) -> None:
        self._queue, self._working = threading.Lock(), threading.Lock()
        self._threads: list[tuple[Job, threading.Thread]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job, _thread in self._threads:
            job.cancel()
        for _job, thread in self._threads:
            thread.join()
        self._wait_for_turn()  # and keep it, so that no preview starts as Python shuts down

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._wait_for_turn()
        try:
            yield
        finally:
            self._working.release()

    def _wait_for_turn(self) -> None:
        # Whoever is next holds the queue, so a job that gives way cannot take the turn straight back.
        with self._queue:
            self._working.acquire()

    def start(self, work: Callable[[Progress], Any]) -> Job:
        job = Job()
        thread = threading.Thread(target=self._run, args=(job, work))
        thread.start()
        self._threads = [pair for pair in self._threads if pair[0].busy] + [(job, thread)]
        return job

    def _run(self, job: Job, work: Callable[[Progress], Any]) -> None:
        def progress(stage: str, done: float, total: float) -> None:
            job.note(stage, done / total if total else 0)
            self._working.release()
            self._wait_for_turn()
            if job.state == "stopping":
                raise _CancelledError

        try:
            with self.turn():
                job.result = work(progress)
        except _CancelledError:
            job.state = "cancelled"
        except Exception as error:
            log_if_unexpected(error)
            job.error, job.state = error, "failed"
        else:
            job.state = "done"


def log_if_unexpected(error: Exception) -> None:
    """A fault of ours goes to the terminal, with its traceback. A user's mistake is shown on the page alone."""
    if not isinstance(error, FontganError):
        logging.getLogger(__name__).error("The studio met an unexpected error.", exc_info=error)

"""Long work in the background, which outlives a reloaded page and stops when it is cancelled."""

import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.progress import Progress

Result = TypeVar("Result")

_SETTLING_SECONDS = 3
_UNEXPECTED = Message("Something went wrong inside the studio. Its terminal window has the details.")


class _CancelledError(Exception):
    pass


@dataclass
class Job:
    """How far one piece of work has come, and why it failed if it did."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    running: bool = True
    cancelled: bool = False
    problem: Message | None = None
    stage: str = Message("Starting")
    share: float = 0.0
    seconds_left: float | None = None
    _timed_from: tuple[float, float] = (0, 0)

    def report(self, stage: str, done: float, total: float) -> None:
        """The job's `Progress`, which also stops it once it is cancelled."""
        if self.cancelled:
            raise _CancelledError
        now, share = time.monotonic(), done / total if total else 0
        # A stage's first step includes loading, so its pace is measured from the end of that step.
        if stage != self.stage or not self.share:
            self._timed_from = now, share
        elapsed, gained = now - self._timed_from[0], share - self._timed_from[1]
        self.stage, self.share = stage, share
        self.seconds_left = elapsed * (1 - share) / gained if gained > 0 and elapsed > _SETTLING_SECONDS else None


class JobQueue(Generic[Result]):
    """Runs jobs one after another, in a thread of its own.

    Attributes:
        jobs: those started since the queue was last idle.
        result: that of the last job to succeed. A job that fails or is cancelled leaves it as it was.
    """

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self.result: Result | None = None
        self._followed: object = None
        self._thread = ThreadPoolExecutor(1)

    @property
    def busy(self) -> bool:
        return any(job.running for job in self.jobs)

    def start(self, work: Callable[[Progress], Result]) -> None:
        job = Job()
        self.jobs = [*self.jobs, job] if self.busy else [job]
        self._thread.submit(self._run, job, work)

    def follow(self, inputs: object, work: Callable[[Progress], Result]) -> None:
        """Gives up earlier work and starts this, unless the last that was started had the same inputs."""
        if inputs != self._followed:
            self._followed = inputs
            self.cancel()
            self.start(work)

    def cancel(self, job_id: str | None = None) -> None:
        """Stops one job, or all, at the next report of progress."""
        for job in self.jobs:
            job.cancelled |= job.running and job_id in (None, job.id)

    def forget(self) -> None:
        """Drops the record of the jobs that have ended."""
        self.jobs = [job for job in self.jobs if job.running]

    def close(self) -> None:
        """Cancels every job, and waits until they have stopped."""
        self.cancel()
        self._thread.shutdown()

    def _run(self, job: Job, work: Callable[[Progress], Result]) -> None:
        try:
            job.report(job.stage, 0, 1)
            self.result, job.cancelled = work(job.report), False
        except _CancelledError:
            pass
        except FontganError as error:
            job.problem = error.message
        except Exception:
            logging.getLogger(__name__).exception("The studio met an unexpected error.")
            job.problem = _UNEXPECTED
        finally:
            job.running = False

"""How long jobs report their progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fontgan_tf.translation import translated

Progress = Callable[[str, float, float], None]
"""Called with a stage's name, the work done and the stage's total. An exception raised in it cancels the job."""


def silent(stage: str, done: float, total: float) -> None:
    """The Progress that shows nothing."""


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A Progress that draws a bar for each stage on standard error, with the time left."""
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    bars = progress.Progress(*columns, console=Console(stderr=True), speed_estimate_period=120, redirect_stdout=False)
    tasks: dict[str, progress.TaskID] = {}

    def report(stage: str, done: float, total: float) -> None:
        if stage not in tasks:
            bars.start()
            tasks[stage] = bars.add_task(translated(stage), completed=int(done))
        bars.update(tasks[stage], completed=done, total=total)

    try:
        yield report
    except BaseException:
        bars.live.transient = True  # so that the message stands alone
        bars.live.stop()
        raise
    if tasks:
        bars.stop()

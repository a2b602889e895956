"""What the font tab and the pages tab have in common: a preview that follows the state, and a file made on request."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.progress import Progress
from fontgan_tf.studio.jobs import JobQueue
from fontgan_tf.studio.state import State
from fontgan_tf.studio.workspace import Workspace

_WAITING, _WAITING_SECONDS = Message("Waiting for your samples"), 0.05


class Trial(Protocol):
    def preview(self, progress: Progress) -> Any: ...


class Order(Protocol):
    def make(self, folder: Path, progress: Progress) -> Any: ...


class Made(NamedTuple):
    """A download, the order that it was made to, and the folder of its file."""

    product: Any
    order: Order
    folder: Path


class Tab:
    """`trial_of` and `order_of` take from a state the inputs of the preview and of the file.

    A result is up to date for as long as the present state gives an equal order.
    """

    def __init__(
        self, workspace: Workspace, trial_of: Callable[[State], Trial], order_of: Callable[[State], Order]
    ) -> None:
        self._workspace, self._trial_of, self._order_of = workspace, trial_of, order_of
        self.previews: JobQueue[Any] = JobQueue()
        self.making: JobQueue[Made] = JobQueue()

    def show_preview(self, state: State) -> None:
        """Starts on the state's preview, unless that is done or under way."""
        trial = self._trial_of(state)
        self.previews.follow(trial, trial.preview)

    def is_current(self, state: State) -> bool:
        """Whether making the file again would give the one that is on offer."""
        return self.making.result is not None and self.making.result.order == self._order_of(state)

    def make(self, state: Callable[[], State], *reading: JobQueue[Any]) -> None:
        """Starts making the file of the present state, or if samples are being read, of the state that they lead to."""
        if self.making.busy:
            raise FontganError("the studio is busy with the last one; wait for it, or cancel it")
        asked = None if any(queue.busy for queue in reading) else state()

        def work(progress: Progress) -> Made:
            while not asked and any(queue.busy for queue in reading):
                progress(_WAITING, 0, 1)
                time.sleep(_WAITING_SECONDS)
            order, earlier = self._order_of(asked or state()), self.making.result
            with self._workspace.new_folder(self._workspace.outputs) as folder:
                made = Made(order.make(folder, progress), order, folder)
            if earlier:
                shutil.rmtree(earlier.folder, ignore_errors=True)
            return made

        self.making.start(work)

"""The one state that all the studio's pages show, and what the user can do to it."""

import secrets
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from fontgan_tf import FontganError, Hand
from fontgan_tf.errors import Message
from fontgan_tf.progress import Progress
from fontgan_tf.studio.font_orders import FontOrder, FontTrial
from fontgan_tf.studio.jobs import JobQueue
from fontgan_tf.studio.page_orders import Letter, PagesOrder, PageTrial, fit, latin_of
from fontgan_tf.studio.reading import is_picture, read_drawing, read_drop
from fontgan_tf.studio.state import State
from fontgan_tf.studio.tab import Tab
from fontgan_tf.studio.tray import Kind, Tray
from fontgan_tf.studio.workspace import Workspace, store

UNDO_STEPS = 100

Upload = tuple[str, BinaryIO]
"""A file's name and content."""


class Session:
    """It lasts as long as the process, so a reload, another language and another browser tab all find the same.

    Attributes:
        id: by which an open page can tell that the studio has been restarted.
        fitting: of a writer's own Latin letters. Its result is the hand that was last fitted.
        history: the state before each change of the samples.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.state, self.id = workspace, State(), secrets.token_hex(8)
        self.history: deque[State] = deque(maxlen=UNDO_STEPS)
        self.reading: JobQueue[None] = JobQueue()
        self.fitting: JobQueue[Hand] = JobQueue()
        self.font = Tab(workspace, FontTrial.of, FontOrder.of)
        self.pages = Tab(workspace, lambda state: PageTrial.of(state, self.fitting.result), PagesOrder.of)
        self._queues: list[JobQueue[Any]] = [self.reading, self.fitting]
        self._queues += [queue for tab in (self.font, self.pages) for queue in (tab.previews, tab.making)]
        self._lock = threading.RLock()

    @property
    def busy(self) -> bool:
        return any(queue.busy for queue in self._queues)

    def prepare(self, tab: str) -> None:
        """Starts the work that the "font" or the "pages" tab needs in order to show the present state."""
        state = self.state
        (self.font if tab == "font" else self.pages).show_preview(state)
        if tab == "pages":
            hand = latin_of(Letter.of(state).hand)
            self.fitting.follow(hand, partial(fit, hand))

    def choose(self, name: str, value: str) -> None:
        self._change(lambda state: replace(state, wishes=state.wishes.updated(name, value)))

    def invent(self) -> None:
        self._change(State.with_random_style)

    def leave_out(self, tile_id: str) -> None:
        self._edit(lambda tray: tray.with_sample(tile_id, left_out=True))

    def take_back(self, tile_id: str) -> None:
        self._edit(lambda tray: tray.with_sample(tile_id, left_out=False))

    def relabel(self, tile_id: str, label: str) -> None:
        self._edit(lambda tray: tray.with_label(tile_id, label.strip() or None))

    def start_again(self) -> None:
        self.reading.cancel()
        self._edit(lambda _: Tray())
        self.choose("transcript", "")

    def undo(self) -> None:
        self.reading.forget()
        self._change(lambda state: state.with_samples_of(self.history.pop()) if self.history else state)

    def redraw(self, character: str) -> None:
        """Opens the pad for a character."""
        self._change(lambda state: state.choosing(way="draw", prompt=character))

    def build(self, default_name: str) -> None:
        """Starts making the font. One that is completed needs no name, since it has its own."""
        if not self.state.choices.font_name.strip() and not self.state.tray.only(Kind.FONT).drops:
            self.choose("font_name", default_name)
        self.font.make(lambda: self.state, self.reading)

    def write(self) -> None:
        self.pages.make(lambda: self.state, self.reading, self.fitting)

    def cancel(self, job_id: str) -> None:
        for queue in self._queues:
            queue.cancel(job_id)

    def drop(self, uploads: Iterable[Upload], legible: bool = False) -> None:
        """Starts reading files. The text in the box for what a photo says serves these pictures alone."""
        uploads = list(uploads)
        for upload in uploads:
            if not is_picture(upload[0]):
                self.reading.start(partial(self._read, self._stored([upload]), "", legible))
        if pictures := [upload for upload in uploads if is_picture(upload[0])]:
            folder, text = self._stored(pictures), self.state.choices.transcript.strip()
            self.choose("transcript", "")
            self.reading.start(partial(self._read, folder, text, legible))

    def draw(self, picture: BinaryIO, label: str) -> None:
        """Adds a drawing of a character, and asks for the next."""
        if len(label := label.strip()) != 1:
            raise FontganError("type the one character that you have drawn into the small box")
        with self.workspace.new_folder(self.workspace.drawings) as folder:
            drop = read_drawing(store(picture, f"U+{ord(label):04X}.png", folder), label)
        shutil.rmtree(folder)
        made = self.font.making.result
        worth_writing = getattr(made.product.font, "worth_writing", "") if made else ""
        self._change(lambda state: state.with_drop(drop).with_next_prompt(worth_writing), undoable=True)

    def use_sheet(self, upload: Upload) -> None:
        (sheet,) = self._stored([upload]).iterdir()
        self._change(lambda state: replace(state, sheet=sheet))

    def close(self) -> None:
        for queue in self._queues:
            queue.cancel()
        for queue in self._queues:
            queue.close()

    def _stored(self, uploads: list[Upload]) -> Path:
        with self.workspace.new_folder(self.workspace.uploads) as folder:
            for name, content in uploads:
                store(content, name, folder)
        return folder

    def _read(self, folder: Path, text: str, legible: bool, progress: Progress) -> None:
        drop = None
        try:
            drop = read_drop(folder, text, self.state.tray, legible, progress)
        finally:
            if not drop:  # The text is given back, for another try.
                self._change(lambda state: state.choosing(transcript=state.wishes.transcript or text))
            if not (drop and drop.kind == Kind.FONT):  # A font is read again when it is completed.
                shutil.rmtree(folder, ignore_errors=True)
        progress(Message("Reading samples"), 1, 1)  # the last chance to cancel
        self._change(lambda state: state.with_drop(drop), undoable=True)

    def _edit(self, edit: Callable[[Tray], Tray]) -> None:
        self.reading.forget()
        self._change(lambda state: replace(state, tray=edit(state.tray)), undoable=True)

    def _change(self, change: Callable[[State], State], undoable: bool = False) -> None:
        with self._lock:
            before, self.state = self.state, change(self.state)
            if undoable and self.state.tray != before.tray:
                self.history.append(before)

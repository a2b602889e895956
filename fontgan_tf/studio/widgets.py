"""The parts that both tabs have: a place for samples, and a job with its progress."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import gradio as gr

from fontgan_tf.studio.jobs import Job, Jobs
from fontgan_tf.studio.views import Views

# The API checks values. Gradio's own checks print a traceback for a half-typed number, or a choice that has just gone.
EVENT: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private", "preprocess": False}
_REFRESH_SECONDS = 0.25


def html(value: str = "", script: str | None = None, **options: Any) -> gr.HTML:
    """Our own HTML. `script` calls a function of studio.js, and names the events that it sends."""
    return gr.HTML(value, js_on_load=script, apply_default_css=False, **options)


def card(name: str, width: int) -> gr.Column:
    """One step of a tab. The widths in a row add up to 12, and the cards wrap in a narrow window."""
    return gr.Column(scale=width, min_width=300, elem_classes="card", elem_id=name)


class Desk(Protocol):
    job: Job | None

    @property
    def style_names(self) -> list[str]: ...
    def add(self, uploads: list[str], text: str) -> list[str]: ...
    def toggle(self, index: int) -> None: ...
    def clear(self) -> None: ...


def drop_zone(content: str) -> gr.HTML:
    return html(content, "studio.dropZone(element, upload, (files) => trigger('upload', files))")


class Preview:
    """A picture of the present choices, which fades while a new one is on its way."""

    def __init__(self, name: str, jobs: Jobs, views: Views) -> None:
        self.jobs, self.views = jobs, views
        self.shown = html(views.html("preview_loading"), elem_id=name, elem_classes="preview")

    def connect(self, triggers: list[Any], inputs: list[Any], render: Callable[..., str]) -> None:
        """`render` gives the HTML for the values of the inputs, whenever one changes or a trigger fires."""

        def preview(*values: Any) -> str:
            try:
                with self.jobs.turn():
                    return render(*values)
            except Exception as error:
                return self.views.problem(error)

        changes = [*triggers, *(each.change for each in inputs)]
        # Of the keys pressed while one preview is made, only the last gets another.
        gr.on(changes, preview, inputs, self.shown, trigger_mode="always_last", **EVENT | {"show_progress": "minimal"})


class SampleTray:
    """Shows what was read, and lets the user leave samples out. `tiles` gives the HTML of the desk's samples."""

    def __init__(self, desk: Desk, jobs: Jobs, views: Views, tiles: Callable[[], str]) -> None:
        self.desk, self.jobs, self.views, self.tiles = desk, jobs, views, tiles
        self.notes = html(elem_classes="notes")
        self.grid = html(script="studio.tiles(element, (index) => trigger('select', index), () => trigger('clear'))")

    def connect(
        self, page: gr.Blocks, sources: Sequence[gr.HTML], pickers: list[gr.Radio], offer: Callable[..., list[Any]]
    ) -> None:
        """`offer` updates the `pickers` of styles, given whether to switch to the user's own, and their values."""

        def shown(notes: Any, switch: bool, picked: Sequence[str]) -> list[Any]:
            return [notes, self.tiles(), *offer(switch, *picked)]

        def add(event: gr.EventData, *picked: str) -> Iterator[Any]:
            yield {self.notes: self.views.html("waiting", "reading")}
            try:
                with self.jobs.turn():
                    rejected = self.desk.add(event.uploads, getattr(event, "text", ""))
            except Exception as error:
                yield {self.notes: self.views.problem(error)}
            else:
                yield shown(self.views.html("rejected", rejected), True, picked)

        def toggle(event: gr.EventData, *picked: str) -> list[Any]:
            with self.jobs.turn():
                before = self.desk.style_names
                self.desk.toggle(event.index)
            return shown(gr.skip(), self.desk.style_names != before, picked)

        def clear(*picked: str) -> list[Any]:
            with self.jobs.turn():
                self.desk.clear()
            return shown("", False, picked)

        # Every click counts, and in the order in which it was made.
        options = {"inputs": pickers, "outputs": [self.notes, self.grid, *pickers], **EVENT}
        options |= {"trigger_mode": "multiple", "concurrency_id": "samples"}
        for source in sources:
            source.upload(add, **options)
        self.grid.select(toggle, **options)
        self.grid.clear(clear, **options)
        page.load(lambda *picked: shown("", True, picked), **options)


class JobPanel:
    """A button that starts a desk's job, its progress with a button to cancel it, and then its result."""

    def __init__(self, desk: Desk, jobs: Jobs, views: Views, label: str, result: Callable[[Any], str]) -> None:
        self.desk, self.jobs, self.views, self.result = desk, jobs, views, result
        with gr.Row():
            self.start = gr.Button(views.say(label), variant="primary", size="lg", scale=2, min_width=130)
            self.cancel = gr.Button(views.say("cancel"), size="lg", visible=False, min_width=100)
        self.status = html(elem_classes="status")

    def connect(self, page: gr.Blocks, inputs: list[Any], work: Callable[..., Any]) -> None:
        """`work` is given a Progress, and then the values of the inputs."""

        def start(*values: Any) -> Iterator[list[Any]]:
            if not (self.desk.job and self.desk.job.busy):
                self.desk.job = self.jobs.start(lambda progress: work(progress, *values))
            yield from self._follow()

        outputs = [self.start, self.cancel, self.status]
        self.start.click(start, inputs, outputs, concurrency_limit=None, **EVENT)
        self.cancel.click(lambda: self.desk.job.cancel() if self.desk.job else None, **EVENT)
        page.load(self._follow, None, outputs, concurrency_limit=None, **EVENT)

    def _follow(self) -> Iterator[list[Any]]:
        job, last = self.desk.job, None
        while job and job.busy:
            if (status := self.views.html("progress", job)) != last:
                yield [gr.update(interactive=False), gr.update(visible=True), last := status]
            time.sleep(_REFRESH_SECONDS)
        status = (
            "" if job is None else self.result(job.result) if job.state == "done" else self.views.html("ended", job)
        )
        yield [gr.update(interactive=True), gr.update(visible=False), status]

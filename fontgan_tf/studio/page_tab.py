"""The pages tab: a hand, a text, pages."""

from typing import Any

import gradio as gr

from fontgan_tf import Hand, PageSetup
from fontgan_tf.progress import Progress
from fontgan_tf.studio.jobs import Jobs
from fontgan_tf.studio.page_desk import PREVIEWED_CHARACTERS, Letter, PageDesk, WrittenPages
from fontgan_tf.studio.views import Views
from fontgan_tf.studio.widgets import JobPanel, Preview, SampleTray, card, drop_zone, html

_FIRST_TEXT = (
    "Dear friend,\n\nThe rain has stopped at last, and the garden smells of mint. "
    "Come on Sunday if you can, and bring the book you promised me.\n\nWith love"
)


def _letter(
    hand: str, text: str, ink: str, ruled: bool, size: str, height: float, variation: float, seed: int
) -> Letter:
    # A slider's box gives None while it is empty.
    return Letter(hand, text, PageSetup(size, ruled, ink, height or 0, variation=variation or 0), int(seed or 0))


class PageTab:
    def __init__(self, page: gr.Blocks, desk: PageDesk, jobs: Jobs, views: Views) -> None:
        self.page, self.desk, self.jobs, self.views = page, desk, jobs, views
        with gr.Tab(views.say("page_tab")) as self.tab, gr.Row(elem_classes="columns"):
            with card("page-samples", 4):
                self._hand()
            with card("page-text", 3):
                self._text()
            with card("page-write", 5):
                self._write()

    def _hand(self) -> None:
        views, names = self.views, Hand.built_in_names()
        html(views.html("step", 1, "choose_hand"))
        self.hand = gr.Radio(views.choices(*names), value=names[0], label=views.say("hand"), show_label=False)
        photos = drop_zone(views.html("drop_zone", "drop_lines"))
        self.tray = SampleTray(self.desk, self.jobs, views, self._tiles)
        self.tray.connect(self.page, [photos], [self.hand], self._offer)

    def _tiles(self) -> str:
        return self.views.html("tiles", self.desk.words, [], self.desk.left_out) if self.desk.words else ""

    def _offer(self, switch: bool, hand: str) -> list[Any]:
        names = self.desk.style_names
        return [gr.update(choices=self.views.choices(*names), value=hand if hand in names and not switch else names[0])]

    def _text(self) -> None:
        views, say, usual = self.views, self.views.say, PageSetup()
        html(views.html("step", 2, "give_text"))
        text = gr.Textbox(_FIRST_TEXT, label=say("text"), lines=6, max_lines=12)
        ink = gr.Radio(views.choices("blue", "black", "red", "green"), value=usual.ink, label=say("ink"))
        ruled = gr.Checkbox(True, label=say("ruled"), container=False)
        with gr.Accordion(say("more"), open=False):
            size = gr.Radio(views.choices("a4", "a5", "letter"), value=usual.size, label=say("paper"))
            height = gr.Slider(6, 16, usual.line_height, step=0.5, label=say("line_height"), buttons=[])
            variation = gr.Slider(0, 2, usual.variation, step=0.1, label=say("variation"), buttons=[])
            seed = gr.Slider(0, 99, 0, step=1, precision=0, label=say("seed"), buttons=[])
        self.letter = [self.hand, text, ink, ruled, size, height, variation, seed]

    def _write(self) -> None:
        views = self.views
        html(views.html("step", 3, "write_pages"))
        shown = Preview("page-preview", self.jobs, views)
        format = gr.Radio(views.choices("pdf", "png", "svg"), value="pdf", label=views.say("format"))

        def preview(*values: Any) -> str:
            letter = _letter(*values)
            return views.html("page_preview", self.desk.preview(letter), len(letter.text) > PREVIEWED_CHARACTERS)

        def write(progress: Progress, format: str, *values: Any) -> WrittenPages:
            return self.desk.write(_letter(*values), format, progress)

        def result(pages: WrittenPages) -> str:
            return views.html("pages_ready", pages, self.desk.workspace.address)

        shown.connect([self.tab.select, self.tray.grid.change], self.letter, preview)
        JobPanel(self.desk, self.jobs, views, "write", result).connect(self.page, [format, *self.letter], write)

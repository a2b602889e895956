"""The font tab: samples, a style, a font."""

from typing import Any

import gradio as gr

from fontgan_tf.fonts.tables import MAX_NAME_LENGTH
from fontgan_tf.progress import Progress
from fontgan_tf.studio.font_desk import BUILT_IN, NOTHING, TYPED, BuiltFont, FontDesk, Mix
from fontgan_tf.studio.jobs import Jobs
from fontgan_tf.studio.views import Views
from fontgan_tf.studio.widgets import EVENT, JobPanel, Preview, SampleTray, card, drop_zone, html

MAX_PREVIEW = 60
_FIRST_TEXT = "春眠不觉晓，处处闻啼鸟。\nHello 2048!"


class FontTab:
    def __init__(self, page: gr.Blocks, desk: FontDesk, jobs: Jobs, views: Views) -> None:
        self.page, self.desk, self.jobs, self.views = page, desk, jobs, views
        with gr.Tab(views.say("font_tab")), gr.Row(elem_classes="columns"):
            with card("font-samples", 4):
                self._samples()
            with card("font-style", 5):
                self._style()
            with card("font-build", 3):
                self._build()

    def _samples(self) -> None:
        views = self.views
        html(views.html("step", 1, "give_samples"))
        with gr.Tabs(elem_classes="ways"):
            with gr.Tab(views.say("photos")):
                photos = drop_zone(views.html("hanzi_drop_zone"))
            with gr.Tab(views.say("draw")):
                pad = html(views.html("pad"), "studio.pad(element, upload, (files) => trigger('upload', files))")
        self.sources = [photos, pad]
        self.tray = SampleTray(self.desk, self.jobs, views, self._tiles)

    def _tiles(self) -> str:
        samples = self.desk.samples
        return self.views.html("tiles", samples.images, samples.labels, self.desk.left_out) if samples else ""

    def _style(self) -> None:
        views, say = self.views, self.views.say
        html(views.html("step", 2, "try_style"))
        shown = Preview("font-preview", self.jobs, views)
        text = gr.Textbox(_FIRST_TEXT, label=say("type_here"), lines=2, max_lines=4, max_length=MAX_PREVIEW)
        self.first = gr.Radio(views.choices(BUILT_IN), value=BUILT_IN, label=say("style"))
        invent = gr.Button(say("invent"), size="md")
        with gr.Accordion(say("blend"), open=False):
            self.second = gr.Radio(views.choices(NOTHING, BUILT_IN), value=NOTHING, label=say("blend_with"))
            percent = gr.Slider(0, 100, 50, step=5, label=say("percent"), buttons=[])
        own = gr.Checkbox(True, label=say("own_glyphs"), container=False, visible=False)
        self.mix = [self.first, self.second, percent, own]

        def preview(text: str, *mix: Any) -> str:
            font = self.desk.preview(Mix(*mix), text[:MAX_PREVIEW])
            return views.html("font_preview", text[:MAX_PREVIEW], font.to_bytes(), font.missing)

        def invented(second: str) -> list[Any]:
            return self._offer(False, self.desk.invent(keep=second), second)

        invent.click(invented, self.second, [self.first, self.second], **EVENT)
        self.tray.connect(self.page, self.sources, [self.first, self.second], self._offer)
        shown.connect([self.page.load, self.tray.grid.change], [text, *self.mix], preview)
        self._show_with_labels(own)

    def _show_with_labels(self, option: gr.Checkbox) -> None:
        """The option matters only when it is known which characters the samples are."""
        self.tray.grid.change(lambda: gr.update(visible=self.desk.has_labels), None, option, **EVENT)

    def _offer(self, switch: bool, first: str, second: str) -> list[Any]:
        names = self.desk.style_names
        choices = [
            (self.views.say("random", seed=name) if name.isdigit() else self.views.say(name), name) for name in names
        ]
        return [
            gr.update(choices=choices, value=first if first in names and not switch else names[0]),
            gr.update(choices=self.views.choices(NOTHING) + choices, value=second if second in names else NOTHING),
        ]

    def _build(self) -> None:
        views, say = self.views, self.views.say
        html(views.html("step", 3, "build_font"))
        name = gr.Textbox(say("default_name"), label=say("name"), max_lines=1, max_length=MAX_NAME_LENGTH)
        characters = gr.Radio(views.choices("gb2312", "common3000", TYPED), value="gb2312", label=say("characters"))
        typed = gr.Textbox(label=say("typed_characters"), lines=2, max_lines=6, visible=False)
        tune = gr.Checkbox(True, label=say("tune"), info=say("tune_info"), visible=False)
        self._show_with_labels(tune)
        with gr.Accordion(say("more"), open=False):
            format = gr.Radio(views.choices("ttf", "otf", "woff2"), value="ttf", label=say("format"))
        characters.change(lambda chosen: gr.update(visible=chosen == TYPED), characters, typed, **EVENT)

        def build(progress: Progress, name: str, chosen: str, typed: str, format: str, tune: bool, *mix: Any) -> Any:
            named = name.strip() or say("default_name")
            return self.desk.build(Mix(*mix), named, chosen, typed or "", format, tune, progress)

        def result(font: BuiltFont) -> str:
            return views.html("font_ready", font, self.desk.workspace.address)

        panel = JobPanel(self.desk, self.jobs, views, "build", result)
        panel.connect(self.page, [name, characters, typed, format, tune, *self.mix], build)

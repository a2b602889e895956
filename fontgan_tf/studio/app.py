"""The studio as a web application: a page in each language, its outputs, and the guard in front of them."""

import warnings
from typing import Literal

import gradio as gr
from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from fontgan_tf.progress import Progress
from fontgan_tf.studio.font_desk import FontDesk
from fontgan_tf.studio.font_tab import FontTab
from fontgan_tf.studio.guard import Guard
from fontgan_tf.studio.jobs import Jobs
from fontgan_tf.studio.page_desk import PageDesk
from fontgan_tf.studio.page_tab import PageTab
from fontgan_tf.studio.views import HERE, Views
from fontgan_tf.studio.widgets import html
from fontgan_tf.studio.workspace import Workspace

MAX_UPLOAD = "200mb"
TEMPLATE_PAGES = 6
_SYSTEM_FONTS = ["system-ui", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "sans-serif"]


def create_app(workspace: Workspace, jobs: Jobs, port: int) -> Guard:
    """The ASGI application. The models start loading at once."""
    fonts, pages = FontDesk(workspace), PageDesk(workspace)
    app = FastAPI(openapi_url=None)

    @app.get("/outputs/template-{paper}.pdf")
    def template(paper: Literal["a4", "letter"]) -> FileResponse:
        with jobs.turn():
            return FileResponse(fonts.template(paper, TEMPLATE_PAGES))

    app.mount("/outputs", StaticFiles(directory=workspace.outputs))
    with gr.Blocks(title="fontgan studio", analytics_enabled=False, fill_width=True) as blocks:
        _page(blocks, fonts, pages, jobs, Views("en"))
    with blocks.route("中文", "zh", show_in_navbar=False):
        _page(blocks, fonts, pages, jobs, Views("zh"))
    # Gradio says this of any app with two pages, though nobody asked for rendering on the server.
    warnings.filterwarnings("ignore", "SSR mode is not supported")
    gr.mount_gradio_app(
        app,
        blocks,
        "",
        footer_links=[],
        run_history=False,
        show_error=False,
        max_file_size=MAX_UPLOAD,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        theme=_theme(),
        css=(HERE / "studio.css").read_text("utf-8"),
        head=f"<script>{(HERE / 'studio.js').read_text('utf-8')}</script>",
    )

    def warm_up(progress: Progress) -> None:
        fonts.warm_up(progress)
        pages.warm_up(progress)

    jobs.start(warm_up)
    return Guard(app, port)


def _page(blocks: gr.Blocks, fonts: FontDesk, pages: PageDesk, jobs: Jobs, views: Views) -> None:
    gr.Navbar(visible=False)
    html(views.html("header"), "studio.header(element)")
    with gr.Tabs(elem_classes="products"):
        FontTab(blocks, fonts, jobs, views)
        PageTab(blocks, pages, jobs, views)
    html(views.html("footer"))


def _theme() -> gr.Theme:
    """Ink, paper and a seal's red, in fonts that the computer already has."""
    theme = gr.themes.Base(
        primary_hue="red",
        secondary_hue="stone",
        neutral_hue="stone",
        radius_size="lg",
        font=_SYSTEM_FONTS,
        font_mono=["monospace"],
    )
    flat = {"block_border_width": "0px", "block_padding": "0px", "block_background_fill": "transparent"}
    flat |= {"block_background_fill_dark": "transparent", "block_radius": "0px"}
    seal = dict.fromkeys(["button_primary_background_fill", "button_primary_background_fill_dark"], "#b5362a")
    return theme.set(
        body_background_fill="#f6f2ea",
        body_text_color_subdued="*neutral_500",
        block_title_text_color="*neutral_600",
        block_title_text_weight="500",
        color_accent="#b5362a",
        checkbox_background_color_selected="#b5362a",
        checkbox_background_color_selected_dark="#b5362a",
        input_background_fill="*neutral_50",
        input_border_width="1px",
        button_primary_background_fill_hover="#9c2c22",
        button_secondary_background_fill="*neutral_100",
        button_secondary_background_fill_hover="*neutral_200",
        **flat,
        **seal,
    )

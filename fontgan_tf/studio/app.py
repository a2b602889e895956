"""The studio's addresses. The page is at `/`; the rest change the session or give files."""

import io
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from fontgan_tf import FontganError, MadeFont, write_template
from fontgan_tf.studio import views
from fontgan_tf.studio.font_orders import Mix
from fontgan_tf.studio.guard import Guard
from fontgan_tf.studio.session import Session
from fontgan_tf.studio.tray import latin_hand
from fontgan_tf.translation import Language

MAX_REQUEST_BYTES, MAX_FILES = 500_000_000, 20_000
MAX_TEXT_BYTES = 4_000_000
TEMPLATE_PAGES = 6


def create_app(session: Session, port: int) -> Guard:
    """The ASGI application."""
    routes = [
        Route("/", _page),
        Route("/actions/{action}", _act, methods=["POST"], max_body_size=MAX_TEXT_BYTES),
        Route("/uploads/{use}", _upload, methods=["POST"]),
        Route("/samples/{id}.png", _sample),
        Route("/template.pdf", _template),
        Route("/specimen.html", _specimen),
        Route("/my.style", _style),
        Route("/my.hand", _hand),
        Mount("/outputs", StaticFiles(directory=session.workspace.outputs)),
        Mount("/static", StaticFiles(directory=views.HERE / "static")),
    ]
    app = Starlette(routes=routes, exception_handlers={FontganError: _refuse}, max_body_size=MAX_REQUEST_BYTES)
    app.state.session = session
    return Guard(app, port)


def _session(request: Request) -> Session:
    return request.app.state.session


def _language(request: Request) -> Language:
    asked = request.query_params.get("lang") or request.headers.get("accept-language", "")
    return "zh" if asked.lower().startswith("zh") else "en"


def _refuse(request: Request, error: Any) -> Response:
    return PlainTextResponse(views.explain(error.message, _session(request), _language(request)), 400)


async def _page(request: Request) -> Response:
    tab = "pages" if request.query_params.get("tab") == "pages" else "font"
    return HTMLResponse(views.render(_session(request), tab, _language(request)))


async def _act(request: Request) -> Response:
    """An action has a `target` in its query, and a value as its body."""
    session, target = _session(request), request.query_params.get("target", "")
    value = (await request.body()).decode(errors="replace")
    actions: dict[str, Callable[[], None]] = {
        "choose": lambda: session.choose(target, value),
        "relabel": lambda: session.relabel(target, value),
        "leave-out": lambda: session.leave_out(target),
        "take-back": lambda: session.take_back(target),
        "redraw": lambda: session.redraw(target),
        "build": lambda: session.build(target),
        "cancel": lambda: session.cancel(target),
        "write": session.write,
        "invent": session.invent,
        "undo": session.undo,
        "start-again": session.start_again,
    }
    actions.get(request.path_params["action"], _not_found)()
    return Response(status_code=204)


async def _upload(request: Request) -> Response:
    session = _session(request)
    async with request.form(max_files=MAX_FILES) as form:
        files = [(each.filename or "", each.file) for each in form.getlist("files") if isinstance(each, UploadFile)]
        uses: dict[str, Callable[[], None]] = {
            "samples": lambda: session.drop(files, legible=request.query_params.get("tab") == "pages"),
            "drawing": lambda: session.draw(files[0][1], request.query_params.get("target", "")),
            "sheet": lambda: session.use_sheet(files[0]),
        }
        await run_in_threadpool(uses.get(request.path_params["use"], _not_found) if files else _not_found)
    return Response(status_code=204)


def _sample(request: Request) -> Response:
    drop, index = _session(request).state.tray.find(request.path_params["id"])
    Image.fromarray(255 - drop.tiles[index].image).save(stream := io.BytesIO(), "PNG", compress_level=1)
    return Response(stream.getvalue(), media_type="image/png")


def _template(request: Request) -> Response:
    paper, latin = request.query_params.get("paper", "a4"), "latin" in request.query_params
    pages, chars = (None, "latin") if latin else (TEMPLATE_PAGES, "")
    return _file(request, lambda path: write_template(path, pages, paper, chars), "application/pdf")


def _specimen(request: Request) -> Response:
    made = _session(request).font.making.result
    if not (made and isinstance(font := made.product.font, MadeFont)):
        raise HTTPException(404)
    return _file(request, lambda path: font.save_specimen(path, language=_language(request)), "text/html")


def _style(request: Request) -> Response:
    """The chosen style: as it was tuned for the font that is on offer, if that is up to date."""
    tab, state = _session(request).font, _session(request).state
    built = tab.making.result.product.style if tab.making.result and tab.is_current(state) else None
    return _file(request, (built or Mix.of(state).style()).save)


def _hand(request: Request) -> Response:
    return _file(request, latin_hand(_session(request).state.tray.words).save)


def _file(request: Request, save: Callable[[Path], None], media_type: str = "application/octet-stream") -> Response:
    """What `save` writes to a file of the name that was asked for."""
    with TemporaryDirectory(dir=_session(request).workspace.uploads) as folder:
        save(path := Path(folder, request.url.path.lstrip("/")))
        return Response(path.read_bytes(), media_type=media_type)


def _not_found() -> None:
    raise HTTPException(404)

"""What the studio answers. Gradio can also proxy, fetch URLs and serve files by path; none of that is let through."""

import json
import re
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_EVENT_BYTES = 8_000_000

_PAGES = re.compile(r"/(zh/?)?")
_READABLE = re.compile(
    r"/(config|theme\.css|manifest\.json|favicon\.ico|(assets|static|svelte|outputs)/.+"
    r"|gradio_api/(info|queue/data|heartbeat/\w+|upload_progress))"
)
_UPLOAD, _EVENT = "/gradio_api/upload", "/gradio_api/queue/join"
_HEADERS = {
    # The browser itself then refuses to load from, or send to, anywhere else. Gradio's templates need the eval.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware that passes on only what the studio's own page asks for."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        # Browsers leave out HTTP's own port.
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        refusal = self._refusal(request)
        if not refusal and scope["path"] == _EVENT:
            body = await _body(request)
            refusal, receive = _refusal_of_event(body), _replaying(body, receive)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> str | None:
        headers, path, reading = request.headers, request.scope["path"], request.method in ("GET", "HEAD")
        host, is_page = headers.get("host"), reading and _PAGES.fullmatch(path)
        # A site can point its own name at this computer, and is then known only by that name.
        if host not in self.hosts or any(name.startswith(("x-forwarded-", "x-gradio-server")) for name in headers):
            return "The studio answers only at its own address."
        # Another site may link to the page, and nothing more.
        embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_page
        if embedded or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        if not (is_page or (_READABLE.fullmatch(path) if reading else path in (_UPLOAD, _EVENT))):
            return "The studio does not serve this."
        return None


async def _body(request: Request) -> bytes:
    """The request's body, cut short once it is past the limit."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_EVENT_BYTES:
            break
    return bytes(body)


def _refusal_of_event(body: bytes) -> str | None:
    """Gradio opens or downloads the `path` of an object in any input. The studio's page never sends one."""
    keys: set[str] = set()

    def note(found: dict[str, Any]) -> None:
        keys.update(found)

    if len(body) > MAX_EVENT_BYTES:
        return f"An event may hold at most {MAX_EVENT_BYTES // 10**6} MB."
    try:
        json.loads(body, object_hook=note)
    except (ValueError, RecursionError):
        return "An event must be JSON."
    return "The studio takes files only as uploads." if "path" in keys else None


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay

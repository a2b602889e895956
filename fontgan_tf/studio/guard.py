"""Whom the studio answers: its own page, on this computer."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    # The browser itself then refuses to load from, or send to, anywhere else, and runs no script but the page's files.
    "Content-Security-Policy": "default-src 'self' data:; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """ASGI middleware that turns away requests made for, or by, any other site."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        # Browsers leave out HTTP's own port.
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        # A site can point its own name at this computer, and is then known only by that name.
        if (host := headers.get("host")) not in self.hosts or "x-forwarded-host" in headers:
            return "The studio answers only at its own address."
        # Another site may link to the page, and nothing more.
        embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and scope["path"] != "/"
        if embedded or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        return None

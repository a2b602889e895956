"""The studio's process: its socket, its temporary folder and its end."""

import errno
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.studio.app import create_app
from fontgan_tf.studio.session import Session
from fontgan_tf.studio.workspace import Workspace

LOOPBACK, USUAL_PORT = "127.0.0.1", 7860
# SIGHUP comes when the terminal's window is closed.
_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_POLL_SECONDS = 0.1


def serve(port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serves until the process is told to end, and gives `on_ready` the address. Call it from the main thread."""
    with (
        _listen(port) as listener,
        _told_to_end() as ending,
        TemporaryDirectory(prefix="fontgan-studio-", ignore_cleanup_errors=True) as folder,
        closing(Session(Workspace(Path(folder)))) as session,
    ):
        port = listener.getsockname()[1]
        # Only "critical" is logged, since closing a page's open connections counts as an error.
        config = uvicorn.Config(create_app(session, port), log_level="critical", ws="none", lifespan="off")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        announced = False
        while not ending.wait(_POLL_SECONDS):
            if not thread.is_alive():
                raise RuntimeError("the studio's web server has stopped")
            if server.started and not announced:
                announced = True
                threading.Thread(target=on_ready, args=(f"http://{LOOPBACK}:{port}/",), daemon=True).start()
                session.prepare("font")  # while the browser starts
        server.should_exit = server.force_exit = True
        thread.join()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = Message("another program is using it") if error.errno == errno.EADDRINUSE else error.strerror
        raise FontganError(
            "port {port}: {cause}; leave out --port to get a free one", port=port, cause=cause
        ) from error


@contextmanager
def _told_to_end() -> Iterator[threading.Event]:
    """An event that Ctrl-C and its kin set, so that they cannot interrupt the tidying up."""
    ending = threading.Event()
    earlier = {number: signal.signal(number, lambda *_: ending.set()) for number in _ENDINGS}
    try:
        yield ending
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

"""`fontgan studio`: fonts and pages in the browser."""

from importlib.util import find_spec
from typing import Annotated

import typer

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.translation import translated


def studio(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 7860, or a free one if that is taken.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the studio in the web browser.")] = True,
) -> None:
    """Make fonts and write pages in your web browser. Nothing leaves this computer."""
    if not all(map(find_spec, ["starlette", "uvicorn", "python_multipart"])):
        raise FontganError('the studio needs an extra; install it in your clone with: pip install ".[studio]"')
    from fontgan_tf.studio.server import serve

    def announce(address: str) -> None:
        typer.echo(translated(Message("The studio is at {address}", address=address)))
        typer.echo(translated(Message("Keep this window open. Ctrl-C ends it, and removes its files.")))
        if browser:
            import webbrowser

            webbrowser.open(address)

    serve(port, announce)

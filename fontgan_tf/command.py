"""What every command line of the package has in common."""

import sys

import typer

from fontgan_tf.errors import FontganError


def new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def run(app: typer.Typer) -> None:
    """Runs the command. A user's mistake exits 2 with its message and no traceback."""
    try:
        app()
    except FontganError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(2)

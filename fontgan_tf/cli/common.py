"""What several commands have in common."""

from pathlib import Path
from typing import Annotated

import typer

from fontgan_tf.errors import Message
from fontgan_tf.files import side_file
from fontgan_tf.translation import translated

Encoding = Annotated[
    str | None, typer.Option(help="The text file's encoding, such as gbk, big5 or cp1252. Default: it is detected.")
]


def warn(*messages: str) -> None:
    for message in messages:
        typer.echo(translated(Message("warning: {message}", message=message)), err=True)


def beside(output: Path, ending: str) -> Path:
    """The name for a file that accompanies the output, with a warning if that cannot be the usual one."""
    usual, path = side_file(output, ending)
    if path != usual:
        warn(
            Message(
                "{usual} is left as it is, since it may be your own; the new one is {name}", usual=usual, name=path.name
            )
        )
    return path

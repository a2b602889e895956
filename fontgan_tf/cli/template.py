"""`fontgan template`: the sheet to print and fill in."""

from pathlib import Path
from typing import Annotated

import typer


def template(
    out: Annotated[Path, typer.Option("--output", "--out", "-o", help="The PDF to write.")] = Path("sheet.pdf"),
    pages: Annotated[
        int, typer.Option(help="1 to 6. Page 1 is enough for a font; page 4 has digits and Latin letters.")
    ] = 1,
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The paper size.")] = "a4",
) -> None:
    """Write a sheet to print, fill in by hand, photograph and give to `fontgan font`."""
    from fontgan_tf.scans.template.printing import write_template

    write_template(out, pages, paper)
    typer.echo(f"Wrote {out}. Print it, fill it in, and run: fontgan font PHOTO... -o My.ttf")

"""`fontgan template`: the sheet to print and fill in."""

from pathlib import Path
from typing import Annotated

import typer

from fontgan_tf.cli.common import Encoding
from fontgan_tf.errors import FontganError
from fontgan_tf.files import protecting


def template(
    out: Annotated[Path, typer.Option("--output", "--out", "-o", help="The PDF to write.")] = Path("sheet.pdf"),
    pages: Annotated[
        int | None,
        typer.Option(
            help="How many fixed pages, up to 6. Page 1 is enough for a font; page 4 has digits and Latin letters. "
            "Default: 1, or all 3 with --chars latin."
        ),
    ] = None,
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The paper size.")] = "a4",
    chars: Annotated[
        str | None,
        typer.Option(
            metavar="latin|FILE|TEXT",
            help="Add cells for these characters, such as a name's; or, with latin, print the sheet for a Latin font.",
        ),
    ] = None,
    encoding: Encoding = None,
    passage: Annotated[
        bool, typer.Option("--passage", help="Instead, print an English passage to copy out for `fontgan write`.")
    ] = False,
) -> None:
    """Write a sheet to print, fill in by hand, photograph and give to `fontgan font`."""
    from fontgan_tf.glyphs.character_sets import names_a_file, read_characters
    from fontgan_tf.scans.template.printing import LATIN, write_template

    if passage:
        from fontgan_tf.scans.template.passage_sheet import write_passage

        if chars is not None or pages is not None:
            raise FontganError("--passage prints one fixed page, so it takes neither --chars nor --pages")
        write_passage(out, paper)
        typer.echo(f"Wrote {out}. Copy it onto a sheet of your own, and run: fontgan write PHOTO --text TEXT")
        return
    if chars is None or chars.lower() == LATIN:
        write_template(out, pages, paper, chars or "")
    else:
        with protecting([chars] if names_a_file(chars) else []):
            write_template(out, pages, paper, read_characters(chars, encoding))
    option = f" --chars {LATIN}" if chars and chars.lower() == LATIN else ""
    typer.echo(f"Wrote {out}. Print it, fill it in, and run: fontgan font PHOTO...{option} -o My.ttf")

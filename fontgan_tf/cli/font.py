"""`fontgan font`: a few samples in, an installable font out."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf.cli.common import Encoding, beside
from fontgan_tf.errors import Message
from fontgan_tf.files import protecting
from fontgan_tf.own_code import Import
from fontgan_tf.progress import progress_bars
from fontgan_tf.translation import translated, user_language

if TYPE_CHECKING:
    from fontgan_tf.font_maker.job import Outcome

_MAX_SHOWN = 40


class Latin(StrEnum):
    sans = "sans"
    serif = "serif"
    hand = "hand"


class Method(StrEnum):
    auto = "auto"
    strokes = "strokes"
    network = "network"


def font(
    samples: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SAMPLE]...",
            help="Images or folders of characters, photos, scans, PDFs, a font to complete, or a saved style. "
            "Default: a built-in brush style.",
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .ttf, .otf or .woff2 file, or a folder for pictures.")
    ] = Path("MyFont.ttf"),
    name: Annotated[str | None, typer.Option(help="The name in font menus. Default: the output file's.")] = None,
    chars: Annotated[
        str,
        typer.Option(metavar="SET|FILE|TEXT", help="What to draw. The sets are gb2312, common3000, big5 and latin."),
    ] = "gb2312",
    encoding: Encoding = None,
    content_font: Annotated[
        Path | None, typer.Option(help="The font whose characters are restyled. Default: Kai, which has 20,000.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="What the page says, to correct how it is read.")] = None,
    drop: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CAPTION", help="Leave out a sample, by its number or label on the contact sheet. Repeatable."
        ),
    ] = None,
    method: Annotated[
        Method, typer.Option(help="Compose hanzi of your own strokes, or draw them by the network. auto: what suits.")
    ] = Method.auto,
    tune: Annotated[
        bool | None,
        typer.Option("--tune/--no-tune", help="Tune the network, if it draws. Default: from 50 labelled samples."),
    ] = None,
    own_glyphs: Annotated[bool, typer.Option(help="Put labelled samples into the font as they were written.")] = True,
    latin: Annotated[Latin | None, typer.Option(help="The kind of letters. Default: what suits the samples.")] = None,
    random: Annotated[bool, typer.Option("--random", help="Invent a style from --seed, with no samples.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Chooses the random style, and seeds tuning.")] = 0,
    blend: Annotated[
        list[Path] | None, typer.Option(metavar="SAMPLE", help="A sample of a second style to blend in. Repeatable.")
    ] = None,
    share: Annotated[float, typer.Option(min=0, max=1, help="The second style's share of a blend.")] = 0.5,
    save_style: Annotated[
        Path | None, typer.Option(help="Save the style here, to give as SAMPLE another time.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="png|svg", help="The pictures in a folder. Default: png.")
    ] = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="RUN", help="Draw with this training run instead of the shipped model.")
    ] = None,
    own_code: Import = None,
) -> None:
    """Make a font from a page of notes or a few samples, with a specimen page and a contact sheet beside it."""
    from fontgan_tf.font_maker.job import FontJob

    with protecting([own_code]), progress_bars() as progress:
        outcome = FontJob(
            samples=samples or [],
            output=output,
            name=name,
            chars=chars,
            encoding=encoding,
            content_font=content_font,
            text=text,
            drop=drop or [],
            method=method.value,
            tune=tune,
            own_glyphs=own_glyphs,
            latin=latin and latin.value,
            random=random,
            seed=seed,
            blend=blend or [],
            share=share,
            save_style=save_style,
            format=format,
            weights=weights,
            language=user_language(),
            beside=beside,
            not_used=_not_used,
            progress=progress,
        ).run()
    _report(outcome, output)


def _not_used(source: str, reason: str) -> None:
    typer.echo(translated(Message("not used: {source}: {reason}", source=source, reason=reason)), err=True)


def _report(outcome: "Outcome", output: Path) -> None:
    from fontgan_tf.fonts.font import name_from

    font, lists = outcome.font, outcome.lists
    origins = ("own", "of them from your samples"), ("composed", "composed of your strokes")
    counts = "".join(f", {len(lists[key]):,} {words}" for key, words in origins if lists[key])
    typer.echo(f"{output}: {len(font.glyphs):,} characters{' added' if font.base else ''}{counts}")
    suspects = len(lists.get("suspects", ""))
    typer.echo(f"{outcome.specimen}: a specimen, with {suspects} glyph{'s' * (suspects != 1)} to check")
    if outcome.sheet:
        typer.echo(f"{outcome.sheet}: the samples as they were read")
    if wanted := lists.get("worth_writing"):
        typer.echo(f"to improve it most, write these too: {wanted} (`fontgan template --chars` prints cells for them)")
    if missing := lists.get("missing"):
        note = Message(
            "missing: {shown} ({count:,} that the content font lacks; try --content-font)",
            shown=_abridged(missing),
            count=len(missing),
        )
        typer.echo(translated(note), err=True)
    if borrowed := lists.get("borrowed"):
        typer.echo(f"borrowed from a bundled handwriting face, since your samples lack them: {_abridged(borrowed)}")
    if output.is_file() and (english := font.english_name(name_from(output))):
        typer.echo(f'systems that are not in Chinese list the font as "{english}"')


def _abridged(characters: str) -> str:
    return characters[:_MAX_SHOWN] + "…" * (len(characters) > _MAX_SHOWN)

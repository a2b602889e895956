"""`fontgan font`: a few samples in, an installable font out."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf.cli.common import Encoding, beside
from fontgan_tf.errors import FontganError
from fontgan_tf.files import atomic_file, check_writable, protecting
from fontgan_tf.own_code import Import
from fontgan_tf.progress import Progress, progress_bars

if TYPE_CHECKING:
    from fontgan_tf.font_maker.making import MadeFont
    from fontgan_tf.font_maker.samples import Samples

_MAX_SHOWN = 40


class Latin(StrEnum):
    sans = "sans"
    serif = "serif"
    hand = "hand"


def font(
    context: typer.Context,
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
    chars: Annotated[str, typer.Option(metavar="gb2312|common3000|FILE|TEXT", help="What to draw.")] = "gb2312",
    encoding: Encoding = None,
    content_font: Annotated[
        Path | None, typer.Option(help="The font whose characters are restyled. Default: Kai, which covers GB2312.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="What a free page says, to label its characters.")] = None,
    drop: Annotated[
        list[str] | None,
        typer.Option(metavar="CAPTION", help="Leave out a sample, by its caption on the contact sheet. Repeatable."),
    ] = None,
    tune: Annotated[
        bool | None, typer.Option("--tune/--no-tune", help="Tune on the samples. Default: from 50 labelled ones.")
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
    """Make a Chinese font from a few samples, with a specimen page and a contact sheet of the samples beside it."""
    from fontgan_tf.fonts.collection import split_choice
    from fontgan_tf.fonts.output import output_format
    from fontgan_tf.fonts.tables import checked_name
    from fontgan_tf.glyphs.character_sets import names_a_file, read_characters
    from fontgan_tf.scans.intake import SAMPLES_SHEET, SPECIMEN
    from fontgan_tf.scans.sample_files import sample_files
    from fontgan_tf.training.run_folder import generator_of

    characters = read_characters(chars, encoding)
    name = None if name is None else checked_name(name)
    if random and (samples or text or drop):
        raise FontganError("--random invents a style, so it takes no samples; use --blend SAMPLE to mix some in")
    given = [split_choice(path)[0] for path in [*(samples or []), *(blend or [])]]
    weights = weights and generator_of(weights)
    inputs = [weights, own_code, *sample_files(given), content_font, chars if names_a_file(chars) else None]
    context.with_resource(protecting(inputs))
    format = output_format(output, format)
    sheet, specimen = beside(output, SAMPLES_SHEET), beside(output, SPECIMEN)
    if save_style:
        _check_style_file(save_style, output, sheet, specimen)

    from fontgan_tf.font_maker.style import FontStyle, content_face

    given_face = content_face(content_font) if content_font else None
    context.with_resource(protecting(given_face.paths if given_face else ()))
    with progress_bars() as progress:
        saved, read = (None, None) if random else _read(samples or [], text, drop or [], sheet, progress)
        if tune and (saved or random):
            raise FontganError(f"{saved or '--random'}: only a style read from labelled samples can be tuned")
        if weights and saved:
            raise FontganError(f"{saved}: a saved style holds its own generator, so it takes no --weights")
        other_saved, other = _read(blend, None, [], None, progress) if blend else (None, None)

        # Only now, so that a bad sample is refused without waiting for these and for Kai.
        from fontgan_tf.font_maker.making import check_completion, check_coverage, make_font
        from fontgan_tf.fonts.font import name_from

        content = content_face(given_face)
        check_coverage(characters, content, characters if saved else "".join(read.labelled() if read else ""))
        if read and read.font and own_glyphs and not blend:
            check_completion(read.font, characters, content, "".join(read.labelled()))

        def style_of(saved: Path | None, read: "Samples | None", tune: bool | None) -> FontStyle:
            if saved:
                return FontStyle.load(saved).with_own_glyphs(read) if read else FontStyle.load(saved)
            if read is None:
                return FontStyle.random(seed, weights)
            return FontStyle.from_samples(
                read, tune=tune, content_font=content, weights=weights, seed=seed, progress=progress
            )

        style = style_of(saved, read, tune)
        if blend:
            style = style.blend(style_of(other_saved, other, None if tune else tune), share)
        if latin:
            style = replace(style, family=latin.value)
        # Saved at once, so that tuning outlasts a cancelled job; but a new output folder has to be made first.
        style_in_output = save_style and save_style.resolve().is_relative_to(output.resolve())
        if save_style and not style_in_output:
            style.save(save_style)
        used = style if own_glyphs else style.with_own_glyphs(None)
        made = make_font(used, characters, name=name, content_font=content, progress=progress)
    made.save(output, format)
    if save_style and style_in_output:
        _check_style_file(save_style)
        style.save(save_style)
    with atomic_file(specimen, SPECIMEN) as partial:
        made.save_specimen(partial, name_from(output))
    _report(made, output, specimen, sheet if read else None)
    if output.is_file() and (english := made.english_name(name_from(output))):
        typer.echo(f'systems that are not in Chinese list the font as "{english}"')


def _check_style_file(path: Path, *other_outputs: Path) -> None:
    """A style replaces only an earlier style."""
    from fontgan_tf.font_maker.style import FONT_STYLE

    check_writable(path)
    if any(str(path.resolve()).casefold() == str(other.resolve()).casefold() for other in other_outputs):
        raise FontganError(f"{path}: another output of this command has that name; give --save-style its own")
    if path.exists() and path.stat().st_size:
        try:
            FONT_STYLE.read(path, arrays=False)
        except FontganError:
            raise FontganError(f"{path}: is not a saved style, and would be overwritten; name another file") from None


def _read(
    paths: list[Path], text: str | None, drop: list[str], sheet: Path | None, progress: Progress
) -> tuple[Path | None, "Samples | None"]:
    """The saved style among the paths, and the samples in the rest. Their contact sheet is saved at once."""
    from fontgan_tf.font_maker.samples import read_samples
    from fontgan_tf.font_maker.style import is_saved_style
    from fontgan_tf.scans.intake import SAMPLES_SHEET

    saved = [path for path in paths if is_saved_style(path)]
    if len(saved) > 1:
        raise FontganError(f"{saved[1]}: a second saved style; to mix two, give one with --blend")
    if saved and paths == saved:
        return saved[0], None
    samples = read_samples([path for path in paths if path not in saved], text, progress)
    for source, reason in samples.rejected:
        typer.echo(f"not used: {source}: {reason}", err=True)
    if sheet:
        with atomic_file(sheet, SAMPLES_SHEET) as partial:
            samples.contact_sheet().save(partial)
    captions = [label or str(number) for number, label in enumerate(samples.labels, 1)]
    if unknown := [caption for caption in drop if caption not in captions]:
        raise FontganError(f"--drop {unknown[0]}: no sample on {sheet} has that number or label")
    return next(iter(saved), None), samples.without(index for index, each in enumerate(captions) if each in drop)


def _report(made: "MadeFont", output: Path, specimen: Path, sheet: Path | None) -> None:
    own = f", {len(made.own):,} of them from your samples" if made.own else ""
    typer.echo(f"{output}: {len(made.glyphs):,} characters{' added' if made.base else ''}{own}")
    typer.echo(f"{specimen}: a specimen, with {len(made.suspects)} glyph{'s' * (len(made.suspects) != 1)} to check")
    if sheet:
        typer.echo(f"{sheet}: the samples as they were read")
    if made.missing:
        shown = made.missing[:_MAX_SHOWN] + "…" * (len(made.missing) > _MAX_SHOWN)
        typer.echo(
            f"missing: {shown} ({len(made.missing):,} that the content font lacks; try --content-font)", err=True
        )

"""`fontgan write` and `fontgan synth`: pages, and training data for recognisers, in the style of samples."""

from pathlib import Path
from typing import Annotated

import typer

from fontgan_tf.cli.common import Encoding, beside, warn
from fontgan_tf.errors import FontganError
from fontgan_tf.files import atomic_file, check_writable, protecting, read_text
from fontgan_tf.progress import progress_bars

Seed = Annotated[int, typer.Option(min=0, help="Another seed gives the same hand on another day.")]


def _sound_weights(path: Path | None) -> Path | None:
    """Refuses a bad file before TensorFlow is imported."""
    if path:
        from fontgan_tf.storage.weights_format import read_header

        read_header(path)
    return path


Weights = Annotated[
    Path | None,
    typer.Option(callback=_sound_weights, help="A fewshot run's generator.npz, in place of the shipped model."),
]


def write(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .pdf, .png or .svg file.")],
    samples: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SAMPLE]...", help="Photos or scans of a few lines, or images of words, by one writer."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="The text to write.")] = None,
    text_file: Annotated[Path | None, typer.Option(help="A plain text file to write.")] = None,
    encoding: Encoding = None,
    reflow: Annotated[bool, typer.Option("--reflow", help="Join the lines of each paragraph first.")] = False,
    hand: Annotated[
        str | None,
        typer.Option(
            help="With no sample, a built-in hand: casual, cursive, neat, round, italic, hasty, fine, marker."
        ),
    ] = None,
    ink: Annotated[str, typer.Option(help="A colour's name, or such as '#1a2f8f'.")] = "blue",
    ruled: Annotated[bool, typer.Option("--ruled/--plain", help="The kind of paper.")] = False,
    size: Annotated[str, typer.Option(help="The paper's size: a4, a5 or letter.")] = "a4",
    line_height: Annotated[float, typer.Option(help="In millimetres. The writing's size follows it.")] = 9.0,
    margin: Annotated[float, typer.Option(help="In millimetres.")] = 20.0,
    dpi: Annotated[int, typer.Option(help="The ink's resolution.")] = 200,
    variation: Annotated[float, typer.Option(help="Unevenness: 0 none, 1 natural, 2 hurried.")] = 1.0,
    seed: Seed = 0,
    weights: Weights = None,
) -> None:
    """Write a text on pages, in the style of a sample of handwriting. Imitate a person only with their consent."""
    from fontgan_tf.pages import layout
    from fontgan_tf.pages.formats import page_file, saver_for
    from fontgan_tf.pages.hand import Hand
    from fontgan_tf.pages.latin.spelling import describe
    from fontgan_tf.pages.page import PageSetup
    from fontgan_tf.pages.writer import PageWriter, writable_text
    from fontgan_tf.scans.intake import REFERENCES_SHEET

    if (text is None) == (text_file is None):
        raise FontganError("give the text with either --text or --text-file")
    if samples and hand:
        raise FontganError("give either samples or --hand, not both")
    saver_for(output)
    setup = PageSetup(size, ruled, ink, line_height, margin, dpi, variation)
    content = read_text(text_file, encoding) if text_file else text or ""
    content = writable_text(layout.reflow(content) if reflow else content, setup, str(text_file or "the text"))
    style = Hand.from_samples(*samples) if samples else Hand.built_in(hand)
    warn(*style.rejected)

    with protecting([text_file, weights, *style.files]):
        check_writable(output)
        with progress_bars() as progress:
            written = PageWriter(style, weights).write(content, output, setup, seed, progress)
        first, last = written.files[0], written.files[-1]
        typer.echo(f"Wrote {written.pages} page{'s' * (written.pages > 1)}: {first}" + f" to {last}" * (last != first))
        if samples:
            sheet = beside(output, REFERENCES_SHEET)
            with atomic_file(sheet, REFERENCES_SHEET) as partial:
                style.sheet().save(partial)
            typer.echo(f"The words that the style was taken from: {sheet}")
    if output.suffix.lower() != ".pdf" and (other := page_file(output, written.pages + 1)).exists():
        warn(f"{other} was there before, and is not a page of this text")
    if written.unwritable:
        warn(f"an empty box stands for each of these, which the model cannot write: {describe(written.unwritable)}")


def synth(
    word_list: Annotated[Path, typer.Argument(help="A text file with a word or short line on each line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the images and their labels.")],
    samples: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SAMPLE]...", help="A file or folder for each writer. Default: the built-in hands."),
    ] = None,
    styles: Annotated[int, typer.Option(min=1, help="How many. Those past the writers' own are invented.")] = 20,
    height: Annotated[int, typer.Option(help="Of the images, in pixels.")] = 64,
    encoding: Encoding = None,
    seed: Seed = 0,
    weights: Weights = None,
) -> None:
    """Make training data for a handwriting recogniser: each entry of a word list in many styles, with labels."""
    from fontgan_tf.pages.hand import Hand
    from fontgan_tf.pages.synthesis import LABELS_FILE, RECORD_FILE, synthesise, usable_entries

    entries = read_text(word_list, encoding).split("\n")
    usable_entries(entries, str(word_list))
    hands = [Hand.from_samples(sample) for sample in samples or ()]
    warn(*(message for hand in hands for message in hand.rejected))
    with protecting([word_list]), progress_bars() as progress:
        made = synthesise(entries, output, styles, hands, height, seed, weights, progress)
    typer.echo(f"Wrote {made.images} images, labelled in {output / LABELS_FILE}")
    if made.skipped:
        warn(f"left out what the model cannot write, such as {made.skipped[0]!r}; see {output / RECORD_FILE}")

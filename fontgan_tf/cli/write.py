"""`fontgan write` and `fontgan synth`: pages, and training data for recognisers, in the style of samples."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fontgan_tf.cli.common import Encoding, beside, warn
from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files import atomic_file, check_writable, protecting, read_text
from fontgan_tf.progress import Progress, progress_bars
from fontgan_tf.translation import translated

if TYPE_CHECKING:
    from fontgan_tf.pages.hand import Hand
    from fontgan_tf.pages.writer import Written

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
            metavar="[SAMPLE]...",
            help="Photos or scans of Chinese or Latin writing, a filled template, a font, or a saved hand or style.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="The text to write.")] = None,
    text_file: Annotated[Path | None, typer.Option(help="A plain text, Markdown (.md) or Word (.docx) file.")] = None,
    encoding: Encoding = None,
    reflow: Annotated[bool, typer.Option("--reflow", help="Join the lines of each paragraph first.")] = False,
    sample_text: Annotated[
        str | None, typer.Option(metavar="TEXT|FILE", help="What the samples say, for writing that is hard to read.")
    ] = None,
    hand: Annotated[
        list[str] | None,
        typer.Option(
            help="A built-in hand for a script that has no sample. "
            "Latin: casual, cursive, neat, round, italic, hasty, fine, marker. "
            "Chinese: gel, ballpoint, fountain, running."
        ),
    ] = None,
    save_hand: Annotated[
        list[Path] | None,
        typer.Option(help="Keep the samples' hand, to give as a sample: Latin .hand, Chinese .style."),
    ] = None,
    ink: Annotated[
        str | None, typer.Option(help="A colour's name, or such as '#1a2f8f'. Default: a Chinese sample's, or blue.")
    ] = None,
    paper: Annotated[str, typer.Option(help="plain, ruled, squared (composition paper) or tianzige.")] = "plain",
    ruled: Annotated[bool, typer.Option("--ruled/--plain", help="Short for --paper ruled.")] = False,
    paper_photo: Annotated[Path | None, typer.Option(help="A photo of a sheet to write on, along its lines.")] = None,
    vertical: Annotated[bool, typer.Option("--vertical", help="Write in columns, from the right.")] = False,
    indent: Annotated[int, typer.Option(help="Of a Chinese paragraph, in hanzi.")] = 2,
    size: Annotated[str, typer.Option(help="The paper's size: a4, a5 or letter.")] = "a4",
    line_height: Annotated[float, typer.Option(help="In millimetres. The writing's size follows it.")] = 9.0,
    margin: Annotated[float, typer.Option(help="In millimetres.")] = 20.0,
    dpi: Annotated[int, typer.Option(help="The ink's resolution.")] = 200,
    transparent: Annotated[bool, typer.Option("--transparent", help="Leave out the white of the paper.")] = False,
    scanned: Annotated[bool, typer.Option("--scanned", help="Make the page look scanned.")] = False,
    single_line: Annotated[
        bool, typer.Option("--single-line", help="An SVG of the pen's paths in stroke order, for a plotter.")
    ] = False,
    variation: Annotated[float, typer.Option(help="Unevenness: 0 none, 1 natural, 2 hurried.")] = 1.0,
    seed: Seed = 0,
    weights: Weights = None,
) -> None:
    """Write a Chinese or Latin text on pages, in the hand of a sample. Imitate a person only with their consent."""
    from fontgan_tf.pages.casting import checked
    from fontgan_tf.pages.formats import saver_for
    from fontgan_tf.pages.hand_files import checked_suffix
    from fontgan_tf.pages.page_setup import PageSetup
    from fontgan_tf.pages.papers import sheet_for
    from fontgan_tf.pages.text.document import Document
    from fontgan_tf.pages.writer import PageWriter

    if (text is None) == (text_file is None):
        raise FontganError("give the text with either --text or --text-file")
    if not samples and (sample_text or save_hand):
        raise FontganError("--sample-text and --save-hand need a sample")
    layout = (paper, paper_photo, vertical, indent, transparent, scanned, single_line)
    setup = PageSetup(size, ruled, ink, line_height, margin, dpi, variation, *layout)
    saver_for(output, setup)
    for path in save_hand or ():
        checked_suffix(path)
    typed = Document(text or "").reflowed() if reflow else Document(text or "")
    document = checked(Document.read(text_file, encoding, reflow) if text_file else typed, sheet_for(setup))
    transcript = _as_file(sample_text) if sample_text else None

    with protecting([text_file, transcript, weights, paper_photo, *(samples or ())]):
        check_writable(output)
        with progress_bars() as progress:
            said = read_text(transcript, encoding) if transcript else sample_text
            style = _hand(samples or [], hand or [], said, progress)
            with protecting(style.files):
                for path in save_hand or ():
                    style.save(path)
                written = PageWriter(style, weights).write(document, output, setup, seed, progress)
        warn(*(Message("not used: {sample}", sample=sample) for sample in style.rejected))
        _report(written, output)
        if samples:
            with protecting(style.files):
                _save_references(style, output)


def _as_file(value: str) -> Path | None:
    from fontgan_tf.glyphs.character_sets import names_a_file

    return Path(value) if names_a_file(value) else None


def _hand(samples: list[Path], names: list[str], text: str | None, progress: Progress) -> "Hand":
    from fontgan_tf.pages.hand import Hand

    named = [Hand.built_in(name) for name in names]
    hand = Hand.from_samples(*samples, text=text, progress=progress) if samples else Hand()
    for name, other in zip(names, named, strict=True):
        if other.scripts[0] in hand.scripts:
            raise FontganError("--hand {name}: a hand for that script is given already; leave one out", name=name)
        hand += other
    return hand


def _report(written: "Written", output: Path) -> None:
    from fontgan_tf.pages.formats import page_file
    from fontgan_tf.pages.latin.spelling import describe

    first, last = written.files[0], written.files[-1]
    if written.pages == 1:
        _say(Message("Wrote 1 page: {first}", first=first))
    elif first == last:
        _say(Message("Wrote {count} pages: {first}", count=written.pages, first=first))
    else:
        _say(Message("Wrote {count} pages: {first} to {last}", count=written.pages, first=first, last=last))
    if written.non_commercial:
        _say(Message("The weights that wrote its Latin were trained on IAM, and are for non-commercial research only."))
    if output.suffix.lower() != ".pdf" and (other := page_file(output, written.pages + 1)).exists():
        warn(Message("{path} was there before, and is not a page of this text", path=other))
    if written.unwritable:
        listed = describe(written.unwritable)
        warn(Message("an empty box stands for each of these, which the hand cannot write: {listed}", listed=listed))


def _say(message: Message) -> None:
    typer.echo(translated(message))


def _save_references(hand: "Hand", output: Path) -> None:
    from fontgan_tf.scans.intake import REFERENCES_SHEET

    sheet = beside(output, REFERENCES_SHEET)
    with atomic_file(sheet, REFERENCES_SHEET) as partial:
        hand.sheet().save(partial)
    _say(Message("What the hand was taken from: {path}", path=sheet))
    if hand.latin and not hand.latin.has_own_letters:
        _say(Message("Too few Latin words could be read to use the writer's own letters; --sample-text would help."))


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
        warn(
            Message(
                "left out what the model cannot write, such as {characters!r}; see {output}",
                characters=made.skipped[0],
                output=output / RECORD_FILE,
            )
        )

"""Images, photos, scans and PDFs of Chinese characters in, glyphs by the model's convention out."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import KAI_FILE, kai
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ink.sheets import tile
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.characters.cuts import Cut, frame_cuts
from fontgan_tf.scans.characters.free_page import LATIN_WRITING, check_is_hanzi, read_page, read_single
from fontgan_tf.scans.characters.guides import without_coloured_guides
from fontgan_tf.scans.characters.labels import label_from_name, label_from_text
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.characters.script_judge import judge
from fontgan_tf.scans.cleaning.blobs import Blobs
from fontgan_tf.scans.cleaning.levels import strong
from fontgan_tf.scans.cleaning.marks import erase_marks, nested_squares
from fontgan_tf.scans.cleaning.paper import Paper, find_paper
from fontgan_tf.scans.intake import Paths, Rejection, read_each
from fontgan_tf.scans.template.reading import find_template, read_template

MAX_SAMPLES = 20_000

# Below these sizes in pixels, a picture cannot be a page, or is not one if it is named after a character.
_SMALLEST_PAGE, _SMALLEST_NAMED_PAGE = 129, 600
_SHEET_SAMPLES, _SHEET_COLUMNS, _CAPTION = 1200, 12, 26


@dataclass(frozen=True, eq=False)
class CharacterSamples:
    """What was read from the user's samples.

    Attributes:
        images: (N, 128, 128) uint8, ink 255 on paper 0, by the glyph convention.
        labels: each one's character, where its file name, template cell or the typed text says.
        sources: the file of each, with its page and cell or line.
        rejected: the name of each file, page or cell that gave no sample, and the reason.
    """

    images: np.ndarray
    labels: list[str | None]
    sources: list[str]
    rejected: list[Rejection] = field(default_factory=list)

    def contact_sheet(self) -> Image.Image:
        """The samples with their labels, or their numbers. Of thousands, an even selection is shown."""
        font = ImageFont.truetype(KAI_FILE, _CAPTION - 4)
        cells = []
        for index in np.linspace(0, len(self.images) - 1, min(len(self.images), _SHEET_SAMPLES)).round().astype(int):
            label, caption = self.labels[index], Image.new("L", (SIZE, _CAPTION))
            words = str(index + 1) if label is None else label if label in kai().characters else f"U+{ord(label):04X}"
            ImageDraw.Draw(caption).text((4, 2), words, 150, font)
            cells.append(np.vstack([np.asarray(caption), self.images[index]]))
        columns = max(_SHEET_COLUMNS, round(len(cells) ** 0.5))
        return tile([cells[start : start + columns] for start in range(0, len(cells), columns)])


def read_character_samples(paths: Paths, text: str | None = None, progress: Progress = silent) -> CharacterSamples:
    """The characters in image and PDF files, and in folders of them.

    A picture may show one character, a page of our template, or characters written apart on any paper.

    Args:
        text: what the samples without a label say, in reading order.

    Raises:
        FontganError: if a named file is missing, damaged or blank, if no file has a hanzi, or if the text and the
            samples do not agree.
    """
    rejected: list[Rejection] = []
    readings, count, text = [], 0, (text or "").strip()
    for reading in read_each(paths, partial(_read, rejected, not text), rejected, progress):
        readings.append(reading)
        count += len(reading.cuts)
        if count > MAX_SAMPLES:
            raise FontganError(f"{reading.name}: more than the limit of {MAX_SAMPLES:,} samples")
    if text:
        label_from_text(readings, text)
    _check_script([reading.cuts[0] for reading in readings if not reading.page and not reading.cuts[0].label])
    _lend_scale([reading for reading in readings if reading.cuts[0].on_template])
    cuts = [cut for reading in readings for cut in reading.cuts]
    return CharacterSamples(frame_cuts(cuts), [cut.label for cut in cuts], [cut.source for cut in cuts], rejected)


def _read(rejected: list[Rejection], hanzi_only: bool, path: Path, name: str, picture: Image.Image) -> Reading:
    paper, label = find_paper(picture), label_from_name(path)
    darkness = without_coloured_guides(paper)
    if max(picture.size) >= (_SMALLEST_NAMED_PAGE if label else _SMALLEST_PAGE):
        left_out: list[Rejection] = []
        page = _read_as_page(paper, darkness, name, left_out, hanzi_only and label is None)
        # A page may be called 字.jpg, but the parts of a character may also stand well apart.
        if page and (label is None or len(page.cuts) > 4 or page.cuts[0].on_template):
            rejected += left_out
            return page
    ink = read_single(paper, darkness)
    cut = Cut.of(ink, name, path.parent)
    cut.label, cut.canvas = label, picture.size
    if cut.is_hanzi:
        check_is_hanzi(ink)
    return Reading(name, [cut])


def _read_as_page(
    paper: Paper, darkness: np.ndarray, name: str, rejected: list[Rejection], hanzi_only: bool
) -> Reading | None:
    blobs = Blobs(strong(paper.darkness))
    rings = nested_squares(blobs)
    if page := find_template(blobs, rings):
        return Reading(name, read_template(paper.darkness, page, name, rejected))
    # Printed marks come in threes or more. A lone one is a character, such as 回 with a blotted middle.
    unmarked = erase_marks(darkness, blobs, rings) if len(rings) > 2 else darkness
    return read_page(paper, unmarked, name, rejected, hanzi_only)


def _check_script(singles: list[Cut]) -> None:
    """Pictures of one unlabelled piece each are judged together, since a lone 乙 or 丁 might be a letter."""
    if judge([cut.ink for cut in singles]).is_latin:
        more = f" and {len(singles) - 1} more" if len(singles) > 1 else ""
        raise FontganError(f"{singles[0].source}{more}: {LATIN_WRITING}")


def _lend_scale(pages: list[Reading]) -> None:
    """A template page without hanzi takes its scale from the first page that has some."""
    with_hanzi = [page for page in pages if any(cut.is_hanzi for cut in page.cuts)]
    for page in pages:
        if with_hanzi and not any(cut.is_hanzi for cut in page.cuts):
            for cut in page.cuts:
                cut.group = with_hanzi[0].cuts[0].group

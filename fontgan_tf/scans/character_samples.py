"""Images, photos, scans and PDFs of Chinese characters in, glyphs by the model's convention out."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.fonts.face import KAI_FILE, kai
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ink.sheets import tile
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.characters.checking import are_letters, check_labels, is_miscut, read_alone
from fontgan_tf.scans.characters.cuts import frame_cuts
from fontgan_tf.scans.characters.guesses import best
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.characters.transcript import label_from_text
from fontgan_tf.scans.intake import Paths, Rejection, read_each
from fontgan_tf.scans.notes.habits import PageHabits
from fontgan_tf.scans.notes.page import listed
from fontgan_tf.scans.picture_reading import LATIN_WRITING, read_picture

MAX_SAMPLES = 20_000
FEW_PICTURES = 8
"""So many unnamed pictures of one character only set the style. Reading them would double the time of a small font."""

_STAGE, _CHECKED_AT_ONCE = Message("Checking labels"), 200
_SHEET_SAMPLES, _SHEET_COLUMNS, _CAPTION = 1200, 12, 26


@dataclass(frozen=True, eq=False)
class CharacterSamples:
    """What was read from the user's samples.

    Attributes:
        images: (N, 128, 128) uint8, ink 255 on paper 0, by the glyph convention.
        labels: each one's character, where it is sure. A character may have been written more than once.
        sources: the file of each, with its page and cell or line.
        rejected: the name of each file, page or cell that gave no sample or lost its label, and the reason.
        trust: how good a copy of its character each is, the higher the better; empty if all are alike.
        habits: what the fullest page of notes measures, if there was one.
    """

    images: np.ndarray
    labels: list[str | None]
    sources: list[str]
    rejected: list[Rejection] = field(default_factory=list)
    trust: list[float] = field(default_factory=list, kw_only=True)
    habits: PageHabits | None = field(default=None, kw_only=True)

    def contact_sheet(self) -> Image.Image:
        """The samples with their numbers and labels. Of thousands, an even selection is shown."""
        font = ImageFont.truetype(KAI_FILE, _CAPTION - 4)
        cells = []
        for index in np.linspace(0, len(self.images) - 1, min(len(self.images), _SHEET_SAMPLES)).round().astype(int):
            label, caption = self.labels[index], Image.new("L", (SIZE, _CAPTION))
            ImageDraw.Draw(caption).text((4, 2), str(index + 1), 130, font)
            if label:
                known, glyphs = kai().render(label, _CAPTION)
                if known:
                    caption.paste(Image.fromarray(glyphs[0]), (SIZE - _CAPTION - 4, 0))
                else:
                    ImageDraw.Draw(caption).text((SIZE - 4, 2), f"{ord(label):04X}", 255, font, "ra")
            cells.append(np.vstack([np.asarray(caption), self.images[index]]))
        columns = max(_SHEET_COLUMNS, round(len(cells) ** 0.5))
        return tile([cells[start : start + columns] for start in range(0, len(cells), columns)])


def read_character_samples(paths: Paths, text: str | None = None, progress: Progress = silent) -> CharacterSamples:
    """The characters in image and PDF files, and in folders of them.

    A picture may show one character, a page of our template, or an ordinary page of writing.

    Args:
        paths: the files and folders.
        text: what the samples without a label say. It corrects the reading, and may have slips.
        progress: told of each file.

    Raises:
        FontganError: if a named file is missing, damaged or blank, or if no file has a hanzi.

    >>> from fontgan_tf.files import ASSETS
    >>> read_character_samples(ASSETS / "samples" / "hanzi").images.shape
    (8, 128, 128)
    """
    rejected: list[Rejection] = []
    readings, count, text = [], 0, (text or "").strip()
    for reading in read_each(paths, partial(read_picture, rejected, bool(text)), rejected, progress):
        readings.append(reading)
        count += len(reading.cuts)
        if count > MAX_SAMPLES:
            raise FontganError("{name}: more than the limit of {limit:,} samples", name=reading.name, limit=MAX_SAMPLES)
    if (
        text
        or count > FEW_PICTURES
        or any(each.cuts[0].label or each.cuts[0].alone or each.orders for each in readings)
    ):
        _label(readings, text, rejected, progress)
    _lend_scale([reading for reading in readings if reading.cuts[0].on_template])
    cuts = [cut for reading in readings for cut in reading.cuts]
    labels, sources, trust = [cut.label for cut in cuts], [cut.source for cut in cuts], [cut.trust for cut in cuts]
    habits = max(readings, key=lambda reading: len(reading.cuts) if reading.habits else 0).habits
    return CharacterSamples(frame_cuts(cuts), labels, sources, rejected, trust=trust, habits=habits)


def _label(readings: list[Reading], text: str, rejected: list[Rejection], progress: Progress) -> None:
    """Gives labels and checks them."""
    cuts = [cut for reading in readings for cut in reading.cuts]
    for start in range(0, len(cuts), _CHECKED_AT_ONCE):
        progress(_STAGE, start, len(cuts))
        read_alone(cuts[start : start + _CHECKED_AT_ONCE])
    if text:
        label_from_text(readings, text, rejected)
    unnamed = [each.cuts[0] for each in readings if not each.orders and not each.cuts[0].label]
    if not text and are_letters(unnamed):
        raise FontganError(
            "{name} and {count} more: {reason}", name=unnamed[0].source, count=len(unnamed) - 1, reason=LATIN_WRITING
        )
    check_labels(cuts, rejected)
    for reading in readings:
        if unsure := [best(cut.in_line)[0] for cut in reading.cuts if cut.in_line and not cut.label]:
            rejected.append((listed(reading.name, unsure), Message("not read surely")))
            reading.cuts = [cut for cut in reading.cuts if not is_miscut(cut)] or reading.cuts
    progress(_STAGE, len(cuts), len(cuts))


def _lend_scale(pages: list[Reading]) -> None:
    """A template page without hanzi takes its scale from the first page that has some."""
    with_hanzi = [page for page in pages if any(cut.is_hanzi for cut in page.cuts)]
    for page in pages:
        if with_hanzi and not any(cut.is_hanzi for cut in page.cuts):
            for cut in page.cuts:
                cut.group = with_hanzi[0].cuts[0].group

"""Finding out what a picture of Chinese writing is, and giving it to the reader or cutter that suits it."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf.errors import Message
from fontgan_tf.scans.characters.checking import are_letters, count_legible, is_legible, may_be_hanzi
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.free_page import check_is_hanzi, may_be_a_page, read_single, read_spaced
from fontgan_tf.scans.characters.guides import without_coloured_guides
from fontgan_tf.scans.characters.labels import label_from_name
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.cleaning.blobs import Blobs
from fontgan_tf.scans.cleaning.levels import strong
from fontgan_tf.scans.cleaning.marks import erase_marks, nested_squares
from fontgan_tf.scans.cleaning.paper import Paper, find_paper
from fontgan_tf.scans.intake import Rejection
from fontgan_tf.scans.notes.page import read_notes
from fontgan_tf.scans.notes.survey import survey
from fontgan_tf.scans.pictures import UnusableError
from fontgan_tf.scans.template.reading import find_template, read_template

LATIN_WRITING = Message(
    "looks like Latin writing, and a font needs hanzi: `fontgan write` imitates Latin. "
    "If it is Chinese, say what it reads with --text"
)

_NO_HANZI = Message("no Chinese writing was found in it. If there is some, say what it reads with --text")
_SMALLEST_PHOTO, _SMALLEST_NAMED_PAGE = 400, 600  # pixels
# The halves of 明 read as two characters, so fewer than this make a page only if they stand well apart.
_FEWEST_READ, _FEWEST_ON_NAMED_PAGE = 3, 5
_WELL_READ = 0.75
_AS_GOOD = 0.8
_CELL_PITCH = 1.5  # in characters' sizes


def read_picture(rejected: list[Rejection], has_text: bool, path: Path, name: str, picture: Image.Image) -> Reading:
    """The characters of a template page, an ordinary page, or a picture of one. No label is checked yet."""
    paper, label = find_paper(picture), label_from_name(path)
    is_chinese = has_text or bool(label)
    if (not label or max(picture.size) >= _SMALLEST_NAMED_PAGE) and may_be_a_page(paper, paper.darkness):
        blobs = Blobs(strong(paper.darkness))
        rings = nested_squares(blobs)
        if template := find_template(blobs, rings):
            return Reading(name, read_template(paper.darkness, template, name, rejected))
        # Printed marks come in threes or more. A lone one is a character, such as 回 with a blotted middle.
        unmarked = erase_marks(np.ones_like(paper.darkness), blobs, rings) if len(rings) > 2 else 1
        del blobs  # They take more memory than the picture.
        page, left_out = _read_page(paper, unmarked, name, is_chinese)
        # A page may be called 字.jpg, but the parts of a character may also stand well apart.
        if page and (not label or len(page.cuts) >= _FEWEST_ON_NAMED_PAGE):
            rejected += left_out
            return page
    ink = read_single(paper, without_coloured_guides(paper))
    cut = Cut.of(ink, name, _folder_of_set(path))
    cut.label, cut.canvas = label, picture.size
    if cut.is_hanzi:
        check_is_hanzi(ink)
    if not is_chinese and not paper.is_drawn and max(picture.size) >= _SMALLEST_PHOTO and not may_be_hanzi([cut]):
        raise UnusableError(_NO_HANZI)
    return Reading(name, [cut])


def _folder_of_set(path: Path) -> Path:
    """Where each character has a folder of its own, the set is the folder above."""
    folder = path.absolute().parent
    return folder.parent if label_from_name(folder / "_") else folder


def _read_page(
    paper: Paper, unmarked: np.ndarray | int, name: str, is_chinese: bool
) -> tuple[Reading | None, list[Rejection]]:
    """The page as its lines are read, or by the plain cutter if that does better; and what was left out."""
    page = survey(paper, paper.darkness * unmarked)
    if page.is_latin and not is_chinese:
        raise UnusableError(LATIN_WRITING)
    unread: list[Rejection] = []
    notes = read_notes(page, name, unread)
    read = count_legible(notes.cuts) if notes else 0
    if not notes or read < _FEWEST_READ:
        return _cut_plainly(paper, unmarked, page.turns, name, is_chinese)
    is_well_read = is_legible(notes.cuts, _WELL_READ)
    # The plain cutter is the better at a practice sheet's guides, but cannot tell print or punctuation from hanzi.
    if not is_well_read or (notes.miscut and notes.habits and notes.habits.pitch > _CELL_PITCH):
        with suppress(UnusableError):
            spaced, uncut = _cut_plainly(paper, unmarked, page.turns, name, is_chinese=True)
            least, most = (read + 1, len(notes.cuts) + notes.miscut) if is_well_read else (_AS_GOOD * read, np.inf)
            if spaced and len(spaced.cuts) <= most and count_legible(spaced.cuts) >= least:
                spaced.habits = notes.habits
                return spaced, uncut
    return notes, unread


def _cut_plainly(
    paper: Paper, unmarked: np.ndarray | int, turns: int, name: str, is_chinese: bool
) -> tuple[Reading | None, list[Rejection]]:
    uncut: list[Rejection] = []
    spaced = read_spaced(paper, without_coloured_guides(paper) * unmarked, turns, name, uncut)
    if not spaced or is_chinese:
        return spaced, uncut
    if are_letters(spaced.cuts):
        raise UnusableError(LATIN_WRITING)
    return spaced if may_be_hanzi(spaced.cuts) else None, uncut

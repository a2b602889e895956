"""Which script a sample is written in."""

import string
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from PIL import Image

from fontgan_tf.errors import Message
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.progress import silent
from fontgan_tf.scans.characters.checking import are_letters, may_be_hanzi
from fontgan_tf.scans.characters.free_page import check_is_hanzi, may_be_a_page, read_single, read_spaced
from fontgan_tf.scans.characters.guesses import among_hanzi, best, guesses_alone
from fontgan_tf.scans.characters.guides import without_coloured_guides
from fontgan_tf.scans.characters.resemblance import resemblance
from fontgan_tf.scans.cleaning.blobs import extents
from fontgan_tf.scans.cleaning.paper import Paper, find_paper
from fontgan_tf.scans.intake import Paths, read_each
from fontgan_tf.scans.notes.survey import survey
from fontgan_tf.scans.pictures import UnusableError
from fontgan_tf.scans.recogniser import recognise

Script = Literal["chinese", "latin"]

_NO_WRITING = Message("shows no writing that can be read")
_ASKED = 7
_FEWEST_HANZI = 2
_LIKELY, _ALIKE = 0.6, 1.5
_BLOT = 0.25  # No stroke is this share of its character wide, but a figure or a shadow is.
_LETTERS = set(string.ascii_letters + string.digits) - set("0Oo1lID")  # A blot or a line reads as those.


def script_of(path: Paths) -> Script:
    """The script of an image or PDF, or of a folder of them. A mixture is Chinese unless it has few hanzi.

    Args:
        path: a file or a folder, or several. Only the first few pictures are looked at.

    Raises:
        FontganError: if the file is missing or damaged, or shows no writing that can be read.

    >>> from fontgan_tf.files import ASSETS
    >>> script_of(ASSETS / "samples" / "hanzi")
    'chinese'
    """
    votes = {"chinese": 0, "latin": 0}
    with closing(read_each(path, _evidence, [], silent)) as pictures:
        for script, weight in pictures:
            votes[script] += weight
            if max(votes.values()) >= _ASKED:
                break
    return "chinese" if votes["chinese"] >= votes["latin"] else "latin"


def _evidence(path: Path, name: str, picture: Image.Image) -> tuple[Script, int]:
    """A picture's script, and how many characters say so."""
    paper = find_paper(picture)
    found = _of_page(paper, name) if may_be_a_page(paper, paper.darkness) else None
    return found or (_of_single(read_single(paper, without_coloured_guides(paper))), 1)


def _of_page(paper: Paper, name: str) -> tuple[Script, int] | None:
    page = survey(paper, paper.darkness)
    if page.is_latin:
        return "latin", page.letters
    if page.hanzi >= _ASKED:
        return "chinese", page.hanzi
    # The lines of an alphabet sheet or of seal script say little.
    with suppress(UnusableError):
        if (spaced := read_spaced(paper, without_coloured_guides(paper), 0, name, [])) and len(spaced.cuts) >= _ASKED:
            if are_letters(spaced.cuts):
                return "latin", _ASKED
            if may_be_hanzi(spaced.cuts):
                return "chinese", _ASKED
    return ("chinese", page.hanzi) if page.hanzi >= _FEWEST_HANZI else None


def _of_single(ink: np.ndarray) -> Script:
    check_is_hanzi(ink)
    thickest = 2 * cv2.distanceTransform(np.pad(ink // 128, 1), cv2.DIST_L2, 3).max()
    if thickest > _BLOT * extents(np.array(ink_box(ink))):
        raise UnusableError(_NO_WRITING)
    guesses = guesses_alone([ink])[0]
    hanzi, chance = best(among_hanzi(guesses))
    if chance > _LIKELY and not best(guesses)[0].isascii() and not resemblance([ink], hanzi)[0] < _ALIKE:
        return "chinese"
    found = next(recognise([np.pad(ink, len(ink) // 8)]))
    sure = {character for character, chance in zip(found.text, found.confidences, strict=True) if chance > _LIKELY}
    if sure & _LETTERS:
        return "latin"
    raise UnusableError(_NO_WRITING)

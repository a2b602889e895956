"""Which script a sample is written in."""

import string
from contextlib import closing
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from fontgan_tf.progress import silent
from fontgan_tf.scans.characters.free_page import may_be_a_page, read_single
from fontgan_tf.scans.characters.guesses import among_hanzi, best, guesses_alone
from fontgan_tf.scans.characters.guides import without_coloured_guides
from fontgan_tf.scans.characters.resemblance import resemblance
from fontgan_tf.scans.cleaning.paper import find_paper
from fontgan_tf.scans.intake import Paths, read_each
from fontgan_tf.scans.notes.survey import survey
from fontgan_tf.scans.pictures import UnusableError
from fontgan_tf.scans.recogniser import recognise

Script = Literal["chinese", "latin"]

_ASKED = 7
_FEWEST_HANZI = 2
_LIKELY, _ALIKE = 0.6, 1.5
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
    if may_be_a_page(paper, paper.darkness):
        page = survey(paper, paper.darkness)
        if page.is_latin:
            return "latin", page.letters
        if page.hanzi >= _FEWEST_HANZI:
            return "chinese", page.hanzi
    ink = read_single(paper, without_coloured_guides(paper))
    guesses = guesses_alone([ink])[0]
    hanzi, chance = best(among_hanzi(guesses))
    if chance > _LIKELY and not best(guesses)[0].isascii() and not resemblance([ink], hanzi)[0] < _ALIKE:
        return "chinese", 1
    found = next(recognise([np.pad(ink, len(ink) // 8)]))
    if any(c in _LETTERS and p > _LIKELY for c, p in zip(found.text, found.confidences, strict=True)):
        return "latin", 1
    raise UnusableError("shows no writing that can be read")

"""Matching the text that the user typed to what was read. The labels that it gives are checked like any other."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import chain

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.fonts.face import HANZI
from fontgan_tf.scans.characters.checking import is_legible, likeliest, read_alone
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.guesses import best
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.characters.resemblance import resemblance
from fontgan_tf.scans.intake import Rejection

# Where the text and the reading differ in length, a cut is offered no more than this many typed characters.
_LONGEST_GAP = 6
_POSSIBLE = 0.003
_SHORTEST_RUN = 2


def label_from_text(readings: Sequence[Reading], text: str, rejected: list[Rejection]) -> None:
    """Labels the cuts that have no label. The pages may be in any order, and the text may lack or add characters."""
    typed = "".join(HANZI.findall(unicodedata.normalize("NFC", text)))
    waiting = [reading for reading in readings if not any(cut.label for cut in reading.cuts)]
    singles = Reading(
        Message("the pictures of one character"), [cut for each in waiting if not each.orders for cut in each.cuts]
    )
    cuts = [cut for reading in waiting for cut in _hanzi(reading.cuts)]
    read_alone(cuts)
    if len(cuts) == len(typed) and not is_legible(cuts):
        _label_in_order(waiting, typed)
        return
    for reading in [*(each for each in waiting if each.orders), singles]:
        if reading.orders:
            reading.follow(max(reading.orders, key=lambda lines: _agreement(list(chain(*lines)), typed)))
        if reading.cuts and not _align(_hanzi(reading.cuts), typed):
            reason = Message(
                "the text, which does not match it: {typed} hanzi were typed and {found} found",
                typed=len(typed),
                found=len(cuts),
            )
            rejected.append((reading.name, reason))


def _hanzi(cuts: Iterable[Cut]) -> list[Cut]:
    return [cut for cut in cuts if cut.middle is None]


def _matcher(cuts: list[Cut], typed: str) -> SequenceMatcher:
    return SequenceMatcher(None, "".join(best(likeliest(cut))[0] or "?" for cut in cuts), typed, autojunk=False)


def _agreement(cuts: list[Cut], typed: str) -> int:
    return sum(
        block.size for block in _matcher(_hanzi(cuts), typed).get_matching_blocks() if block.size >= _SHORTEST_RUN
    )


def _align(cuts: list[Cut], typed: str) -> bool:
    """Offers each cut the character that was typed at its place. Returns whether the text is about this writing."""
    edits = _matcher(cuts, typed).get_opcodes()
    if _agreement(cuts, typed) < max(min(len(cuts), len(typed)) // 4, 1):
        if len(cuts) != len(typed):
            return False
        edits = [("replace", 0, len(cuts), 0, len(typed))]
    for _, start, end, first, last in edits:
        if end - start == last - first:
            for cut, character in zip(cuts[start:end], typed[first:last], strict=True):
                cut.label = character
        elif last - first <= _LONGEST_GAP:
            for cut in cuts[start:end]:
                character, chance = best({c: p for c, p in likeliest(cut).items() if c in typed[first:last]})
                cut.label = character if chance > _POSSIBLE else None
    return True


def _label_in_order(readings: Sequence[Reading], typed: str) -> None:
    """For writing that cannot be read, the count must be exact. Likeness to the text tells rows from columns."""
    for reading in readings:
        count = len(_hanzi(reading.cuts))
        own, typed = typed[:count], typed[count:]
        if reading.orders:
            scores = [
                np.nansum(resemblance([cut.ink for cut in _hanzi(chain(*lines))], own)) for lines in reading.orders
            ]
            reading.follow(reading.orders[int(np.argmax(scores))])
        for cut, character in zip(_hanzi(reading.cuts), own, strict=True):
            cut.label = character

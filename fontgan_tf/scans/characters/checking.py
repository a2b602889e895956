"""Deciding which character, if any, each cut may stand for.

There are three witnesses. The recogniser is quick and usually settles it. Resemblance to Kai is quick and weak. Fitting
Kai's strokes to the ink takes ten times as long as either, and is asked only in a dispute.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.fonts.face import HANZI
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.scans.characters.cuts import DELIBERATE, Cut
from fontgan_tf.scans.characters.guesses import Guesses, among_hanzi, best, guesses_alone
from fontgan_tf.scans.characters.resemblance import misfit, resemblance
from fontgan_tf.scans.cleaning.blobs import extents
from fontgan_tf.scans.intake import Rejection
from fontgan_tf.scans.recogniser import knows

# The recogniser's probabilities.
_SURE, _LIKELY, _POSSIBLE, _RULED_OUT = 0.9, 0.3, 0.02, 1e-4
_LEAST_READ, _SURE_IN_LINE, _SOME_GUESS = 0.72, 0.85, 0.12
# Resemblance: a right label scores about 3, and a wrong one 0, give or take 1.
_UNLIKE, _ALIKE = 0.8, 2.2
_UNLIKE_AS_A_SET, _FEWEST_IN_A_SET = 0.6, 6
# Misfit in pixels: a right label scores 1 to 2, and a wrong one 3 to 6.
_FITS, _CLEARLY_BETTER = 2.4, 0.25
# For a reading with no, one or two grounds for doubt: the resemblance that settles it, and else the most that its
# misfit may exceed its resemblance by.
_ENOUGH_ALIKE, _ODDEST = (1.7, 2.8, 3.5), (2.0, 0.7, 0.0)
_LEGIBLE_SHARE, _PLAIN_SHARE, _LATIN_SHARE = 0.5, 0.7, 0.7
# How much less likely a character is if its page's charset lacks it, or has it among the rare ones of its second level.
_OTHER_SCRIPT, _RARE = 0.02, 0.15
_FIRST_RARE_ROW = {"gb2312": 0xD8, "big5": 0xC7}
_SIMPLEST_HANZI = 3.5  # its strokes laid end to end, in sizes: more than any mark or letter has
_LOOK_ALIKES = ("0odq", "1li7jt", "9gqy", "5s", "2z", "6bg", "uvnr", "ce", "8b", "4y", "ad", "hn", "ft")


def read_alone(cuts: Sequence[Cut]) -> None:
    """Gives the recogniser's guesses to the cuts that have none yet."""
    waiting = [cut for cut in cuts if not cut.alone]
    for cut, guesses in zip(waiting, guesses_alone(cut.ink for cut in waiting), strict=True):
        cut.alone = guesses or {"": 0.0}


def count_legible(cuts: Sequence[Cut]) -> int:
    """How many of the cuts the recogniser is sure of as hanzi."""
    read_alone(cuts)
    return sum(best(among_hanzi(cut.alone))[1] > _SURE for cut in cuts if cut.middle is None)


def is_legible(cuts: Sequence[Cut], share: float = _LEGIBLE_SHARE) -> bool:
    """Whether the recogniser can read this writing, as it cannot seal or grass script."""
    return count_legible(cuts) >= share * sum(cut.is_hanzi and cut.middle is None for cut in cuts)


def are_letters(cuts: Sequence[Cut]) -> bool:
    """Whether these are Latin letters or digits. They are judged together, since a lone 乙 or 丁 might be one."""
    read_alone(cuts)
    read = [best(cut.alone)[0] for cut in cuts]
    return len(cuts) > 1 and sum(each.isascii() and each.isalnum() for each in read) > _LATIN_SHARE * len(cuts)


def may_be_hanzi(cuts: Sequence[Cut]) -> bool:
    """Whether the recogniser has some guess at these, as it has even in a script that it cannot read."""
    read_alone(cuts)
    return bool(np.mean([best(among_hanzi(cut.alone))[1] for cut in cuts]) > _SOME_GUESS)


def likeliest(cut: Cut, charset: str | None = None) -> Guesses:
    """Both readings of a cut as one, with a bias towards the characters of the charset."""
    if cut.middle is not None:
        return cut.in_line
    in_line, alone = (_biased(among_hanzi(guesses), charset) for guesses in (cut.in_line, cut.alone))
    return {c: (p * (alone.get(c, 0) + _RULED_OUT)) ** 0.5 for c, p in in_line.items()} if in_line else alone


def _biased(guesses: Guesses, charset: str | None) -> Guesses:
    if not charset:
        return guesses
    biased = {character: chance * _usage(character, charset) for character, chance in guesses.items()}
    return {character: chance * sum(guesses.values()) / sum(biased.values()) for character, chance in biased.items()}


def _usage(character: str, charset: str) -> float:
    code = character.encode(charset, "ignore")
    return _OTHER_SCRIPT if not code else _RARE if code[0] >= _FIRST_RARE_ROW[charset] else 1


def check_labels(cuts: Sequence[Cut], rejected: list[Rejection]) -> None:
    """Takes away each label that its ink does not bear out, and labels the cuts that are read surely."""
    read_alone(cuts)
    groups = defaultdict(list)
    for cut in cuts:
        groups[cut.group].append(cut)
    for group in groups.values():
        legible, plain, charset = is_legible(group), is_legible(group, _PLAIN_SHARE), _charset(group)
        at_random = not legible and _seem_random([cut for cut in group if cut.label])
        for cut in group:
            claim, guesses = cut.label, likeliest(cut, charset)
            if claim and not at_random and _bears_out(cut, claim, legible, charset):
                continue
            # If the ink is at all like the claim, or the writing hard to read, the reading may be what is wrong.
            is_open = not claim or (plain and not (HANZI.match(claim) and _likeness(cut, claim) > _ENOUGH_ALIKE[0]))
            cut.label = _sure_reading(cut, guesses, plain) if legible and is_open else None
            if cut.trust < DELIBERATE:
                cut.trust *= guesses.get(cut.label or "", 0)
            if claim and not cut.label:
                rejected.append(
                    (cut.source, Message("the label {claim}, which the ink does not look like", claim=claim))
                )
            elif claim and claim != cut.label:
                reason = Message("the label {claim}, since the ink reads as {read}", claim=claim, read=cut.label)
                rejected.append((cut.source, reason))


def is_miscut(cut: Cut) -> bool:
    """Whether a cut from a line, which got no label, is unfit even to show the style."""
    least = _ALIKE if cut.is_severed else _UNLIKE
    return bool(cut.in_line and not cut.label and _likeness(cut, best(cut.in_line)[0]) < least)


def _seem_random(named: Sequence[Cut]) -> bool:
    """Whether labels, taken together, are no more like their ink than chance. Nothing else checks an unread script."""
    likeness = resemblance([cut.ink for cut in named], [cut.label or "" for cut in named])
    return bool(np.isfinite(likeness).sum() >= _FEWEST_IN_A_SET and np.nanmedian(likeness) < _UNLIKE_AS_A_SET)


def _charset(cuts: Sequence[Cut]) -> str:
    """Whether the writing is Simplified or Traditional. The recogniser wavers between forms such as 黄 and 黃."""
    text = "".join(best(among_hanzi(cut.alone))[0] for cut in cuts)
    return max(_FIRST_RARE_ROW, key=lambda charset: len(text.encode(charset, "ignore")))


def _sure_reading(cut: Cut, guesses: Guesses, plain: bool) -> str | None:
    """The less sure the recogniser is, the more the ink must look like what it read."""
    character, chance = best(guesses)
    if cut.middle is not None:
        return character
    if chance < _LEAST_READ or (cut.in_line and cut.in_line.get(character, 0) < _SURE_IN_LINE):
        return None
    doubts = min(sum([chance < _SURE, cut.is_severed, not cut.in_line, not plain]), 2)
    likeness = _likeness(cut, character)
    if likeness > _ENOUGH_ALIKE[doubts]:
        return character
    oddness = misfit(cut.ink, character) - np.nan_to_num(likeness, nan=_ALIKE)
    if np.isnan(oddness):
        return character if chance > _SURE and not likeness < _UNLIKE else None
    return character if oddness < _ODDEST[doubts] else None


def _bears_out(cut: Cut, claim: str, legible: bool, charset: str) -> bool:
    """Whether the ink may be the character that it is said to be."""
    if not HANZI.match(claim):
        return _may_be_symbol(cut, claim)
    guesses = among_hanzi(cut.alone)
    chance, (rival, rival_chance) = guesses.get(claim, 0), best(_biased(guesses, charset))
    if chance > _LIKELY:
        return True
    likeness = _likeness(cut, claim)
    if legible and knows(claim) and chance < _RULED_OUT and likeness < _UNLIKE:
        return False
    own = misfit(cut.ink, claim)
    if rival != claim and rival_chance * _usage(rival, charset) > _SURE * _usage(claim, charset):
        # Unless the recogniser could have read the claim and all but rules it out, the rival must win clearly.
        is_unread = legible and knows(claim) and chance < _POSSIBLE
        other = misfit(cut.ink, rival)
        if is_unread and np.isnan(own + other):
            return not _likeness(cut, rival) > likeness
        if other < (own if is_unread else min(own - _CLEARLY_BETTER, _FITS)):
            return False
    unknown = np.isnan(likeness) and not knows(claim)
    return bool(not legible or unknown or chance > _POSSIBLE or own < _FITS or likeness > _ALIKE)


def _may_be_symbol(cut: Cut, claim: str) -> bool:
    """A mark is too slight for the recogniser to name alone, but a hanzi or a wrong letter in its place is not."""
    read, chance = best(cut.alone)
    if chance < _SURE or read == claim:
        return True
    if HANZI.match(read):
        length = cut.ink.sum() / 255 / stroke_width(cut.ink) / cut.zoom
        return bool(length < _SIMPLEST_HANZI * extents(cut.box))
    pair = {read.lower(), claim.lower()}
    if (read + claim).isascii() and (read + claim).isalnum() and cut.alone.get(claim, 0) < _RULED_OUT:
        return len(pair) == 1 or any(pair <= set(alike) for alike in _LOOK_ALIKES)
    return True


def _likeness(cut: Cut, character: str) -> float:
    return float(resemblance([cut.ink], [character])[0])

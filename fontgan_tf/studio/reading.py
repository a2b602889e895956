"""Finding out what the user has dropped, and reading it."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fontgan_tf import FontganError, FontStyle, Hand, Samples, read_latin_samples, read_samples, script_of
from fontgan_tf.errors import Message
from fontgan_tf.progress import Progress
from fontgan_tf.studio.tray import Drop, Kind, Tray
from fontgan_tf.studio.workspace import digest

_KINDS = {".style": Kind.SAVED_STYLE, ".hand": Kind.SAVED_HAND}
_KINDS |= dict.fromkeys([".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"], Kind.FONT)


def is_picture(name: str) -> bool:
    """Whether a file is read together with the others of its drop. A font, a style or a hand is read alone."""
    return Path(name).suffix.lower() not in _KINDS


def read_drop(folder: Path, text: str, tray: Tray, legible: bool, progress: Progress) -> Drop:
    """Reads a folder of pictures, or of one other file.

    Args:
        text: what the pictures say. With one, files that are in the `tray` already are read afresh.
        legible: whether to refuse pictures that show no known script. A font can be made from seal script.
    """
    files, repeated = _without_repeats(folder, tray, again=bool(text))
    if not files:
        raise FontganError(repeated[0])
    first = next(iter(files.values()))
    drop = Drop(_KINDS.get(first.suffix.lower(), Kind.CHARACTERS), first.name, frozenset(files), notes=tuple(repeated))
    match drop.kind:
        case Kind.SAVED_STYLE:
            return replace(drop, style=FontStyle.load(first))
        case Kind.SAVED_HAND:
            return _with_hand(drop, Hand.from_samples(first))
        case Kind.FONT:
            return _with_samples(drop, read_samples(first))
    if not _is_latin(folder, legible):
        return _with_samples(drop, read_samples(folder, text or None, progress))
    with suppress(FontganError):  # Latin that is not a template or named letters is running writing.
        return _with_samples(replace(drop, kind=Kind.LETTERS), read_latin_samples(folder, progress))
    hand = Hand.from_samples(folder, text=text or None, progress=progress, fit=False)
    return _with_hand(replace(drop, kind=Kind.WORDS), hand)


def read_drawing(path: Path, label: str) -> Drop:
    """Reads a picture from the pad, which is named after its character."""
    is_wide = unicodedata.east_asian_width(label) in "WF"
    drop = Drop(Kind.CHARACTERS if is_wide else Kind.LETTERS, label, frozenset([digest(path)]))
    return _with_samples(drop, read_samples(path) if is_wide else read_latin_samples(path))


def _without_repeats(folder: Path, tray: Tray, again: bool) -> tuple[dict[str, Path], list[Message]]:
    """Deletes the files that have come before, unless a whole drop is to be read `again`.

    Returns the rest by their digests, and a note on each that went.
    """
    digests = {path: digest(path) for path in sorted(folder.iterdir())}
    known = {each for drop in tray if not (again and drop.digests.issubset(digests.values())) for each in drop.digests}
    files: dict[str, Path] = {}
    notes = []
    for path, found in digests.items():
        if found in known or found in files:
            path.unlink()
            notes.append(Message("{path}: you have given this file already", path=path))
        else:
            files[found] = path
    return files, notes


def _is_latin(folder: Path, legible: bool) -> bool:
    try:
        return script_of(folder) == "latin"
    except FontganError:
        if legible:
            raise
        return False


def _with_samples(drop: Drop, samples: Samples) -> Drop:
    notes = (Message("{where}: {reason}", where=where, reason=reason) for where, reason in samples.rejected)
    return replace(drop, samples=samples, labels=tuple(samples.labels), notes=(*drop.notes, *notes))


def _with_hand(drop: Drop, hand: Hand) -> Drop:
    assert hand.latin
    return replace(drop, hand=hand, labels=tuple(hand.latin.labels), notes=(*drop.notes, *hand.rejected))

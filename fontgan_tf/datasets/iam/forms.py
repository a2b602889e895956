"""The word images of one IAM form, brought into the paper's frame or onto common centre lines."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from PIL import Image

from fontgan_tf.datasets.iam.records import WordRecord
from fontgan_tf.datasets.words.word_corpus import NO_GAP, Frame, stretch
from fontgan_tf.ink import line_frame
from fontgan_tf.ink.line_frame import PlacedInk

MAX_IMAGE_SIDE = 4000
MAX_WORD_LENGTH = 100

_CLOSING = {",", ".", ";", ":", "!", "?", ")", "..."}
_QUOTES = {'"', "'"}
_MASKED = 255  # IAM paints everything outside a word's own components pure white.
_PAPER_GRAIN = 14  # How much darker than its median the paper gets.
_INK_PERCENTILE = 25
_CHARACTER_WIDTHS = (3, 80)  # Outside these, in pixels of the frame, an image does not show its transcription.


@dataclass(frozen=True)
class FramedWord:
    id: str
    text: str
    ink: np.ndarray
    gap: int = NO_GAP


@dataclass
class FramedForm:
    """A form's words, and an account of its other records: each was skipped or joined to a neighbour."""

    words: list[FramedWord] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    joined: int = 0


Piece = tuple[WordRecord, PlacedInk]


def frame_form(files: Mapping[WordRecord, bytes], frame: Frame) -> FramedForm:
    """The words of one form, given each record's PNG file."""
    form = FramedForm()
    greys = {}
    for record in sorted(files, key=lambda record: record.id):
        grey = _decode(files[record])
        if grey is None:
            form.skipped["empty or broken image"] += 1
        elif grey.size == 1 or grey.min() > record.threshold:
            form.skipped["image without ink"] += 1
        elif len(record.text) > MAX_WORD_LENGTH:
            form.skipped["image does not fit its text"] += 1
        else:
            greys[record] = grey
    if frame == "paper":
        form.words = [FramedWord(r.id, r.text, stretch(255 - grey, r.text)) for r, grey in greys.items()]
    elif greys:
        _frame_lines(greys, form)
    return form


def _decode(data: bytes) -> np.ndarray | None:
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            return np.asarray(image.convert("L")) if max(image.size) <= MAX_IMAGE_SIDE else None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def _frame_lines(greys: Mapping[WordRecord, np.ndarray], form: FramedForm) -> None:
    to_ink = _ink_levels(greys)
    pieces = [(record, PlacedInk(to_ink[grey], record.left, record.top)) for record, grey in greys.items()]
    lines, centres = [], []
    for _, members in groupby(pieces, key=lambda piece: piece[0].line):
        line = list(members)
        if lettered := [ink for record, ink in line if any(map(str.isalnum, record.text))]:
            lines.append(line)
            centres.append(line_frame.fit_centre(lettered))
        else:
            form.skipped["punctuation alone on its line"] += len(line)
    if not lines:
        return
    scale = line_frame.page_scale([[ink for _, ink in line] for line in lines], centres)
    for line, centre in zip(lines, centres, strict=True):
        ends = {record.position: ink.right for record, ink in line}
        for unit in _with_punctuation(line):
            first, text = unit[0][0], "".join(record.text for record, _ in unit)
            word = line_frame.merge([ink for _, ink in unit])
            plausible = _CHARACTER_WIDTHS[0] <= word.ink.shape[1] * scale / len(text) <= _CHARACTER_WIDTHS[1]
            if not plausible or not (ink := line_frame.frame_word(word, centre, scale)).any():
                form.skipped["image does not fit its text"] += len(unit)
                continue
            end = ends.get(first.position - 1)
            gap = NO_GAP if end is None else max(0, round((word.left - end) * scale))
            form.words.append(FramedWord(first.id, text, ink, gap))
            form.joined += len(unit) - 1


def _ink_levels(greys: Mapping[WordRecord, np.ndarray]) -> np.ndarray:
    """A table from grey to ink that takes the form's paper to 0 and its pen to 255."""
    pixels = np.concatenate([grey[::2].ravel() for grey in greys.values()])
    threshold = np.median([record.threshold for record in greys])
    dark, light = pixels[pixels <= threshold], pixels[(pixels > threshold) & (pixels < _MASKED)]
    pen = np.percentile(dark, _INK_PERCENTILE) if dark.size else 0
    paper = max((np.median(light) if light.size else _MASKED) - _PAPER_GRAIN, pen + 1)
    return np.rint(np.interp(np.arange(256), [pen, paper], [255, 0])).astype(np.uint8)


def _with_punctuation(line: Sequence[Piece]) -> list[list[Piece]]:
    """IAM lists punctuation and endings such as `'s` as words. This puts each back on the word it was written on."""
    units: list[list[Piece]] = []
    opened = False
    for index, (record, _) in enumerate(line):
        quote = record.text in _QUOTES
        closes = _is_closing_quote(line, index) if quote else record.text in _CLOSING or record.text[0] == "'"
        if index and line[index - 1][0].position == record.position - 1 and (opened or closes):
            units[-1].append(line[index])
        else:
            units.append([line[index]])
        opened = record.text == "(" or (quote and not closes)
    return units


def _is_closing_quote(line: Sequence[Piece], index: int) -> bool:
    if index in (0, len(line) - 1):
        return index > 0
    if line[index + 1][0].text in _CLOSING:
        return True
    before, mark, after = (ink for _, ink in line[index - 1 : index + 2])
    return mark.left - before.right < after.left - mark.right

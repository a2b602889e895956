"""From a picture of Latin handwriting to its lines of words: upright, level, and without ruling."""

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.ink.line_frame import PlacedInk, trim
from fontgan_tf.ink.morphology import dilate, rim
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, extents, weighted_quantile
from fontgan_tf.scans.cleaning.levels import BLANK, LEAST_STROKES, pen_width, stretch, strong, to_ink, without_stains
from fontgan_tf.scans.cleaning.paper import Paper
from fontgan_tf.scans.cleaning.ruling import Rules, erase_rules
from fontgan_tf.scans.cleaning.straighten import straighten
from fontgan_tf.scans.lines.text_lines import FoundWord, find_lines, letter_height
from fontgan_tf.scans.pictures import UnusableError

NO_WORDS = Message("no handwritten words were found")

# In letter heights: the shortest rule or underline, the shortest margin line, and the largest word image.
_RULE_ACROSS, _RULE_DOWN, _WORD_IMAGE = 3.5, 5, (10, 2.6)
_NARROWEST_WORD = 12  # Pixels.
_REST_OF_RULE = 0.85
_ROUGH_PIXELS = 600_000
_LEAST_WORDS, _TALLER = 6, 1.3
_SURELY_UPSIDE_DOWN = -2.0


def read_lines(paper: Paper) -> tuple[list[list[FoundWord]], bool]:
    """The lines that have a whole word, and whether the picture is a word image rather than a page."""
    inside = paper.mask()
    darkness = paper.darkness * inside
    step = 2 if darkness.size > 4 * _ROUGH_PIXELS else 1
    rough = _rough_writing(darkness[::step, ::step])
    sideways = _runs_down(rough)
    blobs = Blobs(dilate(rough.T if sideways else rough, 5, 1))
    height = step * letter_height(blobs)
    width, depth = step * np.ptp(blobs.xs), step * np.ptp(blobs.ys)
    if not sideways and width < _WORD_IMAGE[0] * height and depth < _WORD_IMAGE[1] * height:
        return [[_word_image(darkness, height, paper.is_drawn)]], True
    darkness, inside = straighten(darkness, inside, paper.outline, rows_at=(90,) if sideways else (0,))
    if sideways:
        darkness, inside = np.rot90(darkness).copy(), np.rot90(inside)
    ink, edge = _unruled_ink(darkness, _RULE_ACROSS * height, _RULE_DOWN * height, paper.is_drawn), rim(inside)
    lines = _whole_lines(find_lines(ink, edge))
    if _uprightness(lines, height) < (0 if sideways else _SURELY_UPSIDE_DOWN):
        lines = _whole_lines(find_lines(ink[::-1, ::-1].copy(), edge[::-1, ::-1]))
    _check_is_writing([word.placed.ink for line in lines for word in line])
    return lines, False


def _word_image(darkness: np.ndarray, height: float, is_drawn: bool) -> FoundWord:
    """All the ink as one word. Only a line right across the picture is ruling: a shorter one may cross a t."""
    across = max(_RULE_ACROSS * height, 0.9 * darkness.shape[1])
    ink = trim(_unruled_ink(darkness, across, _RULE_DOWN * height, is_drawn))
    _check_is_writing([ink])
    return FoundWord(PlacedInk(ink), True)


def _check_is_writing(words: list[np.ndarray]) -> None:
    """Refuses dots, commas and bits of ruling: writing is longer, and some of its columns cross two strokes."""
    for ink in words:
        crossings = np.count_nonzero(np.diff(ink > SOLID, axis=0, prepend=False, append=False), axis=0) // 2
        if ink.shape[1] < _NARROWEST_WORD:
            continue
        if ink.sum() / 255 > LEAST_STROKES * stroke_width(ink) ** 2 and np.sum(crossings > 1) > ink.shape[1] / 10:
            return
    raise UnusableError(NO_WORDS)


def _rough_writing(darkness: np.ndarray) -> np.ndarray:
    """A mask of the strokes without the longest lines, which would tie the letters together."""
    mask = strong(darkness)
    if not mask.any():
        raise UnusableError(BLANK)
    length = max(30 * pen_width(mask), max(mask.shape) / 12)
    ruled = np.maximum(Rules(darkness, length).level, Rules(darkness, 2 * length, down=True).level)
    writing = darkness * (dilate(ruled, 3) <= darkness // 3)
    mask = strong(writing) & (writing > np.median(darkness[mask]) / 2)
    if not mask.any():
        raise UnusableError(NO_WORDS)
    return mask


def _runs_down(mask: np.ndarray) -> bool:
    """Whether the words, with their letters run together, are taller than they are wide."""
    words = Blobs(dilate(mask, round(3 * pen_width(mask))))
    widths, heights = (words.boxes[:, 2:] - words.boxes[:, :2]).T
    weights = np.sqrt(words.areas)
    if (
        np.count_nonzero(words.areas > words.areas.max() / 20) < _LEAST_WORDS
        or np.average(np.log(heights / widths), weights=weights) < np.log(_TALLER)
        or np.ptp(words.ys) < 2 * weighted_quantile(heights, weights, 0.5)
    ):
        return False
    # Letters printed well apart are tall too, but they join up sideways sooner than downwards.
    reach = round(0.7 * weighted_quantile(widths, weights, 0.5))
    joined = words.labels > 0
    return Blobs(dilate(joined, 1, reach)).count > 0.6 * Blobs(dilate(joined, reach, 1)).count


def _unruled_ink(darkness: np.ndarray, length: float, length_down: float, is_drawn: bool) -> np.ndarray:
    across, down = Rules(darkness, length), Rules(darkness, length_down, down=True)
    ruled = np.maximum(across.level, down.level)
    if is_drawn and not ruled.any():
        return stretch(darkness)
    ink = to_ink(without_stains(erase_rules(darkness, across, down)))
    blobs = Blobs(ink > SOLID)
    on_rule = dilate(ruled, 3)[blobs.ys, blobs.xs] > darkness[blobs.ys, blobs.xs] // 3
    return blobs.keep(ink, blobs.mean(on_rule) < _REST_OF_RULE)


def _whole_lines(lines: list[list[FoundWord]]) -> list[list[FoundWord]]:
    """The lines that have a whole word. In a tight crop, where most ink touches an edge, the fullest line is whole."""
    totals = [sum(int(word.placed.ink.sum()) for word in line) for line in lines]
    whole = sum(int(word.placed.ink.sum()) for line in lines for word in line if word.whole)
    if lines and whole < max(totals) / 2:
        return [[FoundWord(word.placed, True) for word in lines[int(np.argmax(totals))]]]
    return [line for line in lines if any(word.whole for word in line)]


def _uprightness(lines: list[list[FoundWord]], height: float) -> float:
    """Evidence, in about standard deviations, that a page is upright: dots sit above lines, which start at a margin."""
    above = below = 0
    for word in (word.placed for line in lines[:: 1 + len(lines) // 12] for word in line):
        blobs = Blobs(word.ink > SOLID)
        dots = blobs.centres[extents(blobs.boxes) < height / 3, 1] + word.top
        above, below = above + np.sum(dots < -height / 3), below + np.sum(dots > height / 3)
    evidence = (above - below) / np.sqrt(above + below + 1)
    long = [(line[0].placed.left, line[-1].placed.right) for line in lines if len(line) > 1]
    if len(long) > 2:
        ragged_left, ragged_right = np.median(np.abs(np.diff(long, axis=0)), axis=0) + height / 2
        evidence += np.clip(np.log(ragged_right / ragged_left), -1.5, 1.5)
    return float(evidence)

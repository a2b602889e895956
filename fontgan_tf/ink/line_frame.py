"""The handwriting models' input convention: words 64 pixels high on a common centre line, at one scale a page.

Ink images are uint8, ink 255 on paper 0. Paper must be exactly 0: a grey of 5% already reads as another pen.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, pairwise

import numpy as np
from PIL import Image

HEIGHT = 64
CENTRE_ROW = 33
INK_SPREAD = 8.0
"""The vertical standard deviation of a page's ink about its lines' centres."""

STRIP_WIDTH = 256
STRIP_MARGIN = 8
STRIP_COUNT = 4
"""The number of reference strips that the shipped model was trained with."""

MAX_WORD_WIDTH = STRIP_WIDTH - STRIP_MARGIN - 4
GAP_RANGE = (5, 48)
"""The gaps between words that strips are packed with; wider ones are layout, not style."""

DEFAULT_GAP = 16

_SOLID = 102  # Ink darker than this is stroke, not its blurred edge.
_FAINT = 18  # Ink lighter than this is resampling haze.
_LEVEL_PRIOR = 4.0  # A line about this many ink spreads long gets half of its fitted slope.
_LOOK_AHEAD = 8  # How many waiting words are tried for the room left in a strip.


@dataclass(frozen=True)
class PlacedInk:
    """A word or mark, and the position of its top left corner on the page."""

    ink: np.ndarray
    left: int = 0
    top: int = 0

    @property
    def right(self) -> int:
        return self.left + self.ink.shape[1]

    @property
    def bottom(self) -> int:
        return self.top + self.ink.shape[0]

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def profile(self) -> tuple[np.ndarray, np.ndarray]:
        """Its rows on the page, and the amount of solid ink in each, which is never quite zero."""
        return np.arange(self.top, self.bottom), (self.ink > _SOLID).sum(axis=1) + 1e-6


@dataclass(frozen=True)
class CentreLine:
    """The straight line through the bodies of a line's letters."""

    x: float
    y: float
    slope: float = 0.0

    def at(self, x: float) -> float:
        return self.y + self.slope * (x - self.x)


def merge(pieces: Sequence[PlacedInk]) -> PlacedInk:
    """Several pieces as one, such as a word and the comma after it."""
    left, top = min(piece.left for piece in pieces), min(piece.top for piece in pieces)
    ink = np.zeros((max(p.bottom for p in pieces) - top, max(p.right for p in pieces) - left), np.uint8)
    for piece in pieces:
        window = ink[piece.top - top : piece.bottom - top, piece.left - left : piece.right - left]
        np.maximum(window, piece.ink, out=window)
    return PlacedInk(ink, left, top)


def fit_centre(words: Sequence[PlacedInk]) -> CentreLine:
    """The centre of a line, fitted to its words. Leave out punctuation where it is known: it sits off the centre."""
    profiles = [word.profile() for word in words]
    # Squared counts favour the dense rows of the letters' bodies over ascenders and descenders.
    ys = np.array([np.average(rows, weights=counts**2) for rows, counts in profiles])
    xs = np.array([word.middle for word in words])
    mass = np.array([counts.sum() for _, counts in profiles])
    x, y = np.average(xs, weights=mass), np.average(ys, weights=mass)
    variances = [np.average((rows - own) ** 2, weights=n) for (rows, n), own in zip(profiles, ys, strict=True)]
    prior = _LEVEL_PRIOR**2 * np.average(variances, weights=mass) + 1e-6
    slope = np.average((xs - x) * (ys - y), weights=mass) / (np.average((xs - x) ** 2, weights=mass) + prior)
    return CentreLine(float(x), float(y), float(slope))


def page_scale(lines: Sequence[Sequence[PlacedInk]], centres: Sequence[CentreLine]) -> float:
    """The factor that brings a page's ink to INK_SPREAD about the centres of its lines."""
    squares = mass = 0.0
    for words, centre in zip(lines, centres, strict=True):
        for word in words:
            rows, counts = word.profile()
            squares += float(counts @ (rows - centre.at(word.middle)) ** 2)
            mass += float(counts.sum())
    # Ink one pixel high still has the spread of a pixel.
    return INK_SPREAD / float(np.sqrt(max(squares / mass, 1 / 12)))


def frame_word(word: PlacedInk, centre: CentreLine, scale: float) -> np.ndarray:
    """A word as a (64, W) image, with `centre` at CENTRE_ROW. What reaches past the frame is cut off."""
    top = round(centre.at(word.middle) - CENTRE_ROW / scale) - word.top
    width = word.ink.shape[1]
    window = Image.fromarray(word.ink).crop((0, top, width, top + max(1, round(HEIGHT / scale))))
    ink = np.array(window.resize((max(2, round(width * scale)), HEIGHT), Image.Resampling.BILINEAR))
    ink[ink < _FAINT] = 0
    return ink


def frame_page(lines: Sequence[Sequence[PlacedInk]]) -> tuple[list[np.ndarray], list[int]]:
    """A page's words as (64, W) images in the order given, and the gaps between neighbours at the same scale.

    Args:
        lines: Each line's words, from left to right. A word whose position is unknown is a line of its own.
    """
    centres = [fit_centre(words) for words in lines]
    scale = page_scale(lines, centres)
    framed = [frame_word(word, centre, scale) for words, centre in zip(lines, centres, strict=True) for word in words]
    pairs = [pair for words in lines for pair in pairwise(words)]
    return framed, [max(0, round((after.left - before.right) * scale)) for before, after in pairs]


def pack_strips(words: Iterable[np.ndarray], gaps: Sequence[int] = (), count: int = STRIP_COUNT) -> np.ndarray:
    """(count, 64, 256) reference strips, filled with framed words, the earliest first.

    Words repeat when there are too few, because blank paper pulls the style towards a faint italic. A word wider than
    a strip is divided where it has least ink.

    Args:
        gaps: The writer's gaps between words, used in turn.
    """
    pieces = cycle(piece for word in words for piece in _pieces(word))
    waiting = list(islice(pieces, _LOOK_AHEAD))
    if not waiting:
        raise ValueError("reference strips need at least one word with ink")
    spaces = cycle(np.clip(gaps, *GAP_RANGE).astype(int) if len(gaps) else [DEFAULT_GAP])
    strips = np.zeros((count, HEIGHT, STRIP_WIDTH), np.uint8)
    for strip in strips:
        x = STRIP_MARGIN
        while fitting := [i for i, word in enumerate(waiting) if x + word.shape[1] <= STRIP_MARGIN + MAX_WORD_WIDTH]:
            word = waiting.pop(fitting[0])
            waiting.append(next(pieces))
            strip[:, x : x + word.shape[1]] = word
            x += word.shape[1] + next(spaces)
    return strips


def trim(word: np.ndarray) -> np.ndarray:
    """A framed word without the blank columns at its ends."""
    inked = np.flatnonzero(word.any(axis=0))
    return word[:, inked[0] : inked[-1] + 1] if inked.size else word[:, :0]


def _pieces(word: np.ndarray) -> Iterator[np.ndarray]:
    word = trim(word)
    while word.shape[1] > MAX_WORD_WIDTH:
        start = MAX_WORD_WIDTH // 2
        cut = start + int(word[:, start:MAX_WORD_WIDTH].sum(axis=0).argmin())
        yield trim(word[:, :cut])
        word = trim(word[:, cut:])
    if word.size:
        yield word

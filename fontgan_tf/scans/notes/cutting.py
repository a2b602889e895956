"""Sharing a line's ink among its characters, whose names the recogniser knows well and whose places roughly."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from fontgan_tf.scans.characters.resemblance import is_measured, kai_measures, resemblance
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs
from fontgan_tf.scans.notes.lines import UNIT
from fontgan_tf.scans.notes.pen import Inked
from fontgan_tf.scans.notes.seams import SPANS, find_seams

# In characters' sizes: how far from its centre a character's pieces lie, along the line and across it.
_ALONG, _ACROSS, _BODY = 0.85, 0.72, 0.4
_SPECK_AREA = 0.45  # in squared stroke widths
_FAINTEST_PIECE = 0.5
# A piece that has this share of it where a rule was is a remnant, unless it is this large and this dark.
_ON_RULE, _SMALLEST_ON_RULE, _FAINTEST_ON_RULE = 0.8, 2.0, 0.8
# The tip of a stroke that reaches over a seam: at most this share of its piece, and these squared stroke widths.
_TIP_SHARE, _TIP_AREA = 0.3, 5
# Against a standard deviation of resemblance: the price of a seam other than the cheapest, of each unit that it costs
# more, and of a character's having e times the bulk that it should.
_OTHER_SEAM, _SEAM_COST, _WRONG_BULK = 0.4, 0.19, 2.0
_LENGTH_IN_BULK = 0.3
_SIMPLE_IS_BOLD = 40  # in a glyph's pixels, added to the length of the strokes: 一 is written heavier than a bar of 量
_NO_INK = -1.0


@dataclass(frozen=True, eq=False)
class Piece:
    """One character's ink.

    Attributes:
        ink: a crop of the strip, as high as it.
        left: where the crop begins.
        severed: how many strokes had to be cut to part it from its neighbours.
        is_whole: whether it is clear of the picture's edge and of the lines above and below.
    """

    ink: np.ndarray
    left: int
    severed: float
    is_whole: bool

    def bulk(self, character: str, is_column: bool) -> float:
        """Its ink and its length along the line, over Kai's. Part of a neighbour adds to both."""
        length, *sides = kai_measures(character)
        length += _SIMPLE_IS_BOLD
        return float(
            (self.ink.sum() / length) ** (1 - _LENGTH_IN_BULK)
            * (self.ink.shape[1] / sides[is_column]) ** _LENGTH_IN_BULK
        )


def upright(ink: np.ndarray, is_column: bool) -> np.ndarray:
    """A crop of a strip as it stood on the page."""
    return np.rot90(ink, -1) if is_column else ink


def cut_line(
    inked: Inked, text: str, centres: np.ndarray, territory: np.ndarray, outside: np.ndarray, is_column: bool
) -> list[Piece | None]:
    """The ink of each character of `text`, or None where it has none.

    Args:
        centres: the characters' columns in the strip.
        territory: True where the strip is nearer to this line than to another.
        outside: True where it is beyond the picture.
    """
    blobs = Blobs(inked.ink > SOLID)
    usable = _usable(blobs, inked, territory)
    seams, costs = find_seams(blobs.keep(inked.ink, usable), centres)
    owners = np.array([_owners(blobs, each, inked.width) for each in seams])
    spoilt = (blobs.ys == 0) | (blobs.ys == len(inked.ink) - 1) | outside[blobs.ys, blobs.xs]
    ways: list[list[Piece | None]] = []
    for index, centre in enumerate(centres):
        near = np.flatnonzero(usable[blobs.owners] & (np.abs(blobs.xs - centre) < 1.5 * UNIT))
        after, before = owners[:, near] >= index, owners[:, near] <= index
        pieces: dict[bytes, Piece | None] = {}
        ways.append([])
        for mine in (near[one & other] for one, other in product(after, before)):
            if (key := mine.tobytes()) not in pieces:
                pieces[key] = _piece(blobs, inked, mine, centre, spoilt)
            ways[-1].append(pieces[key])
    return _best_ways(ways, costs, text, is_column)


def _usable(blobs: Blobs, inked: Inked, territory: np.ndarray) -> np.ndarray:
    """Whether each blob is this line's writing, and not a speck, a remnant of ruling or part of the next line."""
    at, areas = (blobs.ys, blobs.xs), blobs.areas / inked.width**2
    peaks = blobs.maximum(inked.strength[at])
    is_ink = (areas > _SPECK_AREA) & (peaks > _FAINTEST_PIECE)
    is_remnant = (blobs.mean(inked.ruled[at]) > _ON_RULE) & ((areas < _SMALLEST_ON_RULE) | (peaks < _FAINTEST_ON_RULE))
    is_near = (blobs.mean(territory[at]) > 0.5) & (np.abs(blobs.centres[:, 1] - UNIT) < _ACROSS * UNIT)
    reaches_in = areas * blobs.mean(np.abs(blobs.ys - UNIT) < _BODY * UNIT) > _TIP_AREA
    return is_ink & ~is_remnant & (is_near | reaches_in)


def _owners(blobs: Blobs, seams: np.ndarray, pen: float) -> np.ndarray:
    """For each pixel of the blobs, the index of its character: -1 before the first, and N after the last."""
    count, width = seams.shape[1] + 1, 2 * blobs.labels.shape[1]
    flat = (seams + width * np.arange(len(seams))[:, None]).ravel()
    pairs = blobs.owners * count + np.searchsorted(flat, blobs.xs + width * blobs.ys) - blobs.ys * seams.shape[1]
    areas = np.bincount(pairs, minlength=blobs.count * count).reshape(-1, count)
    is_tip = (areas < _TIP_SHARE * blobs.areas[:, None]) & (areas < _TIP_AREA * pen**2)
    # A tip goes to the neighbour that has more of its blob.
    padded = np.pad(areas, ((0, 0), (1, 1)))
    return (np.arange(count) - 1 + is_tip * np.where(padded[:, :-2] > padded[:, 2:], -1, 1)).ravel()[pairs]


def _piece(blobs: Blobs, inked: Inked, pixels: np.ndarray, centre: int, spoilt: np.ndarray) -> Piece | None:
    owners = blobs.owners[pixels]
    middles = np.bincount(owners, blobs.xs[pixels])[owners] / np.bincount(owners)[owners]
    pixels = pixels[np.abs(middles - centre) < _ALONG * UNIT]
    if not pixels.size:
        return None
    window = np.s_[:, max(blobs.xs[pixels].min() - 2, 0) : blobs.xs[pixels].max() + 3]
    mine = np.zeros_like(inked.ink[window])
    mine[blobs.ys[pixels], blobs.xs[pixels] - window[1].start] = 1
    near, others = cv2.dilate(mine, np.ones((3, 3), np.uint8)) > 0, (blobs.labels[window] > 0) & (mine == 0)
    severed = np.count_nonzero(near & others) / inked.width
    return Piece(inked.ink[window] * (near & ~others), window[1].start, severed, not spoilt[pixels].any())


def _best_ways(ways: list[list[Piece | None]], costs: np.ndarray, text: str, is_column: bool) -> list[Piece | None]:
    """Chooses a seam between each two characters, so that together they look most like what they were read as.

    Args:
        ways: for each character, its piece under each choice of the seam before it and of the seam after.
        costs: those of the seams.
    """
    amounts = [way[0].bulk(c, is_column) for way, c in zip(ways, text, strict=True) if way[0] and is_measured(c)]
    choices = [
        (piece, character)
        for way, character in zip(ways, text, strict=True)
        for piece in dict.fromkeys(way)
        if piece and is_measured(character) and len(set(way)) > 1
    ]
    likeness = resemblance([upright(piece.ink, is_column) for piece, _ in choices], [each for _, each in choices])
    merits = {
        piece: np.nan_to_num(score)
        - _WRONG_BULK * abs(np.log(piece.bulk(character, is_column) / np.median(amounts or 1)))
        for (piece, character), score in zip(choices, likeness, strict=True)
    }
    count = len(SPANS)
    seam_costs = (_SEAM_COST * (costs - costs[0]) + _OTHER_SEAM * (np.arange(count) > 0)[:, None]).T
    totals = -seam_costs[0]
    steps: list[np.ndarray] = []
    for way, seam_cost in zip(ways, seam_costs[1:], strict=True):
        scores = [merits.get(piece, 0) if piece else _NO_INK for piece in way]
        table = totals[:, None] + np.reshape(scores, (count, count)) - seam_cost
        totals, steps = table.max(axis=0), [table.argmax(axis=0), *steps]
    after, chosen = int(totals.argmax()), []
    for way, befores in zip(ways[::-1], steps, strict=True):
        chosen.append(way[befores[after] * count + after])
        after = befores[after]
    return chosen[::-1]

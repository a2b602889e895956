"""Tells whether a glyph has lost or gained a stroke, as 囯 has lost the dot of 国."""

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from fontgan_tf.files import ASSETS
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.storage.archive import Format
from fontgan_tf.strokes.edge_matching import Match, match_edges
from fontgan_tf.strokes.glyph_points import CentreLines, Edges, nearness, values_at
from fontgan_tf.strokes.kai import has_strokes, kai_strokes

JUDGES_FILE = ASSETS / "strokes" / "check.judges"
JUDGES_FORMAT = Format("stroke judges", 1, zipfile.ZIP_DEFLATED)
JUDGE_PARTS = ("hidden", "hidden_bias", "out", "out_bias")

# Kai's centre lines serve a content glyph if this share of each lies on its ink, or within a pixel of it.
_ON_INK = 0.7
# Pixels around a point in which other points count as its neighbours.
_NEAR, _WIDER = 7, 12
# A composed stroke needs ink on this share of it, and this share of the length that shows in Kai.
_LEAST_INKED, _LEAST_SHOWN = 0.7, 0.35
_SPECK = 0.5  # square pen widths
_LEAST_MATCHED = 0.45  # With a smaller share of its edges matched, a picture is unlike any that the judges have seen.
_LEAST_STRAY = 2.0  # So many unmatched edge points in one place may be a stroke.


@dataclass(frozen=True)
class Verdict:
    """What the check found.

    Attributes:
        doubt: above 0 if the glyph has lost or gained a stroke, and the higher the surer.
        weakest: (points, 2) on the content glyph, along the stroke that is likeliest to be lost.
    """

    doubt: float
    weakest: np.ndarray


def check_drawn(character: str, glyph: np.ndarray, content: np.ndarray) -> Verdict:
    """Checks a glyph that the network drew from `content`.

    >>> from fontgan_tf.fonts.face import kai
    >>> jade, king = kai().render("玉王")[1]
    >>> check_drawn("玉", jade, jade).doubt > 0, check_drawn("玉", king, jade).doubt > 0
    (False, True)
    """
    if min(glyph.max(), content.max()) <= 127:
        return Verdict(np.inf, np.zeros((0, 2)))
    lines = content_lines(character, content)
    match = match_edges(Edges.of(content), Edges.of(glyph), lines)
    if min(match.found[-1].mean(), match.shares.sum(axis=0).mean()) < _LEAST_MATCHED:
        return Verdict(np.inf, lines.of_stroke(0))
    lost, stray = judge(stroke_evidence(match, lines, glyph), "lost"), stray_evidence(match, content)
    gained = -np.inf if stray is None else judge(stray, "gained").max()
    return Verdict(float(max(lost.max(), gained)), lines.of_stroke(lost.argmax()))


def check_composed(character: str, glyph: np.ndarray, strokes: Sequence[np.ndarray], pen_width: float) -> float:
    """The doubt, as in `Verdict`, about a glyph that was composed along `strokes`, one for each of Kai's.

    A stroke is lost if little of it shows, because it has no ink, has shrunk, or lies hidden in its neighbours. Ink
    that touches no stroke is a gained one.

    >>> from fontgan_tf.fonts.face import kai
    >>> jade, king = kai().render("玉王")[1]
    >>> [check_composed("玉", glyph, kai_strokes("玉"), 5) > 0 for glyph in (jade, king)]
    [False, True]
    """
    lines, usual = CentreLines.along(strokes), _kai_lines(character)
    scale = np.sqrt((lines.places.var(axis=0).sum() + 1) / (usual.places.var(axis=0).sum() + 1))
    shown, usually = _clear(lines, pen_width) @ lines.strokes, _clear(usual, pen_width / scale) @ usual.strokes
    hidden = 1 - ((shown + 0.5) / (scale * usually + 0.5)).min() / _LEAST_SHOWN
    return max(float(hidden), _inking_doubt(glyph, lines, pen_width))


def _inking_doubt(glyph: np.ndarray, lines: CentreLines, pen_width: float) -> float:
    """Above 0 if one of the lines lacks ink, or if more than a speck of ink touches none of them."""
    blots, clear = cv2.connectedComponents((glyph > 127).view(np.uint8))[1], _clear(lines, pen_width)
    under = blots[tuple((lines.places[:, ::-1].T + SIZE / 2).astype(int).clip(0, SIZE - 1))]
    stray = np.delete(np.bincount(blots.ravel()), np.append(under, 0)).max(initial=0)
    inked = lines.means(clear * (under > 0)) / lines.means(clear)
    return float(max(1 - inked.min() / _LEAST_INKED, stray / pen_width**2 - _SPECK))


def _clear(lines: CentreLines, pen_width: float) -> np.ndarray:
    """From 0 for a point that lies in another stroke's ink, to 1 for one whose own ink is clear of it."""
    return np.clip(lines.clearances / pen_width - 0.3, 0.01, 1)


def content_lines(character: str, content: np.ndarray) -> CentreLines:
    """Kai's strokes, if they are those of the content glyph. If not, the branches of its own skeleton."""
    if has_strokes(character):
        lines = _kai_lines(character)
        if lines.means(values_at(cv2.dilate(content, np.ones((3, 3))), lines.places[None])[0] > 0).min() >= _ON_INK:
            return lines
    return CentreLines.of_skeleton(content)


def stroke_evidence(match: Match, lines: CentreLines, glyph: np.ndarray) -> np.ndarray:
    """(strokes, measures): the signs that each stroke is there, and those that it was only matched badly."""
    lacking, spare = 1 - match.found[-1], 1 - match.shares.sum(axis=0)
    blank = 1 - values_at(glyph, match.moved[None])[0] / np.float32(255)
    near, best, facing = nearness(match.moved, match.moved, _NEAR), match.likeness.max(axis=1), match.content.normals.T
    radius, counts = match.drawn.radii.mean(), match.strokes.sum(axis=0)
    of_edges = [
        *(lacking, lacking**2, match.found[0], match.found[2], blank, blank * lacking, best, best**0.3),
        *(np.hypot(*(match.moved - match.start).T), near.sum(axis=1), near @ lacking, near @ match.found[2]),
        nearness(match.moved, match.drawn.places, _WIDER) @ spare**2,
        match.drawn.radii[match.likeness.argmax(axis=1)] / radius,
        *(np.abs(facing[0]), *(facing * lacking), *(facing * blank)),
    ]
    claimed = match.strokes.T @ match.shares
    unshared = (claimed**2 / (claimed.sum(axis=0) + 1e-3)).sum(axis=1)
    worst_spot = (near @ (match.strokes * lacking[:, None]) * match.strokes).max(axis=0)
    of_strokes = np.column_stack([match.strokes.T @ np.transpose(of_edges), unshared]) / (counts[:, None] + 0.1)

    ink, clearance = values_at(glyph, match.lines.places[None])[0] / np.float32(255), match.lines.clearances
    free = clearance > radius + 1
    both = np.hstack([lines.places, match.lines.places])
    of_lines = lines.means(np.column_stack([lines.clearances, clearance, ink, free, ink * free, both]))
    # Where a stroke at the glyph's edge is lost, the warp draws the rest in, and the middle moves.
    spreads = np.sqrt(np.abs(lines.means(both**2) - of_lines[:, -4:] ** 2))
    moves = np.abs(of_lines[:, -2:]) - np.abs(of_lines[:, -4:-2]), spreads[:, 2:] - spreads[:, :2], spreads[:, :2]
    drawn, content = match.drawn.places, match.content.places
    of_glyph = [radius, len(lacking), len(spare) / len(lacking), lacking.mean(), spare.mean()]
    of_glyph += [*(drawn.mean(axis=0) - content.mean(axis=0)), *drawn.std(axis=0), *content.std(axis=0)]
    sizes = np.log(counts + 1), np.log(lines.strokes.sum(axis=0))
    return np.column_stack([of_strokes, worst_spot, *sizes, of_lines, *moves, np.tile(of_glyph, (len(counts), 1))])


def stray_evidence(match: Match, content: np.ndarray) -> np.ndarray | None:
    """The same for the ink that is least explained, taken as a stroke that the content has lost; None if all is."""
    places, spare = match.drawn.places, 1 - match.shares.sum(axis=0)
    near = nearness(places[spare > 0.5], places, _NEAR)
    amounts = near @ spare**2
    if amounts.max(initial=0) < _LEAST_STRAY:
        return None
    stray = (spare > 0.5) & (near[amounts.argmax()] > 0.05)
    lines = CentreLines.numbered(places, np.where(stray, -1, (match.shares.T @ match.strokes).argmax(axis=1)))
    evidence = stroke_evidence(match_edges(match.drawn, match.content, lines), lines, content)
    return np.append(evidence[0], amounts.max())


def judge(evidence: np.ndarray, fault: str, judges: Mapping[str, np.ndarray] | None = None) -> np.ndarray:
    """Above 0 for each stroke that is "lost" or "gained": a small perceptron, from `tools/train_stroke_check.py`."""
    hidden, hidden_bias, out, out_bias = ((judges or _shipped_judges())[f"{fault}.{part}"] for part in JUDGE_PARTS)
    return np.maximum(evidence @ hidden + hidden_bias, 0) @ out + out_bias


@lru_cache(1024)
def _kai_lines(character: str) -> CentreLines:
    return CentreLines.along(kai_strokes(character))


@cache
def _shipped_judges() -> dict[str, np.ndarray]:
    return JUDGES_FORMAT.read(JUDGES_FILE)[1]

"""Lays a content glyph's edges over those of the same character in another style, in about a millisecond.

Matching is by optimal transport, so two strokes cannot both claim the same ink. It suits glyphs that keep the content's
layout at any weight, as the network's do; `fitting` is for real handwriting.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from fontgan_tf.strokes.glyph_points import CentreLines, Edges, likelihoods, nearness, squared_distances

# How far, in pixels, a point looks for its match in each round.
_REACHES = (11.0, 8.5, 6.5, 5.0, 4.0, 3.2)
_BALANCING_STEPS = 3
# What a right angle between two edges costs, as a log likelihood; and the likelihood of having no match.
_TURN_COST, _UNMATCHED = 4.0, 0.08
# The warp's parts, each with its usual size: in pixels for a shift, and as a share for a stretch.
_SHIFT, _STRETCH, _BULGE, _STROKE_SHIFT, _STROKE_STRETCH = 6.0, 0.1, 4.5, 3.5, 0.16
_BULGE_REACH, _STIFFNESS = 18, 2.5
_BULGES = np.mgrid[-46:47:23, -46:47:23].reshape(2, -1).T.astype(np.float32)


@dataclass(frozen=True)
class Match:
    """A content glyph laid over a drawn one. Places are measured from the frame's middle.

    Attributes:
        content, drawn: the two glyphs' edges.
        strokes: (content's points, strokes), 1 where the point belongs to the stroke.
        start, moved: the content's points after a plain stretch to the drawn glyph's size, and after the whole warp.
        lines: the strokes' centre lines after the warp.
        likeness: (content's points, drawn points), how near and alike each pair is, from 0 to 1.
        shares: the same shape: how much of each point is matched with each other.
        found: for each round, how much of each of the content's points was matched.
    """

    content: Edges
    drawn: Edges
    strokes: np.ndarray
    start: np.ndarray
    moved: np.ndarray
    lines: CentreLines
    likeness: np.ndarray
    shares: np.ndarray
    found: list[np.ndarray]


def match_edges(content: Edges, drawn: Edges, lines: CentreLines) -> Match:
    """Warps the content's edges and `lines` onto the drawn edges, smoothly but with some freedom for each stroke."""
    count, targets = len(content.places), drawn.places
    strokes = lines.strokes[squared_distances(content.places, lines.places).argmin(axis=1)]
    points, owners = np.concatenate([content.places, lines.places]), np.concatenate([strokes, lines.strokes])
    basis = _warp_basis(points, owners, lines.means(lines.places))
    scale = np.clip((targets.std(axis=0) + 4) / (content.places.std(axis=0) + 4), 0.6, 1.6)
    stretched = (points - content.places.mean(axis=0)) * scale + targets.mean(axis=0)
    edge_basis, start, moved = basis[:count], stretched[:count], stretched[:count]

    # One matrix product gives every pair's log likeness: -distance² / (2 reach²) - turn cost * (1 - cosine).
    left, right = np.ones((count, 6), np.float32), np.ones((6, len(targets)), np.float32)
    left[:, 4:], right[4:], right[:2] = content.normals, _TURN_COST * drawn.normals.T, targets.T
    squares, wanted, found = (targets**2).sum(axis=1), np.ones(len(targets), np.float32), []
    prior = np.eye(basis.shape[1], dtype=np.float32) * _STIFFNESS
    for reach in _REACHES:
        left[:, :2], left[:, 2] = moved / reach**2, (moved**2).sum(axis=1) * (-0.5 / reach**2) - _TURN_COST
        right[3] = squares * (-0.5 / reach**2)
        likeness = likelihoods(left @ right)
        for _ in range(_BALANCING_STEPS):  # Sinkhorn's
            claims = 1 / (likeness @ wanted + _UNMATCHED)
            wanted = 1 / (claims @ likeness + _UNMATCHED)
        pulls = likeness @ (right[:3] * wanted).T * claims[:, None]
        matched = pulls[:, 2:]
        normal = (edge_basis * matched).T @ edge_basis + prior * reach**2
        warp = cv2.solve(normal, edge_basis.T @ (pulls[:, :2] - matched * start), flags=cv2.DECOMP_CHOLESKY)[1]
        moved = start + edge_basis @ warp
        found.append(matched[:, 0])
    moved_lines = CentreLines(stretched[count:] + basis[count:] @ warp, lines.strokes)
    return Match(
        content, drawn, strokes, start, moved, moved_lines, likeness, likeness * claims[:, None] * wanted, found
    )


def _warp_basis(points: np.ndarray, strokes: np.ndarray, stroke_centres: np.ndarray) -> np.ndarray:
    """(points, parts): how far each part of the warp moves each point."""
    within = (points - strokes @ stroke_centres) * _STROKE_STRETCH
    parts = np.full_like(points[:, :1], _SHIFT), points * _STRETCH, nearness(points, _BULGES, _BULGE_REACH) * _BULGE
    return np.hstack([*parts, strokes * _STROKE_SHIFT, strokes * within[:, :1], strokes * within[:, 1:]])

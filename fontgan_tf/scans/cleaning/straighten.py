"""Undoing a photo's perspective and tilt."""

from itertools import combinations

import cv2
import numpy as np

from fontgan_tf.scans.cleaning.levels import strong

_MAX_TILT = 35
_LEAST_TILT = 0.75
_LEAST_GAIN = 1.01
_POINTS = 20_000
_PROFILE_BINS = 150
_CORNER_CANDIDATES = 12
# A sheet's corners span this share of its outline, and no side is this much longer than the one opposite.
_FOUR_SIDED, _GREATEST_TAPER = 0.96, 1.6


def homography(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The projective matrix that takes four points to four others."""
    x, y = source.T
    one, zero = np.ones(4), np.zeros(4)
    u, v = target.T
    rows = np.hstack([[x, y, one, zero, zero, zero, -u * x, -u * y], [zero, zero, zero, x, y, one, -v * x, -v * y]])
    return np.append(np.linalg.lstsq(rows.T, np.concatenate([u, v]))[0], 1).reshape(3, 3)


def project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def warp(image: np.ndarray, to_image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A uint8 image of the given width and height, each of whose points is looked up through `to_image`."""
    # OpenCV counts from the middle of the first pixel, and the matrix from its corner.
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    matrix, flags = np.linalg.inv(half) @ to_image @ half, cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, matrix, (int(size[0]), int(size[1])), flags=flags)


def clockwise(corners: np.ndarray) -> np.ndarray:
    """The corners of a convex shape in clockwise order, from the one towards the top left."""
    x, y = (corners - corners.mean(axis=0)).T
    ordered = corners[np.argsort(np.arctan2(y, x))]
    upward = (np.roll(ordered, -1, axis=0) - ordered) @ (1, 1j)
    return np.roll(ordered, -np.abs(np.angle(upward)).argmin(), axis=0)


def straighten(
    darkness: np.ndarray, inside: np.ndarray, outline: np.ndarray | None, rows_at: tuple[int, ...] = (0, 90)
) -> tuple[np.ndarray, np.ndarray]:
    """The page and its mask, after their `straightening`."""
    view = straightening(darkness, outline, rows_at)
    return (warp(darkness, *view), warp(inside * np.uint8(255), *view) > 127) if view else (darkness, inside)


def straightening(
    darkness: np.ndarray, outline: np.ndarray | None, rows_at: tuple[int, ...] = (0, 90)
) -> tuple[np.ndarray, tuple[int, int]] | None:
    """What `warp` needs to show the page from straight above with the writing level, or None if it is so already.

    Perspective is known only where the paper's four corners are in the picture.

    Args:
        rows_at: the directions, in degrees, in which the writing lines up.
    """
    ys, xs = np.nonzero(strong(darkness))
    if not xs.size:
        return None
    points = np.stack([xs, ys], axis=1)[np.random.default_rng(0).integers(0, xs.size, _POINTS)] + 0.5
    size = np.array(darkness.shape[::-1])
    corners = None if outline is None else _corners(outline, size)
    matrix = np.eye(3) if corners is None else _squaring(corners)
    tilt = _tilt(project(matrix, points), rows_at)
    if corners is None and not tilt:
        return None
    cos, sin = np.cos(tilt), np.sin(tilt)
    matrix = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ matrix
    reach = project(matrix, size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) if corners is None else corners)
    matrix[:2] -= np.outer(reach.min(axis=0), matrix[2])
    width, height = np.ceil(np.ptp(reach, axis=0)).astype(int).tolist()
    return np.linalg.inv(matrix), (width, height)


def _area(polygon: np.ndarray) -> np.ndarray:
    following = np.roll(polygon, -1, axis=-2)
    return np.abs((polygon[..., 0] * following[..., 1] - polygon[..., 1] * following[..., 0]).sum(axis=-1)) / 2


def _corners(outline: np.ndarray, size: np.ndarray) -> np.ndarray | None:
    """The sheet's four corners, if it has four and none is the picture's own edge."""
    vertices = outline
    while len(vertices) > _CORNER_CANDIDATES:
        triangles = np.stack([np.roll(vertices, shift, axis=0) for shift in (1, 0, -1)], axis=1)
        vertices = np.delete(vertices, _area(triangles).argmin(), axis=0)
    if len(vertices) < 4:
        return None
    choices = np.array(list(combinations(vertices, 4)))
    corners = clockwise(choices[_area(choices).argmax()])
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    whole = (outline > 0).all() and (outline < size).all() and _area(corners) > _FOUR_SIDED * _area(outline)
    return _sharpened(corners, outline) if whole and (sides / np.roll(sides, 2)).max() < _GREATEST_TAPER else None


def _sharpened(corners: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """Where the outline's sides meet. Its own corners are blunt, and would slant the writing."""
    points = np.linspace(outline, np.roll(outline, -1, axis=0), 200).reshape(-1, 2)
    lines = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        wanted = np.linspace(start, end, 5)[[1, 3]]
        one, other = points[np.linalg.norm(points - wanted[:, None], axis=2).argmin(axis=1)]
        lines.append(np.cross([*one, 1], [*other, 1]))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return meetings[:, :2] / meetings[:, 2:]


def _squaring(corners: np.ndarray) -> np.ndarray:
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    return homography(corners, np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * ((top + bottom) / 2, (left + right) / 2))


def _tilt(points: np.ndarray, rows_at: tuple[int, ...]) -> float:
    """The angle in radians at which the ink falls most sharply into rows, or 0 if none is clearly better."""
    bin_size = max(np.ptp(points, axis=0).max() / _PROFILE_BINS, 1)

    def sharpness(degrees: float) -> float:
        angle = np.radians(degrees)
        across = points @ (-np.sin(angle), np.cos(angle)) / bin_size
        # Smoothing lets rows count for more than single strokes, which may slope on their own.
        return float((np.convolve(np.bincount((across - across.min()).astype(int)), np.hanning(7)) ** 2).sum())

    angles = np.arange(-_MAX_TILT, _MAX_TILT + 0.25, 0.5)
    scores = np.array([sum(sharpness(angle + turn) for turn in rows_at) for angle in angles])
    best = angles[scores.argmax()]
    clear = _LEAST_TILT < abs(best) < _MAX_TILT and scores.max() > _LEAST_GAIN * scores[len(angles) // 2]
    return float(np.radians(best)) if clear else 0.0

"""Builds `assets/strokes/kai.medians` from npm's hanzi-writer-data. It needs `npm` and the network.

python tools/build_stroke_medians.py

A saved style pairs its strokes with these point by point, so a change to their number or order changes that format.
"""

import json
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from skimage.measure import approximate_polygon

from fontgan_tf.datasets.fonts.packages import package_files
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.kai import EM, LAST_PLACE, MEDIANS_FILE, MEDIANS_FORMAT, POINTS, UNITS_PER_PIXEL
from fontgan_tf.strokes.lines import CORNER, progress, steps, turns

PACKAGE, VERSION = "hanzi-writer-data", "2.0.1"

_UNITS, _MIDDLE = 1024, (515, 408)  # The package's em, in which y grows upwards, and the middle of its characters.
# Lengths in ems.
_TOLERANCE, _NOTCH = 0.013, 0.06
_BRUSH_MARK, _LONGEST_SHOULDER = 0.095, 0.13  # No entry or final press is longer than the first.
_LONGEST_HOOK, _HOOK_SHARE = (
    0.3,
    0.45,
)  # A hook is under this share of the leg before, and counts for as much.


def main() -> None:
    files, _ = package_files("npm", PACKAGE, VERSION, ["?.json"])
    characters = {name[0]: json.loads(files[name])["medians"] for name in sorted(files)}
    strokes = [
        _with_deep_notches(_without_brush_marks(median)) for medians in characters.values() for median in medians
    ]
    points = np.concatenate(strokes) * EM + SIZE / 2 * (1 + 1j)
    # Steps between points deflate best with their low and high bytes apart, and most high bytes are then 0.
    moves = np.diff(np.rint(np.array([points.real, points.imag]) * UNITS_PER_PIXEL).astype(int), prepend=0)
    low = moves.astype(np.int8)
    arrays = {
        "strokes": np.array([len(medians) for medians in characters.values()], np.uint8),
        "points": np.array([len(stroke) for stroke in strokes], np.uint8),
        "places": np.concatenate([_places(stroke) for stroke in strokes]),
        "low_bytes": low,
        "high_bytes": ((moves - low) // 256).astype(np.int8),
    }
    MEDIANS_FORMAT.write(MEDIANS_FILE, {"source": f"{PACKAGE} {VERSION}", "characters": "".join(characters)}, arrays)
    print(f"{MEDIANS_FILE}: {len(characters):,} characters, {MEDIANS_FILE.stat().st_size:,} bytes")


def _places(points: np.ndarray) -> np.ndarray:
    """Each point's place along the stroke. Legs get equal shares, so that like strokes' corners pair up."""
    along = progress(points)
    corners = np.array([0, *np.flatnonzero(turns(points) > CORNER) + 1, len(points) - 1])
    legs = [np.abs(np.diff(points[start : end + 1])).sum() for start, end in pairwise(corners)]
    shares = np.ones(len(legs))
    if len(legs) > 1 and legs[-1] < min(_LONGEST_HOOK, _HOOK_SHARE * legs[-2]):
        shares[-1] = _HOOK_SHARE
    numbers = np.rint(np.append(0, shares.cumsum()) / shares.sum() * (POINTS - 1))
    return np.rint(np.interp(along, along[corners], numbers) * LAST_PLACE / (POINTS - 1)).astype(np.uint8)


def _with_deep_notches(points: np.ndarray) -> np.ndarray:
    """Where a stroke turns back between two turns, as in 阝, a brush's median barely dips and a pen cuts deep."""
    legs = steps(points)
    angles = np.angle(legs[1:] * legs[:-1].conj())
    for index in range(1, len(angles) - 1):
        before, notch, after = angles[index - 1 : index + 2]
        if before > CORNER and notch < -CORNER / 2 and after > CORNER / 2:
            foot = _onto_line(points[index + 1], points[index], points[index + 2])
            depth = abs(points[index + 1] - foot)
            points[index + 1] = foot + (points[index + 1] - foot) * np.clip(_NOTCH / depth, 1, 2)
    return points


def _onto_line(point: complex, start: complex, end: complex) -> complex:
    return start + (end - start) * ((point - start) / (end - start)).real


def _without_brush_marks(median: Sequence[Sequence[float]]) -> np.ndarray:
    """A median as a pen would trace it, as complex points in ems: without a brush's entry, shoulders and press."""
    plain = approximate_polygon((np.array(median, float) - _MIDDLE) / _UNITS, _TOLERANCE)
    points = list(dict.fromkeys(complex(x, -y) for x, y in plain))
    if len(points) == 1:
        points.append(points[0] + _TOLERANCE * (1 + 1j))
    # A brush comes in down and to the right. A short first leg that rises, or falls straight, is part of the shape.
    while len(points) > 2:
        entry, leg = points[1] - points[0], points[2] - points[1]
        slanting = 0.1 < np.angle(entry) < 1.3 or abs(entry) < _BRUSH_MARK / 2
        if not (slanting and abs(entry) < min(_BRUSH_MARK, 0.6 * abs(leg))):
            break
        start = _onto_line(*points[:3])
        points[:2] = [max(start, points[1], key=lambda point: abs(point - points[2]))]
    if len(points) > 2:
        leg, press = points[-2] - points[-3], points[-1] - points[-2]
        if abs(press) < min(0.7 * _BRUSH_MARK, 0.4 * abs(leg)) and abs(np.angle(press / leg)) < 1.4 * CORNER:
            points[-2:] = [_onto_line(points[-1], points[-3], points[-2])]
    # A shoulder gives way to the corner at which the legs on either side would meet.
    for index in range(len(points) - 3, 0, -1):
        if index + 2 < len(points):
            before, shoulder, after = np.diff(points[index - 1 : index + 3])
            crossing = (before.conjugate() * after).imag
            if crossing and abs(shoulder) < min(_LONGEST_SHOULDER, 0.7 * abs(before), 0.7 * abs(after)):
                reach = before * (shoulder.conjugate() * after).imag / crossing
                points[index : index + 2] = [points[index] + (reach if abs(reach) < abs(shoulder) else shoulder / 2)]
    return np.array(points)


if __name__ == "__main__":
    main()

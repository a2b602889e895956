"""Finds the copies of a Latin letter that were crossed out or are another letter, by comparing them with the rest.

The recogniser is no judge of this: given a letter with no word round it, it misreads about one in ten.
"""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.strokes import stroke_width

_SIDE, _BLUR = 24, 1.8  # of the picture by which shapes are compared
_CROSSED_OUT = 1.5  # times the length of stroke in the other copies, for its size
_CLEARLY = 0.15  # a difference in correlation


def spoilt_copies(labels: Sequence[str], inks: Sequence[np.ndarray]) -> dict[int, str]:
    """What is wrong with each spoilt one of these uint8 ink images, by its index. A letter always keeps a copy."""
    shapes, lengths = map(np.array, zip(*map(_described, inks), strict=True))
    copies = defaultdict(list)
    for index, label in enumerate(labels):
        copies[label].append(index)
    faults: dict[int, str] = {}
    for label, indices in copies.items():
        if len(indices) < 2 or not label.isalnum():
            continue
        for index in indices:
            if lengths[index] > _CROSSED_OUT * np.median(lengths[[each for each in indices if each != index]]):
                faults[index] = Message(
                    "has far more ink than the other copies of {label}, as if crossed out", label=label
                )
        left = [index for index in indices if index not in faults]  # A scribble is no witness against a sound copy.
        likeness = shapes[left] @ shapes.T
        likeness[range(len(left)), left] = -1
        to_own = likeness[:, left].max(axis=1)
        likeness[:, indices + copies.get(label.swapcase(), [])] = -1
        for index, own, others in zip(left, to_own, likeness, strict=True):
            if own + _CLEARLY < min(others.max(), to_own.max()):
                faults[index] = Message(
                    "looks more like your {other} than the other copies of {label}",
                    other=labels[others.argmax()],
                    label=label,
                )
    return faults


def _described(ink: np.ndarray) -> tuple[np.ndarray, float]:
    """The shape as a vector whose product with another is their correlation, and the length of stroke for its size."""
    left, top, right, bottom = ink_box(ink) or (0, 0, 1, 1)
    side = round(max(right - left, bottom - top))
    square = cv2.getRectSubPix(
        np.pad(ink, side), (side * 5 // 4,) * 2, (side + (left + right) / 2, side + (top + bottom) / 2)
    )
    shape = cv2.GaussianBlur(
        cv2.resize(square.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), (0, 0), _BLUR
    ).ravel()
    shape -= shape.mean()
    return shape / max(float(np.linalg.norm(shape)), 1), float(ink.sum()) / 255 / max(stroke_width(ink), 1) / side

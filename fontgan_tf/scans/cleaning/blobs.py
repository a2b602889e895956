"""The connected pieces of an image's ink, measured all at once."""

from functools import cached_property

import cv2
import numpy as np

from fontgan_tf.ink.morphology import dilate

SOLID = 100
"""Ink above this is stroke; below it lies the soft edge."""

_EDGE_WINDOW = 5


class Blobs:
    """The connected pieces of a mask. Blob i has the label i + 1, and every measure is an array over blobs."""

    def __init__(self, mask: np.ndarray) -> None:
        count, self.labels = cv2.connectedComponentsWithAlgorithm(mask.astype(np.uint8), 8, cv2.CV_32S, cv2.CCL_WU)
        self.count = count - 1
        pixels = np.flatnonzero(mask)
        self.ys = pixels // mask.shape[1]
        self.xs = pixels - self.ys * mask.shape[1]
        self.owners = self.labels.take(pixels).astype(np.intp) - 1
        self.areas = np.bincount(self.owners, minlength=self.count)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The mean of a value that is given for each pixel of `ys` and `xs`."""
        return np.bincount(self.owners, values, self.count) / self.areas

    def maximum(self, values: np.ndarray) -> np.ndarray:
        """The largest of a value that is given for each pixel of `ys` and `xs`."""
        result = np.full(self.count, values.min(initial=0), values.dtype)
        np.maximum.at(result, self.owners, values)
        return result

    @cached_property
    def boxes(self) -> np.ndarray:
        """Left, top, right and bottom."""
        edges = -self.maximum(-self.xs), -self.maximum(-self.ys), self.maximum(self.xs) + 1, self.maximum(self.ys) + 1
        return np.stack(edges, axis=1)

    @cached_property
    def centres(self) -> np.ndarray:
        """The centres of mass, as x and y."""
        return np.stack([self.mean(self.xs), self.mean(self.ys)], axis=1) + 0.5

    @cached_property
    def spreads(self) -> np.ndarray:
        """The area of the solid parallelogram with the same second moments.

        Area over spread is 1 for a solid square and less for a hollow one, from whatever angle it is photographed.
        """
        x, y = self.xs - (self.centres[:, 0] - 0.5)[self.owners], self.ys - (self.centres[:, 1] - 0.5)[self.owners]
        determinant = (self.mean(x * x) + 1 / 12) * (self.mean(y * y) + 1 / 12) - self.mean(x * y) ** 2
        return 12 * np.sqrt(determinant)

    def touching(self, mask: np.ndarray) -> np.ndarray:
        """Whether each blob has a pixel in `mask`."""
        return self.maximum(mask[self.ys, self.xs])

    def keep(self, ink: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """The ink of the blobs that a boolean array chooses, with their soft edges."""
        mask, pixels = np.zeros(ink.shape, bool), chosen[self.owners]
        mask[self.ys[pixels], self.xs[pixels]] = True
        return _with_edges(ink, mask, self.labels)

    def cut(self, ink: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, int, int]:
        """The ink of the blobs with these indices alone, cropped, and the crop's left and top."""
        left, top = np.maximum(self.boxes[members, :2].min(axis=0) - _EDGE_WINDOW // 2, 0)
        right, bottom = self.boxes[members, 2:].max(axis=0) + _EDGE_WINDOW // 2
        labels = self.labels[top:bottom, left:right]
        return _with_edges(ink[top:bottom, left:right], np.isin(labels, members + 1), labels), int(left), int(top)


def _with_edges(ink: np.ndarray, mask: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return ink * (mask | (dilate(mask, _EDGE_WINDOW) & (labels == 0)))


def extents(boxes: np.ndarray) -> np.ndarray:
    """The longer side of each box."""
    return (boxes[..., 2:] - boxes[..., :2]).max(axis=-1)


def union(boxes: np.ndarray) -> np.ndarray:
    """The box around all the boxes."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))


def split_level(values: np.ndarray) -> int:
    """Otsu's threshold of uint8 values: those above it form the upper class."""
    counts = np.bincount(values.ravel(), minlength=256).astype(float)
    below, moment = counts.cumsum(), (counts * np.arange(256)).cumsum()
    between = (moment[-1] * below - moment * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(np.flatnonzero(between == between.max()).mean())

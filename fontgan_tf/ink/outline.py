"""A shape as closed contours of lines and quadratic curves."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fontgan_tf.ink.contours import spread, successors


@dataclass(frozen=True, eq=False)
class Outline:
    """Contours laid end to end, as in TrueType. Each starts on the curve, and control points never come in pairs.

    With y pointing down, as in an image, outer contours run clockwise on the screen.
    """

    points: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))
    """(P, 2): x and y."""
    on_curve: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    """(P,): False for a control point."""
    sizes: np.ndarray = field(default_factory=lambda: np.zeros(0, np.intp))
    """The number of points in each contour."""

    def __bool__(self) -> bool:
        return bool(len(self.points))

    @classmethod
    def combine(cls, outlines: Sequence["Outline"]) -> "Outline":
        """One outline with the contours of them all."""
        parts = [(outline.points, outline.on_curve, outline.sizes) for outline in [cls(), *outlines]]
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def placed(self, scale: float | tuple[float, float] = 1.0, offset: tuple[float, float] = (0, 0)) -> "Outline":
        """Multiplied by `scale`, then moved by `offset`."""
        return Outline(self.points * scale + offset, self.on_curve, self.sizes)

    def segments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The start, control and end points of every segment, and its contour. A line's control is its middle."""
        following = successors(np.cumsum(self.sizes) - self.sizes, self.sizes)
        first = np.flatnonzero(self.on_curve)
        second = following[first]
        straight = self.on_curve[second]
        start, end = self.points[first], self.points[np.where(straight, second, following[second])]
        control = np.where(straight[:, None], (start + end) / 2, self.points[second])
        return start, control, end, spread(self.sizes)[0][first]

    def polygons(self, tolerance: float = 0.02) -> list[np.ndarray]:
        """The contours as polygons that stay within `tolerance` of the curves."""
        if not self:
            return []
        start, control, end, contour = self.segments()
        bend = start - 2 * control + end
        counts = np.maximum(np.ceil(np.sqrt(np.hypot(*bend.T) / (4 * tolerance))), 1).astype(np.intp)
        segment, rank = spread(counts)
        along = (rank / counts[segment])[:, None]
        points = start[segment] + along * (2 * (control - start)[segment] + along * bend[segment])
        return np.split(points, np.flatnonzero(np.diff(contour[segment])) + 1)

    def svg_path(self, decimals: int = 2) -> str:
        """The `d` attribute of an SVG path."""
        if not self:
            return ""
        # Each contour is followed by its first point again, which a closing line does not need.
        contour, rank = spread(self.sizes + 1)
        at = (np.cumsum(self.sizes) - self.sizes)[contour] + rank % self.sizes[contour]
        on_curve, closes = self.on_curve[at], rank == self.sizes[contour]
        ends_curve = ~np.roll(on_curve, 1)
        cases = [rank == 0, ~on_curve, closes & ends_curve, closes, ends_curve]
        commands = np.select(cases, ["M%.9g %.9g", "Q%.9g %.9g", " %.9g %.9gZ", "Z", " %.9g %.9g"], "L%.9g %.9g")
        points = self.points[at[commands != "Z"]].round(decimals) + 0.0
        return "".join(commands.tolist()) % tuple(points.ravel().tolist())

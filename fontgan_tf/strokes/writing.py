"""One way to write a character: the writer's usual strokes, drawn towards the pieces of one cover."""

from dataclasses import dataclass

import numpy as np

from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.contacts import Contacts
from fontgan_tf.strokes.covers import Cover, cheapest_cover
from fontgan_tf.strokes.habits import Departures, Forecast, StrokeHabits
from fontgan_tf.strokes.kai import POINTS
from fontgan_tf.strokes.lines import arcs, steps, to_pairs
from fontgan_tf.strokes.pen import draw_lines

# How far a stroke goes from the usual towards its piece: if they are barely alike in Kai, and if they are the same.
_LEAST_SHARE, _MOST_SHARE = 0.45, 0.95
_FURTHEST = 9.0  # pixels: no piece, however badly it was fitted, takes a point further from the usual
_PIECE_SHIFT, _PIECE_WIDTH = 0.6, 0.65  # the shares of a piece's own placing and pressure
_WHIM = 2.0  # the most that chance adds to the cost of a sample's strokes, in a variant
# How a variant strays besides: by stretch and slant, by each stroke's turn and length, and by its place in pixels.
_STRAY, _STROKE_STRAY, _SHIFT_STRAY = 0.03, 0.035, 0.9
_THINNEST, _THICKEST, _JOIN_WIDTH = 0.5, 1.4, 0.7  # pen widths
_HAIRLINE = 1.8  # pixels: a thinner line would break up when traced
_MOST_INK, _MOST_THINNING = 0.42, 0.8  # A crowded character's pen thins, to keep its ink to the first share of its box.
_SURE_OF_JOIN = 0.4  # the least sameness of a piece whose joins are kept, if it is in no doubt
_LONGEST_JOIN, _MARGIN = 45, 1  # pixels

# Chaikin's corner cutting, as a matrix: each leg keeps its middle, and the stroke its ends.
_ROUNDING = np.array(
    [
        np.interp([0, *(np.arange(POINTS - 1)[:, None] + (0.22, 0.78)).ravel(), POINTS - 1], range(POINTS), row)
        for row in np.eye(POINTS)
    ]
)


@dataclass(frozen=True, eq=False)
class Writing:
    """A character as the pen's path, which can be drawn at any size.

    Attributes:
        strokes: (strokes, points) complex points in the glyph frame, in writing order.
        widths: of the line at those points, in the frame's pixels.
        joins: as `Fit.joins`.
    """

    strokes: np.ndarray
    widths: np.ndarray
    joins: np.ndarray

    @property
    def centre_lines(self) -> list[np.ndarray]:
        """A (points, 2) line of x and y for each of Kai's strokes. One that is joined to the next runs on to it."""
        lines = list(to_pairs(self.strokes))
        if self.joins.any():
            for number, way in zip(np.flatnonzero(self.joins), to_pairs(self._ways()), strict=True):
                lines[number] = np.vstack([lines[number], way[1:]])
        return lines

    def draw(self, size: int = SIZE) -> np.ndarray:
        """The glyph frame as (`size`, `size`) uint8 ink."""
        if not self.joins.any():
            return draw_lines(self.strokes, self.widths, size)
        ways = self._ways()
        widths = np.full(ways.shape, max(_JOIN_WIDTH * self.widths.mean(), _HAIRLINE))
        return draw_lines(np.vstack([self.strokes, ways]), np.vstack([self.widths, widths]), size)

    def _ways(self) -> np.ndarray:
        joined = np.flatnonzero(self.joins)
        ways = arcs(self.strokes[joined, -1], self.strokes[joined + 1, 0], self.joins[joined], self.strokes.shape[1])
        return ways.view(float).clip(_MARGIN, SIZE - _MARGIN).view(complex)


def write(
    habits: StrokeHabits, forecast: Forecast, contacts: Contacts, pen_width: float, seed: list[int] | None
) -> Writing:
    """With no `seed`, from the cheapest cover. With one, chance favours some samples and the strokes stray."""
    strokes, doubts = forecast.strokes, habits.doubts
    if seed:
        rng = np.random.default_rng(seed)
        strokes, doubts = _strayed(strokes, rng), doubts + _WHIM * rng.random(habits.samples[-1] + 1)[habits.samples]
    cover = cheapest_cover(forecast.traits, habits.traits, doubts)
    strokes = habits.layout.sized(strokes + _towards_pieces(habits.written, forecast, cover), forecast.kai)
    strokes = contacts.kept_by(strokes) @ _ROUNDING

    usual = forecast.usual.widths
    pressures = (1 + usual + _PIECE_WIDTH * (habits.written.widths[cover.strokes] - usual)).clip(_THINNEST, _THICKEST)
    widths = np.maximum(pen_width * _thinning(strokes, pen_width) * pressures @ _ROUNDING, _HAIRLINE)
    strokes = _inside_frame(strokes, _MARGIN + widths.max() / 2)
    return Writing(strokes, widths, _joins(habits, cover, strokes, pen_width))


def _joins(habits: StrokeHabits, cover: Cover, strokes: np.ndarray, pen_width: float) -> np.ndarray:
    """The pieces' joins, less any that would pass for a stray stroke or would double one."""
    sure = cover.sameness / (1 + habits.doubts[cover.strokes]) > _SURE_OF_JOIN
    joins = habits.joins[cover.strokes] * cover.goes_on
    for number in np.flatnonzero(joins):
        end, way = strokes[number, -1], strokes[number + 1, 0] - strokes[number, -1]
        clear = np.abs(strokes - end - way * joins[number]).min() > min(pen_width, 0.4 * abs(way))
        joins[number] *= clear and abs(way) < _LONGEST_JOIN and sure[number] and sure[number + 1]
    return joins


def _strayed(strokes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    chances = rng.standard_normal((len(strokes) + 1, 4)).clip(-2, 2).view(complex)
    (across, down), turns, shifts = _STRAY * chances[0], _STROKE_STRAY * chances[1:, :1], _SHIFT_STRAY * chances[1:, 1:]
    turned = turns * (strokes - strokes[:, [POINTS // 2]])
    return strokes + across * strokes.real + down * strokes.imag + turned + shifts


def _towards_pieces(written: Departures, forecast: Forecast, cover: Cover) -> np.ndarray:
    """How far each point moves from the usual. A piece as a whole stays where the writer usually puts it."""
    usual, size = forecast.usual, forecast.traits.size
    piece = (~cover.goes_on)[::-1].cumsum()[::-1]
    together = piece[:, None] == piece
    shifts = written.shifts[cover.strokes] - usual.shifts
    shifts -= together @ shifts / together.sum(axis=1)
    moves = (written.forms[cover.strokes] - usual.forms) * size[:, None] + _PIECE_SHIFT * shifts[:, None]
    shares = _LEAST_SHARE + (_MOST_SHARE - _LEAST_SHARE) * cover.sameness
    return moves * (shares / np.hypot(1, np.abs(moves).max(axis=1) / np.minimum(_FURTHEST, size)))[:, None]


def _thinning(strokes: np.ndarray, pen_width: float) -> float:
    box = (np.ptp(strokes.real) + 2 * pen_width) * (np.ptp(strokes.imag) + 2 * pen_width)
    ink = np.abs(steps(strokes)).sum() * pen_width
    return min(max(_MOST_INK * box / (ink + 1), _MOST_THINNING), 1)


def _inside_frame(strokes: np.ndarray, margin: float) -> np.ndarray:
    """The strokes moved, and shrunk if they must be, until they keep `margin` from the frame's edges."""
    points = np.array([strokes.real.ravel(), strokes.imag.ravel()])
    low, high = points.min(axis=1), points.max(axis=1)
    scale = min((SIZE - 2 * margin) / max((high - low).max(), 1), 1)
    middle, room = (low + high) / 2, SIZE / 2 - margin - (high - low) * scale / 2
    return (strokes - complex(*middle)) * scale + complex(*middle.clip(SIZE / 2 - room, SIZE / 2 + room))

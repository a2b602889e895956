"""The measures and the ink of a hand that writes a character at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from fontgan_tf.fonts.face import HANZI
from fontgan_tf.ink.glyph_frame import MEDIAN_EXTENT, SIZE
from fontgan_tf.pages.chinese.hand import ChineseHand, Occurrence
from fontgan_tf.pages.chinese.signs import BASELINE, IN_COLUMNS, Sign, side_by_side
from fontgan_tf.pages.chinese.warping import Warp
from fontgan_tf.pages.pen_paths import freehand_line, trace_paths
from fontgan_tf.pages.script import Cluster, SetWord, Stamp, jitter
from fontgan_tf.pages.sheet import PITCH, Sheet
from fontgan_tf.pages.text.breaking import CLOSING, OPENING, STOPS
from fontgan_tf.pages.wobble import drift
from fontgan_tf.scans.notes.habits import PageHabits

_USUAL = PageHabits(size=0.62, size_spread=0.1, pitch=1.06, drift=0.04, ink=(0, 0, 0))
# A page of sparse verse, or a crowded one, says little about how to fill another.
_SIZES, _PITCHES, _MOST_SPREAD, _MOST_DRIFT = (0.5, 0.72), (1.03, 1.25), 0.16, 0.08
_COLUMN_PITCH = 1.2  # Hanzi are taller than they are wide, and run into each other more easily from above.
_ADDED_SPREAD = 0.45  # The rest of a page's spread of sizes is in the characters themselves: 口 is small.
_CELL_FILL, _STEADINESS_IN_CELLS = 0.72, 0.6
_SPACING_JITTER, _PRESSURE_JITTER = 0.035, 0.06
_FOLLOWS_INK = 0.75  # how far a hanzi's room follows its own width, as 日 takes less than 湖
_SINK = {20: 0.6, 130: 0.55, 520: 0.6}  # the distances over which a line drifts, and each one's share
_PAUSE = 0.18  # hanzi of extra room after a stop
_SIGN_LOOSENESS = 1.6  # A sign has only one picture.
_CLEAR_OF_RULE = 4.0  # units
_DASH, _DASH_BEARING = "—", 0.12
_SQUARE_MARKS = _DASH + "…"
_NO_BREAK_SPACES = "\u00a0\u2007\u202f"


class _Placed(NamedTuple):
    """A picture, the x of its middle, and the hanzi that it shows if it shows one."""

    picture: np.ndarray
    x: float
    occurrence: Occurrence | None = None


class ChineseScript:
    """A `Script` whose clusters' notes are an `Occurrence` for a hanzi, a `Sign` for the rest, or None for a dash."""

    def __init__(self, hand: ChineseHand, sheet: Sheet, rng: np.random.Generator) -> None:
        habits, cell = hand.habits or _USUAL, sheet.cell / sheet.unit
        self._hand, self._in_cells, self._vertical = hand, bool(cell), sheet.setup.vertical
        self._variation, self._plots = sheet.setup.variation, sheet.setup.single_line
        self._spacing, self._inking = rng.spawn(2)
        self._written: Counter[str] = Counter()

        self._size = cell * _CELL_FILL or PITCH * float(np.clip(habits.size, *_SIZES))
        pitch = float(np.clip(habits.pitch, *_PITCHES))
        self._advance = cell or self._size * (max(pitch, _COLUMN_PITCH) if self._vertical else pitch)
        self._unit = self._size / MEDIAN_EXTENT  # of a glyph's pixel
        unsteadiness = self._variation * (_STEADINESS_IN_CELLS if cell else 1)
        self._spread = unsteadiness * _ADDED_SPREAD * min(habits.size_spread, _MOST_SPREAD)
        self._drift = unsteadiness * min(habits.drift, _MOST_DRIFT) * self._size

        self.space, self.pen = self._advance / 2, hand.pen * self._unit
        self.middle = BASELINE * self._unit
        self.rise = _CLEAR_OF_RULE + self._size / 2 - self.middle

    def measure(self, text: str, wide: bool) -> list[Cluster]:
        if self._vertical and not wide and text.isalnum() and len(text) <= 1 + text.isdecimal():
            upright = side_by_side([self._sign(each, wide) for each in text]).in_column(text)
            return [Cluster(text, upright.advance * self._unit, upright)]
        factors = jitter(self._spacing, _SPACING_JITTER * self._variation * (not self._in_cells), len(text))
        return [self._cluster(each, wide, factor) for each, factor in zip(text, factors.tolist(), strict=True)]

    def ink(self, runs: Sequence[Sequence[SetWord]], zoom: float) -> Iterator[list[Stamp]]:
        notes = (cluster.notes for run in runs for word in run for cluster in word.clusters)
        occurrences = [each for each in notes if each and not isinstance(each, Sign)]
        pictures = dict(zip(occurrences, self._hand.pictures(occurrences), strict=True))
        for run in runs:
            yield list(self._ink_run(run, pictures, zoom))

    def _cluster(self, character: str, wide: bool, factor: float) -> Cluster:
        if character == _DASH:
            return Cluster(character, self._advance)
        if HANZI.match(character) and not self._hand.unwritable(character):
            way = self._written[character] % self._hand.ways
            self._written[character] += self._variation > 0
            return Cluster(character, self._advance * factor, (character, way))
        sign = self._sign(character, wide)
        width = self._advance if character in _SQUARE_MARKS else sign.advance * self._unit
        pause = _PAUSE * self._advance * (character in STOPS and not self._in_cells)
        return Cluster(character, width * factor + pause, sign)

    def _sign(self, character: str, wide: bool) -> Sign:
        in_column = wide and self._vertical
        character = character.translate(IN_COLUMNS) if in_column else character
        sign = self._hand.sign(" " if character in _NO_BREAK_SPACES else character) or self._hand.box
        if not wide:
            return sign.tightened() if character in "‘’“”" else sign
        return sign.tightened().in_column(character) if in_column else sign.tightened()

    def _ink_run(self, run: Sequence[SetWord], pictures: dict[Occurrence, np.ndarray], zoom: float) -> Iterator[Stamp]:
        reach = np.linspace(run[0].left, run[-1].right, 2 * len(run) + 1)
        sink = self._drift * drift(reach - reach[0], _SINK, self._inking)
        for stretch in _stretches(run):
            for placed in self._hanzi(stretch, pictures) if _is_hanzi(stretch[0]) else self._signs(stretch[0]):
                yield self._write(placed, float(np.interp(placed.x, reach, sink)) - self.middle, zoom)
            if dashes := stretch[0].text.count(_DASH):  # They end their word, and two are one stroke.
                right, bearing = stretch[0].right, _DASH_BEARING * self._advance
                span = (right - dashes * self._advance + bearing, right - bearing)
                yield freehand_line(span, -self.middle, self.pen, zoom, self._variation, self._inking)

    def _hanzi(self, words: Sequence[SetWord], pictures: dict[Occurrence, np.ndarray]) -> Iterator[_Placed]:
        """Hanzi that follow each other, sharing their room by their widths unless each has a cell."""
        occurrences = [word.clusters[0].notes for word in words]
        glyphs = [np.rot90(pictures[each]) if self._vertical else pictures[each] for each in occurrences]
        rooms = np.array([word.width for word in words])
        if not self._in_cells:
            widths = np.array([cv2.boundingRect(glyph)[2] for glyph in glyphs]) * self._unit
            rooms += _FOLLOWS_INK * (widths - widths.mean())
        middles = words[0].left + rooms.cumsum() - rooms / 2
        return map(_Placed, glyphs, middles.tolist(), occurrences)

    def _signs(self, word: SetWord) -> Iterator[_Placed]:
        """A mark keeps close to the character that it belongs to."""
        edges = np.linspace(word.left, word.right, len(word.clusters) + 1) if word.wide else word.edges()
        for (text, _, sign), left, right in zip(word.clusters, edges, edges[1:], strict=False):
            lean = (text in OPENING) - (text in STOPS + CLOSING)
            if sign:
                yield _Placed(sign.picture, (left + right + lean * (right - left - sign.advance * self._unit)) / 2)

    def _write(self, placed: _Placed, y: float, zoom: float) -> Stamp:
        rng, (picture, x, occurrence) = self._inking, placed
        size, pressure = jitter(rng, self._spread, 1)[0], jitter(rng, _PRESSURE_JITTER * self._variation, 1)[0]
        looseness = self._hand.looseness if occurrence else _SIGN_LOOSENESS
        warp = Warp(self._unit * zoom, size, self._variation * looseness, rng)
        ink = warp.picture(picture, darkness=min(pressure, 1.0))
        strokes = [warp.path(path, len(picture)) for path in self._paths(picture, occurrence)] if self._plots else None
        return Stamp(ink, x - len(ink) / 2 / zoom, y - len(ink) / 2 / zoom, strokes)

    def _paths(self, picture: np.ndarray, occurrence: Occurrence | None) -> list[np.ndarray]:
        if not occurrence:
            return trace_paths(picture)
        paths = self._hand.centre_lines(occurrence)
        return [path[:, ::-1] * (1, -1) + (0, SIZE) for path in paths] if self._vertical else paths


def _is_hanzi(word: SetWord) -> bool:
    return not isinstance(word.clusters[0].notes, Sign | None)


def _stretches(run: Sequence[SetWord]) -> Iterator[Sequence[SetWord]]:
    """Each stretch of hanzi with nothing between them, and each other word alone."""
    starts = [at for at, word in enumerate(run) if not (at and _is_hanzi(word) and _is_hanzi(run[at - 1])) or word.gap]
    return (run[start:end] for start, end in pairwise([*starts, len(run)]))

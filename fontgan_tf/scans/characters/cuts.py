"""Characters cut from their pictures, and how they are brought to the glyph convention."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from fontgan_tf.fonts.face import HANZI
from fontgan_tf.ink.glyph_frame import MEDIAN_EXTENT, SIZE, Frame, ink_box
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.scans.cleaning.blobs import extents

DELIBERATE = 2.0
"""The trust in a character that the user set out to write alone."""

_KEPT_SIDE = 200
_EDGE = 2
# Characters of one scale lie in this range about a fairly large one. A smaller one with the same pen is merely small.
_SIZE_RANGE = (0.7, 1.4)
_THINNER_PEN = 0.72
# How far, as a share of their size, characters on equal canvases may stray and still count as placed on purpose.
_USUAL_STRAY, _GREATEST_STRAY = 0.05, 0.25
_ALREADY_FRAMED = 0.08


@dataclass
class Cut:
    """One character's ink, cropped and no larger than the convention needs.

    Attributes:
        ink: the crop.
        origin: where its top left corner lies on the canvas, as x and y.
        zoom: its pixels to one of the canvas.
        box: the ink's box on the canvas.
        canvas: the width and height of the file or template cell; None on a free page.
        group: the same for characters that may share a scale.
        label: the character that its file, folder or cell or the typed text names; once checked, what it stands for.
        middle: for a mark or letter in a line of writing, the point of the canvas that goes to the glyph's centre.
        in_line, alone: what the recogniser takes it for among its neighbours, and by itself.
        is_severed: whether a stroke had to be cut to part it from a neighbour.
        trust: `DELIBERATE`, or for a character cut from a page, how surely it was read, from 0 to 1.
    """

    ink: np.ndarray
    origin: np.ndarray
    zoom: float
    box: np.ndarray
    source: str
    group: Hashable
    label: str | None = None
    canvas: tuple[int, int] | None = None
    on_template: bool = False
    middle: np.ndarray | None = None
    in_line: dict[str, float] = field(default_factory=dict)
    alone: dict[str, float] = field(default_factory=dict)
    is_severed: bool = False
    trust: float = DELIBERATE

    @classmethod
    def of(cls, ink: np.ndarray, source: str, group: Hashable, corner: tuple[float, float] = (0, 0)) -> "Cut":
        """The cut of an ink image that is not blank, and whose top left corner lies at `corner` on the canvas."""
        box = np.array(ink_box(ink))
        rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
        crop = Image.fromarray(ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        side = max(crop.size)
        if side > _KEPT_SIDE:
            crop = crop.crop((0, 0, side, side)).resize((_KEPT_SIDE, _KEPT_SIDE), Image.Resampling.HAMMING)
        origin = np.add(corner, (columns[0], rows[0]))
        return cls(np.array(crop), origin, min(1, _KEPT_SIDE / side), box + np.tile(corner, 2), source, group)

    @property
    def is_hanzi(self) -> bool:
        """Unlabelled characters are taken to be hanzi. The others keep their place and do not set the scale."""
        return self.label is None or bool(HANZI.match(self.label))

    @property
    def centre(self) -> np.ndarray:
        return (self.box[:2] + self.box[2:]) / 2

    @property
    def canvas_centre(self) -> np.ndarray:
        if self.middle is not None:
            return self.middle
        return np.divide(self.canvas, 2) if self.canvas else self.centre

    def enlarge(self, factor: float) -> None:
        """Makes it so many times larger on its canvas."""
        self.origin, self.box, self.zoom = self.origin * factor, self.box * factor, self.zoom / factor
        if self.middle is not None:
            self.middle = self.middle * factor

    def draw(self, scale: float, middle: np.ndarray) -> np.ndarray:
        """The glyph with the canvas point `middle` at its centre, moved or shrunk only as far as it takes to fit."""
        scale = min(scale, SIZE / float(extents(self.box)))
        offset = SIZE / 2 - scale * middle
        lowest, highest = -scale * self.box[:2], SIZE - scale * self.box[2:]
        if (offset < lowest).any() or (offset > highest).any():
            room = np.minimum(_EDGE, (highest - lowest) / 2)
            offset = np.clip(offset, lowest + room, highest - room)
        return Frame(scale / self.zoom, *(offset + scale * self.origin)).apply(self.ink)


def frame_cuts(cuts: Sequence[Cut]) -> np.ndarray:
    """The cuts as (N, 128, 128) glyphs, each set of one scale brought to the convention together."""
    groups = defaultdict(list)
    for index, cut in enumerate(cuts):
        groups[cut.group].append(index)
    images = np.zeros((len(cuts), SIZE, SIZE), np.uint8)
    for group in groups.values():
        for indices in _sets_of_one_scale(cuts, group):
            for index, image in zip(indices, _frame_set([cuts[index] for index in indices]), strict=True):
                images[index] = image
    return images


def _sets_of_one_scale(cuts: Sequence[Cut], group: list[int]) -> Iterator[list[int]]:
    """A page is one set. Files are sorted by their canvas where several share one, then by the size of their ink."""
    if cuts[group[0]].on_template or cuts[group[0]].canvas is None:
        yield group
        return
    by_canvas = defaultdict(list)
    for index in group:
        by_canvas[cuts[index].canvas].append(index)
    # Tight crops share a size only by chance.
    shared = [same for same in by_canvas.values() if len(same) > 1 and not all(_is_tight(cuts[i]) for i in same)]
    loose = sorted(set(group).difference(*shared))
    for indices in [*shared, loose]:
        others = [index for index in indices if not cuts[index].is_hanzi]
        hanzi = np.array([index for index in indices if cuts[index].is_hanzi], int)
        sizes = np.array([extents(cuts[index].box) for index in hanzi])
        pens = np.array([stroke_width(cuts[index].ink) / cuts[index].zoom for index in hanzi])
        while hanzi.size:
            ratios = sizes / np.quantile(sizes, 0.7, method="higher")
            alike = (ratios >= _SIZE_RANGE[0]) & (ratios <= _SIZE_RANGE[1])
            alike |= (ratios < 1) & (pens > _THINNER_PEN * np.median(pens[alike]))
            yield [*hanzi[alike], *others]
            hanzi, sizes, pens, others = hanzi[~alike], sizes[~alike], pens[~alike], []
        if others:
            yield others


def _is_tight(cut: Cut) -> bool:
    return bool(np.ptp(np.concatenate([cut.box[:2], np.subtract(cut.canvas or 0, cut.box[2:])])) <= 1)


def _frame_set(cuts: list[Cut]) -> Iterator[np.ndarray]:
    hanzi = [cut for cut in cuts if cut.is_hanzi]
    if not hanzi:
        # With nothing to measure against, the canvas is the glyph's box.
        yield from (cut.draw(SIZE / max(cut.canvas or (SIZE,)), cut.canvas_centre) for cut in cuts)
        return
    frame = Frame.fit(np.array([cut.box for cut in hanzi]))
    scale, middle = frame.scale, frame.from_pixels(np.full(2, SIZE / 2))
    strays = [np.abs(cut.centre - middle).max() * scale / MEDIAN_EXTENT for cut in hanzi]
    one_canvas = len({cut.canvas for cut in cuts}) == 1 and cuts[0].canvas is not None
    placed = one_canvas and not cuts[0].on_template and np.median(strays) < _USUAL_STRAY
    framed = max(abs(scale - 1), np.abs(middle - SIZE / 2).max() / MEDIAN_EXTENT) < _ALREADY_FRAMED
    if placed and framed and cuts[0].canvas == (SIZE, SIZE):
        scale, middle = 1.0, np.full(2, SIZE / 2)
    for cut in cuts:
        if cut.is_hanzi:
            in_place = placed and np.abs(cut.centre - middle).max() * scale < _GREATEST_STRAY * MEDIAN_EXTENT
            yield cut.draw(scale, middle if in_place else cut.centre)
        else:
            yield cut.draw(scale, middle if one_canvas and not cut.on_template else cut.canvas_centre)

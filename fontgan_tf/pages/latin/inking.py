"""Lines of finished ink in one hand: the generator's drawing, with its accents, its pen and a natural unevenness."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from fontgan_tf.handwriting.fewshot.own_letters import WIDEST_DRAWN, usual_advance
from fontgan_tf.handwriting.fewshot.windows import MARGIN
from fontgan_tf.handwriting.scribe import Scribe
from fontgan_tf.ink.line_frame import HEIGHT
from fontgan_tf.ink.morphology import dilate
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.ink.slant import measure_slant
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.pages.latin.line import SpelledLine
from fontgan_tf.pages.latin.marks import Nib, add_marks
from fontgan_tf.pages.latin.references import TRAINED_PENS
from fontgan_tf.pages.latin.signs import PEN_LIFT, SIGNS
from fontgan_tf.pages.wobble import wobble

HEADROOM, FOOTROOM = 14, 4
"""The rows added to the frame, for the accents of capitals and for the baseline's drift."""

LINE_ROWS = HEADROOM + HEIGHT + FOOTROOM

THINNEST_PEN = 1.9
"""In pixels. A thinner stroke would be hard to read on a screen."""

_NOISE_GAIN = 7.0  # Letters' shapes begin to vary at about 5, and to break at about 15.
_SMALL_PROBE = "more common names run on in some uneven manner"
_TALL_PROBE = "hill bill tilt lull"
_FAINTEST_STROKE = 150  # Ink this dark in a stroke's middle is raised to solid.
_UNNOTICED = 0.2  # pixels of stroke width
_DIGIT_PITCH = 16.0  # With room for the pen, the least distance at which digits stay apart.
_NARROWEST_SPACE = 16.0
_SHARPEST = 2.2


class Inker:
    """Draws lines in one hand.

    Attributes:
        advances: The hand's usual width for each character and sign.
        nib: The pen and proportions of the finished lines, whose rows include HEADROOM.
    """

    def __init__(self, scribe: Scribe, hand: LatinHand) -> None:
        self._scribe, self._own = scribe, hand.own_letters(scribe)
        style = scribe.encode(hand.references)
        if self._own:
            self._style, self._stretch = replace(style, advances=self._own.advances), self._own.stretch
        else:
            # Letters that are thickened afterwards need that much more room.
            usual = usual_advance(scribe, style)
            room = 1 + max(0.0, hand.pen - TRAINED_PENS[1]) / usual
            self._style = replace(style, advances=room * style.advances)
            self._stretch = room * max(1.0, usual / WIDEST_DRAWN)
        self.advances = dict(zip(scribe.alphabet.characters, self._style.advances[1:].tolist(), strict=True))

        # Marks must suit what the generator draws, which is not quite what it was shown.
        texts = [_SMALL_PROBE, _TALL_PROBE]
        widths = [scribe.advances(text, self._style) for text in texts]
        small, tall = self._draw(texts, widths, np.random.default_rng(0), 0.0)
        top, baseline = _measure_body(small)
        slant = measure_slant(np.hstack([tall, *hand.strips]))
        self._drawn = Nib(stroke_width([small, tall]), slant, top + HEADROOM, baseline + HEADROOM)
        self.nib = replace(self._drawn, width=max(hand.pen, THINNEST_PEN))

        self.advances |= {sign: self.nib.sign_width(sign) for sign in SIGNS}
        space = self.advances[" "] = max(self.advances[" "], _NARROWEST_SPACE, 0.9 * usual_advance(scribe, self._style))
        self.advances[PEN_LIFT] = min(max(_DIGIT_PITCH + 1.5 * self.nib.width - self.advances["0"], 1.0), space / 4)

    def ink(
        self, lines: Sequence[SpelledLine], scale: float, variation: float, rng: np.random.Generator
    ) -> Iterator[np.ndarray]:
        """Each line as uint8 ink at `scale` times the generator's size. Its letters start MARGIN from the left."""
        texts = ["".join(letter.character for letter in line.letters) for line in lines]
        drawings = self._draw(texts, [np.array(line.widths) for line in lines], rng, _NOISE_GAIN * min(variation, 1.0))
        tones = _tones(scale, min(self.nib.width - self._drawn.width, 0.0))
        for line, drawing in zip(lines, drawings, strict=True):
            yield tones[wobble(self._finish(line, drawing, rng), self.nib.centre, scale, variation, rng)]

    def _draw(
        self, texts: Sequence[str], widths: Sequence[np.ndarray], rng: np.random.Generator, noise_gain: float
    ) -> Iterator[np.ndarray]:
        # The generator never saw two spaces in a row, and leaves specks in them: it gets one wide space instead.
        starts = [[match.start() for match in re.finditer(" +|.", text)] for text in texts]
        narrowed = [np.add.reduceat(own, at) / self._stretch for own, at in zip(widths, starts, strict=True)]
        joined = [re.sub(" +", " ", text) for text in texts]
        if not texts:
            return iter(())
        letters = self._scribe.spell(joined, self._style, rng, noise_gain)
        if self._own:
            letters = self._own.restyle(letters, " ".join(joined) + " ")
        drawings = self._scribe.paint(letters, narrowed, self._style)
        return (_darken(_widen(drawing, self._stretch)) for drawing in drawings)

    def _finish(self, line: SpelledLine, drawing: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        ink = np.pad(drawing, ((HEADROOM, FOOTROOM), (0, 0)))
        extra = self.nib.width - self._drawn.width
        if extra > _UNNOTICED:
            ink = thicken(_tones(1.5, 0.0)[ink], extra)  # Sharpened first, or its haze would thicken too.
        nib = self.nib if extra > 0 else self._drawn
        for letter, width, right in zip(line.letters, line.widths, MARGIN + np.cumsum(line.widths), strict=True):
            if letter.marks:
                add_marks(ink, letter.character, letter.marks, (right - width, right), nib, rng)
        return ink


def _measure_body(line: np.ndarray) -> tuple[float, float]:
    """The top of the small letters of a framed line, and their baseline."""
    profile = line.sum(axis=1, dtype=np.float64)
    dense = np.flatnonzero(profile >= 0.45 * profile.max())
    return float(dense[0]), float(dense[-1] + 1)


def _widen(drawing: np.ndarray, stretch: float) -> np.ndarray:
    """The drawing stretched sideways, with its margins as they were."""
    cut, width = MARGIN * (1 - 1 / stretch), drawing.shape[1]
    size = (round((width - 2 * cut) * stretch), HEIGHT)
    return np.asarray(Image.fromarray(drawing).resize(size, Image.Resampling.BICUBIC, (cut, 0, width - cut, HEIGHT)))


def _darken(drawing: np.ndarray) -> np.ndarray:
    """The drawing with its grey strokes made solid, each by its own darkest ink."""
    peaks = np.maximum(dilate(drawing, 3), _FAINTEST_STROKE)
    return (drawing.astype(np.uint16) * 255 // peaks).astype(np.uint8)


def _tones(scale: float, thinning: float) -> np.ndarray:
    """A look-up table that restores enlarged edges to one pixel, and moves each in by half of `thinning` pixels."""
    edge = 0.5 + min(-thinning / 3, 0.15)
    least = 0.58 / (1 - edge)  # so that a stroke's middle stays solid
    return to_uint8(0.5 + (np.linspace(0, 1, 256) - edge) * np.clip(1.15 * scale, least, _SHARPEST))

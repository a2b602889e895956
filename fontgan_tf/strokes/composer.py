"""Any character, from the strokes that a writer wrote in others."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.contacts import Contacts
from fontgan_tf.strokes.fitting import Fit
from fontgan_tf.strokes.habits import Forecast, StrokeHabits
from fontgan_tf.strokes.kai import POINTS, has_strokes, kai_shape
from fontgan_tf.strokes.learning import MAX_STROKES, fit_samples, within_limit
from fontgan_tf.strokes.wanted import most_wanted
from fontgan_tf.strokes.writing import Writing, write

_PLANS_KEPT = 1200  # characters, at about 20 kB each: what all of a character's variants share
_BROADEST_PEN = SIZE / 8  # Ink that is broader is a blot.
# The stored fields of a `Fit`, each with its kind of number and the shape of a stroke's row.
_STROKE_FIELDS = {"shape": ("c", (POINTS,)), "widths": ("f", (POINTS,)), "flaws": ("f", ()), "joins": ("c", ())}
_SAMPLE_FIELDS = ("pen_width", "misfit")


class Composer:
    """Writes characters in the hand of some labelled samples. It can be pickled, and shared between threads.

    Args:
        fits: of the samples, as `from_samples` makes them.

    Attributes:
        pen_width: the samples' usual line width in the glyph frame, with which every glyph is drawn.

    >>> from fontgan_tf.datasets.pens.writers import PenWriter
    >>> composer = Composer.from_samples("你好明天", map(PenWriter(1).write, "你好明天"))
    >>> composer.draw("朋").shape, len(composer.centre_lines("朋"))
    ((128, 128), 8)
    """

    def __init__(self, fits: Sequence[Fit]) -> None:
        if not fits:
            raise FontganError("composing needs a sample, with ink, of a character whose strokes are known")
        self.fits = tuple(fits[number] for number in within_limit([fit.character for fit in fits]))
        self.pen_width = min(float(np.median([fit.pen_width for fit in self.fits])), _BROADEST_PEN)
        self._habits = StrokeHabits(self.fits)
        self._plans: dict[str, tuple[Forecast, Contacts]] = {}

    @classmethod
    def from_samples(cls, characters: Iterable[str], images: Iterable[np.ndarray]) -> "Composer":
        """Learns from uint8 glyph `images` of the `characters`, which may repeat.

        Blank images and characters whose strokes are not known are left out, as are any beyond `MAX_STROKES`.
        """
        samples = [sample for sample in zip(characters, images, strict=True) if has_strokes(sample[0])]
        return cls(fit_samples([character for character, _ in samples], [image for _, image in samples]))

    def without(self, characters: Iterable[str]) -> "Composer":
        """A composer that has no sample of the `characters`, and so can be judged on them."""
        left_out = set(characters)
        return Composer([fit for fit in self.fits if fit.character not in left_out])

    def can_compose(self, character: str) -> bool:
        """Whether Kai's strokes are known for `character`. No other character can be written."""
        return has_strokes(character)

    def write(self, character: str, variant: int = 0) -> Writing:
        """The pen's path through `character`. `variant` 0 is the likeliest, and every other number gives another."""
        if (plan := self._plans.get(character)) is None:
            if len(self._plans) >= _PLANS_KEPT:
                self._plans.clear()
            forecast = self._habits.forecast(character)
            plan = self._plans[character] = forecast, Contacts.of(forecast.kai, self.pen_width)
        seed = [ord(character), int(variant) % 2**64] if variant else None
        return write(self._habits, *plan, self.pen_width, seed)

    def draw(self, character: str, variant: int = 0, size: int = SIZE) -> np.ndarray:
        """That writing as (`size`, `size`) uint8 ink."""
        return self.write(character, variant).draw(size)

    def centre_lines(self, character: str, variant: int = 0) -> list[np.ndarray]:
        """That writing as a (points, 2) line of x and y in the glyph frame for each stroke, in writing order."""
        return self.write(character, variant).centre_lines

    def most_wanted(self, count: int, among: Iterable[str]) -> str:
        """The `count` characters whose writing would most improve a font of `among`, given commonest first."""
        font, written = "".join(filter(has_strokes, dict.fromkeys(among))), {fit.character for fit in self.fits}
        return most_wanted(self._habits, count, "".join(each for each in font if each not in written), font)

    def pack(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """A JSON header and arrays for an archive. They hold the fits, from which everything else is learnt again."""
        arrays = {name: np.concatenate([getattr(fit, name) for fit in self.fits]) for name in _STROKE_FIELDS}
        arrays |= {name: np.array([getattr(fit, name) for fit in self.fits]) for name in _SAMPLE_FIELDS}
        return {"characters": "".join(fit.character for fit in self.fits)}, arrays

    @classmethod
    def unpack(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "Composer":
        """The inverse of `pack`. Anything that it could not have given raises KeyError, TypeError or ValueError."""
        characters = header["characters"]
        if not 0 < len(characters) <= MAX_STROKES or not all(map(has_strokes, characters)):
            raise ValueError("the strokes are not of known characters")
        bounds = np.cumsum([len(kai_shape(character)) for character in characters])
        expected = {name: (kind, (bounds[-1], *row)) for name, (kind, row) in _STROKE_FIELDS.items()}
        for name, form in (expected | dict.fromkeys(_SAMPLE_FIELDS, ("f", (len(characters),)))).items():
            array = arrays[name]
            if (array.dtype.kind, array.shape) != form or not (np.abs(array) < 4 * SIZE).all():
                raise ValueError(f"the strokes' {name} has the wrong form, or is out of range")
        fields: dict[str, Any] = {name: np.split(arrays[name], bounds[:-1]) for name in _STROKE_FIELDS}
        fields |= {name: np.abs(arrays[name]).tolist() for name in _SAMPLE_FIELDS}
        return cls([Fit(each, **{name: fields[name][row] for name in fields}) for row, each in enumerate(characters)])

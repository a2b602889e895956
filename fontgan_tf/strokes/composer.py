"""Any character, from the strokes that a writer wrote in others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.strokes.covers import cheapest_cover
from fontgan_tf.strokes.fitting import Fit, fit
from fontgan_tf.strokes.habits import Habits
from fontgan_tf.strokes.kai import POINTS, has_strokes, kai_shape
from fontgan_tf.strokes.likeness import Likeness, Traits
from fontgan_tf.strokes.lines import arcs, to_pairs
from fontgan_tf.strokes.pen import draw_lines
from fontgan_tf.strokes.wanted import most_wanted

_OWN_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Writing:
    """One way to write a character."""

    strokes: np.ndarray
    widths: np.ndarray
    joins: np.ndarray

    @property
    def centre_lines(self) -> list[np.ndarray]:
        return list(to_pairs(self.strokes))

    def draw(self, size: int = SIZE) -> np.ndarray:
        joined = np.flatnonzero(self.joins)
        ways = arcs(self.strokes[joined, -1], self.strokes[joined + 1, 0], self.joins[joined], POINTS)
        lines = np.vstack([self.strokes, ways])
        lines = lines.real.clip(1, SIZE - 1) + 1j * lines.imag.clip(1, SIZE - 1)
        return draw_lines(lines, np.vstack([self.widths, np.full(ways.shape, 0.7 * self.widths.mean())]), size)


class Composer:
    def __init__(self, fits: Sequence[Fit]) -> None:
        if not fits:
            raise FontganError("composing needs a sample of a character whose strokes are known")
        self.fits = tuple(fits)
        self.pen_width = float(np.median([fit.pen_width for fit in fits]))
        self._habits = Habits(fits)
        self._joins = np.concatenate([fit.joins for fit in fits])

    @classmethod
    def from_samples(cls, characters: Iterable[str], images: Iterable[np.ndarray]) -> "Composer":
        return cls(
            [fit(c, image) for c, image in zip(characters, images, strict=True) if has_strokes(c) and image.any()]
        )

    def without(self, characters: Iterable[str]) -> "Composer":
        left_out = set(characters)
        return Composer([fit for fit in self.fits if fit.character not in left_out])

    def can_compose(self, character: str) -> bool:
        return has_strokes(character)

    def write(self, character: str, variant: int = 0) -> Writing:
        habits, shape = self._habits, kai_shape(character)
        traits = Traits.of(shape)
        alike = Likeness.between(traits, habits.traits)
        usual, written = habits.expected(alike), habits.written
        rng = np.random.default_rng([ord(character), variant])
        whims = np.repeat(rng.random(len(self.fits)), np.diff(habits.bounds)) if variant else 0
        cover = cheapest_cover(alike, habits.doubts, whims)
        forms = usual.forms + _OWN_SHARE * (written.forms[cover] - usual.forms)
        strokes = habits.framed(habits.warped(shape) + usual.shifts[:, None] + forms * traits.size[:, None], shape)
        joins = self._joins[cover] * np.append(np.diff(cover) == 1, False)
        return Writing(strokes, self.pen_width * (1 + (usual.widths + written.widths[cover]) / 2), joins)

    def draw(self, character: str, variant: int = 0, size: int = SIZE) -> np.ndarray:
        return self.write(character, variant).draw(size)

    def centre_lines(self, character: str, variant: int = 0) -> list[np.ndarray]:
        return self.write(character, variant).centre_lines

    def most_wanted(self, count: int, among: Iterable[str]) -> str:
        font, written = "".join(filter(has_strokes, dict.fromkeys(among))), {fit.character for fit in self.fits}
        return most_wanted(self._habits, count, "".join(c for c in font if c not in written), font)

    def pack(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays = {
            name: np.concatenate([getattr(f, name) for f in self.fits])
            for name in ("shape", "widths", "flaws", "joins")
        }
        arrays |= {name: np.array([getattr(f, name) for f in self.fits]) for name in ("pen_width", "misfit")}
        return {"characters": "".join(fit.character for fit in self.fits)}, arrays

    @classmethod
    def unpack(cls, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "Composer":
        bounds = np.cumsum([len(kai_shape(c)) for c in header["characters"]])[:-1]
        shape, widths, flaws, joins = (np.split(arrays[name], bounds) for name in ("shape", "widths", "flaws", "joins"))
        return cls(
            list(map(Fit, header["characters"], shape, widths, arrays["pen_width"], flaws, joins, arrays["misfit"]))
        )

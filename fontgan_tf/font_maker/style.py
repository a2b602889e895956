"""A font's style: a writer's strokes or a network's style, with a whole font's weight, lettering and own glyphs."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, get_args

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.font_maker.choosing import Method, composer_for, with_strokes_of, without_strokes_of
from fontgan_tf.font_maker.content import ContentFont, content_face, render
from fontgan_tf.font_maker.drawing import TYPICAL
from fontgan_tf.font_maker.glyph_source import GlyphSource
from fontgan_tf.font_maker.learning import READING_STYLE, deliberately_written, hanzi_to_learn_from, network_for
from fontgan_tf.font_maker.references import prepare_pen
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.font_maker.style_file import read_style, write_style
from fontgan_tf.fonts.completion import em_of
from fontgan_tf.fonts.face import HANZI, Face, kai
from fontgan_tf.fonts.glyph import UNITS_PER_EM, UNITS_PER_PIXEL, Em
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.glyphs.network import GlyphNetwork
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.glyph_frame import MEDIAN_EXTENT, SIZE, Frame, ink_box
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.notes.habits import PageHabits

if TYPE_CHECKING:
    from fontgan_tf.strokes.composer import Composer

MAX_COPIES = 8
"""How many written copies of a character a style keeps."""
LEAST_EXTENT = 96
# From one hanzi to the next in their own size, and the most that they are enlarged to set them closer.
_USUAL_PITCH, _CLOSEST = UNITS_PER_EM / UNITS_PER_PIXEL / MEDIAN_EXTENT, 1.07


@dataclass(frozen=True, eq=False)
class FontStyle:
    """Make one with `from_samples`, `random` or `load`. Pictures are (N, 128, 128) uint8, ink 255 on paper 0.

    Attributes:
        network, composer: what makes its hanzi, the generator or the writer's own strokes. The other is None.
        width: the stroke width, in pixels, that its hanzi are brought to.
        family: "sans", "serif" or "hand": the kind of letters and punctuation that suit it.
        written: the user's labelled samples of each character as they were read, best first.
        base: the user's font, which `make_font` completes. It is not saved with the style.
        deliberate: characters written alone or in a template, which replace `base`'s glyphs.
        habits: how the writer lays out a page, if the samples were pages.

    >>> characters, pictures = FontStyle.random(2).draw("永和 9")
    >>> characters, pictures.shape
    ('永和', (2, 128, 128))
    """

    network: GlyphStyle | None
    width: float
    family: str
    written: dict[str, list[np.ndarray]] = field(default_factory=dict, repr=False)
    base: Face | None = None
    deliberate: frozenset[str] = field(default=frozenset(), repr=False)
    composer: "Composer | None" = None
    habits: PageHabits | None = None

    @classmethod
    def from_samples(
        cls,
        samples: Samples,
        *,
        method: Method = "auto",
        tune: bool | None = None,
        content_font: ContentFont = None,
        weights: PathLike | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "FontStyle":
        """The samples' style.

        Args:
            method: "strokes" composes hanzi of the writer's own, and "network" restyles the content font's. "auto"
                composes if that suits the samples, unless `tune`, `content_font` or `weights` asks for the network.
            tune: whether to tune the network on the labelled samples, with this `seed`. The default is to from 50.
            weights: a training run whose generator draws the style, in place of the shipped one.
        """
        if method not in get_args(Method):
            raise FontganError(
                "the method is one of {choices}; got {method!r}", choices=", ".join(get_args(Method)), method=method
            )
        if method == "strokes" and (tune or weights):
            raise FontganError("tuning and weights are for the network, and the method chosen is strokes")
        (hanzi, width, family), content = hanzi_to_learn_from(samples), content_face(content_font)
        if method == "auto" and (tune or weights or content is not kai()):
            method = "network"
        progress(READING_STYLE, 0, 1)
        if composer := composer_for(hanzi, method, width, family):
            progress(READING_STYLE, 1, 1)
            return cls(None, composer.pen_width, "hand", composer=composer)._with_copies(samples)
        if family == "hand":
            hanzi = replace(hanzi, images=prepare_pen(hanzi.images, width))
        network = network_for(hanzi, tune, content, weights, seed, progress)
        return cls(network, width, family)._with_copies(samples)

    @classmethod
    def random(cls, seed: int, weights: PathLike | None = None) -> "FontStyle":
        """A style that nobody wrote, drawn from the prior. The same seed gives the same style."""
        if seed < 0:
            raise FontganError("a seed must not be negative; got {seed}", seed=seed)
        network = GlyphStyle.random(seed, GlyphNetwork.load(weights))
        drawn = network.draw(render(TYPICAL)[1])
        return cls(network, stroke_width(drawn), Lettering.beside(drawn, UNITS_PER_PIXEL).family)

    def blend(self, other: "FontStyle", share: float = 0.5) -> "FontStyle":
        """A style `share` of the way from this one to `other`, drawn by the network and with nobody's own glyphs."""
        if share in (0, 1):
            return (other if share else self).with_own_glyphs(None)
        network = self.source.drawer.network.blend(other.source.drawer.network, share)
        width = self.width + (other.width - self.width) * share
        return FontStyle(network, width, (other if share > 0.5 else self).family)

    def with_own_glyphs(self, samples: Samples | None) -> "FontStyle":
        """The style with these samples' labelled glyphs and font to go into what it makes; with None, nobody's.

        They replace earlier glyphs of the same characters, and their strokes join those that are composed from.
        """
        if samples is None:
            return replace(self, written={}, base=None)
        return replace(self, composer=self.composer and with_strokes_of(samples, self.composer))._with_copies(samples)

    def without_characters(self, characters: Iterable[str]) -> "FontStyle":
        """The style as if these characters had not been written, so that they are generated like the rest."""
        dropped = set(characters)
        written = {character: copies for character, copies in self.written.items() if character not in dropped}
        return replace(self, written=written, composer=self.composer and without_strokes_of(dropped, self.composer))

    def _with_copies(self, samples: Samples) -> "FontStyle":
        copies = {character: each[:MAX_COPIES] for character, each in samples.copies().items()}
        deliberate = self.deliberate.difference(copies) | deliberately_written(samples)
        base, habits = samples.font or self.base, self.habits or samples.habits
        return replace(self, written=self.written | copies, deliberate=deliberate, base=base, habits=habits)

    @property
    def own(self) -> dict[str, np.ndarray]:
        """The best sample of each written character."""
        return {character: copies[0] for character, copies in self.written.items()}

    @cached_property
    def copies(self) -> dict[str, list[np.ndarray]]:
        """`written`, with the hanzi brought to the style's pen and size."""
        forms = [(each, n) for each in filter(HANZI.match, self.written) for n in range(len(self.written[each]))]
        copies = {character: list(each) for character, each in self.written.items()}
        for (character, number), drawing in self.source.drawings(forms, kai()).items():
            copies[character][number] = drawing.picture
        return copies

    def glyphs(self, characters: Iterable[str], variants: Iterable[int]) -> np.ndarray:
        """For each hanzi, the way to write it that its variant numbers: its `copies` from 0, then generated ones.

        The picture is blank if the hanzi was not written and Kai lacks it.
        """
        forms = list(zip(characters, variants, strict=True))
        drawings, blank = self.source.drawings(forms, kai()), np.zeros((SIZE, SIZE), np.uint8)
        return _stacked(drawings[form].picture if form in drawings else blank for form in forms)

    def draw(self, text: str, content_font: ContentFont = None) -> tuple[str, np.ndarray]:
        """A quick preview: those hanzi of the text that can be generated, and a picture of each."""
        forms = [(character, 0) for character in filter(HANZI.match, text)]
        made = self.source.generated(forms, content_face(content_font))
        forms = [form for form in forms if form in made]
        return "".join(character for character, _ in forms), _stacked(made[form].picture for form in forms)

    @cached_property
    def source(self) -> GlyphSource:
        """What makes and checks the pictures."""
        return GlyphSource(self.network, self.composer, self.width, self.written)

    @cached_property
    def em(self) -> Em:
        """Where the hanzi go in the font. A style that draws small is enlarged, as is a hand that writes close."""
        if self.base:
            return em_of(self.base)
        extent = MEDIAN_EXTENT / Frame.fit([box for box in map(ink_box, self.source.typical) if box]).scale
        closeness = min(_USUAL_PITCH / self.habits.pitch, _CLOSEST) if self.habits else 1
        return Em.centred(UNITS_PER_PIXEL * max(LEAST_EXTENT / extent, closeness, 1))

    @cached_property
    def lettering(self) -> Lettering:
        """The letters and punctuation that suit the hanzi as they are drawn."""
        units_per_pixel = UNITS_PER_EM / self.em.units / self.em.frame.scale
        return replace(Lettering.beside(self.source.typical, units_per_pixel), family=self.family)

    def save(self, path: PathLike) -> None:
        """Writes the style, with its strokes or its network and the labelled samples, to one file."""
        # Own glyphs go into later fonts as they are, which a restricted font's must not.
        withheld = self.base.drawn_characters if self.base and self.base.restriction else frozenset()
        write_style(path, vars(self), {each: copies for each, copies in self.written.items() if each not in withheld})

    @classmethod
    def load(cls, path: PathLike) -> "FontStyle":
        """The style that `save` wrote, in this release or an earlier one."""
        return cls(**read_style(path))


def _stacked(pictures: Iterable[np.ndarray]) -> np.ndarray:
    return np.array(list(pictures), np.uint8).reshape(-1, SIZE, SIZE)

"""A font's style: the network's, with the weight, lettering and own glyphs that a whole font needs."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from fontgan_tf.errors import FontganError, UnknownModelError
from fontgan_tf.files import PathLike
from fontgan_tf.font_maker import references
from fontgan_tf.font_maker.lost_strokes import edge_lengths
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.fonts.completion import em_of
from fontgan_tf.fonts.face import HANZI, Face, kai
from fontgan_tf.fonts.glyph import UNITS_PER_EM, UNITS_PER_PIXEL, Em
from fontgan_tf.fonts.lettering import Lettering
from fontgan_tf.fonts.symbols import FAMILIES
from fontgan_tf.glyphs.network import GlyphNetwork
from fontgan_tf.glyphs.style import GlyphStyle
from fontgan_tf.ink.glyph_frame import MEDIAN_EXTENT, SIZE, Frame, ink_box
from fontgan_tf.ink.strokes import stroke_width, thicken, thickening_towards
from fontgan_tf.progress import Progress, silent
from fontgan_tf.storage.archive import Format

FONT_STYLE = Format("font style", 1, zipfile.ZIP_DEFLATED, max_gib=1)
TUNED_FROM = 50
"""With this many labelled hanzi, tuning is on by default."""
MIN_TUNING_SAMPLES = 8
MAX_LEARNT_FROM = 2000
# A few samples give their font's stroke width only to about this share, so a smaller difference is left alone.
WIDTH_SLACK = 0.06
LEAST_EXTENT = 96
# 一 has about 100 of edge, and 十 or 人 about 160.
_LEAST_EDGE = 125
_MEASURED_SAMPLES = 64

ContentFont = PathLike | Face | None


def content_face(font: ContentFont) -> Face:
    """The face whose characters are restyled: Kai, unless another is given."""
    face = kai() if font is None else font if isinstance(font, Face) else Face(font)
    face.check_permission("be a content font")
    return face


@dataclass(frozen=True, eq=False)
class FontStyle:
    """Make one with `from_samples`, `random` or `load`. Pictures are (N, 128, 128) uint8, ink 255 on paper 0.

    Attributes:
        network: what the generator draws from.
        width: the stroke width, in pixels, that its drawings are brought to.
        family: "sans", "serif" or "hand": the kind of letters and punctuation that suit it.
        spare: samples to try as references when a glyph comes out badly.
        own: the user's labelled samples, by character.
        base: the user's font, which `make_font` completes. It is not saved with the style.
    """

    network: "GlyphStyle"
    width: float
    family: str
    spare: np.ndarray = field(default_factory=lambda: np.zeros((0, SIZE, SIZE), np.uint8), repr=False)
    own: dict[str, np.ndarray] = field(default_factory=dict, repr=False)
    base: Face | None = None

    @classmethod
    def from_samples(
        cls,
        samples: Samples,
        *,
        tune: bool | None = None,
        content_font: ContentFont = None,
        weights: PathLike | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "FontStyle":
        """The samples' style. Unless `tune` says otherwise, the network is tuned if 50 of them have labels.

        Args:
            weights: a training run whose generator draws the style, in place of the shipped one.
        """
        hanzi = samples.hanzi()
        step = len(hanzi) // MAX_LEARNT_FROM + 1
        hanzi = hanzi.without(index for index in range(len(hanzi)) if index % step)
        measured = hanzi.images[:: len(hanzi) // _MEASURED_SAMPLES + 1]
        if not len(hanzi) or edge_lengths(measured).sum(axis=(1, 2)).max() < _LEAST_EDGE:
            name = samples.sources[0] if len(samples) else "samples"
            raise FontganError(f"{name}: too little to take a style from; add a character with several strokes, as 永")
        face = content_face(content_font)
        pairs = face.drawn(hanzi.labelled())
        if tune and len(pairs) < MIN_TUNING_SAMPLES:
            raise FontganError(
                f"tuning needs at least {MIN_TUNING_SAMPLES} labelled hanzi; the samples have {len(pairs)}"
            )

        progress("Reading the style", 0, 1)
        width, family = stroke_width(measured), Lettering.beside(measured, UNITS_PER_PIXEL).family
        if family == "hand":
            hanzi = replace(hanzi, images=references.prepare_pen(hanzi.images, width))
        network = GlyphStyle.from_references(hanzi.images, GlyphNetwork.load(weights))
        progress("Reading the style", 1, 1)
        if tune and not network.attends:
            raise FontganError(f"{weights}: only a generator of preset fewshot can be tuned")
        if tune or (tune is None and network.attends and len(pairs) >= TUNED_FROM):
            from fontgan_tf.glyphs.tuning import tune as tuned

            targets, (characters, content) = hanzi.labelled(), face.render(pairs)
            network = tuned(network, content, np.stack([targets[c] for c in characters]), seed=seed, progress=progress)
        style = cls(network, width, family, _spare(hanzi.images, network.references))
        return style.with_own_glyphs(samples)

    @classmethod
    def random(cls, seed: int, weights: PathLike | None = None) -> "FontStyle":
        """A style that nobody wrote, drawn from the prior. The same seed gives the same style."""
        if seed < 0:
            raise FontganError(f"a seed must not be negative; got {seed}")
        network = GlyphStyle.random(seed, GlyphNetwork.load(weights))
        drawn = references.typical_glyphs(network)
        return cls(network, stroke_width(drawn), Lettering.beside(drawn, UNITS_PER_PIXEL).family)

    def blend(self, other: "FontStyle", share: float = 0.5) -> "FontStyle":
        """A style `share` of the way from this one to `other`. Neither's own glyphs belong in it."""
        network = self.network.blend(other.network, share)
        return FontStyle(
            network, self.width + (other.width - self.width) * share, (other if share > 0.5 else self).family
        )

    def with_own_glyphs(self, samples: Samples | None) -> "FontStyle":
        """The style with these samples' labelled glyphs and font to go into what it makes; with None, nobody's."""
        if samples is None:
            return replace(self, own={}, base=None)
        return replace(self, own=self.own | samples.labelled(), base=samples.font)

    def draw(self, text: str, content_font: ContentFont = None) -> tuple[str, np.ndarray]:
        """A quick preview: those hanzi of the text that the content font has, and the network's picture of each."""
        characters, content = content_face(content_font).render(filter(HANZI.match, text))
        return characters, self.restyle(content)

    def restyle(self, content: np.ndarray) -> np.ndarray:
        """Content glyphs in this style, at its stroke width."""
        dense = edge_lengths(content).sum(axis=(1, 2)) > references.DENSE_EDGE
        if not dense.any() or self._steady is self.network:
            return self._drawn_by(self.network, content)
        images = np.empty_like(content)
        for network, chosen in (self.network, ~dense), (self._steady, dense):
            images[chosen] = self._drawn_by(network, content[chosen])
        return images

    def _drawn_by(self, network: "GlyphStyle", content: np.ndarray) -> np.ndarray:
        return thicken(network.draw(content), self._thickening(network)) if len(content) else content

    @cached_property
    def _steady(self) -> "GlyphStyle":
        """What dense characters are drawn from. The rest keep the user's references, which have more character."""
        return references.steadied(self.network)

    @property
    def _typical(self) -> np.ndarray:
        return references.typical_glyphs(self.network)

    def _thickening(self, network: "GlyphStyle") -> float:
        return thickening_towards(references.typical_glyphs(network), self.width, WIDTH_SLACK)

    @cached_property
    def em(self) -> Em:
        """Where the hanzi go in the font. A style that draws small, as random ones may, is enlarged."""
        if self.base:
            return em_of(self.base)
        extent = MEDIAN_EXTENT / Frame.fit([box for box in map(ink_box, self._typical) if box]).scale
        return Em.centred(UNITS_PER_PIXEL * max(LEAST_EXTENT / extent, 1))

    @cached_property
    def lettering(self) -> Lettering:
        """The letters and punctuation that suit the hanzi as they are drawn."""
        drawn = thicken(self._typical, self._thickening(self.network))
        return replace(Lettering.beside(drawn, UNITS_PER_EM / self.em.units / self.em.frame.scale), family=self.family)

    def second_tries(self) -> Iterator[Callable[[np.ndarray], np.ndarray]]:
        """Other ways to draw content glyphs: with other references, and then with plainer ones."""
        used = self.network.references if len(self.network.references) else self._typical
        yield partial(self._drawn_by, self.network.with_references(self.spare if len(self.spare) else self._typical))
        if self._steady is self.network:
            yield partial(self._drawn_by, self.network.with_references(references.half_plain(used)))
        else:
            yield partial(self._drawn_by, references.plainer(self.network, stroke_width(used)))

    def save(self, path: PathLike) -> None:
        """Writes the style, with its tuning and the labelled samples, to one file."""
        network, arrays = self.network.pack()
        # Own glyphs go into later fonts as they are, which a restricted font's must not.
        withheld = self.base.drawn_characters if self.base and self.base.restriction else frozenset()
        kept = {character: image for character, image in self.own.items() if character not in withheld}
        own = np.array(list(kept.values()), np.uint8).reshape(-1, SIZE, SIZE)
        header = {"width": self.width, "family": self.family, "own": "".join(kept), "network": network}
        FONT_STYLE.write(path, header, {**arrays, "spare": self.spare, "own": own})

    @classmethod
    def load(cls, path: PathLike) -> "FontStyle":
        header, arrays = FONT_STYLE.read(path)
        try:
            width, family, spare = float(header["width"]), header["family"], arrays["spare"]
            own = dict(zip(header["own"], arrays["own"], strict=True))
            pictures = all(
                array.dtype == np.uint8 and array.shape[1:] == (SIZE, SIZE) for array in (spare, arrays["own"])
            )
            if not (pictures and 0 < width < SIZE and family in FAMILIES):
                raise ValueError("a value is out of range")
            return cls(GlyphStyle.unpack(header["network"], arrays, path), width, family, spare, own)
        except UnknownModelError:
            raise
        except (FontganError, KeyError, TypeError, ValueError) as error:
            raise FontganError(f"{path}: damaged, or saved by a newer fontgan-tf") from error


def _spare(samples: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The fullest samples that are not references already, if there are enough to make a different set."""
    taken = {image.tobytes() for image in used}
    by_ink = np.argsort(-samples.sum(axis=(1, 2), dtype=np.int64), kind="stable")
    spare = [index for index in by_ink if samples[index].tobytes() not in taken][: references.REFERENCE_COUNT]
    return samples[spare if len(spare) >= references.REFERENCE_COUNT // 2 else []]


def is_saved_style(path: PathLike) -> bool:
    """Whether a file is meant as a saved style. If so, one that is damaged or of another kind is refused."""
    is_style = (Path(path).suffix == ".style" and not Path(path).is_dir()) or zipfile.is_zipfile(path)
    if is_style:
        FONT_STYLE.read(path, arrays=False)
    return is_style

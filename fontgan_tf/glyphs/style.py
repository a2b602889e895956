"""A glyph style: what a generator needs to draw any character one way."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike
from fontgan_tf.glyphs.network import GlyphNetwork
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.storage.weights_format import Arrays, StoredModel

if TYPE_CHECKING:
    from fontgan_tf.glyphs.generator import GlyphGenerator

ATTENDED_REFERENCES = 8  # as in training; more look the same and cost time on every glyph
_AVERAGED_REFERENCES = 64
_MOST_REFERENCES = 1024  # of a stored style; each blend adds those of both sides
_ARRAYS = ("vector", "references", "presence")
_WEIGHTS_PREFIX = "generator."


@dataclass(frozen=True, eq=False)
class GlyphStyle:
    """Pictures are uint8 (N, 128, 128), ink 255 on paper 0, framed as `ink.glyph_frame` does.

    Attributes:
        vector: The style code.
        references: The glyphs whose detail the decoder attends to. A style from the prior has none, and only a
            `FewShotGenerator` uses them.
        presence: How much each reference counts. Only their ratios matter.
        gate: How much of the references' detail is used, from 0 to 1.
        network: The shipped generator, that of a run, or a tuned copy.

    >>> from fontgan_tf import read_samples
    >>> from fontgan_tf.fonts.face import kai
    >>> GlyphStyle.from_references(read_samples().images).draw(kai().render("永和")[1]).shape
    (2, 128, 128)
    """

    vector: np.ndarray
    references: np.ndarray
    presence: np.ndarray
    gate: float
    network: GlyphNetwork = field(repr=False)

    @classmethod
    def from_references(
        cls, references: np.ndarray, generator: "GlyphGenerator | GlyphNetwork | None" = None
    ) -> "GlyphStyle":
        """The style of one or more glyphs, which need no labels, as `generator` or the shipped one sees it."""
        if not len(references):
            raise FontganError("a style needs at least one reference glyph; none was given")
        network = GlyphNetwork.of(generator)
        vector = network.encode_style(_spread(references, _AVERAGED_REFERENCES))
        return cls(vector, references[:0], np.zeros(0, np.float32), 1.0, network).with_references(references)

    @classmethod
    def random(cls, seed: int, generator: "GlyphGenerator | GlyphNetwork | None" = None) -> "GlyphStyle":
        """A style drawn from the prior N(0, 1)."""
        network = GlyphNetwork.of(generator)
        vector = np.random.default_rng(seed).standard_normal(network.style_size, np.float32)
        return cls(vector, np.zeros((0, SIZE, SIZE), np.uint8), np.zeros(0, np.float32), 0.0, network)

    @property
    def attends(self) -> bool:
        """Whether the generator looks at the references themselves, and can be tuned."""
        return self.network.attends

    @property
    def generator(self) -> "GlyphGenerator":
        """The Keras model, which imports TensorFlow."""
        return self.network.generator

    def with_references(self, references: np.ndarray) -> "GlyphStyle":
        """The same style vector and generator, attending to other glyphs."""
        chosen = _spread(references, ATTENDED_REFERENCES)
        return replace(self, references=chosen, presence=np.ones(len(chosen), np.float32), gate=self.gate or 1.0)

    def blend(self, other: "GlyphStyle", share: float = 0.5) -> "GlyphStyle":
        """A style `share` of the way from this one to `other`."""
        if not 0 <= share <= 1:
            raise FontganError("a blend's share must be from 0 to 1; received {share}", share=share)
        if share in (0, 1):
            return other if share else self
        return GlyphStyle(
            self.vector + (other.vector - self.vector) * np.float32(share),
            np.concatenate([self.references, other.references]),
            np.concatenate([_shared_out(self.presence, 1 - share), _shared_out(other.presence, share)]),
            self.gate + (other.gate - self.gate) * share,
            _blend_networks(self.network, other.network, share),
        )

    def draw(self, content: np.ndarray) -> np.ndarray:
        """The content glyphs in this style."""
        if not len(content):
            return content
        if not (self.attends and len(self.references)):
            return self.network.sample(content, self.vector)
        return self.network.draw(content, self.vector, self.cells, self.presence, self.gate)

    @functools.cached_property
    def cells(self) -> np.ndarray:
        """The references as the decoder sees them."""
        return self.network.cells(self.references)

    def pack(self) -> tuple[dict[str, Any], Arrays]:
        """The style with its whole generator, so that it draws the same whatever weights later releases ship."""
        stored = self.network.stored
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= {_WEIGHTS_PREFIX + name: array for name, array in stored.arrays.items()}
        return {"gate": self.gate, "generator": stored.description}, arrays

    @classmethod
    def unpack(cls, description: Mapping[str, Any], arrays: Arrays, source: PathLike) -> "GlyphStyle":
        """The inverse of `pack`. Other arrays are ignored, and errors name `source`."""
        weights = {
            k.removeprefix(_WEIGHTS_PREFIX): array for k, array in arrays.items() if k.startswith(_WEIGHTS_PREFIX)
        }
        network = GlyphNetwork(StoredModel(description["generator"], weights, source))
        vector, references, presence = (arrays[name] for name in _ARRAYS)
        gate, count = float(description["gate"]), len(references)
        layout = [(array.shape, array.dtype) for array in (vector, references, presence)]
        sound = [((network.style_size,), np.float32), ((count, SIZE, SIZE), np.uint8), ((count,), np.float32)]
        if layout != sound or count > _MOST_REFERENCES or not np.isfinite([*vector, *presence, gate]).all():
            raise FontganError("{source}: damaged: its style does not fit its model", source=source)
        return cls(vector, references, presence, gate, network)


def _spread(references: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the glyphs, evenly spaced by amount of ink, leaving out the sparsest, which show little."""
    if len(references) <= count:
        return references
    by_ink = np.argsort(references.sum((1, 2), np.int64), kind="stable")
    by_ink = by_ink[min(len(by_ink) // 4, len(by_ink) - count) :]
    return references[by_ink[((np.arange(count) + 0.5) * len(by_ink) / count).astype(int)]]


def _shared_out(presence: np.ndarray, share: float) -> np.ndarray:
    return (presence * share / presence.sum()).astype(np.float32) if len(presence) else presence


def _blend_networks(one: GlyphNetwork, other: GlyphNetwork, share: float) -> GlyphNetwork:
    """Tuning moves the decoder a little from a common start, so weights in between draw styles in between."""
    if one.stored.digest == other.stored.digest:
        return one
    near, far = one.stored.arrays, other.stored.arrays
    if not all(np.array_equal(array, far.get(name, ())) for name, array in near.items() if "encoder" in name):
        raise FontganError("these two styles come from different models, so they cannot be blended")
    between = {name: (a + (far[name] - a.astype(np.float32)) * share).astype(a.dtype) for name, a in near.items()}
    return GlyphNetwork(StoredModel(one.stored.description, between, "the blend"))

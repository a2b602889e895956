"""A stored glyph generator, run on LiteRT. Pictures are uint8 (N, 128, 128), ink 255 on paper 0."""

from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ink.sheets import to_uint8
from fontgan_tf.runtime.cores import on_every_core
from fontgan_tf.runtime.runner import Runner
from fontgan_tf.storage.weights_format import StoredModel, read_model
from fontgan_tf.training.run_folder import generator_of

if TYPE_CHECKING:
    from fontgan_tf.glyphs.generator import GlyphGenerator

SHIPPED_WEIGHTS = ASSETS / "weights" / "glyphs.npz"
PAPER_WEIGHTS = ASSETS / "weights" / "glyphs-paper.npz"

MEMORY_CELLS = 512
"""The decoder attends to this many cells. Eight references have four times as many, but most are nearly alike."""
_K_MEANS_ROUNDS = 3
_FEW_SHOT, _PAPER = "FewShotGenerator", "PaperGlyphGenerator"
_BLANK = np.zeros((1, SIZE, SIZE), np.uint8)


class Memory(NamedTuple):
    """What the decoder attends to: `cells` (MEMORY_CELLS, 1, width), and how much each counts."""

    cells: np.ndarray
    presence: np.ndarray


class GlyphNetwork:
    """A generator's weights, and its methods on pictures. Keras is loaded only to convert one, or for `generator`.

    A generator of a researcher's own class is run by Keras, since a cache could not tell when its code changes.
    """

    def __init__(self, stored: StoredModel) -> None:
        self.stored = stored
        self._converted = stored.class_name in (_FEW_SHOT, _PAPER)
        self._run = Runner(self._build, stored.digest if self._converted else None)

    @classmethod
    def load(cls, run: PathLike | None = None) -> "GlyphNetwork":
        """That of a training run or a weights file, or the shipped one."""
        return _shipped() if run is None else cls(read_model(generator_of(run)))

    @classmethod
    def of(cls, generator: "GlyphGenerator | GlyphNetwork | None") -> "GlyphNetwork":
        """That of a Keras generator as it would be saved now, or the shipped one."""
        if generator is None or isinstance(generator, GlyphNetwork):
            return generator or _shipped()
        from fontgan_tf.storage.weights import pack

        return cls(pack(generator))

    def _build(self) -> "GlyphGenerator":
        from fontgan_tf.glyphs.shipped import generator_classes
        from fontgan_tf.storage.weights import unpack

        return unpack(self.stored, *generator_classes())

    @property
    def generator(self) -> "GlyphGenerator":
        """The Keras model. It is shared, so change only a copy of it."""
        return self._run.model

    @cached_property
    def attends(self) -> bool:
        """Whether it looks at the references themselves, and can be tuned."""
        return self.stored.class_name == _FEW_SHOT if self._converted else hasattr(self.generator, "describe")

    @cached_property
    def style_size(self) -> int:
        """The length of a style vector. Asking for it proves that the weights fit the model."""
        return len(self.encode_style(_BLANK))

    def encode_style(self, references: np.ndarray) -> np.ndarray:
        """The one style vector of all the references."""
        if not self._converted:
            return self._run("encode_style", as_images(references))
        # Both of the package's generators take the mean over the references, so pairs of a fixed shape will do.
        pairs = _pairs(references)
        vectors = [vector for vector, _ in self._describe(pairs)] if self.attends else self._each("encode_style", pairs)
        return np.average(vectors, 0, np.minimum(len(references) - 2 * np.arange(len(pairs)), 2)).astype(np.float32)

    def memory(self, references: np.ndarray, presence: np.ndarray) -> Memory:
        """The cells of the references, merged by k-means. With no references, a memory that a gate of 0 can ignore."""
        if not len(references):
            references, presence = _BLANK, np.ones(1, np.float32)
        cells = np.concatenate([cells for _, cells in self._describe(_pairs(references))])[: len(references)]
        centres, weights = _merged(cells.reshape(-1, cells.shape[-1]), np.repeat(presence, cells.shape[1]))
        return Memory(centres[:, None], weights)

    def draw(self, content: np.ndarray, vector: np.ndarray, memory: Memory | None, gate: float) -> np.ndarray:
        """The content glyphs in a style. Only a generator that attends takes a memory."""
        method, style = ("draw", (vector, *memory, np.array(gate, np.float32))) if memory else ("sample", (vector,))
        batches = content[:, None] if self._converted else _pairs(content)

        def draw(batch: np.ndarray) -> np.ndarray:
            return to_uint8(self._run(method, as_images(batch), *style)[..., 0])

        return np.concatenate(list(on_every_core(draw, batches)))[: len(content)]

    def _describe(self, pairs: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        return self._each("describe", pairs)

    def _each(self, method: str, pairs: np.ndarray) -> list:
        return [self._run(method, as_images(pair)) for pair in pairs]


def as_images(pictures: np.ndarray) -> np.ndarray:
    """Pictures as a generator takes them: float32 from 0 to 1, with a channel axis."""
    return pictures[..., None] / np.float32(255)


@cache
def _shipped() -> GlyphNetwork:
    return GlyphNetwork(read_model(SHIPPED_WEIGHTS))


def _pairs(pictures: np.ndarray) -> np.ndarray:
    """(n, 2, 128, 128). An odd last picture is paired with itself."""
    return np.concatenate([pictures, pictures[len(pictures) // 2 * 2 :]]).reshape(-1, 2, SIZE, SIZE)


def _merged(cells: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """MEMORY_CELLS weighted means of the cells, and the weight that each has gathered."""
    centres = cells[np.resize(np.random.default_rng(0).permutation(len(cells)), MEMORY_CELLS)]
    for _ in range(_K_MEANS_ROUNDS):
        nearest = (cells @ centres.T - np.square(centres).sum(1) / 2).argmax(1)
        members = np.zeros((MEMORY_CELLS, len(cells)), np.float32)
        members[nearest, np.arange(len(cells))] = weights
        gathered = members.sum(1, keepdims=True)
        centres = np.divide(members @ cells, gathered, out=centres, where=gathered > 0)
    return centres, gathered[:, 0]

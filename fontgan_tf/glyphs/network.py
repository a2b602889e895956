"""A stored glyph generator, run on LiteRT. Pictures are uint8 (N, 128, 128), ink 255 on paper 0."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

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

_BATCH = 4  # which shares the work on the references, and still fits a CPU's cache
_FEW_SHOT, _PAPER = "FewShotGenerator", "PaperGlyphGenerator"
_BLANK = np.zeros((1, SIZE, SIZE), np.uint8)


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
        from fontgan_tf.glyphs.classes import generator_classes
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
        pairs = _batches(references, 2)
        results = (self._run("describe" if self.attends else "encode_style", as_images(pair)) for pair in pairs)
        vectors = [result[0] if self.attends else result for result in results]
        return np.average(vectors, 0, np.minimum(len(references) - 2 * np.arange(len(pairs)), 2)).astype(np.float32)

    def cells(self, references: np.ndarray) -> np.ndarray:
        """(N, 256, width): the references as a generator that attends sees them."""
        cells = [self._run("describe", as_images(pair))[1] for pair in _batches(references, 2)]
        return np.concatenate(cells)[: len(references)]

    def sample(self, content: np.ndarray, vector: np.ndarray) -> np.ndarray:
        """The content glyphs in the style of a vector alone."""
        if self.attends and self._converted:  # A shut gate gives the same, with no further method to convert.
            return self.draw(content, vector, self.cells(_BLANK), np.ones(1, np.float32), 0)
        return self._drawn("sample", content, vector)

    def draw(
        self, content: np.ndarray, vector: np.ndarray, cells: np.ndarray, presence: np.ndarray, gate: float
    ) -> np.ndarray:
        """The content glyphs in a style with references. `GlyphStyle` explains the arguments."""
        return self._drawn("draw", content, vector, cells, presence, np.array(gate, np.float32))

    def _drawn(self, method: str, content: np.ndarray, *style: np.ndarray) -> np.ndarray:
        def draw(batch: np.ndarray) -> np.ndarray:
            return to_uint8(self._run(method, as_images(batch), *style, varying=(2, 3))[..., 0])

        return np.concatenate(list(on_every_core(draw, _batches(content, _BATCH))))[: len(content)]


def as_images(pictures: np.ndarray) -> np.ndarray:
    """Pictures as a generator takes them: float32 from 0 to 1, with a channel axis."""
    return pictures[..., None] / np.float32(255)


@cache
def _shipped() -> GlyphNetwork:
    return GlyphNetwork(read_model(SHIPPED_WEIGHTS))


def _batches(pictures: np.ndarray, size: int) -> np.ndarray:
    """(n, size, 128, 128). The last picture is repeated to fill its batch."""
    return np.pad(pictures, ((0, -len(pictures) % size), (0, 0), (0, 0)), "edge").reshape(-1, size, SIZE, SIZE)

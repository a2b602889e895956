"""What the experiment and the export ask of any glyph generator."""

from collections.abc import Callable

from fontgan_tf.layers.configured import CompositeModel
from fontgan_tf.ops.tensor import Tensor


class GlyphGenerator(CompositeModel):
    """Redraws content glyphs in a style. Images are float32 (N, 128, 128, 1), ink 1 on paper 0."""

    style_size: int

    def encode_style(self, references: Tensor) -> Tensor:
        """The one style vector (style_size,) of all the references."""
        raise NotImplementedError

    def transfer(self, content: Tensor, references: Tensor) -> Tensor:
        """The content glyphs in the style of the references."""
        raise NotImplementedError

    def imitator(self, references: Tensor) -> Callable[[Tensor], Tensor]:
        """`transfer` for many batches of content. A generator may read the references once for them all."""
        return lambda content: self.transfer(content, references)

    def sample(self, content: Tensor, style: Tensor) -> Tensor:
        """The content glyphs in the style of a vector (style_size,), from `encode_style` or from N(0, 1)."""
        raise NotImplementedError

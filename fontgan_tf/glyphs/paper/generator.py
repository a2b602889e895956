"""One direction of the paper's model."""

from typing import Any

import keras
from keras import ops

from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.glyphs.paper.parts import PaperContentEncoder, PaperDecoder, PaperStyleEncoder
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.tensor import Tensor


@serializable
class PaperGlyphGenerator(GlyphGenerator):
    """The content encoder of one domain, with the style encoder and the decoder of the other.

    The parts work on images of side `size`. The methods take and return 128 px glyphs whatever that is.

    Args:
        size, width, blocks, style_size: As in `PaperConfig`.
        opposite: The generator of the other direction, with which this one shares the content encoder's last block
            and the decoder's first.
        he_initialisation: See `PaperDecoder`.

    >>> glyphs = ops.zeros((2, 128, 128, 1))
    >>> PaperGlyphGenerator(size=32, width=4, blocks=1).transfer(glyphs, references=glyphs).numpy().shape
    (2, 128, 128, 1)
    """

    def __init__(
        self,
        size: int = SIZE,
        width: int = 64,
        blocks: int = 4,
        style_size: int = 8,
        opposite: "PaperGlyphGenerator | None" = None,
        he_initialisation: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.size, self.style_size = size, style_size
        last, first = (opposite.content_encoder.blocks[-1], opposite.decoder.blocks[0]) if opposite else (None, None)
        self.content_encoder: PaperContentEncoder = PaperContentEncoder(width, blocks, last)
        self.style_encoder = PaperStyleEncoder(width, style_size)
        self.decoder: PaperDecoder = PaperDecoder(width, blocks, first, he_initialisation)

    def input_specs(self) -> tuple[keras.KerasTensor, ...]:
        return keras.KerasTensor((2, SIZE, SIZE, 1)), keras.KerasTensor((2, SIZE, SIZE, 1))

    def call(self, content: Tensor, references: Tensor) -> Tensor:
        """Each content glyph in the style of the reference beside it, as in the paper's Figure 4."""
        return self._draw(content, self.style_encoder(self.shrink(references))[0])

    def encode_style(self, references: Tensor) -> Tensor:
        return ops.mean(self.style_encoder(self.shrink(at_least_two(references)))[0], 0)

    def transfer(self, content: Tensor, references: Tensor) -> Tensor:
        return self.sample(content, self.encode_style(references))

    def sample(self, content: Tensor, style: Tensor) -> Tensor:
        return self._draw(content, style[None])

    def shrink(self, glyphs: Tensor) -> Tensor:
        """128 px glyphs at the size that the parts work on."""
        factor = SIZE // self.size
        return glyphs if factor == 1 else ops.average_pool(glyphs, factor, factor)

    def _draw(self, content: Tensor, styles: Tensor) -> Tensor:
        ink = self.decoder(self.content_encoder(self.shrink(content)), styles)
        return ink if self.size == SIZE else ops.image.resize(ink, (SIZE, SIZE))

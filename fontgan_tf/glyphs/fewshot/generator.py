"""The few-shot glyph generator."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from fontgan_tf.glyphs.fewshot.decoder import Decoder
from fontgan_tf.glyphs.fewshot.encoders import CELLS, ContentEncoder, StyleEncoder
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.layers.configured import serializable
from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.tensor import Tensor

_IGNORED = -1e4


def attention_bias(presence: Tensor) -> Tensor:
    """How much each reference counts (styles, references), from 0 to 1, as a logit for each of its cells."""
    presence = ops.cast(presence, "float32")
    return ops.repeat(ops.where(presence > 0, ops.log(ops.maximum(presence, 1e-9)), _IGNORED), CELLS * CELLS, axis=1)


@serializable
class FewShotGenerator(GlyphGenerator):
    """The paper's encoders, style code and AdaIN decoder, with attention from each content cell to the references.

    Args:
        channels: Of the content code; a multiple of 12.
        attention_size: Of a reference's cells; a multiple of 4.
        blocks: Residual blocks in the content encoder, and again in the decoder.
        style_size: The length of a style vector.

    >>> FewShotGenerator(channels=12, style_size=4, blocks=1).encode_style(ops.zeros((2, 128, 128, 1))).numpy().shape
    (4,)
    """

    def __init__(
        self, channels: int = 192, attention_size: int = 128, style_size: int = 32, blocks: int = 4, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.style_size = style_size
        self.content_encoder = ContentEncoder(channels, blocks)
        self.style_encoder = StyleEncoder(attention_size, style_size)
        self.decoder = Decoder(channels, attention_size, blocks)

    def input_specs(self) -> tuple[keras.KerasTensor, ...]:
        shapes = (2, SIZE, SIZE, 1), (1, 2, SIZE, SIZE, 1), (1, 2), (1,), (1, self.style_size)
        return tuple(keras.KerasTensor(shape) for shape in shapes)

    def call(
        self, content: Tensor, references: Tensor, presence: Tensor, gate: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Draws several styles at once, as in training.

        Args:
            content: (styles * glyphs, 128, 128, 1), a style's glyphs together.
            references: (styles, references, 128, 128, 1).
            presence: (styles, references), 1 for a reference and 0 for padding.
            gate: (styles,), 0 to draw from the style vector alone.
            noise: (styles, style_size), from N(0, 1).

        Returns:
            Ink logits shaped like `content`, and the style codes' mean and log variance.
        """
        styles, count = ops.shape(presence)
        cells, summaries = self.style_encoder(ops.reshape(references, (-1, SIZE, SIZE, 1)))
        shares = (presence / ops.sum(presence, 1, keepdims=True))[..., None]
        summaries = ops.reshape(summaries, (styles, count, summaries.shape[-1]))
        mean, log_variance = self.style_encoder.posterior(ops.sum(summaries * shares, 1))
        style = mean + ops.cast(noise, "float32") * ops.exp(0.5 * log_variance)
        cells = ops.reshape(cells, (styles, -1, cells.shape[-1]))
        logits = self.decoder(self.content_encoder(content), style, cells, attention_bias(presence), gate)
        return logits, mean, log_variance

    def describe(self, references: Tensor) -> tuple[Tensor, Tensor]:
        """One style's vector (style_size,), and its references' cells (references, 256, attention_size)."""
        cells, summaries = self.style_encoder(at_least_two(references))
        mean, _ = self.style_encoder.posterior(ops.mean(summaries, 0, keepdims=True))
        return mean[0], cells[: ops.shape(references)[0]]

    def decode(self, codes: Tensor, style: Tensor, cells: Tensor, presence: Tensor, gate: Tensor) -> Tensor:
        """Ink logits of content codes in one style, as `describe` gives it, with a presence for each reference."""
        cells = ops.reshape(cells, (1, -1, cells.shape[-1]))
        return self.decoder(codes, style[None], cells, attention_bias(presence[None]), ops.reshape(gate, (1,)))

    def draw(self, content: Tensor, style: Tensor, cells: Tensor, presence: Tensor, gate: Tensor) -> Tensor:
        """The content glyphs in the style that `decode` takes."""
        return ops.sigmoid(self.decode(self.content_encoder(content), style, cells, presence, gate))

    def encode_style(self, references: Tensor) -> Tensor:
        return self.describe(references)[0]

    def transfer(self, content: Tensor, references: Tensor) -> Tensor:
        return self.imitator(references)(content)

    def imitator(self, references: Tensor) -> Callable[[Tensor], Tensor]:
        style, cells = self.describe(references)
        presence, gate = ops.ones_like(cells[:, 0, 0]), ops.ones(())
        return lambda content: self.draw(content, style, cells, presence, gate)

    def sample(self, content: Tensor, style: Tensor) -> Tensor:
        return ops.sigmoid(self.decoder(self.content_encoder(content), style[None]))

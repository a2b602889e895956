"""The shipped handwriting generator: a text and a few strips of someone's writing in, a line in that hand out."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from fontgan_tf.handwriting.alphabet import LATIN, Alphabet
from fontgan_tf.handwriting.fewshot.painter import Painter
from fontgan_tf.handwriting.fewshot.speller import Speller
from fontgan_tf.handwriting.fewshot.strip_encoder import StripEncoder
from fontgan_tf.handwriting.fewshot.widths import CharacterWidths, spread
from fontgan_tf.handwriting.fewshot.windows import COLUMN, CONTEXT, HALO, NOISE
from fontgan_tf.handwriting.mobilenet_blocks import SMALL_BLOCKS
from fontgan_tf.ink.line_frame import HEIGHT, STRIP_COUNT, STRIP_MARGIN, STRIP_WIDTH
from fontgan_tf.layers.configured import CompositeModel, serializable
from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.normalisation import rms_normalise
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor


@serializable
class LineGenerator(CompositeModel):
    """Writes whole lines in the frame of `ink.line_frame`. The defaults are the shipped model's.

    Its stages can be called one by one, as training and the page writer do:

        memory, style = generator.encoder(references)
        widths = generator.widths(ids, style)
        letters = generator.speller(ids, memory, noise)
        logits = generator.painter(letters, spread(widths, left, columns), style)

    Args:
        characters: The alphabet, which is stored with the weights.
        width, heads, depth: The size of both transformers.
        bottlenecks: How many of MobileNetV3-Small's blocks the encoder has.
        channels, style_width: See `Painter`.

    >>> generator = LineGenerator(width=16, depth=1, bottlenecks=4)
    >>> ids, strips = generator.alphabet.encode(["to", "be"]), ops.zeros((2, 4, 64, 256, 1))
    >>> [tuple(each.shape) for each in generator(ids, strips, ops.zeros((2, 2, NOISE)), columns=8)]
    [(2, 64, 32, 1), (2, 2)]
    """

    def __init__(
        self,
        characters: str = LATIN,
        width: int = 256,
        heads: int = 8,
        depth: int = 3,
        bottlenecks: int = len(SMALL_BLOCKS),
        channels: Sequence[int] = (64, 160, 128, 64, 48),
        style_width: int = 96,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.alphabet, self.width = Alphabet(characters), width
        self.encoder = StripEncoder(width, heads, depth, bottlenecks)
        self.widths = CharacterWidths(self.alphabet.size)
        self.speller = Speller(self.alphabet.size, width, heads, depth)
        self.painter = Painter(channels, style_width)

    def input_specs(self) -> tuple[keras.KerasTensor, ...]:
        texts, length = 2, 3
        return (
            keras.KerasTensor((texts, length), "int32"),
            keras.KerasTensor((texts, STRIP_COUNT, HEIGHT, STRIP_WIDTH, 1)),
            keras.KerasTensor((texts, length, NOISE)),
        )

    def call(
        self, ids: Tensor, references: Tensor, noise: Tensor, columns: int = STRIP_WIDTH // COLUMN
    ) -> tuple[Tensor, Tensor]:
        """Ink logits (N, 64, 4 columns, 1) and each character's width (N, L). Text past the last column is cut off.

        Args:
            ids: (N, L), from `alphabet.encode`.
            references: (N, K, 64, 256, 1) strips, ink from 0 to 1.
            noise: (N, L, NOISE), standard normal.
        """
        memory, style = self.encoder(references)
        widths = self.widths(ids, style)
        shares = spread(widths, ops.full_like(widths[:, 0], STRIP_MARGIN), columns)
        return self.painter(self.speller(ids, memory, noise), shares, style), widths

    def encode_style(self, strip_sets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From one hand's (V, K, 64, 256) uint8 strips: a memory for each set, its vector, and each id's width."""
        memories, vectors = self.encoder(to_ink(at_least_two(strip_sets)))
        vector = rms_normalise(ops.mean(vectors, 0), epsilon=0.0)
        advances = self.widths(ops.arange(self.alphabet.size)[None], vector[None])[0]
        return memories[: ops.shape(strip_sets)[0]], vector, advances

    def spell(self, ids: Tensor, memories: Tensor, noise: Tensor) -> Tensor:
        """(characters, width): the letters of consecutive `spelling_windows`, without their context."""
        return ops.reshape(self.speller(ids, memories, noise)[:, CONTEXT:-CONTEXT], (-1, self.width))

    def paint(self, letters: Tensor, widths: Tensor, lefts: Tensor, canvas: Tensor, style: Tensor) -> Tensor:
        """(x, 64) ink of consecutive `painting_windows`, given their characters' `letters` (n, m, width).

        It is transposed, so that the results of several calls join along the first axis.
        """
        logits = self.painter(letters, spread(widths, lefts, ops.shape(canvas)[1]), style[None])
        ink = ops.sigmoid(logits[:, :, HALO * COLUMN : -HALO * COLUMN, 0])
        return ops.reshape(ops.swapaxes(ink, 1, 2), (-1, HEIGHT))

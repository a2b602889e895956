"""The paper's generator: backbone, transformer encoder, transformer decoder and convolutional decoder."""

from typing import Any

import keras
from keras import layers, ops

from fontgan_tf.datasets.words.word_corpus import STRETCHED_CHARACTER_WIDTH, STRETCHED_HEIGHT
from fontgan_tf.handwriting.alphabet import PAD, PRINTABLE_ASCII, Alphabet
from fontgan_tf.handwriting.paper.backbones import STRIDE, make_backbone
from fontgan_tf.handwriting.paper.decoder import WordDecoder
from fontgan_tf.handwriting.paper.transformer import Dropout, PreNormTransformer, no_dropout
from fontgan_tf.layers.configured import Composite, CompositeModel, serializable
from fontgan_tf.ops.tensor import Tensor

SIZES = ("backbone", "backbone_width", "width", "heads", "depth", "references", "longest", "vgg_batch_norm", "adain")
"""The arguments of `PaperGenerator` that a preset sets."""


class WordStyleEncoder(Composite):
    """Reference words (N, K, 32, W, 1) -> the style feature sequence (N, K x W / 32, width)."""

    def __init__(
        self,
        backbone: str,
        backbone_width: float,
        width: int,
        heads: int,
        depth: int,
        vgg_batch_norm: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.width = width
        self.backbone = make_backbone(backbone, backbone_width, vgg_batch_norm)
        self.project = layers.Dense(width)
        self.transformer = PreNormTransformer(width, heads, depth)

    def call(self, references: Tensor, training: bool = False, dropout: Dropout = no_dropout) -> Tensor:
        features = self.backbone(ops.reshape(references, (-1, *references.shape[2:])), training=training)
        sequence = ops.reshape(self.project(features), (ops.shape(references)[0], -1, self.width))
        return self.transformer(sequence, dropout=dropout)


@serializable
class PaperGenerator(CompositeModel):
    """Writes words, 32 pixels high and 16 wide a character, in the style of reference words framed the same way.

    Args:
        backbone: `vgg16`, `mobilenetv3` or `mobilenetv3-eca`.
        backbone_width: What the backbone's filter counts are multiplied by.
        width: The size of the transformer's vectors, and the decoder's first filter count.
        heads, depth: Attention heads, and the layers of the transformer's encoder and of its decoder.
        references: How many reference words it is trained with. It runs with any number.
        longest: The characters of the longest training word, an even number. References are padded to that width.
        characters: The alphabet, which is stored with the weights.
        vgg_batch_norm: Gives VGG16 the batch normalisation that the MobileNets have.
        adain: The mean style feature also steers the convolutional decoder, by adaptive instance normalisation.

    >>> generator = PaperGenerator("vgg16", backbone_width=0.1, width=16, depth=1)
    >>> generator(generator.alphabet.encode(["to", "be"]), ops.zeros((2, 3, 32, 64, 1))).numpy().shape
    (2, 32, 32, 1)
    """

    def __init__(
        self,
        backbone: str = "mobilenetv3-eca",
        backbone_width: float = 1.0,
        width: int = 512,
        heads: int = 8,
        depth: int = 3,
        references: int = 15,
        longest: int = 12,
        characters: str = PRINTABLE_ASCII,
        vgg_batch_norm: bool = False,
        adain: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.alphabet = Alphabet(characters)
        self.width, self.references, self.longest = width, references, longest
        self.reference_width = longest * STRETCHED_CHARACTER_WIDTH
        if self.reference_width % STRIDE:
            raise ValueError(f"`longest` must be even; received {longest}")
        self.encoder = WordStyleEncoder(backbone, backbone_width, width, heads, depth, vgg_batch_norm)
        self.queries = layers.Embedding(self.alphabet.size, width, keras.initializers.RandomNormal(0, width**-0.5))
        self.transformer = PreNormTransformer(width, heads, depth, cross=True)
        self.decoder = WordDecoder(width, adain)

    def input_specs(self) -> tuple[keras.KerasTensor, ...]:
        references = (2, self.references, STRETCHED_HEIGHT, self.reference_width, 1)
        return keras.KerasTensor((2, self.longest), "int32"), keras.KerasTensor(references)

    def write(self, ids: Tensor, style: Tensor, dropout: Dropout = no_dropout) -> Tensor:
        """(N, 32, 16 x length, 1) ink for (N, length) ids, given the output of `encoder` for each."""
        # Scaled as in Vaswani et al. (2017). Queries that learn slowly are drowned out, and all letters look alike.
        queries, present = self.queries(ids) * self.width**0.5, ops.not_equal(ids, PAD)
        letters = self.transformer(queries, memory=style, present=present, dropout=dropout)
        return self.decoder(letters, present, ops.mean(style, 1))

    def call(self, ids: Tensor, references: Tensor) -> Tensor:
        return self.write(ids, self.encoder(references))

"""A glyph generator as a SavedModel, or as LiteRT or ONNX models."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fontgan_tf.files import PathLike
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.export import SAVED_MODEL, export_model, in_graph_batches

if TYPE_CHECKING:
    from fontgan_tf.runtime.conversion import Signature

_GLYPHS = ((None, SIZE, SIZE, 1), "float32")
_BATCH = 16


def export_glyph_generator(generator: GlyphGenerator, folder: PathLike, format: str = SAVED_MODEL) -> None:
    """Writes the functions `transfer`, `encode_style` and `sample`, for any number of glyphs and references.

    Args:
        generator: As `load_glyph_generator` gives it.
        folder: A new or empty folder, or an earlier export.
        format: "savedmodel", "litert" or "onnx".

    >>> from fontgan_tf.glyphs import load_glyph_generator
    >>> from fontgan_tf.glyphs.network import PAPER_WEIGHTS
    >>> export_glyph_generator(load_glyph_generator(PAPER_WEIGHTS)[0], "model", "litert")
    """

    def drawn(draw: Callable[[Tensor], Tensor], content: Tensor) -> dict[str, Tensor]:
        # The loop bounds a SavedModel's memory, but neither converter takes it.
        return {"glyphs": in_graph_batches(draw, content, _BATCH) if format == SAVED_MODEL else draw(content)}

    def transfer(content: Tensor, references: Tensor) -> dict[str, Tensor]:
        return drawn(generator.imitator(references), content)

    def encode_style(references: Tensor) -> dict[str, Tensor]:
        return {"style": generator.encode_style(references)}

    def sample(content: Tensor, style: Tensor) -> dict[str, Tensor]:
        return drawn(lambda batch: generator.sample(batch, style), content)

    signatures: dict[str, Signature] = {
        "transfer": (transfer, {"content": _GLYPHS, "references": _GLYPHS}),
        "encode_style": (encode_style, {"references": _GLYPHS}),
        "sample": (sample, {"content": _GLYPHS, "style": ((generator.style_size,), "float32")}),
    }
    export_model(generator, signatures, folder, format)

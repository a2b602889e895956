"""A glyph generator as a SavedModel."""

from fontgan_tf.files import PathLike
from fontgan_tf.glyphs.generator import GlyphGenerator
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.saved_model import Signature, export_saved_model, in_graph_batches

_GLYPHS = ((None, SIZE, SIZE, 1), "float32")
_BATCH = 16


def export_glyph_generator(generator: GlyphGenerator, folder: PathLike) -> None:
    """Writes the signatures `transfer`, `encode_style` and `sample`, for any number of glyphs and references."""

    def transfer(content: Tensor, references: Tensor) -> dict[str, Tensor]:
        return {"glyphs": in_graph_batches(generator.imitator(references), content, _BATCH)}

    def encode_style(references: Tensor) -> dict[str, Tensor]:
        return {"style": generator.encode_style(references)}

    def sample(content: Tensor, style: Tensor) -> dict[str, Tensor]:
        return {"glyphs": in_graph_batches(lambda batch: generator.sample(batch, style), content, _BATCH)}

    signatures: dict[str, Signature] = {
        "transfer": (transfer, {"content": _GLYPHS, "references": _GLYPHS}),
        "encode_style": (encode_style, {"references": _GLYPHS}),
        "sample": (sample, {"content": _GLYPHS, "style": ((generator.style_size,), "float32")}),
    }
    export_saved_model(generator, signatures, folder)

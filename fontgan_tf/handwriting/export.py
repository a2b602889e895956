"""Handwriting generators as SavedModels that take strings and run without this package."""

from functools import partial

import tensorflow as tf

from fontgan_tf.datasets.words.word_corpus import PAPER_CHARACTER_WIDTH, PAPER_HEIGHT
from fontgan_tf.files import PathLike
from fontgan_tf.handwriting.alphabet import LOOKALIKES, PAD, Alphabet
from fontgan_tf.handwriting.fewshot import windows
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.fewshot.speller import NOISE
from fontgan_tf.handwriting.paper.generator import PaperGenerator
from fontgan_tf.handwriting.scribe import SHIPPED_WEIGHTS, encode_style
from fontgan_tf.ink.line_frame import HEIGHT, STRIP_WIDTH
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.inference import at_least_two
from fontgan_tf.runtime.saved_model import Signature, export_saved_model
from fontgan_tf.storage.weights import load_model

_TEXTS = {"texts": ((None,), "string")}
_STAND_IN = "?"
_TERMS = """\
A handwriting model, exported by fontgan-tf.

The handwriting weights that come with fontgan-tf are FOR NON-COMMERCIAL RESEARCH ONLY. They were trained on part of the
IAM Handwriting Database (U.-V. Marti and H. Bunke, IJDAR 5, 2002), which is offered on those terms. The same terms
apply to any other weights that were trained on IAM. The Apache-2.0 licence of fontgan-tf covers its code, not these.

Imitating a person's hand needs their consent.
"""


def export_handwriting(folder: PathLike, generator: LineGenerator | PaperGenerator | PathLike | None = None) -> None:
    """Writes a SavedModel of a generator of either kind, of the file of its weights, or of the shipped one."""
    if not isinstance(generator, LineGenerator | PaperGenerator):
        generator, _ = load_model(generator or SHIPPED_WEIGHTS, LineGenerator, PaperGenerator)
    signatures = _line_signatures(generator) if isinstance(generator, LineGenerator) else _word_signatures(generator)
    export_saved_model(generator, signatures, folder, _TERMS)


def _line_signatures(generator: LineGenerator) -> dict[str, Signature]:
    def encode(references: Tensor) -> dict[str, Tensor]:
        memories, style, _ = encode_style(generator, references[None])
        return {"memory": memories[0], "style": style}

    encoded = {"memory": ((None, generator.width), "float32"), "style": ((generator.width,), "float32")}
    write_in_style = partial(_write_lines, generator)

    def write(texts: Tensor, references: Tensor) -> dict[str, Tensor]:
        return write_in_style(texts, **encode(references))

    strips = {"references": ((None, HEIGHT, STRIP_WIDTH), "uint8")}
    return {
        "write": (write, _TEXTS | strips),
        "encode_style": (encode, strips),
        "write_in_style": (write_in_style, _TEXTS | encoded),
    }


def _write_lines(generator: LineGenerator, texts: Tensor, memory: Tensor, style: Tensor) -> dict[str, Tensor]:
    """As `Scribe.draw_at` does: the texts are written as one line, a pair of windows at a time, and cut apart."""
    ids, unknown = _encode(texts, generator.alphabet)
    widths = ids.with_values(generator.widths(ids.values[None], style[None])[0])
    lengths = tf.reduce_sum(widths, 1)
    sizes = tf.math.ceil(lengths) + 2 * windows.MARGIN
    spaces = tf.fill([tf.size(texts), 1], generator.alphabet.ids[" "])
    joined = tf.concat([ids, spaces], 1).values
    letters = windows.spell(generator, joined, memory[None], tf.zeros([tf.size(joined), NOISE]))
    plan = windows.plan_windows(tf.concat([widths, (sizes - lengths)[:, None]], 1).values)

    def paint(pair: Tensor) -> Tensor:
        at, own_widths, lefts, canvas = (tf.gather(part, pair) for part in plan)
        return windows.paint(generator, tf.gather(letters, at), own_widths, lefts, canvas, style)

    pairs = tf.reshape(tf.range(tf.size(plan.lefts)), [-1, windows.PAIR])
    line = tf.reshape(tf.map_fn(paint, pairs, parallel_iterations=1, fn_output_signature=tf.uint8), [-1, HEIGHT])
    sizes = tf.cast(sizes, tf.int32)
    ink = tf.RaggedTensor.from_row_lengths(line[: tf.reduce_sum(sizes)], sizes).to_tensor()
    return {"ink": tf.transpose(ink, [0, 2, 1]), "widths": sizes, "unknown": unknown}


def _word_signatures(generator: PaperGenerator) -> dict[str, Signature]:
    def write(texts: Tensor, references: Tensor) -> dict[str, Tensor]:
        ids, unknown = _encode(texts, generator.alphabet)
        padded = at_least_two(ids.to_tensor(PAD))
        style = generator.encoder(to_ink(at_least_two(references[None])))[:1]
        ink = generator.write(padded, tf.repeat(style, tf.shape(padded)[0], 0))[: tf.size(texts), :, :, 0]
        return {
            "ink": tf.saturate_cast(ink * 255 + 0.5, tf.uint8),
            "widths": tf.cast(ids.row_lengths(), tf.int32) * PAPER_CHARACTER_WIDTH,
            "unknown": unknown,
        }

    return {"write": (write, _TEXTS | {"references": ((None, PAPER_HEIGHT, generator.reference_width), "uint8")})}


def _encode(texts: Tensor, alphabet: Alphabet) -> tuple[tf.RaggedTensor, Tensor]:
    """The ragged ids of UTF-8 texts, and for each text a string of the characters that became a question mark."""
    plain = {**LOOKALIKES, **dict.fromkeys("\t\n\r\u00a0", " ")}
    known = {other: alphabet.ids[own] for other, own in plain.items() if own in alphabet.ids} | alphabet.ids
    code_points, ids = zip(*sorted((ord(character), index) for character, index in known.items()), strict=True)
    decoded = tf.strings.unicode_decode(texts, "UTF-8")
    at = tf.minimum(tf.searchsorted(tf.constant(code_points), decoded.values), len(ids) - 1)
    found = tf.gather(code_points, at) == decoded.values
    missing = tf.strings.unicode_encode(tf.ragged.boolean_mask(decoded, decoded.with_values(~found)), "UTF-8")
    return decoded.with_values(tf.where(found, tf.gather(ids, at), alphabet.ids.get(_STAND_IN, PAD))), missing

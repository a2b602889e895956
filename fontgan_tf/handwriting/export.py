"""Handwriting generators as SavedModels that take strings, or as LiteRT or ONNX models that take ids."""

import json
from functools import partial

import tensorflow as tf
from keras import ops

from fontgan_tf.datasets.words.word_corpus import STRETCHED_CHARACTER_WIDTH, STRETCHED_HEIGHT
from fontgan_tf.files import PathLike
from fontgan_tf.handwriting.alphabet import LOOKALIKES, PAD, Alphabet
from fontgan_tf.handwriting.fewshot import windows
from fontgan_tf.handwriting.fewshot.generator import LineGenerator
from fontgan_tf.handwriting.fewshot.widths import spread
from fontgan_tf.handwriting.fewshot.windows import NOISE
from fontgan_tf.handwriting.paper.generator import PaperGenerator
from fontgan_tf.handwriting.scribe import SHIPPED_WEIGHTS
from fontgan_tf.ink.line_frame import HEIGHT, STRIP_WIDTH
from fontgan_tf.ops.batches import at_least_two
from fontgan_tf.ops.pixels import to_ink
from fontgan_tf.ops.tensor import Tensor
from fontgan_tf.runtime.conversion import Signature
from fontgan_tf.runtime.export import NOTICE_FILE, SAVED_MODEL, export_model
from fontgan_tf.storage.weights import load_model

_TEXTS = {"texts": ((None,), "string")}
_IDS = {"ids": ((None,), "int32")}
_STAND_IN = "?"
_TERMS = """\
A handwriting model, exported by fontgan-tf.

The handwriting weights that come with fontgan-tf are FOR NON-COMMERCIAL RESEARCH ONLY. They were trained on part of the
IAM Handwriting Database (U.-V. Marti and H. Bunke, IJDAR 5, 2002), which is offered on those terms. The same terms
apply to any other weights that were trained on IAM. The Apache-2.0 licence of fontgan-tf covers its code, not these.

Imitating a person's hand needs their consent.
"""


def export_handwriting(
    folder: PathLike, generator: LineGenerator | PaperGenerator | PathLike | None = None, format: str = SAVED_MODEL
) -> None:
    """Writes a handwriting generator in a format that runs without this package, with its terms.

    Args:
        folder: A new or empty folder, or an earlier export.
        generator: A generator of either kind, the file of its weights, or None for the shipped one.
        format: "savedmodel", "litert" or "onnx". The last two have no strings, so they write one text at a time, from
            the ids that `alphabet.json` lists.

    >>> export_handwriting("model", format="litert")  # doctest: +SKIP
    """
    if not isinstance(generator, LineGenerator | PaperGenerator):
        generator, _ = load_model(generator or SHIPPED_WEIGHTS, LineGenerator, PaperGenerator)
    strings, texts = format == SAVED_MODEL, {NOTICE_FILE: _TERMS}
    if not strings:
        texts["alphabet.json"] = json.dumps(generator.alphabet.ids, ensure_ascii=False)
    if isinstance(generator, LineGenerator):
        export_model(generator, _line_signatures(generator, strings), folder, format, texts)
    else:
        export_model(generator, _word_signatures(generator, strings), folder, format, texts)


def _line_signatures(generator: LineGenerator, strings: bool) -> dict[str, Signature]:
    def encode(references: Tensor) -> dict[str, Tensor]:
        memories, style, _ = generator.encode_style(references[None])
        return {"memory": memories[0], "style": style}

    encoded = {"memory": ((None, generator.width), "float32"), "style": ((generator.width,), "float32")}
    write_in_style, text = (
        (partial(_write_lines, generator), _TEXTS) if strings else (partial(_write_ids, generator), _IDS)
    )

    def write(texts: Tensor, references: Tensor) -> dict[str, Tensor]:
        return write_in_style(texts, **encode(references))

    strips = {"references": ((None, HEIGHT, STRIP_WIDTH), "uint8")}
    return {
        "write": (write, text | strips),
        "encode_style": (encode, strips),
        "write_in_style": (write_in_style, text | encoded),
    }


def _write_ids(generator: LineGenerator, ids: Tensor, memory: Tensor, style: Tensor) -> dict[str, Tensor]:
    """One line in one piece, since neither converter takes a loop over windows."""
    widths = generator.widths(ids[None], style[None])
    letters = generator.speller(ids[None], memory[None], tf.zeros([1, tf.size(ids), NOISE]))
    columns = tf.cast(tf.math.ceil((tf.reduce_sum(widths) + 2 * windows.MARGIN) / windows.COLUMN), tf.int32)
    logits = generator.painter(letters, spread(widths, tf.constant([float(windows.MARGIN)]), columns), style[None])
    return {"ink": _pixels(tf.sigmoid(logits[0, :, :, 0]))}


def _write_lines(generator: LineGenerator, texts: Tensor, memory: Tensor, style: Tensor) -> dict[str, Tensor]:
    """As `Scribe.draw_at` does: the texts are written as one line, a pair of windows at a time, and cut apart."""
    ids, unknown = _encode(texts, generator.alphabet)
    widths = ids.with_values(generator.widths(ids.values[None], style[None])[0])
    lengths = tf.reduce_sum(widths, 1)
    sizes = tf.math.ceil(lengths) + 2 * windows.MARGIN
    spaces = tf.fill([tf.size(texts), 1], generator.alphabet.ids[" "])
    joined = tf.concat([ids, spaces], 1).values
    letters = generator.spell(*windows.spelling_windows(joined, memory[None], tf.zeros([tf.size(joined), NOISE]), ops))
    plan = windows.painting_windows(tf.concat([widths, (sizes - lengths)[:, None]], 1).values, ops)

    def paint(pair: Tensor) -> Tensor:
        at, own_widths, lefts, canvas = (tf.gather(part, pair) for part in plan)
        return _pixels(generator.paint(tf.gather(letters, at), own_widths, lefts, canvas, style))

    pairs = tf.reshape(tf.range(tf.size(plan.lefts)), [-1, windows.PAIR])
    line = tf.reshape(tf.map_fn(paint, pairs, parallel_iterations=1, fn_output_signature=tf.uint8), [-1, HEIGHT])
    sizes = tf.cast(sizes, tf.int32)
    ink = tf.RaggedTensor.from_row_lengths(line[: tf.reduce_sum(sizes)], sizes).to_tensor()
    return {"ink": tf.transpose(ink, [0, 2, 1]), "widths": sizes, "unknown": unknown}


def _word_signatures(generator: PaperGenerator, strings: bool) -> dict[str, Signature]:
    def inks(ids: Tensor, references: Tensor) -> Tensor:
        style = generator.encoder(to_ink(at_least_two(references[None])))[:1]
        return _pixels(generator.write(ids, tf.tile(style, [tf.shape(ids)[0], 1, 1]))[..., 0])

    def write(texts: Tensor, references: Tensor) -> dict[str, Tensor]:
        ids, unknown = _encode(texts, generator.alphabet)
        ink = inks(at_least_two(ids.to_tensor(PAD)), references)[: tf.size(texts)]
        return {
            "ink": ink,
            "widths": tf.cast(ids.row_lengths(), tf.int32) * STRETCHED_CHARACTER_WIDTH,
            "unknown": unknown,
        }

    def write_ids(ids: Tensor, references: Tensor) -> dict[str, Tensor]:
        return {"ink": inks(ids[None], references)[0]}

    words = {"references": ((None, STRETCHED_HEIGHT, generator.reference_width), "uint8")}
    return {"write": (write, _TEXTS | words) if strings else (write_ids, _IDS | words)}


def _pixels(ink: Tensor) -> Tensor:
    return tf.cast(tf.clip_by_value(ink, 0, 1) * 255 + 0.5, tf.uint8)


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

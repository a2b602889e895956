"""The loss by which both objectives judge whether an image spells its text."""

from keras import ops

from fontgan_tf.handwriting.alphabet import PAD
from fontgan_tf.ops.tensor import Tensor


def text_lengths(ids: Tensor) -> Tensor:
    return ops.sum(ops.cast(ids != PAD, "int32"), axis=-1)


def ctc_losses(logits: Tensor, ids: Tensor, frames: Tensor | None = None) -> Tensor:
    """Each text's negative log-likelihood under (N, frames, ids) logits, of which only the first `frames` count."""
    lengths = text_lengths(ids)
    counted = ops.ones_like(lengths) * logits.shape[1] if frames is None else frames
    return ops.ctc_loss(ids, ops.cast(logits, "float32"), lengths, counted, mask_index=PAD)

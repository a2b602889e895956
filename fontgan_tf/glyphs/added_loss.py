"""Where a researcher's own loss meets any glyph objective."""

from collections.abc import Callable
from typing import NamedTuple

from fontgan_tf.ops.tensor import Tensor


class Drawing(NamedTuple):
    """What a generator drew in a training step. Each is float32 (N, side, side, 1), ink 1 on paper 0.

    Attributes:
        content: The glyphs that it was given to restyle.
        drawn: Its output, which carries gradients.
        styled: Real glyphs in the styles asked for. They are of other characters in presets `paper` and `quick`,
            and of the same ones in `fewshot` and `unpaired`.

    >>> from keras import ops
    >>> def inkiness(drawing: Drawing):  # for `glyph_recipe(..., added_loss=inkiness)`
    ...     return ops.mean(drawing.drawn)
    >>> float(inkiness(Drawing(*[ops.ones((2, 64, 64, 1))] * 3)))
    1.0
    """

    content: Tensor
    drawn: Tensor
    styled: Tensor


AddedLoss = Callable[[Drawing], Tensor]
"""A float32 scalar, written in `keras.ops`, that is added to the generator's loss."""


def with_added(loss: Tensor, added_loss: AddedLoss | None, drawing: Drawing) -> dict[str, Tensor]:
    """The generator's `loss` for an objective to return, and the `added` part of it for the log."""
    if added_loss is None:
        return {"loss": loss}
    added = added_loss(drawing)
    return {"loss": loss + added, "added": added}

"""The settings that the preset `fewshot` trains with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fontgan_tf.errors import FontganError


@dataclass(frozen=True)
class LineConfig:
    """The defaults are the shipped model's recipe.

    Attributes:
        generator: Arguments of `LineGenerator`.
        critic_width: The critics' filter counts are multiples of it.
        batch: Styles a step. Each gives a strip to redraw, `references` more, and a free text.
        longest: The most characters in a strip.
        font_share: The share of styles that are fonts, if the corpus has any.
        pixel_steps: Steps on the pixel loss alone. The critics' gradients then fade in over as many again.
        first_phase: The share of the run that has the first of each pair of weights, and a constant rate.
    """

    generator: Mapping[str, Any] = field(default_factory=dict)
    critic_width: int = 16
    batch: int = 32
    references: int = 4
    longest: int = 24
    font_share: float = 0.2
    pixel_steps: int = 600
    first_phase: float = 0.41
    ctc_weights: tuple[float, float] = (0.5, 0.25)
    feature_weights: tuple[float, float] = (0.5, 0.8)
    writer_weight: float = 0.5
    learning_rate: float = 4e-4
    critic_learning_rate: float = 6e-3
    steps: int = 28_671

    def __post_init__(self) -> None:
        if self.batch < 2 or max(self.font_share, self.first_phase) >= 1:
            raise FontganError("the setting batch must be at least 2, and font_share and first_phase below 1")

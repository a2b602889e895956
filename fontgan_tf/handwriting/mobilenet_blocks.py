"""The inverted residual blocks of MobileNetV3-Small (Howard et al., 2019, Table 2)."""

from typing import NamedTuple


class BlockSpec(NamedTuple):
    kernel: int
    expanded: int
    filters: int
    channel_attention: bool
    activation: str
    stride: int


STEM_FILTERS = 16

SMALL_BLOCKS = (
    BlockSpec(3, 16, 16, True, "relu", 2),
    BlockSpec(3, 72, 24, False, "relu", 2),
    BlockSpec(3, 88, 24, False, "relu", 1),
    BlockSpec(5, 96, 40, True, "hard_silu", 2),
    BlockSpec(5, 240, 40, True, "hard_silu", 1),
    BlockSpec(5, 240, 40, True, "hard_silu", 1),
    BlockSpec(5, 120, 48, True, "hard_silu", 1),
    BlockSpec(5, 144, 48, True, "hard_silu", 1),
    BlockSpec(5, 288, 96, True, "hard_silu", 2),
    BlockSpec(5, 576, 96, True, "hard_silu", 1),
    BlockSpec(5, 576, 96, True, "hard_silu", 1),
)

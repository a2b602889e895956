"""The settings of the few-shot generator and its training."""

from dataclasses import dataclass

from fontgan_tf.errors import FontganError


@dataclass(frozen=True)
class FewShotConfig:
    """The defaults are those of the shipped weights. A step draws `targets` glyphs in each of `batch` faces."""

    channels: int = 192
    attention_size: int = 128
    style_size: int = 32
    blocks: int = 4
    critic_width: int = 16
    batch: int = 16
    targets: int = 6
    references: int = 8
    learning_rate: float = 8e-4

    def __post_init__(self) -> None:
        for name, unit in (("channels", 12), ("attention_size", 4)):
            if getattr(self, name) % unit:
                raise FontganError(f"{name} must be a multiple of {unit}; received {getattr(self, name)}")

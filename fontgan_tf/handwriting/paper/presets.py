"""The paper's settings, and the same model made small enough for two CPU cores."""

from dataclasses import dataclass, replace

from fontgan_tf.errors import FontganError

BACKBONES = ("vgg16", "mobilenetv3", "mobilenetv3-eca")
"""The rows of the paper's Table 1. The last is the model that it proposes."""

MAX_DEPTH = 24  # Each layer's dropout takes some of a step's limited offsets into the noise bank.


@dataclass(frozen=True)
class PaperWordConfig:
    """The defaults are the preset `paper`. `PaperGenerator` describes the first nine.

    Attributes:
        classifier: Whether there is a writer classifier, and a loss that it should name the references' writer.
        critic_width: The first filter count of the discriminator and of the writer classifier.
        recogniser_width: That of the recogniser.
        balance: The size at the image of the writer and cycle losses' gradients, as a share of the adversarial one's.
        ctc_balance: The same for the CTC loss.
        texture_balance: The same for the loss that the output should have the references' `WordRecogniser.texture`.
        texture_regression: A linear layer must tell that texture from the mean style feature. This is the size of
            its gradient at the encoder's output, as a multiple of that which comes from the image.
        steps: 4,000 epochs of one word for each of 339 writers, in batches of 8.
    """

    backbone: str = BACKBONES[-1]
    backbone_width: float = 1.0
    width: int = 512
    heads: int = 8
    depth: int = 3
    references: int = 15
    longest: int = 12
    vgg_batch_norm: bool = False
    adain: bool = False
    classifier: bool = True
    critic_width: int = 64
    recogniser_width: int = 64
    dropout: float = 0.1
    balance: float = 0.7
    ctc_balance: float = 0.7
    texture_balance: float = 0.0
    texture_regression: float = 0.0
    batch: int = 8
    learning_rate: float = 5e-5
    recogniser_learning_rate: float = 5e-5
    betas: tuple[float, float] = (0.0, 0.999)
    generator_every: int = 2
    steps: int = 168_000

    def __post_init__(self) -> None:
        for holds, rule in (
            (self.batch >= 2, "batch must be at least 2"),
            (self.longest % 2 == 0, "longest must be even"),
            (self.width % 8 == 0 and self.width % self.heads == 0, "width must be a multiple of 8 and of heads"),
            (self.dropout < 1, "dropout must be below 1"),
            (self.depth <= MAX_DEPTH, f"depth must be at most {MAX_DEPTH}"),
        ):
            if not holds:
                raise FontganError(f"the setting {rule}")


PRESETS = {
    "paper": PaperWordConfig(),
    "quick": PaperWordConfig(
        width=64,
        heads=4,
        depth=1,
        references=2,
        longest=6,
        vgg_batch_norm=True,
        adain=True,
        classifier=False,
        critic_width=4,
        recogniser_width=16,
        ctc_balance=6.0,
        texture_balance=6.0,
        texture_regression=3.0,
        learning_rate=1e-3,
        recogniser_learning_rate=3e-3,
        generator_every=1,
        betas=(0.5, 0.999),
        steps=3000,
    ),
}

_QUICK_VGG_WIDTH = 0.25  # At that it has as many parameters as the whole of MobileNetV3.


def preset_with(preset: str, backbone: str) -> PaperWordConfig:
    """A preset with one of the `BACKBONES`. In `quick`, VGG16 alone must be narrowed."""
    config = replace(PRESETS[preset], backbone=backbone)
    return replace(config, backbone_width=_QUICK_VGG_WIDTH) if (preset, backbone) == ("quick", "vgg16") else config

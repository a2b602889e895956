"""Small losses that several objectives use. Each is a float32 scalar."""

from collections.abc import Sequence

from keras import ops

from fontgan_tf.ops.pixels import gaussian_blur
from fontgan_tf.ops.tensor import Tensor


def l1(one: Tensor, other: Tensor) -> Tensor:
    return ops.mean(ops.abs(ops.cast(one, "float32") - ops.cast(other, "float32")))


def dissimilarity(one: Tensor, other: Tensor) -> Tensor:
    """1 - SSIM of one-channel images from 0 to 1, in a Gaussian window of 2 px.

    Its first constant is ten times the usual, or the faintest grey on paper would dominate the gradient.
    """
    a, b, aa, bb, ab = (gaussian_blur(x, 2.0) for x in (one, other, one * one, other * other, one * other))
    luminance = (2 * a * b + 1e-3) / (a * a + b * b + 1e-3)
    return 1 - ops.mean(luminance * (2 * (ab - a * b) + 9e-4) / (aa - a * a + bb - b * b + 9e-4))


def pixel_cross_entropy(logits: Tensor, ink: Tensor) -> Tensor:
    return ops.mean(ops.softplus(logits) - ink * logits)


def class_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    wide = ops.cast(logits, "float32")
    return -ops.mean(ops.sum(ops.log_softmax(wide) * ops.one_hot(labels, wide.shape[-1]), -1))


def kl_to_prior(mean: Tensor, log_variance: Tensor) -> Tensor:
    """KL(N(mean, variance) || N(0, 1)), summed over a code's entries and averaged over the batch."""
    return 0.5 * ops.mean(ops.sum(ops.square(mean) + ops.exp(log_variance) - log_variance - 1, -1))


def logistic_loss(scores: Sequence[Tensor]) -> Tensor:
    """The cross-entropy of logits against the label "real", averaged within each map and then over the maps."""
    return sum(ops.mean(ops.softplus(-score)) for score in scores) / len(scores)


def critic_loss(real: Sequence[Tensor], fake: Sequence[Tensor], drift: float = 0.0) -> Tensor:
    """The cross-entropy of telling real from fake, plus `drift` times the mean squared logit."""
    size = sum(ops.mean(ops.square(score)) for score in (*real, *fake)) / (len(real) + len(fake))
    return logistic_loss(real) + logistic_loss([-score for score in fake]) + drift * size

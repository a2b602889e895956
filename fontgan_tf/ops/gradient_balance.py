"""Gradient balancing (Alonso et al., 2019; Fogel et al., 2020): several losses pull on one image at set strengths."""

from collections.abc import Callable, Sequence

from keras import ops

from fontgan_tf.ops.tensor import Tensor

_EPSILON = 1e-20


def balanced_branches(image: Tensor, strengths: Sequence[Tensor], size: float | None = None) -> list[Tensor]:
    """A copy of the float32 `image` for each loss. Their gradients are brought to one size before they are summed.

    A loss's own scale then has no effect, and the network behind the image is differentiated once for all of them.

    Args:
        strengths: What each gradient is multiplied by, once they are of one size.
        size: That size, as a standard deviation. By default it is that of the first copy's gradient.
    """
    count = len(strengths)

    @ops.custom_gradient
    def fork(x: Tensor, weights: Tensor) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, Tensor]]]:
        def join(upstream: Tensor) -> tuple[Tensor, Tensor]:
            gradients = ops.reshape(upstream, (count, -1))
            sizes = ops.std(gradients, axis=1)
            gains = weights * (sizes[0] if size is None else size) / (sizes + _EPSILON)
            return ops.reshape(ops.sum(gradients * gains[:, None], axis=0), image.shape), ops.zeros((count,))

        return ops.stack([x] * count), join

    return ops.unstack(fork(image, ops.stack([ops.cast(strength, "float32") for strength in strengths])))

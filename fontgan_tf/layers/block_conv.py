"""A convolution to or from one channel, at the speed of a wide one."""

import numpy as np
from keras import layers, ops

from fontgan_tf.ops.pixels import depth_to_space, space_to_depth
from fontgan_tf.ops.tensor import Tensor

_BLOCK = 4


class BlockConv(layers.Conv2D):
    """`Conv2D` with stride 1, padding "same" and an odd kernel of up to 9, on images whose sides are multiples of 4.

    It has the same weights and results, but works on blocks of 4 x 4 pixels laid out as channels. One channel alone
    fills a sixteenth of a CPU's vectors, and cannot use a GPU's matrix units.
    """

    def convolution_op(self, inputs: Tensor, kernel: Tensor) -> Tensor:
        size, _, channels, filters = kernel.shape
        if channels == 1 and kernel.dtype == "float32":  # On a CPU, only the way to one channel is slow.
            return super().convolution_op(inputs, kernel)
        block, read, written, tap = np.ogrid[-1:2, :_BLOCK, :_BLOCK, :size]
        uses = ops.convert_to_tensor(block * _BLOCK + read - written == tap - size // 2, kernel.dtype)
        spread = ops.einsum("Xxzj,Yywjcf->YXyxcwzf", uses, ops.einsum("Yywi,ijcf->Yywjcf", uses, kernel))
        wide = ops.reshape(spread, (3, 3, _BLOCK**2 * channels, _BLOCK**2 * filters))
        return depth_to_space(ops.conv(space_to_depth(inputs, _BLOCK), wide, padding="same"), _BLOCK)

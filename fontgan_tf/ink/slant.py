"""The lean of Latin handwriting in the frame of `line_frame`."""

import numpy as np

from fontgan_tf.ink.line_frame import CENTRE_ROW

_SLANTS = np.linspace(-0.6, 1.0, 33)


def measure_slant(line: np.ndarray) -> float:
    """The lean of a line's strokes, as x per y and positive to the right: the shear that lines them up best.

    >>> round(measure_slant(np.eye(64, dtype=np.uint8)[::-1] * 255), 2)
    1.0
    """
    rows, columns = np.nonzero(line > line.max() // 2)
    upright = columns - _SLANTS[:, None] * (CENTRE_ROW - rows) + len(line)
    return float(_SLANTS[np.argmax([np.square(np.bincount(x.astype(int))).sum() for x in upright])])

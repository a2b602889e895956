"""Finding long, thin, nearly straight lines, and erasing them from under the strokes that cross them."""

import numpy as np
from PIL import Image

from fontgan_tf.ink.morphology import dilate, minus, opening, slide
from fontgan_tf.scans.cleaning.levels import BLANK, run_lengths, strong
from fontgan_tf.scans.pictures import UnusableError

FAINTEST_RULE = 14
_MAX_SLOPE = 0.2
_MAX_SLOPES = 41
_SQUEEZE = 4
_LEAST_WRITING = 60  # Pixels clear of the rules.
# A rule's darkness varies along it. What is this much darker than its faintest stretch is ink written over it.
_INK_OVER_RULE = 1.5


class Rules:
    """The lines of at least `length` pixels that run across a darkness image, or down it.

    They may slope and bend gently, as on a notebook's page.

    Attributes:
        level: the darkness of the line at each pixel on or beside one, and 0 elsewhere.
    """

    def __init__(self, darkness: np.ndarray, length: float, *, down: bool = False) -> None:
        self.down = down
        self.level = self._turned(_across(self._turned(darkness), round(length)))

    def thickness(self, share: float = 0.5) -> float:
        """This quantile of the lines' thickness in pixels."""
        level = self._turned(self.level)[:, :: 4 * _SQUEEZE]
        runs = run_lengths((level > dilate(level, 9, 1) // 3).T)
        # Finding the lines widened them by a pixel on each side.
        return max(float(np.quantile(runs, share)) - 2, 1.0) if runs.size else 1.0

    def erase(self, darkness: np.ndarray, share: float) -> np.ndarray:
        """The darkness without the lines. A stroke on one stays, because it is darker or reaches further from it."""
        if not self.level.any():
            return darkness
        span = round(self.thickness(share)) + 2
        tall, wide = (1, span) if self.down else (span, 1)
        level = dilate(self.level, min(tall, 3), min(wide, 3))
        limit = np.minimum(np.arange(256) * _INK_OVER_RULE + FAINTEST_RULE, 255).astype(np.uint8)[level]
        return np.where((level > 0) & (darkness <= limit), opening(darkness, tall, wide), darkness)

    def _turned(self, image: np.ndarray) -> np.ndarray:
        return np.asarray(Image.fromarray(image).transpose(Image.Transpose.TRANSPOSE)) if self.down else image


def erase_rules(darkness: np.ndarray, across: Rules, down: Rules, share: float = 0.9) -> np.ndarray:
    """The darkness without both sets of lines, up to this quantile of their thickness."""
    ruled = dilate(across.level | down.level, 5) > 0
    if ruled.any() and np.count_nonzero(strong(darkness) & ~ruled) < _LEAST_WRITING:
        raise UnusableError(BLANK)
    darkness = across.erase(darkness, share)
    # Where two rules cross, each passes for a stroke on the other until that one is gone.
    return across.erase(down.erase(darkness, share), share) if down.level.any() else darkness


def _across(darkness: np.ndarray, length: int) -> np.ndarray:
    # Averaging along the lines quiets the noise, bridges small breaks and saves time.
    squeeze = int(np.clip(length // 16, 1, _SQUEEZE))
    squeezed = np.pad(dilate(np.asarray(Image.fromarray(darkness).reduce((squeeze, 1))), 3, 1), 1)
    steps = max(length // squeeze, 3)
    level = np.zeros_like(squeezed)
    for slope in np.linspace(-_MAX_SLOPE, _MAX_SLOPE, min(2 * round(_MAX_SLOPE * length / 2.5) + 1, _MAX_SLOPES)):
        direction = (slope * squeeze, 1)
        lasting = slide(squeezed, np.minimum, steps, direction)
        if lasting.max() > FAINTEST_RULE:
            np.maximum(level, slide(lasting, np.maximum, steps, direction), out=level)
    level = np.minimum(dilate(level, 3), squeezed)[1:-1, 1:-1]
    # A broad band is a shadow, a highlighter or a row of blurred writing.
    level = minus(level, opening(level, max(length // 4, 9), 1))
    level[level <= FAINTEST_RULE] = 0
    return np.repeat(level, squeeze, axis=1)[:, : darkness.shape[1]]

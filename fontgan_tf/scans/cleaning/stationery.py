"""Erasing what was printed on the paper to write by, once the size and place of the writing are known.

A stroke that is wrongly erased makes a wrong glyph, so each kind of line must show that it is no stroke.
"""

import numpy as np

from fontgan_tf.ink.morphology import closing, dilate, erode, opening
from fontgan_tf.scans.cleaning.blobs import Blobs, extents, weighted_quantile
from fontgan_tf.scans.cleaning.levels import strong
from fontgan_tf.scans.cleaning.ruling import Rules

# In characters' sizes.
_RULE, _WALL, _BOX_SIDE = 3.0, 0.95, 1.25
_DOT, _DOT_GAP, _DOTTED_RUN, _DOTTED_REACH = 0.25, 0.45, 0.85, 4
_BREAK, _CLEAR_LENGTH = 0.12, 0.6
_FEWEST_WALLS, _FEWEST_DOTS = 6, 60
_SAME_AREA, _UNBROKEN = 2.2, 0.6
_MOSTLY_CLEAR = 0.6
_THICKER_RULES = 0.75


def without_stationery(darkness: np.ndarray, size: float, writing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The darkness without ruling of any kind, boxes and the walls of cells; and the darkness of those.

    Args:
        size: that of the characters.
        writing: True along the lines of writing, and a little inside their tops and bottoms.
    """
    both = [_ruling(darkness, size, writing, down) for down in (False, True)]
    short = [Rules(closing(darkness, *_window(_BREAK * size, down)), _WALL * size, down=down) for down in (False, True)]
    inked = strong(darkness)
    walls = [_walls(short[way], both[way], short[1 - way], both[1 - way], inked, size) for way in (0, 1)]
    for rules, more in zip(both, walls, strict=True):
        rules.level = np.maximum(rules.level, more)
    # Where two rules cross, each passes for a stroke on the other until that one is gone.
    for rules in (*both, both[0]) if both[1].level.any() else both:
        darkness = rules.erase(darkness, _THICKER_RULES)
    darkness, dotted = _without_dotted_lines(darkness, size)
    return darkness, np.maximum.reduce([dotted, *(rules.level * _crests(rules.level) for rules in both)])


def _window(length: float, down: bool, thickness: int = 1) -> tuple[int, int]:
    return (round(length) + 1, thickness) if down else (thickness, round(length) + 1)


def _crests(level: np.ndarray) -> np.ndarray:
    return level > dilate(level, 5) // 2


def _ruling(darkness: np.ndarray, size: float, writing: np.ndarray, down: bool) -> Rules:
    """The long lines that also run where there is no writing. The bars of close characters may line up too."""
    rules = Rules(darkness, _RULE * size, down=down)
    pieces = Blobs(_crests(rules.level))
    at = pieces.ys, pieces.xs
    clear, levels = pieces.mean(~writing[at]), pieces.mean(rules.level[at])
    is_rule = clear * extents(pieces.boxes) > _CLEAR_LENGTH * size
    if is_rule.any():
        # The uprights of a column of cells line up too, but a pale pen's are far paler than the real rules.
        usual = weighted_quantile(levels[is_rule], pieces.areas[is_rule], 0.5)
        is_rule &= (clear > _MOSTLY_CLEAR) | (levels > usual / 2)
    rules.level = pieces.keep(rules.level, is_rule)
    return rules


def _walls(short: Rules, long: Rules, others: Rules, ruling: Rules, inked: np.ndarray, size: float) -> np.ndarray:
    """The level of the short lines that join two rules or are the sides of boxes, if the page has many."""
    pieces = Blobs(_crests(short.level) & (long.level == 0))
    at, reach, axis = (pieces.ys, pieces.xs), round(_BREAK * size) + 1, int(short.down)
    ahead, starts, ends = at[1 - axis], pieces.boxes[pieces.owners, axis], pieces.boxes[pieces.owners, axis + 2]

    def joins(lines: np.ndarray) -> np.ndarray:
        met = dilate(lines, reach)[at] > 0
        return pieces.maximum(met & (ahead < starts + reach)) & pieces.maximum(met & (ahead >= ends - reach))

    # The upright of 中 or 早 may touch both rules too, but has a bar through it.
    bars = erode(inked, *_window(3 * reach, not short.down))[at]
    crossed = pieces.maximum(bars & (ahead > starts + 2 * reach) & (ahead < ends - 2 * reach))
    lengths = extents(pieces.boxes) / size
    # Walls are printed in the ruling's ink, so a pale pen's strokes are none.
    as_dark = pieces.mean(short.level[at]) > pieces.maximum(dilate(ruling.level, reach)[at]) / 2
    is_wall = (joins(ruling.level) & (lengths > _WALL)) | (joins(others.level) & (lengths > _BOX_SIDE))
    is_wall &= as_dark & ~crossed
    return pieces.keep(short.level, is_wall & (is_wall.sum() >= _FEWEST_WALLS))


def _without_dotted_lines(darkness: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Rows of dots are ruling if the page has far more of them, all of one size, than any writing has."""
    blobs, dotted = Blobs(strong(darkness)), np.zeros_like(darkness)
    small = extents(blobs.boxes) < _DOT * size
    if small.sum() < _FEWEST_DOTS:
        return darkness, dotted
    area = np.median(blobs.areas[small])
    small &= np.abs(np.log(blobs.areas / area)) < np.log(_SAME_AREA)
    dots = np.append(False, small)[blobs.labels.astype(np.int32, copy=False)]
    thickness, length = np.median(np.sort(blobs.boxes[small, 2:] - blobs.boxes[small, :2]), axis=0)
    level = np.median(darkness[dots])
    for down in (False, True):
        rows = opening(closing(dilate(dots, 3), *_window(_DOT_GAP * size, down)), *_window(_DOTTED_RUN * size, down))
        if np.count_nonzero(small & blobs.touching(rows)) >= _FEWEST_DOTS:
            zone = dilate(rows, *_window(_DOTTED_REACH * size, down, 3))
            # A stroke reaches out of the row of dots, or runs along it unbroken.
            across = opening(darkness, *_window(thickness + 2, not down))
            along = opening(darkness, *_window(2 * length + 2, down))
            darkness = np.where(zone, np.maximum(across, along * (along > _UNBROKEN * level)), darkness)
            dotted[erode(zone, *_window(0, down, 3))] = level
    return darkness, dotted

"""Removing what is printed under Chinese characters: ruling, squares, 田字格 and 米字格."""

import cv2
import numpy as np
from PIL import Image, ImageFilter

from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.morphology import dilate, subsample
from fontgan_tf.scans.characters.grouping import group_strokes
from fontgan_tf.scans.cleaning.blobs import Blobs, extents, union, weighted_quantile
from fontgan_tf.scans.cleaning.levels import FAINTEST_INK, pen_width, strong
from fontgan_tf.scans.cleaning.paper import Paper
from fontgan_tf.scans.cleaning.ruling import Rules, erase_rules

_PALE_IN_CHANNEL = 0.6
_ENCLOSED = 0.7
_AS_HEAVY, _FAR_HEAVIER = 0.7, 2.5
# Strokes have at least this share of a typical stroke's ink, and guides this length to each character's size.
_HEAVY, _GUIDE_LENGTH = 0.6, 0.4
_SHORTEST_RULE = 24
_SLENDER = 35


def without_coloured_guides(paper: Paper) -> np.ndarray:
    """The darkness in a colour channel where the guides vanish, if lines of one colour surround ink of another."""
    if not paper.colours:
        return paper.darkness
    colours = np.stack([subsample(band, 1500) for band in paper.colours])
    deepest, grey = colours.max(axis=0), subsample(paper.darkness, 1500)
    marked = deepest > 1.5 * FAINTEST_INK
    for band, sampled in zip(paper.colours, colours, strict=True):
        pale = sampled < _PALE_IN_CHANNEL * deepest
        writing = strong(sampled) & ~pale
        guides = marked & pale & ~dilate(writing, 5)
        if guides.sum() < 0.05 * writing.sum() or writing.sum() < 0.05 * guides.sum() or not writing.any():
            continue
        # JPEG greys thin lines, so that red guides could pass for writing, and red strokes for guides around it.
        weights = grey[writing].mean() * pen_width(writing) / (grey[guides].mean() * pen_width(guides))
        boxes = Blobs(dilate(guides, 5)).boxes
        # In dim light only patches of the guides keep their colour, but they are still far finer than a brush.
        if (
            weights > _AS_HEAVY
            and _share_inside(writing, union(boxes)[None] if weights > _FAR_HEAVIER else boxes) > _ENCLOSED
        ):
            return band
    return paper.darkness


def without_guides(darkness: np.ndarray) -> np.ndarray:
    """The darkness without guides of any colour that are longer than the characters or lighter than them."""
    return _without_light_guides(_without_ruling(darkness))


def _covered(shape: tuple[int, ...], boxes: np.ndarray) -> np.ndarray:
    inside = np.zeros(shape, bool)
    for left, top, right, bottom in boxes.clip(0).tolist():
        inside[top:bottom, left:right] = True
    return inside


def _share_inside(mask: np.ndarray, boxes: np.ndarray) -> float:
    return float(_covered(mask.shape, boxes)[mask].mean())


def _without_light_guides(darkness: np.ndarray) -> np.ndarray:
    """Guides of any shape go if they are finer or paler than the strokes, and show all around the characters."""
    marked = darkness > max(int(darkness.max()) // 4, FAINTEST_INK)
    if not marked.any():
        return darkness
    # Blurred, a line's darkness says how much ink it has for its length.
    strokes = strong(darkness)
    depths = cv2.distanceTransform(strokes.astype(np.uint8), cv2.DIST_L2, 3)[strokes]
    # Guides may outnumber a brush's strokes, but not outweigh them.
    reach = max(2, round(max(pen_width(strokes) / 2, 2 * depths.sum() / max(len(depths), 1) - 1)))
    weight = dilate(np.asarray(Image.fromarray(darkness).filter(ImageFilter.BoxBlur(reach))), 3)
    heavy = _HEAVY * weighted_quantile(weight[marked], weight[marked] ** 2.0, 0.6)
    core = marked & (weight > heavy)
    inner, outer = np.array(ink_box(core * np.uint8(255))), np.array(ink_box(marked * np.uint8(255)))
    if ((outer - inner) * (-1, -1, 1, 1)).min() < reach:
        return darkness
    groups = group_strokes(core * np.uint8(255))
    characters = groups.boxes[extents(groups.boxes) > groups.size / 2]
    around = marked & ~_covered(marked.shape, groups.boxes + round(0.08 * groups.size) * np.array([-1, -1, 1, 1]))
    if np.count_nonzero(around) < _GUIDE_LENGTH * groups.size * len(characters) * pen_width(around):
        return darkness
    return darkness * dilate(weight > min(heavy, 1.25 * np.quantile(weight[around], 0.95)), 3)


def _without_ruling(darkness: np.ndarray) -> np.ndarray:
    mask = strong(darkness)
    if not mask.any():
        return darkness
    extent = max(np.ptp(np.flatnonzero(mask.any(axis=axis))) for axis in (0, 1))
    both = [Rules(darkness, max(extent / 20, _SHORTEST_RULE), down=down) for down in (False, True)]
    nets = Blobs(dilate((both[0].level | both[1].level) > 0, 3))
    if not nets.count:
        return darkness
    sides = nets.boxes[:, 2:] - nets.boxes[:, :2]
    thickness = nets.areas / np.maximum(sides.sum(axis=1), 1)
    spanning = (sides > 0.95 * np.array(mask.shape[::-1])).any(axis=1)
    boxes = _cell_borders(nets)
    for chosen in (extents(nets.boxes) > 0.4 * extent, boxes):
        if not chosen.any():
            continue
        zone = nets.keep(np.ones_like(darkness), chosen)
        rest = darkness * (1 - zone)
        writing = strong(rest)
        if not writing.any():
            continue
        groups = group_strokes(dilate(writing, 3) * np.uint8(255))
        longest = extents(nets.boxes[chosen]).max()
        if chosen is boxes:
            printed = chosen.sum() > 2 and _share_inside(writing, nets.boxes[chosen]) > _ENCLOSED
        else:
            fine = longest > _SLENDER * min(thickness[chosen].min(), *(r.thickness() for r in both if r.level.any()))
            margin = np.concatenate([union(groups.boxes)[:2], mask.shape[::-1] - union(groups.boxes)[2:]]).min()
            printed = fine and ((groups.is_page() and longest > 2.5 * groups.size) or (spanning.any() and margin > 0))
        if printed:
            across, down = (Rules(darkness, max(1.1 * groups.size, _SHORTEST_RULE), down=way) for way in (False, True))
            across.level, down.level = across.level * zone, down.level * zone
            return erase_rules(darkness, across, down, 0.75)
    return darkness


def _cell_borders(nets: Blobs) -> np.ndarray:
    """Whether each net of lines is one of the largest, and has a line along all four sides of its box."""
    left, top, right, bottom = nets.boxes[nets.owners].T
    x, y = (nets.xs - left) / (right - left), (nets.ys - top) / (bottom - top)
    shares = np.min([nets.mean(distance < 0.12) for distance in (x, y, 1 - x, 1 - y)], axis=0)
    return (shares > 0.14) & (extents(nets.boxes) > 0.7 * weighted_quantile(extents(nets.boxes), nets.areas, 0.5))
